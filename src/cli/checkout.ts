import { dirname, isAbsolute, relative, resolve } from 'node:path';
import type { InputOf, ToolName } from '../tools/table.ts';
import { createWorkspace } from './library.ts';
import { Problem } from './problem.ts';
import { readProject } from './project.ts';

/** Files go in a folder of their own, so that it can have the project's `type`. */
const FOLDER = 'project/';
const SET_UP = /^(REGISTRY_|RUNTIME_UNAVAILABLE)/;

const isInside = (folder: string, path: string) =>
  !/^\.\.([\\/]|$)/.test(relative(folder, path)) && !isAbsolute(relative(folder, path));

/** A workspace with the versions of the project in the current folder, which files from disk are copied into. */
export async function openCheckout() {
  const project = readProject('.');
  if (project?.note) console.error(project.note);
  const workspace = await createWorkspace({ project: project?.root });
  for (const signal of ['SIGINT', 'SIGTERM'])
    process.once(signal, () => void workspace.dispose().then(() => process.kill(process.pid, signal)));
  let written: string[] = [];

  async function call<Name extends ToolName>(tool: Name, input: InputOf<Name>) {
    const observation = await workspace.call(tool, input);
    if (!observation.ok && SET_UP.test(observation.code)) throw new Problem(observation.message);
    return observation;
  }

  /** Replaces the workspace's files with these, given by absolute path. */
  async function load(files: Map<string, string>, entry: string) {
    let root = project?.root ?? dirname(entry);
    while (dirname(root) !== root && ![...files.keys()].every((path) => isInside(root, path)))
      root = dirname(root);
    const pathOf = (path: string) => FOLDER + relative(root, path).replaceAll('\\', '/');
    // TypeScript is always an ES module here, as it is in the tools.
    const manifest = { ...project?.manifest, ...(!entry.endsWith('.js') && { type: 'module' }) };
    const all = new Map([
      ...files,
      [resolve(project?.root ?? root, 'package.json'), JSON.stringify(manifest)],
    ]);
    for (const path of written) await call('delete_file', { path });
    written = [];
    for (const [onDisk, content] of all) {
      const path = pathOf(onDisk);
      const observation = await call('write_file', { path, content });
      if (!observation.ok) throw new Problem(observation.message);
      written.push(path);
    }
    return { pathOf, onDisk: (path: string) => relative('.', resolve(root, path.slice(FOLDER.length))) };
  }

  return { call, load, packages: project?.packages ?? [], dispose: workspace.dispose };
}

export type Checkout = Awaited<ReturnType<typeof openCheckout>>;
