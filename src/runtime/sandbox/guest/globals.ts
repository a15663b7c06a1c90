import { NODE_VERSION } from '../../../core/limits.ts';
import { loadBuiltin } from './builtins.ts';
import { noteGap, missing } from './gaps.ts';
import { host } from './host.ts';
import { defineLazy, hide } from './plumbing.ts';
import nodeGlobals from './recorded/globals.json';
import { timers } from './timers.ts';
import { useV8Stacks } from './v8-stacks.ts';
import { adaptWebApis } from './web/adapt.ts';
import { fetch, Request, Response } from './web/fetch.ts';

const NODE_GLOBALS = new Set(nodeGlobals.split(' '));

/** Packages choose their browser code when they see `self`, `location` or `XMLHttpRequest`. */
function keepOnlyNodeGlobals() {
  const inherited = Object.entries({ atob, btoa, structuredClone, queueMicrotask });
  const objects = { crypto, performance };
  for (
    let scope: object = globalThis;
    scope !== EventTarget.prototype;
    scope = Object.getPrototypeOf(scope) as object
  ) {
    for (const name of Object.getOwnPropertyNames(scope))
      if (scope !== globalThis || !NODE_GLOBALS.has(name)) Reflect.deleteProperty(scope, name);
    if (scope !== globalThis) hide(scope, Symbol.toStringTag, 'global');
  }
  for (const name of ['addEventListener', 'removeEventListener', 'dispatchEvent', 'when'])
    hide(globalThis, name, undefined);
  for (const [name, call] of inherited) Object.assign(globalThis, { [name]: call.bind(globalThis) });
  Object.assign(globalThis, objects);
}

class Navigator {
  hardwareConcurrency = 1;
  language = 'en-US';
  languages = ['en-US'];
  platform = 'linux';
  userAgent = `Node.js/${NODE_VERSION.split('.')[0]}`;
}

export function installGlobals() {
  keepOnlyNodeGlobals();
  useV8Stacks();
  adaptWebApis();
  Object.assign(globalThis, timers, { global: globalThis, fetch, navigator: new Navigator() });
  // The frame hides the constructor, but shared WebAssembly memory still hands out instances.
  const shared = new WebAssembly.Memory({ initial: 0, maximum: 0, shared: true }).buffer.constructor;
  const classes = {
    Navigator,
    Request,
    Response,
    SharedArrayBuffer: shared,
    WebSocket: missing('WebSocket'),
  };
  for (const [name, value] of Object.entries(classes)) hide(globalThis, name, value);

  hide(globalThis, 'process', loadBuiltin('process'));
  defineLazy(globalThis, 'Buffer', () => host.builtin<{ Buffer: unknown }>('buffer').Buffer, false);
  hide(globalThis, 'console', loadBuiltin('console'));
  for (const name of NODE_GLOBALS)
    if (!(name in globalThis)) defineLazy(globalThis, name, () => noteGap(name), false);
}
