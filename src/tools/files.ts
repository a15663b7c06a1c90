import { z } from 'zod';
import { LIMITS } from '../core/limits.ts';
import { takeWithin } from '../core/text.ts';
import { npmFiles } from '../packages/lockfile.ts';
import { markedAsAgents } from '../verify/contracts/fixture.ts';
import { projectOf } from '../verify/subject.ts';
import { fileNotFound, type Holdings } from '../workspace/contents.ts';
import type { Folder } from '../workspace/folder.ts';
import { REQUIREMENTS_FILE, workspacePath } from '../workspace/paths.ts';
import { requirementsText } from '../workspace/wanted-lock.ts';
import { maxChars, name } from './inputs.ts';
import { defineTool } from './tool.ts';

const ENVELOPE_CHARS = 400;
const offset = z.int().min(0).optional();

/** A project's own package.json or requirements.txt comes before ours. */
function allFiles({ files, installation, python }: Holdings, folder?: Folder) {
  const all = new Map(
    Object.entries({ ...files, ...(!folder?.has('package.json') && npmFiles(installation.lockfile)) }),
  );
  if (python && !all.has(REQUIREMENTS_FILE) && !folder?.has(REQUIREMENTS_FILE))
    all.set(REQUIREMENTS_FILE, requirementsText(python.lock));
  return all;
}

export const list_files = defineTool({
  description: "List the workspace's files.",
  input: z.strictObject({ offset }),
  readOnly: true,
  isOffline: true,
  async run({ offset = 0 }, { workspace }) {
    const { folder } = workspace.services;
    const own = allFiles(await workspace.contents.settled(), folder);
    const all: { path: string; chars?: number }[] = [
      ...[...own].map(([path, text]) => ({ path, chars: text.length })),
      ...(folder?.list() ?? []).filter((path) => !own.has(path)).map((path) => ({ path })),
    ];
    const files = takeWithin(all.slice(offset), LIMITS.answerChars - ENVELOPE_CHARS);
    const next = offset + files.length;
    return { files, ...(next < all.length && { more: `${all.length - next} more: pass offset ${next}.` }) };
  },
});

export const read_file = defineTool({
  description: 'Read a workspace file, or one of an installed package under node_modules/.',
  input: z.strictObject({ path: name, offset: offset.describe('In characters'), maxChars }),
  readOnly: true,
  isOffline: true,
  async run({ path: written, offset = 0, maxChars = LIMITS.answerChars }, { workspace }) {
    const path = workspacePath(written);
    const setting = await workspace.contents.settled();
    const { compiler, folder } = workspace.services;
    const [, module] = /^node_modules\/(.*)/.exec(path) ?? [];
    const text = module
      ? await compiler.readInstalledFile(projectOf({ ...setting, folder: folder?.folderFor([module]) }), path)
      : (allFiles(setting, folder).get(path) ?? (folder?.has(path) ? folder.read(path) : undefined));
    if (text === undefined) throw fileNotFound(path);
    const room = maxChars - ENVELOPE_CHARS;
    let content = text.slice(offset, offset + room);
    // Escapes make text longer as JSON.
    while (JSON.stringify(content).length > room + 2) content = content.slice(0, content.length * 0.9);
    const next = offset + content.length;
    return {
      path,
      content,
      ...(next < text.length && { more: `${text.length - next} more characters: pass offset ${next}.` }),
    };
  },
});

export const write_file = defineTool({
  description: 'Create or replace a workspace file. Code can import it.',
  input: z.strictObject({ path: name, content: z.string() }),
  changesFile: ({ path }) => ({ kind: 'overwrite', path: workspacePath(path) }),
  outlastsVersions: true,
  isOffline: true,
  run: async ({ path, content }, { workspace, byAgent }) => ({
    path: workspace.contents.write(path, byAgent ? markedAsAgents(content) : content),
    chars: content.length,
  }),
});

export const delete_file = defineTool({
  description: 'Delete a workspace file.',
  input: z.strictObject({ path: name }),
  changesFile: ({ path }) => ({ kind: 'delete', path: workspacePath(path) }),
  outlastsVersions: true,
  isOffline: true,
  run: async ({ path }, { workspace }) => ({ path: workspace.contents.delete(path) }),
});
