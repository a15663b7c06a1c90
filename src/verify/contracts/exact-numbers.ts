import { createScanner } from 'jsonc-parser';

// JSON.parse rounds a number such as a 64-bit id. On its way into a fixture, such a number travels as a marked string.

const MARK = `number-${crypto.getRandomValues(new Uint32Array(2)).join('-')}:`;
const NUMBER = /^-?(0|[1-9]\d*)(\.\d+)?(e[+-]?\d+)?$/i;

export const isMarkedNumber = (value: string) => value.startsWith(MARK);

/** JSON in which each number that would not be printed as it was written is a marked string. */
export function withNumbersMarked(json: string) {
  const scanner = createScanner(json, true);
  let [marked, copied] = ['', 0];
  for (scanner.scan(); scanner.getTokenOffset() < json.length; scanner.scan()) {
    const [start, end] = [scanner.getTokenOffset(), scanner.getPosition()];
    const token = json.slice(start, end);
    if (!NUMBER.test(token) || String(Number(token)) === token) continue;
    marked += `${json.slice(copied, start)}"${MARK}${token}"`;
    copied = end;
  }
  return marked + json.slice(copied);
}

export const withNumbersRestored = (json: string) => json.replace(new RegExp(`"${MARK}([^"]+)"`, 'g'), '$1');
