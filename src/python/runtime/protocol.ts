import { z } from 'zod';
import { answer, observed } from './observed.ts';

const bytes = z.custom<Uint8Array<ArrayBuffer>>((value) => ArrayBuffer.isView(value));

/** What Python's guest says beside the sandbox's own messages. After `started`, the program could have forged it. */
export const pythonMessage = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started') }),
  z.object({ type: z.literal('broken'), reason: z.string() }),
  z.object({ type: z.literal('snapshot'), bytes }),
  z.object({ type: z.literal('bytecode'), library: z.int(), bytes, ends: z.array(z.int()) }),
  /** The sources that a run read, of which it had no bytecode. */
  z.object({
    type: z.literal('uncompiled'),
    library: z.int(),
    paths: z.array(z.string().max(500)).max(20_000),
  }),
  z.object({ type: z.literal('observed'), observed: observed.omit({ answers: true }) }),
  z.object({ type: z.literal('answer'), question: z.int(), answer }),
]);
export type PythonMessage = z.infer<typeof pythonMessage>;
