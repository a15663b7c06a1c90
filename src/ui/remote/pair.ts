import { workFor } from '../../remote/work-for.ts';
import type { Sessions } from '../state/sessions.svelte.ts';

/** Lets the agent behind `touchstone mcp --open` work in a session of its own, where the user can watch. */
export function pair(socket: WebSocket, sessions: Sessions, started: Promise<unknown>) {
  workFor(socket, async (session, options) => {
    await started;
    const note = 'An outside agent is connected to this tab. Its calls show under Agent.';
    const playground = await sessions.open(
      { ...session, files: { 'main.ts': '', ...session.files }, foreign: true },
      { note, pins: options.pins },
    );
    if (!playground) throw new Error('The user kept their own session open');
    playground.panel = 'Agent';
    // The agent then gets a new tab, and is never let into the session that the user has moved on to.
    playground.workspace.lifetime.addEventListener('abort', () => socket.close());
    return { workspace: playground.workspace, callAsAgent: (...call) => playground.callFromOutside(...call) };
  });
  socket.addEventListener(
    'close',
    () => (sessions.notice = 'No outside agent is connected to this tab any more.'),
  );
}
