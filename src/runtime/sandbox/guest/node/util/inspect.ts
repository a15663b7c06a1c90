import library from 'node-inspect-extracted';
import type * as util from 'node:util';

/** Node's own printer, carried by a library. */
export const { inspect, format, formatWithOptions, stripVTControlCharacters, getStringWidth } =
  library as unknown as typeof util & {
    getStringWidth(text: string): number;
  };

const proxies = new WeakSet<object>();

/** The printer can see through a proxy, as Node's does, only if the proxy was made by its class. */
const remember = <T extends object>(proxy: T) => (proxies.add(proxy), proxy);
const Seen = (library as unknown as { Proxy: ProxyConstructor }).Proxy;
globalThis.Proxy = new Proxy(Proxy, {
  construct: (_Native, [target, handler]) => remember(new Seen(target, handler)),
});

export const isProxy = (value: unknown) => proxies.has(value as object);
