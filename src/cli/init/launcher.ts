import { existsSync, realpathSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import which from 'which';
import { foldersUpFrom } from './project-files.ts';

const LOCAL_BIN = 'node_modules/.bin/touchstone';

/** A shell command that prints the nearest folder with `LOCAL_BIN`, at or above its own. */
const FIND_FOLDER = `until [ -x ${LOCAL_BIN} ] || [ . -ef .. ]; do cd .. || break; done; pwd`;

/**
 * How an agent starts Touchstone. `project` is the project's folder as that agent's configuration spells it.
 * Leave it out for an agent that has no such name and may start in a subfolder.
 */
export interface Launcher {
  /** The hook's shell command. */
  hook(project?: string): string;
  /** The MCP server's program and arguments, which no shell reads. */
  server(project?: string, ...options: string[]): { command: string; args: string[] };
  note?: string;
}

const quoted = (word: string) => (/^[\w@./-]+$/.test(word) ? word : `'${word.replaceAll("'", `'\\''`)}'`);

const fixed = (command: string, ...args: string[]): Launcher => ({
  hook: () => [command, ...args, 'hook'].map(quoted).join(' '),
  server: (_project, ...options) => ({ command, args: [...args, 'mcp', ...options] }),
});

function local(bin: string): Launcher {
  const searching = (...args: string[]) =>
    `exec "$(${FIND_FOLDER})/${LOCAL_BIN}" ${args.map(quoted).join(' ')}`;
  return {
    // The agent may use a shell of the user's that does not read POSIX syntax.
    hook: (project) => (project ? `${project}/${bin} hook` : `sh -c ${quoted(searching('hook'))}`),
    server: (project, ...options) =>
      project
        ? { command: `${project}/${bin}`, args: ['mcp', ...options] }
        : { command: 'sh', args: ['-c', searching('mcp', ...options)] },
  };
}

/** Package managers put `node_modules/.bin` folders on PATH for one command, so the agent will not have them. */
const isOnPath = () =>
  which
    .sync('touchstone', { all: true, nothrow: true })
    ?.some((path) => !/node_modules[\\/]\.bin$/.test(dirname(path)));

/** This never gives `npx touchstone`, as that name on the public registry is not this project's. */
export function launcherFor(root: string): Launcher {
  const bin = foldersUpFrom(root)
    .map((folder) => join(folder, LOCAL_BIN))
    .find(existsSync);
  // Starting the project's own copy takes a POSIX shell.
  if (bin && process.platform !== 'win32') return local(relative(root, bin));
  if (isOnPath()) return fixed('touchstone');
  return {
    ...fixed('node', realpathSync(process.argv[1]!)),
    note: 'The commands hold a path of this machine. For files that others can use too, install Touchstone in the project or on PATH first.',
  };
}
