import { resolve } from 'pathe';
import { bindContext } from '../../async-context.ts';
import { disk } from '../../disk.ts';
import { AbortError, checkFunction } from '../../errors.ts';
import { afterIo, viaCallback } from '../../event-loop.ts';
import { hide, popCallback, promisifyCustom, type AnyFunction } from '../../plumbing.ts';
import { PARAMETERS, pathOf, type Options } from './arguments.ts';
import { isStandard, library, prepare } from './operations.ts';
import { globOptions, sync } from './sync.ts';
import { copyIn } from './volume.ts';

/** Gives the work of `prepare`, which fails instead if the signal among the arguments has been aborted. */
export function prepareAbortable(operation: string, args: unknown[]) {
  const work = prepare(operation, args);
  const { signal } = (operation.endsWith('File') ? Object(args.at(-1)) : {}) as Options;
  return () => {
    if (signal?.aborted) throw new AbortError(signal);
    return work();
  };
}

const regular =
  (operation: string) =>
  (...args: unknown[]) => {
    const callback =
      popCallback(args) ?? (operation === 'close' ? (args[1] === undefined ? () => {} : args[1]) : undefined);
    const work = prepareAbortable(operation, args);
    checkFunction('cb', callback);
    viaCallback(work, callback as AnyFunction);
  };

/** The library reads these arguments as Node does, but calls back in a microtask, ahead of the loop. */
const deferred =
  (operation: string) =>
  (...args: unknown[]) => {
    const callback = popCallback(args);
    const late = callback && bindContext((...results: unknown[]) => afterIo(() => callback(...results)));
    library[operation]!(...args, ...(late ? [late] : []));
  };

/** These pass on their buffer as well as a count, and `promisify` gives both. */
function counted(operation: 'read' | 'readv' | 'write' | 'writev', count: string, buffer: string) {
  function run(...args: unknown[]) {
    if (!isStandard(args[0])) return deferred(operation)(...args);
    const callback = popCallback(args);
    checkFunction('cb', callback);
    viaCallback(
      () => (sync[`${operation}Sync`] as AnyFunction)(...args),
      (error, bytes = 0) => callback!(error, bytes, args[1]),
    );
  }
  hide(
    run,
    promisifyCustom,
    (...args: unknown[]) =>
      new Promise((done, reject) =>
        run(...args, (error: unknown, bytes: number, data: unknown) =>
          error ? reject(error) : done({ [count]: bytes, [buffer]: data }),
        ),
      ),
  );
  return run;
}

function exists(path: string, callback: AnyFunction) {
  checkFunction('cb', callback);
  afterIo(() => callback(sync.existsSync(path)));
}
hide(exists, promisifyCustom, (path: string) => new Promise((done) => exists(path, done)));

export const callbacks: Record<string, AnyFunction> = {
  ...Object.fromEntries(Object.keys(PARAMETERS).map((operation) => [operation, regular(operation)])),
  read: counted('read', 'bytesRead', 'buffer'),
  readv: counted('readv', 'bytesRead', 'buffers'),
  write: counted('write', 'bytesWritten', 'buffer'),
  writev: counted('writev', 'bytesWritten', 'buffers'),
  exists,
  // Its filter may be asynchronous, so it cannot be the synchronous copy done later.
  cp(source: unknown, target: unknown, ...rest: unknown[]) {
    const paths = [pathOf(source, 'src'), pathOf(target, 'dest')];
    for (const path of paths) copyIn(resolve(disk.cwd, path), Infinity);
    deferred('cp')(...paths, ...rest);
  },
  glob(pattern: unknown, ...rest: unknown[]) {
    globOptions(rest[0] as object);
    deferred('glob')(pattern, ...rest);
  },
};
