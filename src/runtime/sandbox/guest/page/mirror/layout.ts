import type { Box } from '../../../../preview/protocol.ts';
import { hide } from '../../plumbing.ts';

// The page in the worker has no layout. In a preview, each element that the program asks about is measured
// where it is drawn, and the program is told when the answer changes. Charts and pop-ups need that.

const SIZES = {
  offsetWidth: 2,
  offsetHeight: 3,
  clientWidth: 2,
  clientHeight: 3,
  scrollWidth: 2,
  scrollHeight: 3,
};

export function createLayout() {
  const boxes = new Map<Element, Box>();
  const watchers = new Set<{ targets: Set<Element>; tell(changed: Element[]): void }>();

  const boxOf = (element: Element) => boxes.get(element) ?? boxes.set(element, [0, 0, 0, 0]).get(element)!;
  const rectOf = (element: Element) => new DOMRect(...boxOf(element));
  const sizeOf = (element: Element, at: number) =>
    element === document.documentElement
      ? [innerWidth, innerHeight][at - 2]
      : Math.round(boxOf(element)[at]!);

  function observerOf(entriesFor: (changed: Element[], last: Map<Element, unknown>) => object[]) {
    return class Observer {
      readonly #targets = new Set<Element>();
      readonly #watcher;

      constructor(callback: (entries: object[], observer: Observer) => void) {
        const last = new Map<Element, unknown>();
        const tell = (changed: Element[]) => {
          const entries = entriesFor(changed, last);
          if (entries.length) callback(entries, this);
        };
        this.#watcher = { targets: this.#targets, tell };
      }
      observe(target: Element) {
        boxOf(target);
        this.#targets.add(target);
        watchers.add(this.#watcher);
      }
      unobserve(target: Element) {
        this.#targets.delete(target);
      }
      disconnect() {
        this.#targets.clear();
        watchers.delete(this.#watcher);
      }
      takeRecords() {
        return [];
      }
    };
  }
  /** Those of `targets` for which `stateOf` says something new. */
  const news = (targets: Element[], last: Map<Element, unknown>, stateOf: (target: Element) => unknown) =>
    targets.filter((target) => last.get(target) !== stateOf(target) && last.set(target, stateOf(target)));
  function isInView(target: Element) {
    const { top, bottom, left, right } = rectOf(target);
    return bottom > 0 && right > 0 && top < innerHeight && left < innerWidth;
  }

  hide(Element.prototype, 'getBoundingClientRect', function (this: Element) {
    return rectOf(this);
  });
  for (const [name, at] of Object.entries(SIZES))
    Object.defineProperty(HTMLElement.prototype, name, {
      configurable: true,
      get(this: Element) {
        return sizeOf(this, at);
      },
    });
  const ResizeObserver = observerOf((targets, last) =>
    news(targets, last, (target) => String(boxOf(target).slice(2))).map((target) => {
      const [, , inlineSize, blockSize] = boxOf(target);
      const size = [{ inlineSize, blockSize }];
      return {
        target,
        contentRect: new DOMRect(0, 0, inlineSize, blockSize),
        borderBoxSize: size,
        contentBoxSize: size,
      };
    }),
  );
  const IntersectionObserver = observerOf((targets, last) =>
    news(targets, last, isInView).map((target) => ({
      target,
      isIntersecting: isInView(target),
      intersectionRatio: Number(isInView(target)),
      boundingClientRect: rectOf(target),
    })),
  );
  Object.assign(globalThis, { ResizeObserver, IntersectionObserver });

  return {
    asked() {
      for (const element of boxes.keys()) if (!element.isConnected) boxes.delete(element);
      return [...boxes.keys()];
    },
    learn(measured: [Element, Box][]) {
      const isNew = measured.some(([element, box]) => !boxOf(element).some(Boolean) && box.some(Boolean));
      for (const [element, box] of measured) boxes.set(element, box);
      const known = new Set(measured.map(([element]) => element));
      for (const { targets, tell } of [...watchers]) tell([...targets].filter((target) => known.has(target)));
      // What measured an element without observing it measures again on this event, if at all.
      if (isNew) dispatchEvent(new Event('resize'));
    },
  };
}
