import { extname } from 'pathe';
import { isDeclarationFile } from '../packages/archive.ts';
import { readPastedCode } from '../pasted/code.ts';
import { isDataFile } from '../pasted/file-names.ts';
import { isScriptFile, isSourceFile } from '../symbols/project.ts';
import type { Setting } from '../verify/subject.ts';
import { referencesAfterMove } from '../workspace/move-files.ts';
import { isImported } from '../workspace/open-source.ts';
import { freePath } from '../workspace/paths.ts';
import type { Workspace } from '../workspace/workspace.ts';

/** Each pasted text as the files that it shows. The text itself is kept as Markdown. */
async function unpacked(workspace: Workspace, opened: string) {
  const given = workspace.contents.get().files;
  const files = new Map(Object.entries(given));
  const moved: Record<string, string> = {};
  const addFile = (path: string, text: string) => {
    const free = freePath(path, (other) => files.has(other));
    return (files.set(free, text), free);
  };
  let entry = opened;
  for (const [path, text] of Object.entries(given)) {
    if (!(isSourceFile(path) || path === opened) || isDeclarationFile(path)) continue;
    const { isMarkdown, pieces } = readPastedCode(text);
    if (!pieces.length) continue;
    const { parts } = await workspace.openParts({ path }, undefined, false);
    const codeOf = ({ subject }: (typeof parts)[number]) =>
      `${subject.files[subject.path]!.replace(/^\s*\n/, '').trimEnd()}\n`;
    if (!isMarkdown && parts.length === 1) {
      files.set(path, codeOf(parts[0]!));
      if (parts[0]!.subject.path !== path) moved[path] = parts[0]!.subject.path;
      continue;
    }
    if (isSourceFile(path)) {
      files.delete(path);
      addFile(`${path.slice(0, -extname(path).length)}.md`, text);
    }
    for (const [name, content] of Object.entries(parts[0]!.subject.files))
      if (isDataFile(name) && content !== given[name]) files.set(name, content);
    const main = parts.findLast((part) => !isImported(part, parts)) ?? parts.at(-1)!;
    // The program that starts gets its name first, and of two versions of a file the later one does.
    for (const part of new Set([main, ...parts.toReversed()])) {
      const { path: wanted } = part.subject;
      // As when it was verified, a file that the text shows takes the place of the session's own.
      if (part.name && files.has(wanted) && files.get(wanted) === given[wanted]) {
        addFile(wanted, given[wanted]!);
        files.delete(wanted);
      }
      const written = addFile(wanted, codeOf(part));
      if (part === main && path === opened) entry = written;
    }
  }
  return { files: Object.fromEntries(files), moved, entry };
}

/**
 * A workspace takes whole chat answers, JSX under any ending, and `require` beside `import`. Node takes none of these.
 * This gives the files as Node needs them, and the one that does what the `opened` one did.
 */
export async function runnableFiles(workspace: Workspace, opened: string) {
  const { compiler } = workspace.services;
  const { files, moved, entry } = await unpacked(workspace, opened);
  const preludes = new Map<string, string>();
  for (const [path, text] of Object.entries(files)) {
    const named = moved[path] ?? path;
    const script =
      isScriptFile(named) &&
      !isDeclarationFile(named) &&
      (await compiler.scriptForNode(named, text, path === entry));
    const wanted = script ? script.path : named;
    const isTaken = (other: string) => other !== path && (Object.hasOwn(files, other) || preludes.has(other));
    const free = freePath(wanted, isTaken);
    if (free !== path) moved[path] = free;
    preludes.set(free, script ? script.prelude : '');
  }
  const setting: Setting = { ...workspace.contents.get(), files };
  const changed = await referencesAfterMove(compiler, setting, moved);
  const written = Object.entries(files).map(([old, text]) => {
    const path = moved[old] ?? old;
    return [
      path,
      (changed[path] ?? text).replace(/^(#!.*\n)?/, (hashbang) => hashbang + preludes.get(path)!),
    ] as const;
  });
  return { files: Object.fromEntries(written), entry: moved[entry] ?? entry };
}
