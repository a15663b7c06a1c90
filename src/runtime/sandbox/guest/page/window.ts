import { BrowserErrorCaptureEnum, GlobalWindow, VirtualConsole, VirtualConsolePrinter } from 'happy-dom';
import { hide } from '../plumbing.ts';
import { completePage } from './additions.ts';
import { adaptEvents } from './events.ts';
import { adaptRequests } from './requests.ts';

const PAGE_ADDRESS = 'http://localhost:3000/';

/** Where both have one, the worker's own is the real thing, and the sandbox's built-in modules rest on it. */
const TAKEN_FROM_THE_DOM = /^((Custom|Message|Close)?Event|EventTarget|FormData|[Nn]avigator)$/;
const NOT_OF_A_PAGE = /^(constructor|happyDOM|(at|de)tachEvent|undefined|NaN)$/;
const NAMES_OF_THE_WINDOW = ['window', 'self', 'top', 'parent', 'frames'];

function copyToGlobals(window: GlobalWindow) {
  const source = window as unknown as Record<string, unknown>;
  for (const name of Object.getOwnPropertyNames(window)) {
    const isWorkers = Reflect.get(globalThis, name) !== undefined && !TAKEN_FROM_THE_DOM.test(name);
    if (isWorkers || NOT_OF_A_PAGE.test(name)) continue;
    const { get, value } = Object.getOwnPropertyDescriptor(window, name)!;
    // A test may replace any of these, also one that a browser would not let it.
    const set = (next: unknown) => Reflect.set(window, name, next) || hide(globalThis, name, next);
    if (get) Object.defineProperty(globalThis, name, { get: () => source[name], set, configurable: true });
    else hide(globalThis, name, value);
  }
  for (const name of NAMES_OF_THE_WINDOW) hide(globalThis, name, globalThis);
  hide(window.document, 'defaultView', globalThis);
  hide(window.Window, Symbol.hasInstance, (value: unknown) => value === globalThis || value === window);
}

/** Makes the worker's globals those of an empty page, beside Node's. Nothing in it loads or navigates. */
export function openPage(url = PAGE_ADDRESS) {
  const window = new GlobalWindow({
    url,
    // What the DOM itself has to say is about what it does not load.
    console: new VirtualConsole(new VirtualConsolePrinter()),
    settings: {
      errorCapture: BrowserErrorCaptureEnum.tryAndCatch,
      handleDisabledFileLoadingAsSuccess: true,
      fetch: { disableSameOriginPolicy: true },
      navigation: {
        disableMainFrameNavigation: true,
        disableChildFrameNavigation: true,
        disableChildPageNavigation: true,
        disableFallbackToSetURL: true,
      },
    },
  });
  adaptRequests(window);
  copyToGlobals(window);
  adaptEvents(window);
  completePage();
  return window;
}
