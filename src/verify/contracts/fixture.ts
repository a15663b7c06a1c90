import { z } from 'zod';
import { Failure, messageOf } from '../../core/failure.ts';
import { jsonIfValid } from '../../core/json.ts';
import { DAY_MS, LIMITS } from '../../core/limits.ts';
import { readCapped } from '../../core/read-capped.ts';
import { printWithoutSecrets, publicAddress } from './credentials.ts';
import { withNumbersMarked, withNumbersRestored } from './exact-numbers.ts';
import { readSamplesToSave } from './samples.ts';

const STALE_DAYS = 30;
const CAPTURE_MS = 20_000;

export const fixtureSchema = z.object({
  fixture: z.literal(1),
  source: z.string(),
  capturedAt: z.iso.datetime({ offset: true }),
  status: z.int().optional(),
  /** The user captured it from `source`, and that address needs no credential. */
  recapture: z.boolean().optional(),
  /** A model can invent samples to match the fields that it invented. */
  byAgent: z.boolean().optional(),
  samples: z.array(z.unknown()),
});
export type Fixture = z.infer<typeof fixtureSchema>;

export const parseFixture = (text: string) => jsonIfValid(fixtureSchema, text);

/** One sample to a line, so that a recapture reads well as a diff. `redacted` names the fields that lost their text. */
export function printFixture({ samples, ...facts }: Fixture) {
  const redacted = new Set<string>();
  const lines = samples.map(
    (sample) => `    ${withNumbersRestored(printWithoutSecrets(sample ?? null, redacted))}`,
  );
  const text = `${JSON.stringify(facts, null, 2).slice(0, -2)},\n  "samples": [\n${lines.join(',\n')}\n  ]\n}\n`;
  return { text, redacted: [...redacted] };
}

/** Whatever an agent writes as a fixture says so. Any other text is left as it is. */
export function markedAsAgents(text: string) {
  const fixture = parseFixture(text);
  if (!fixture) return text;
  const { samples } = jsonIfValid(fixtureSchema.pick({ samples: true }), withNumbersMarked(text))!;
  return printFixture({ ...fixture, samples, byAgent: true, recapture: undefined }).text;
}

export function cautionAbout(path: string, { byAgent, capturedAt }: Fixture, now: number) {
  if (byAgent) return `${path} was written by the agent, so it is not evidence.`;
  const ageMs = now - Date.parse(capturedAt);
  return ageMs > STALE_DAYS * DAY_MS
    ? `${path} is ${Math.floor(ageMs / DAY_MS)} days old. Capture it again.`
    : undefined;
}

export async function captureFixture(
  address: string,
  { fetch, now }: { fetch: typeof globalThis.fetch; now(): number },
  cancel: AbortSignal,
): Promise<Fixture> {
  if (!URL.canParse(address) || !/^https?:/i.test(address))
    throw new Failure('INVALID_INPUT', 'Give a whole address that starts with http:// or https://.');
  const { address: source, isWhole } = publicAddress(address);
  const failed = (why: string) => new Failure('CAPTURE_FAILED', `Could not capture ${source}: ${why}`);
  const signal = AbortSignal.any([cancel, AbortSignal.timeout(CAPTURE_MS)]);
  const init = {
    credentials: 'omit',
    cache: 'no-store',
    headers: { accept: 'application/json' },
    signal,
  } as const;
  const response = await fetch(address, init).catch((error: unknown) => {
    const why = messageOf(error).replaceAll(address, source);
    throw failed(
      `${why}. The server may be down or may not allow this page (CORS). Paste a response or a HAR instead.`,
    );
  });
  if (!response.ok || !response.body) throw failed(`it answered HTTP ${response.status}.`);
  const tooBig = `The answer of ${source} is over the limit of ${LIMITS.fileChars} bytes.`;
  const { samples } = readSamplesToSave(
    new TextDecoder().decode(await readCapped(response.body, LIMITS.fileChars, tooBig)),
  );
  return {
    fixture: 1,
    source,
    capturedAt: new Date(now()).toISOString(),
    status: response.status,
    recapture: isWhole,
    samples,
  };
}
