import type { EventEmitter } from 'node:events';
import { resolve } from 'pathe';
import { checkBoolean } from '../../checks.ts';
import { disk } from '../../disk.ts';
import { checkFunction } from '../../errors.ts';
import { afterIo } from '../../event-loop.ts';
import { suspectGap } from '../../gaps.ts';
import { optionsOf, pathOf } from './arguments.ts';
import { library } from './operations.ts';
import { copyIn } from './volume.ts';

// The library reports a change from inside the call that makes it, and Node only after a turn of its loop.
const { prototype } = library.FSWatcher!;
const { emit } = prototype as EventEmitter;
prototype.emit = function (this: EventEmitter & { _closed: boolean }, name: string, ...args: unknown[]) {
  if (name !== 'change') return emit.call(this, name, ...args);
  afterIo(() => this._closed || emit.call(this, name, ...args));
  return true;
};

/** Copying a file in would look like a change, so all of them are copied before the watch begins. */
export function watchedPath(given: unknown, options: unknown) {
  const path = pathOf(given, 'filename');
  for (const [key, value] of Object.entries(optionsOf(options)))
    if (key === 'recursive' || key === 'persistent') checkBoolean(`options.${key}`, value ?? false);
  copyIn(resolve(disk.cwd, path), optionsOf(options).recursive ? Infinity : 1);
  suspectGap('the exact events of a file watcher');
  return path;
}

export const watching = {
  watch: (path: unknown, ...rest: unknown[]) => library.watch!(watchedPath(path, rest[0]), ...rest),
  watchFile(given: unknown, ...rest: unknown[]) {
    const path = resolve(disk.cwd, watchedPath(given, undefined));
    checkFunction('listener', rest.at(-1));
    return library.watchFile!(path, ...rest);
  },
  unwatchFile: (path: unknown, listener?: unknown) =>
    library.unwatchFile!(resolve(disk.cwd, pathOf(path)), listener),
};
