import { splitSpecifier } from '../../../../packages/names.ts';
import type { TestSetUp } from '../../../../symbols/test-set-up.ts';
import { createResolve } from '../bundler/resolve.ts';
import { host } from '../host.ts';
import { bundling } from '../modules/bundling.ts';
import { Module } from '../modules/commonjs.ts';
import { packageAt } from '../modules/resolve.ts';

/** Under Node's conditions these give a build for servers, which mounts nothing. */
const RENDERS_ONLY_IN_PAGE = ['svelte', 'solid-js', 'esm-env'];

/** Does what the plugins of Svelte and Solid do for tests. Other packages keep their builds for Node. */
export function resolveFrameworksForPage() {
  const { resolve } = bundling.by!;
  const forPage = createResolve({ ...host.job.harness!, resolvesFor: 'browser' });
  bundling.by!.resolve = (specifier, parent, mode) => {
    const name = /^[.#]/.test(specifier) ? packageAt(parent)?.name : splitSpecifier(specifier).name;
    return (RENDERS_ONLY_IN_PAGE.includes(name!) ? forPage : resolve)(specifier, parent, mode);
  };
}

export const bundledPage = () => host.load<typeof import('../page.ts')>('page.js');

/** Node has these too, but a DOM takes only its own. */
const DOM_OVER_NODE =
  /^((Custom|Message|Close|Error)?Event|EventTarget|DOMException|Abort(Controller|Signal)|Blob|File|FormData|Navigator|navigator|(local|session)Storage|Storage|WebSocket|(add|remove)EventListener|dispatchEvent)$/;

function namesOf(window: object) {
  const names = new Set<string>();
  for (let scope = window; Object.getPrototypeOf(scope); scope = Object.getPrototypeOf(scope) as object)
    for (const name of Object.getOwnPropertyNames(scope)) names.add(name);
  return [...names].filter(
    (name) => !name.startsWith('_') && (DOM_OVER_NODE.test(name) || !(name in globalThis)),
  );
}

/** Jest makes a window the global object of a new realm. A worker has one realm, so its globals are copied. */
function lendGlobals(window: Record<string, unknown>) {
  for (const name of namesOf(window)) {
    const { value } = Object.getOwnPropertyDescriptor(window, name) ?? {};
    const isMethod = /^[a-z]/.test(name) && typeof (value ?? window[name]) === 'function';
    const descriptor: PropertyDescriptor = isMethod
      ? { value: (window[name] as () => unknown).bind(window), writable: true }
      : /^[A-Z]/.test(name)
        ? { value: window[name], writable: true }
        : { get: () => window[name], set: (next) => Reflect.set(window, name, next) };
    Object.defineProperty(globalThis, name, { ...descriptor, configurable: true });
  }
  for (const name of ['window', 'self', 'top', 'parent'])
    Object.defineProperty(globalThis, name, { value: globalThis, writable: true, configurable: true });
}

type Window = Record<string, unknown>;
interface Jsdom {
  JSDOM: new (html: string, options: object) => { window: Window };
}

/** Vitest asks jsdom to run scripts, for which it would need a second realm. */
export function keepJsdomInThisRealm(from: string) {
  const jsdom = Module.createRequire(from)('jsdom') as Jsdom;
  jsdom.JSDOM = new Proxy(jsdom.JSDOM, {
    construct: (JSDOM, [html, options]) => new JSDOM(html, { ...options, runScripts: undefined }),
  });
}

/** The DOM that Jest's environments give. `load` requires a package. */
export function openPageForJest({ dom, options }: TestSetUp, load: <T>(name: string) => T) {
  const { url = 'http://localhost/', html = '<!DOCTYPE html>' } = options.testEnvironmentOptions ?? {};
  if (dom === 'bundled') bundledPage().openPage(String(url));
  if (dom === 'jsdom')
    lendGlobals(new (load<Jsdom>(dom).JSDOM)(String(html), { url, pretendToBeVisual: true }).window);
  if (dom === 'happy-dom')
    lendGlobals(new (load<{ Window: new (options: object) => Window }>(dom).Window)({ url }));
}

/** A package of matchers has them as named exports or on its default, by its version. */
export const matchersIn = (module: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries({ ...(module.default as object), ...module }).filter(([name]) => /^to[A-Z]/.test(name)),
  );
