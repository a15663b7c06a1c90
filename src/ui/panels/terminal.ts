import { FitAddon } from '@xterm/addon-fit';
import { Terminal } from '@xterm/xterm';
import '@xterm/xterm/css/xterm.css';
import { openShell, type ShellOptions } from '../../workspace/shell.ts';
import type { Workspace } from '../../workspace/workspace.ts';

/** Shows the workspace's shell in `element` until `signal` aborts. */
export async function openTerminal(
  element: HTMLElement,
  workspace: Workspace,
  options: Pick<ShellOptions, 'onServers' | 'onProblem'>,
  signal: AbortSignal,
) {
  const terminal = new Terminal({
    convertEol: true,
    fontSize: 13,
    fontFamily: getComputedStyle(element).getPropertyValue('--mono'),
  });
  const size = { cols: terminal.cols, rows: terminal.rows };
  const shell = await openShell(workspace, { ...options, size, onOutput: (text) => terminal.write(text) });
  const fit = new FitAddon();
  const observer = new ResizeObserver(() => element.clientWidth && fit.fit());
  const close = () => (observer.disconnect(), terminal.dispose(), shell.close());
  if (signal.aborted) return close();
  signal.addEventListener('abort', close);
  terminal.loadAddon(fit);
  terminal.open(element);
  terminal.onData(shell.type);
  terminal.onResize(shell.resize);
  observer.observe(element);
  terminal.focus();
  shell.ended.then(
    () => signal.aborted || options.onProblem('The shell has ended. Restart it.'),
    () => {},
  );
}
