// The only script of the frame that shows a preview. docs/sandbox.md says why a program cannot get past it.
import { LIMITS } from '../../../core/limits.ts';
import { snapshot, type Box, type ViewMessage } from '../protocol.ts';
import { createDrawer } from './draw.ts';
import { forwardEvents } from './events.ts';

function show(program: MessagePort) {
  const { draw, idOf, elementOf } = createDrawer();
  const send = (message: ViewMessage) => program.postMessage(message);
  let sent = 0;
  let measured: number[] = [];
  let focused: number | undefined;

  function tellLayout() {
    const boxes = measured.flatMap((id): [number, Box][] => {
      const box = elementOf(id)?.getBoundingClientRect();
      return box ? [[id, [box.x, box.y, box.width, box.height]]] : [];
    });
    send({ layout: { viewport: [innerWidth, innerHeight], boxes } });
  }

  program.onmessage = ({ data }: MessageEvent<unknown>) => {
    try {
      if (typeof data !== 'string' || data.length > LIMITS.pageChars) return;
      const page = snapshot.parse(JSON.parse(data));
      measured = page.measured;
      draw(page.html, page.seen === sent);
      // The program may move the focus within the preview, and never into it.
      if (page.focused !== focused && page.seen === sent && document.hasFocus())
        (elementOf(page.focused!) as HTMLElement | undefined)?.focus();
      focused = page.focused;
    } finally {
      tellLayout();
    }
  };
  forwardEvents(idOf, (event) => (sent++, send({ event })));
  addEventListener('resize', tellLayout);
  addEventListener('scroll', tellLayout, true);
  tellLayout();
}

Object.assign(globalThis, { show });
