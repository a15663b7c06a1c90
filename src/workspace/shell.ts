import { Failure } from '../core/failure.ts';
import { mirror } from './mirror.ts';
import type { Workspace } from './workspace.ts';

const FOLDER = 'project';

export interface ShellOptions {
  size: { cols: number; rows: number };
  onOutput(text: string): void;
  /** The address of each server that is listening, for a frame to show. */
  onServers(urls: string[]): void;
  onProblem(message: string): void;
}

/** WebContainers' own shell, in a folder that mirrors the workspace. */
export async function openShell({ services, contents, policy }: Workspace, options: ShellOptions) {
  const rules = Object.values(policy.get()).flatMap((rule) => [rule.allow, rule.deny?.[0]]);
  if (rules.some(Boolean))
    throw new Failure(
      'POLICY_DENIED',
      "A terminal cannot be held to the workspace's policy, so it is off while one is set.",
    );
  const container = await services.boot.container();
  await container.fs.rm(FOLDER, { recursive: true, force: true });
  const stopMirror = await mirror(container, FOLDER, contents, options.onProblem);

  const servers = new Map<number, string>();
  const stopListening = container.on('port', (port, change, url) => {
    if (change === 'open') servers.set(port, url);
    else servers.delete(port);
    options.onServers([...servers.values()]);
  });
  const shell = await container.spawn('jsh', [], { cwd: FOLDER, terminal: options.size });
  shell.output.pipeTo(new WritableStream({ write: options.onOutput })).catch(() => {});
  const input = shell.input.getWriter();

  return {
    ended: shell.exit,
    type: (keys: string) => void input.write(keys).catch(() => {}),
    resize: (size: ShellOptions['size']) => shell.resize(size),
    close: () => (stopMirror(), stopListening(), shell.kill()),
  };
}

export type Shell = Awaited<ReturnType<typeof openShell>>;
