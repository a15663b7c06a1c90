import absentNames from 'virtual:absent-from-page';
import { noteGap } from '../gaps.ts';
import { sourceOf } from '../modules/resolve.ts';

const ABSENT = new Set(absentNames);
const NAME_AT_FAULT = /(\w+)(?:\(\.\.\.\))? is not (?:defined|a function|a constructor)|\(reading '(\w+)'\)/;

/** The line on which an error was thrown. */
function lineOf({ stack = '' }: Error) {
  const [, path, line] = /\n\s+at .*?(\/workspace\/[^\s():]+):(\d+)/.exec(stack) ?? [];
  return path ? (sourceOf(decodeURI(path)).split('\n')[Number(line) - 1] ?? '').slice(0, 400) : '';
}

/** Names the gap behind an error that comes of something which a browser has and this page does not. */
export function noteLackBehind(error: unknown) {
  const thrower = /\n\s+at .*/.exec(String((error as Error | undefined)?.stack))?.[0];
  if (thrower?.includes('node:internal/page.js'))
    return noteGap(`a browser's own DOM (${(error as Error).message})`);
  if (!(error instanceof TypeError || error instanceof ReferenceError)) return;
  const [, callee, read] = NAME_AT_FAULT.exec(error.message) ?? [];
  const holders = read ? [...lineOf(error).matchAll(/\b(navigator|window|document)\.(\w+)/g)] : [];
  const lacking =
    holders.find(([, holder, name]) => !(name! in Reflect.get(globalThis, holder!)))?.[2] ??
    [callee, read].find((name) => name && ABSENT.has(name));
  if (lacking && (ABSENT.has(lacking) || holders.length)) noteGap(`a browser's ${lacking}`);
}
