import { groupBy } from '../core/group-by.ts';
import { clip, plural, takeWithin } from '../core/text.ts';
import type { SentRequest } from '../runtime/routes.ts';
import type { RunResult } from '../runtime/runtime.ts';

/** For the fields of a run that are always there, and for `more`. */
const ENVELOPE_CHARS = 400;
const BRIEF_CHARS = 200;

/** `times` is given for a request that was made more than once, with the same reply. */
export type ShownRequest = Omit<SentRequest, 'route'> & { times?: number };

const sizeOf = (value: unknown) => JSON.stringify(value)?.length ?? 0;

const distinct = (requests: SentRequest[]): ShownRequest[] =>
  [
    ...groupBy(
      requests.map(({ route: _route, ...shown }) => shown),
      (shown) => JSON.stringify(shown),
    ).values(),
  ].map((same) => ({ ...same[0]!, times: same.length > 1 ? same.length : undefined }));

/** The parts of a run that can be of any length, other than its output. */
const longPartsOf = ({ text, tests, requests }: RunResult) => ({
  text,
  tests,
  requests: requests && distinct(requests),
});

export const roomWantedBy = (run: RunResult) =>
  Object.values(longPartsOf(run)).reduce((sum, part) => sum + sizeOf(part), 0);

function textWithin(text: string, room: number) {
  let shown = clip(text, Math.max(room - 2, 1));
  // Escapes make text longer as JSON.
  while (shown.length > 1 && sizeOf(shown) > room) shown = clip(shown, Math.floor(shown.length * 0.9));
  return shown;
}

/** Long texts are cut before any entry is left out, and those that went wrong are the last to go. The order stays. */
function listWithin<Entry extends object>(list: Entry[], room: number, wentWrong: (entry: Entry) => boolean) {
  const chars = Math.max(BRIEF_CHARS, Math.floor(room / list.length / 2));
  const cut = (_key: string, value: unknown) => (typeof value === 'string' ? clip(value, chars) : value);
  const brief = JSON.parse(JSON.stringify(list, cut)) as Entry[];
  const kept = new Set(
    takeWithin([...brief.filter(wentWrong), ...brief.filter((each) => !wentWrong(each))], room),
  );
  return brief.filter((entry) => kept.has(entry));
}

/** A run as the tools show it. Apart from its output, it fits in `maxChars`. */
export function fitRun(run: RunResult, maxChars: number) {
  // The uncaught error and the warnings are in `stderr` already, and the gaps are in `unsupported`.
  const { error: _error, gaps: _gaps, warnings: _warnings, ...told } = run;
  const whole = longPartsOf(run);
  const shown = { ...whole };
  let room = maxChars - ENVELOPE_CHARS - sizeOf(run.unsupported);
  const cuts: string[] = [];
  // Each gets an equal share, and what a short one leaves goes to the rest.
  const names = (['text', 'tests', 'requests'] as const)
    .filter((name) => whole[name]?.length)
    .sort((a, b) => sizeOf(whole[a]) - sizeOf(whole[b]));
  for (const [at, name] of names.entries()) {
    const share = Math.floor(room / (names.length - at));
    if (sizeOf(whole[name]) > share) {
      if (name === 'text') shown.text = textWithin(whole.text!, share);
      if (name === 'tests')
        shown.tests = listWithin(whole.tests!, share, ({ status }) => status === 'failed');
      if (name === 'requests') shown.requests = listWithin(whole.requests!, share, ({ status }) => !status);
      cuts.push(plural(whole[name]!.length, { text: 'character', tests: 'test', requests: 'request' }[name]));
    }
    room -= sizeOf(shown[name]);
  }
  const more = cuts.length ? `Shortened from ${cuts.join(' and ')}: pass a larger maxChars.` : undefined;
  return { ...told, ...shown, more };
}
