import { z } from 'zod';
import { agentEvent } from '../agent/events.ts';
import { Failure, messageOf } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { clip } from '../core/text.ts';
import { declaredIn, lockfileOf, lockfileSchema, type TreeSettings } from '../packages/lockfile.ts';
import { route } from '../runtime/routes.ts';
import { TARGET_CHOICES } from '../symbols/project.ts';
import { storedFinding, storedVerdict } from '../verify/stored-finding.ts';
import { assertFits } from '../workspace/contents.ts';
import { freePath, writablePath } from '../workspace/paths.ts';
import { wantedLock } from '../workspace/wanted-lock.ts';

// What users keep. Every version of this format must open in every later release: add fields, or add a version with a
// migration, and keep a sample of it in test/fixtures.

export const FORMAT_VERSION = 1;

export const recordedResult = z.object({
  path: z.string(),
  verdict: storedVerdict,
  findings: z.array(storedFinding),
  stdout: z.string().optional(),
  /** The packages that the code stood on, as `name@version` or `name==version`. */
  versions: z.array(z.string()).optional(),
  /** It was reached in this browser. Left out, that holds unless the session is `foreign`. */
  isOwn: z.boolean().optional(),
});
export type RecordedResult = z.infer<typeof recordedResult>;

const sessionSchema = z.object({
  touchstone: z.literal(FORMAT_VERSION),
  name: z.string(),
  /** Fixtures and contracts are files too. */
  files: z.record(z.string(), z.string()),
  open: z.string().optional(),
  /** What the user chose. Left out, it is `auto`. */
  target: z.enum(TARGET_CHOICES).optional(),
  /** For its runs. A secret's value is kept in this browser, and has a stand-in anywhere else. */
  env: z.record(z.string(), z.string()).optional(),
  routes: z.array(route).max(LIMITS.routes).optional(),
  lockfile: lockfileSchema,
  /** Its Python packages, if it has any. */
  python: wantedLock.optional(),
  /** Private packages in base64, by integrity. */
  tarballs: z.record(z.string(), z.base64()).default({}),
  /** By name, the integrity of each private package that a policy keeps out. The lockfile has no entry for it. */
  setAsideTarballs: z.record(z.string(), z.string()).optional(),
  events: z.array(agentEvent).default([]),
  recorded: recordedResult.optional(),
  /** It came from someone else, so its code runs in the sandbox, and only on a click. */
  foreign: z.boolean().optional(),
});
export type Session = z.infer<typeof sessionSchema>;

/** A stored session may have the versions that it expects beside its lockfile, and not inside it. */
const storedSession = sessionSchema
  .extend({ pins: z.array(z.string()).optional() })
  .transform(({ pins, ...session }): Session =>
    pins?.length ? { ...session, lockfile: { expected: { pins }, ...session.lockfile } } : session,
  );

export const newerFormat = (what: string) =>
  new Failure(
    'INVALID_INPUT',
    `This ${what} was made by a newer Touchstone. Update this one, or open it where it was made.`,
  );

/** A session from storage, a file or a link, held to all that a workspace would hold it to. */
export function parseSession(data: unknown): Session {
  const version = z.object({ touchstone: z.number() }).safeParse(data).data?.touchstone;
  if (version === undefined) throw new Failure('INVALID_INPUT', 'This is not a Touchstone session.');
  if (version > FORMAT_VERSION) throw newerFormat('session');
  const { data: session, error } = storedSession.safeParse(data);
  if (error)
    throw new Failure('INVALID_INPUT', `This session is damaged: ${clip(z.prettifyError(error), 300)}`);

  const entries = Object.entries(session.files);
  if (entries.length > LIMITS.workspaceFiles)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `This session has more than the limit of ${LIMITS.workspaceFiles} files.`,
    );
  const files: Session['files'] = {};
  for (const [path, text] of entries) {
    assertFits(path, text);
    const written = writablePath(path, Object.keys(files));
    files[freePath(written, (other) => Object.hasOwn(files, other))] = text;
  }
  declaredIn(session.lockfile);
  return { ...session, files };
}

/** A session that someone else may have made. Its code runs in the sandbox, and its verdict and replies are only their word. */
export const asForeign = ({ recorded, routes, ...session }: Session): Session => ({
  ...session,
  ...(recorded && { recorded: { ...recorded, isOwn: false } }),
  ...(routes && {
    routes: routes.map((each) => ({ ...each, by: each.by === 'agent' ? 'agent' : 'author' })),
  }),
  foreign: true,
});

export function parseJson(name: string, text: string): unknown {
  try {
    return JSON.parse(text.replace(/^\uFEFF/, ''));
  } catch (error) {
    throw new Failure('INVALID_INPUT', `${name} is cut short or is not valid JSON: ${messageOf(error)}`);
  }
}

export const newSession = (
  name: string,
  files: Session['files'],
  packages: string[] = [],
  settings?: TreeSettings,
): Session => ({
  touchstone: FORMAT_VERSION,
  name,
  files,
  lockfile: lockfileOf(packages, settings),
  tarballs: {},
  events: [],
});

export const withPython = (session: Session, requirements: string[], pins?: string[]): Session =>
  requirements.length
    ? { ...session, python: { requirements, wheels: [], ...(pins?.length && { pins }) } }
    : session;

export const printSession = (session: Session) => `${JSON.stringify(session, null, 1)}\n`;
