import { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { connect, hostRequest, type EmbedEvents, type FrameMessage } from '../../embed/protocol.ts';

type Answer = (request: z.infer<typeof hostRequest>) => Promise<unknown>;

/** Waits for the page that framed us, which must be at `origin`, and gives the line to it. */
export async function meetHost(origin: string) {
  const { data, ports } = await new Promise<MessageEvent>((resolve) => {
    addEventListener('message', (event) => {
      if (event.source === parent && event.origin === origin && event.ports[0]) resolve(event);
    });
    // A page opened from disk has no origin to name.
    parent.postMessage('touchstone:ready', origin === 'null' ? '*' : origin);
  });
  const port = ports[0]!;
  const send = (message: FrameMessage) => port.postMessage(message);
  return {
    given() {
      const { data: given, error } = connect.safeParse(data);
      if (error)
        throw new Failure(
          'INVALID_INPUT',
          `The page gave this embed wrong options: ${z.prettifyError(error)}`,
        );
      return given;
    },
    emit: <Type extends keyof EmbedEvents>(event: Type, detail: EmbedEvents[Type]) => send({ event, detail }),
    serve(answer: Answer) {
      port.onmessage = async (event) => {
        const request = hostRequest.safeParse(event.data).data;
        if (request) send({ id: request.id, value: await answer(request) });
      };
    },
  };
}

export type Host = Awaited<ReturnType<typeof meetHost>>;
