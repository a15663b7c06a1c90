import { newSession, type Session } from '../session/format.ts';
import { failed, type Observation } from '../tools/observation.ts';
import type { Workspace, WorkspaceOptions } from '../workspace/workspace.ts';
import type { AgentAnswer } from './agent-tools.ts';
import { installWhatIsUsed } from './project-packages.ts';
import { requestMessage, type Project, type Request, type RequestOf } from './protocol.ts';

export interface Desk {
  workspace: Workspace;
  /** A tab with a user in it asks them for approvals itself. */
  callAsAgent(tool: string, input: unknown, signal: AbortSignal): Promise<Observation>;
}

/** Answers an outside agent's calls in a tab that its user watches, for as long as `socket` is open. Its code runs only in the sandbox. */
export function workFor(
  socket: WebSocket,
  open: (session: Session, options: WorkspaceOptions) => Promise<Desk>,
) {
  const running = new Map<number, AbortController>();
  let desk: Desk | undefined;
  let project: Project = { packages: [], pins: [] };
  let reported: unknown;

  async function call(
    { workspace, callAsAgent }: Desk,
    { tool, input }: RequestOf<'call'>,
    signal: AbortSignal,
  ): Promise<AgentAnswer> {
    await installWhatIsUsed(workspace, project, input, signal);
    return { observation: await callAsAgent(tool, input, signal) };
  }

  async function answer(request: Request, signal: AbortSignal) {
    if (request.method === 'cancel') return running.get(request.target)?.abort();
    if (request.method === 'call') return call(desk!, request, signal);
    if (request.method !== 'open') return undefined;
    project = request.project ?? project;
    const session = { ...newSession('Outside agent', {}), ...request.state };
    desk = await open(session, { runtime: 'sandbox', pins: project.pins });
  }

  socket.onmessage = async ({ data }) => {
    const { id, request } = requestMessage.parse(JSON.parse(data));
    const controller = new AbortController();
    running.set(id, controller);
    const value = await answer(request, controller.signal).catch((error: unknown) => ({
      observation: failed(error),
    }));
    running.delete(id);
    const setting = desk?.workspace.contents.get();
    const state =
      setting && setting !== reported
        ? { files: setting.files, lockfile: setting.installation.lockfile, python: setting.python?.lock }
        : undefined;
    reported = setting;
    socket.send(JSON.stringify({ id, value, state }));
  };
  socket.addEventListener('close', () => running.forEach((controller) => controller.abort()));
}
