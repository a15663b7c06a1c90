import { viaCallback } from '../../event-loop.ts';
import { popCallback, type AnyFunction } from '../../plumbing.ts';

/** Checks the arguments, which Node does at once in any style, and gives the work that may be done later. */
type Prepare = (...args: never[]) => () => unknown;

export const inSyncStyle =
  (prepare: Prepare) =>
  (...args: unknown[]) =>
    (prepare as AnyFunction)(...args)();

export const inCallbackStyle =
  (prepare: Prepare) =>
  (...args: unknown[]) => {
    const callback = popCallback(args);
    viaCallback((prepare as AnyFunction)(...args), callback);
  };

/** For a function that is synchronous unless a callback follows its `count` other arguments. */
export const inEitherStyle =
  (prepare: Prepare, count: number) =>
  (...args: unknown[]) => {
    const callback = popCallback(args) ?? (args[count] as AnyFunction | undefined);
    const work = (prepare as AnyFunction)(...args);
    return callback === undefined ? work() : viaCallback(work, callback);
  };

/** `name` and `nameSync` for each. */
export const inBothStyles = (jobs: Record<string, Prepare>) =>
  Object.fromEntries(
    Object.entries(jobs).flatMap(([name, prepare]) => [
      [name, inCallbackStyle(prepare)],
      [`${name}Sync`, inSyncStyle(prepare)],
    ]),
  );
