import { dirname, join } from 'pathe';
import type { Piece } from '../pasted/code.ts';
import { isSourceFile } from '../symbols/project.ts';
import type { Setting } from '../verify/subject.ts';
import type { Folder } from './folder.ts';
import type { Opened, Source } from './source.ts';

/** Makes the project on disk ready for each part, and gives each the files that it imports from there. */
export async function readiedOnDisk(disk: Folder, opened: Opened, { apisOnly }: Source): Promise<Opened> {
  const problems = new Set<string>();
  for (const { subject } of opened.parts) {
    const { folder, path, files, inPlace } = subject;
    for (const problem of await disk.prepare(folder!, path, files[path]!, inPlace)) problems.add(problem);
    if (!apisOnly) subject.files = { ...files, ...(await disk.importsOf(subject)) };
  }
  return { ...opened, ...(problems.size > 0 && { setUp: [...problems] }) };
}

/** A project's own source file is judged as a part of its program, unless the caller gives it another setting. */
export async function openInPlace(disk: Folder, setting: Setting, path: string, source: Source) {
  const { target = 'auto', fragment, env, routes, apisOnly } = source;
  if (!isSourceFile(path) || target !== 'auto' || fragment !== undefined) return undefined;
  if (!apisOnly && !(await disk.isListed(path))) return undefined;
  const text = setting.files[path]!;
  const subject = {
    ...setting,
    path,
    env,
    routes,
    folder: disk.root,
    inPlace: true,
    before: disk.textBefore(path, text),
  };
  const spans: [number, number][] = [[1, Infinity]];
  return readiedOnDisk(disk, { parts: [{ subject, spans, pasted: [] }], notes: [] }, source);
}

/** A name for pasted code at `usual`. A block that calls itself src/index.ts must not hide the project's file. */
export function nameBesideFiles(disk: Folder, folder: string, usual: string, pieces: Piece[]) {
  const beside = (...names: string[]) => join(dirname(usual), ...names);
  if (pieces.some(({ name }) => name && disk.has(beside(name), folder)))
    return beside('__pasted__', 'main.ts');
  return disk.has(usual, folder) ? beside('__pasted__.ts') : usual;
}
