import { ofType } from '../../agent/events.ts';
import { sleep } from '../../core/async.ts';
import { parseSession } from '../../session/format.ts';
import type { Sessions } from '../state/sessions.svelte.ts';
import recording from './recording.json';

const STEP_MS = 900;

/** Shows the steps of a real model's session again, one by one. It needs no key, because no model is asked. */
export async function replay(sessions: Sessions) {
  const session = parseSession(recording);
  const note = `This is a recording of ${ofType(session.events, 'task')[0]!.model}, not a live model. Choose one to ask your own.`;
  const playground = await sessions.open(session, { note });
  if (!playground) return;
  playground.panel = 'Agent';
  for (let count = 1; count < session.events.length; count++) {
    playground.conversation.shownCount = count;
    await sleep(STEP_MS);
  }
  playground.conversation.shownCount = undefined;
}
