import { z } from 'zod';
import { fromBase64, toBase64 } from '../core/base64.ts';
import { Failure } from '../core/failure.ts';
import { LIMITS, megabytes } from '../core/limits.ts';
import { inflateCapped } from '../core/read-capped.ts';
import { clip } from '../core/text.ts';
import { declaredIn, manifestsIn, pinOf, pinsIn, placesIn, treeSettings } from '../packages/lockfile.ts';
import { parseSpec, printSpec } from '../packages/spec.ts';
import { pinsOf } from '../workspace/wanted-lock.ts';
import {
  asForeign,
  FORMAT_VERSION,
  newerFormat,
  newSession,
  parseSession,
  type RecordedResult,
  type Session,
} from './format.ts';
import { privatePackagesIn } from './private-packages.ts';
import { withoutSecretVariables } from './without-secrets.ts';

// `#s1.` and then zlib in base64url, and a last `0`: chat apps leave a final `-` or `_` out of a link.

/** Discord's limit for a message, and the length past which a file travels better. */
export const LINK_CHARS = { comfortable: 2000, awkward: 8000 };

/** Hashes would triple a link's length, and the registry has them. So a link holds versions, and no lockfile. */
const payload = treeSettings.extend({
  name: z.string(),
  files: z.record(z.string(), z.string()),
  /** Left out, it is the first file. */
  open: z.string().optional(),
  target: z.string().optional(),
  packages: z.array(z.string()).max(LIMITS.packagesInTree),
  pins: z.array(z.string()),
  /** By path, the packages that lie inside others. */
  nested: z.record(z.string(), z.string()).optional(),
  /** Named only. They are never looked up, or a stranger's package of that name would take their place. */
  private: z.array(z.string()).optional(),
  python: z.unknown().optional(),
  env: z.unknown().optional(),
  routes: z.unknown().optional(),
  recorded: z.unknown().optional(),
  events: z.unknown().optional(),
});

function inBrief({ path, verdict, versions, findings, stdout }: RecordedResult) {
  const brief = findings
    .filter(({ kind }, at) => at < 3 || kind === 'recorded-reply' || kind === 'made-up-reply')
    .map(({ kind, severity, message, line }) => ({ kind, severity, message, line, suggestions: [] }));
  return { path, verdict, versions, findings: brief, stdout: stdout && clip(stdout, 200) };
}

/** The part of a link from its `#` on. */
export async function writeFragment(session: Session, { transcript = false } = {}) {
  const { name, files, open, target, lockfile, python, tarballs, env, routes, recorded, events } =
    withoutSecretVariables(session);
  const privateNames = privatePackagesIn(session);
  const own = [
    ...[...manifestsIn(lockfile).values()]
      .filter(({ integrity }) => Object.hasOwn(tarballs, integrity))
      .map(pinOf),
    ...(lockfile.setAside ?? []).filter((spec) => privateNames.has(parseSpec(spec).alias)),
  ];
  const withheld = [...new Set([...own, ...(lockfile.withheld ?? [])])];
  const nested = Object.entries(placesIn(lockfile)).filter(([path]) => path.includes('/node_modules/'));
  const packages = [...declaredIn(lockfile).map(printSpec), ...(lockfile.setAside ?? [])];
  const json = JSON.stringify({
    name,
    files,
    open: open === Object.keys(files)[0] ? undefined : open,
    target,
    packages: packages.filter((spec) => !own.includes(spec)),
    pins: pinsIn(lockfile).filter((pin) => !own.includes(pin) && !packages.includes(pin)),
    nested: nested.length ? Object.fromEntries(nested) : undefined,
    overrides: lockfile.overrides,
    legacyPeerDeps: lockfile.legacyPeerDeps || undefined,
    private: withheld.length ? withheld : undefined,
    python: python && {
      requirements: python.requirements,
      pins: pinsOf(python).filter((pin) => !python.requirements.includes(pin)),
    },
    env,
    routes,
    recorded: recorded && inBrief(recorded),
    events: transcript ? events : undefined,
  } satisfies z.infer<typeof payload>);
  const bytes = await new Response(
    new Blob([json]).stream().pipeThrough(new CompressionStream('deflate')),
  ).bytes();
  const text = toBase64(bytes).replace(/=+$/, '').replaceAll('+', '-').replaceAll('/', '_');
  const fits = text.length <= LIMITS.linkChars && new Blob([json]).size <= LIMITS.linkBytes;
  return fits ? `#s${FORMAT_VERSION}.${text}0` : undefined;
}

/** Undoes what happens to links on their way: percent-encoding, also twice, wrapped lines and a sentence's end. */
const cleaned = (fragment: string) =>
  fragment
    .replace(/%(?:25)*([\da-f]{2})/gi, (_escape, hex: string) => String.fromCharCode(parseInt(hex, 16)))
    .replace(/[\s\\]/g, '');

/** The session in a link's fragment, or `undefined` for a fragment that is not ours. */
export async function readFragment(fragment: string) {
  if (fragment.length > LIMITS.linkChars * 3)
    throw new Failure(
      'LIMIT_EXCEEDED',
      `This link is longer than the limit of ${LIMITS.linkChars} characters. Ask for the session as a file.`,
    );
  const [, version, text = ''] = /^#*s(\d+)\.([\w-]*)/.exec(cleaned(fragment)) ?? [];
  if (!version) return undefined;
  if (Number(version) > FORMAT_VERSION) throw newerFormat('link');

  let link: z.infer<typeof payload>;
  try {
    const bytes = fromBase64(text.slice(0, -1).replaceAll('-', '+').replaceAll('_', '/'));
    const tooBig = `This link unpacks to more than the limit of ${megabytes(LIMITS.linkBytes)}. Ask for the session as a file.`;
    const json = await inflateCapped(bytes, 'deflate', LIMITS.linkBytes, tooBig);
    link = payload.parse(JSON.parse(new TextDecoder().decode(json)));
  } catch (error) {
    if (error instanceof Failure) throw error;
    throw new Failure(
      'INVALID_INPUT',
      'This link was cut short or changed on its way. Ask for it again, or for the session as a file.',
    );
  }
  const { name, files, packages, open, target, pins, nested: places, env, routes, recorded, events } = link;
  const { lockfile, ...session } = newSession(name, files, packages, link);
  return {
    session: asForeign(
      parseSession({
        ...session,
        lockfile: { ...lockfile, expected: { pins, places }, withheld: link.private },
        open: open ?? Object.keys(files)[0],
        target,
        ...(link.python !== undefined && { python: link.python }),
        ...(env !== undefined && { env }),
        routes,
        recorded,
        events,
      }),
    ),
  };
}
