import type { GlobalWindow } from 'happy-dom';
import { LIMITS } from '../../../../../core/limits.ts';
import type { Box, Snapshot, ViewMessage } from '../../../../preview/protocol.ts';
import { afterIo, keepAlive } from '../../event-loop.ts';
import { noteGap, withoutGaps } from '../../gaps.ts';
import { host } from '../../host.ts';
import { exit } from '../../lifetime.ts';
import { native } from '../../native.ts';
import { createLayout } from './layout.ts';
import { replay } from './replay.ts';
import { createSnapshots, PageTooLarge } from './snapshot.ts';
import { keepWrittenStyles } from './styles.ts';

/** Values, shadow roots and style sheets change with no event, so the page is looked at: often while it changes. */
const LOOK_MS = { busy: 16, idle: 250 };

function focusedElement() {
  let focused = document.activeElement;
  while (focused?.shadowRoot?.activeElement) focused = focused.shadowRoot.activeElement;
  return focused;
}

/** Keeps the page open, sends it to its view whenever it has changed, and takes the user's events from there. */
export function mirrorPage(window: GlobalWindow, view: MessagePort) {
  const { take, idOf, elementOf } = createSnapshots();
  const layout = createLayout();
  keepWrittenStyles();
  keepAlive(view, true);
  // A page goes on after an error.
  process.on('uncaughtException', (error) => withoutGaps(() => console.error(error)));

  let [seen, last, waitMs, isDrawing] = [0, '', LOOK_MS.busy, false];
  let timer: ReturnType<typeof setTimeout> | undefined;

  function written() {
    try {
      const focused = focusedElement();
      const page: Snapshot = {
        html: take(),
        focused: focused ? idOf(focused) : undefined,
        measured: layout.asked().map(idOf),
        seen,
      };
      const text = JSON.stringify(page);
      if (text.length <= LIMITS.pageChars) return text;
    } catch (error) {
      if (!(error instanceof PageTooLarge || error instanceof RangeError)) throw error;
    }
    noteGap(`room for a page of more than ${LIMITS.pageNodes} nodes or ${LIMITS.pageChars} characters`);
    return exit(1);
  }

  function look() {
    const page = isDrawing ? last : written();
    waitMs = page === last ? Math.min(waitMs * 2, LOOK_MS.idle) : LOOK_MS.busy;
    if (page !== last) {
      [last, isDrawing] = [page, true];
      view.postMessage(page);
    }
    host.send({ type: 'alive' });
    lookIn(waitMs);
  }
  function lookIn(ms: number) {
    native.clearTimeout(timer);
    timer = native.setTimeout(look, ms);
  }

  function receive(message: ViewMessage) {
    if ('event' in message) {
      const { event } = message;
      const target = elementOf(event.id);
      seen++;
      if (waitMs > LOOK_MS.busy) lookIn(LOOK_MS.busy);
      waitMs = LOOK_MS.busy;
      return target && replay(event, target as HTMLElement, elementOf(event.relatedId));
    }
    isDrawing = false;
    const [width, height] = message.layout.viewport;
    if (width && height) window.happyDOM.setViewport({ width, height });
    layout.learn(
      message.layout.boxes.flatMap(([id, box]): [Element, Box][] =>
        elementOf(id) ? [[elementOf(id)!, box]] : [],
      ),
    );
  }
  view.onmessage = ({ data }: MessageEvent<ViewMessage>) => afterIo(() => receive(data));

  return { start: look };
}
