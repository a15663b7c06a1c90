import { extname } from 'pathe';
import { isPythonFile } from '../core/language.ts';
import { readPastedPython } from '../pasted/python/python-code.ts';
import { readPythonProject } from '../python/packages/project-files.ts';
import { pythonTools } from '../workspace/python/python-tools.ts';
import { isMetBy } from '../workspace/python/borrow.ts';
import { freePath, REQUIREMENTS_FILE } from '../workspace/paths.ts';
import { requirementsText } from '../workspace/wanted-lock.ts';
import type { Services } from '../workspace/services.ts';
import { createWorkspace } from '../workspace/workspace.ts';
import { withPython, type Session } from './format.ts';
import { loadInto } from './restore.ts';

/** `session` with what a project's requirements.txt, pyproject.toml or uv.lock asks for, and a note of what was left out. */
export function withPythonProject(session: Session, files: Record<string, string>) {
  const { requirements, pins, warnings } = readPythonProject(files);
  const none = requirements.length
    ? []
    : [`There are no dependencies in ${Object.keys(files).join(' or ')}.`];
  return {
    session: withPython(session, requirements, pins),
    note: [...none, ...warnings].join(' ') || undefined,
  };
}

/** The files at `paths` as Python needs them, and a requirements.txt with exactly the versions that they were held against. */
export async function pythonProjectFiles(session: Session, paths: string[], services: Services) {
  const workspace = createWorkspace(services, { runtime: 'sandbox' });
  const { contents } = workspace;
  loadInto(workspace, session);
  const own = session.python ? (await contents.changePython({})).distributions : [];
  const add = paths
    .flatMap((path) => readPastedPython(session.files[path]!).specs)
    .filter((spec) => !isMetBy(own, spec));
  if (add.length) await contents.changePython({ add });

  const files = new Map<string, string>();
  const addFile = (wanted: string, text: string) => {
    const isTaken = (path: string) =>
      files.has(path) || (Object.hasOwn(session.files, path) && !paths.includes(path));
    files.set(freePath(wanted, isTaken), text);
  };
  const isPlain = (path: string) => isPythonFile(path) && !readPastedPython(session.files[path]!).isMarkdown;
  // A file of plain code keeps its name, since others may import it.
  for (const path of paths.toSorted((a, b) => Number(isPlain(b)) - Number(isPlain(a)))) {
    const { programs } = await pythonTools.open(workspace, contents.get(), { path }, { mayBorrow: false });
    if (!isPlain(path))
      files.set(`${path.slice(0, path.length - extname(path).length)}.md`, session.files[path]!);
    for (const { subject } of programs.toReversed()) {
      const code = subject.files[subject.path]!.replace(/^\s*\n/, '').trimEnd();
      addFile(subject.path, code && `${code}\n`);
    }
    for (const [name, text] of Object.entries(programs[0]!.subject.files))
      if (!isPythonFile(name) && !Object.hasOwn(session.files, name)) files.set(name, text);
  }
  const { python } = contents.get();
  if (python) addFile(REQUIREMENTS_FILE, requirementsText(python.lock));
  return Object.fromEntries(files);
}
