import { hide, type AnyFunction } from '../../plumbing.ts';

// The DOM library drops CSS that it cannot parse, such as `oklch()` and `100dvh`. A browser draws the
// preview, so it is given the CSS as the program wrote it.

const writtenSheets = new WeakMap<object, string[]>();
/** A declaration is handed out behind a proxy, so it has no one identity to be a key. */
const WRITTEN = Symbol('written');
const writtenStyles = {
  get: (style: object) => Reflect.get(style, WRITTEN) as Map<string, string> | undefined,
  set: (style: object, written: Map<string, string>) => (hide(style, WRITTEN, written), written),
};

function after(target: object, name: string, note: (self: object, ...args: string[]) => unknown) {
  const original = Reflect.get(target, name) as AnyFunction;
  hide(target, name, function (this: object, ...args: string[]) {
    const result: unknown = original.apply(this, args);
    note(this, ...args);
    return result;
  });
}

export function keepWrittenStyles() {
  const { prototype: sheet } = CSSStyleSheet;
  after(sheet, 'replaceSync', (self, text) => writtenSheets.set(self, [text!]));
  after(
    sheet,
    'insertRule',
    (self, rule) => writtenSheets.get(self)?.push(rule!) ?? writtenSheets.set(self, [rule!]),
  );
  after(sheet, 'deleteRule', (self) => writtenSheets.delete(self));

  const { prototype: style } = CSSStyleDeclaration;
  after(style, 'setProperty', (self, name, value, priority) => {
    const written = writtenStyles.get(self) ?? writtenStyles.set(self, new Map());
    written.delete(name!);
    if (value !== '' && value !== null && value !== undefined)
      written.set(name!, `${value}${priority ? ' !important' : ''}`);
  });
  after(style, 'removeProperty', (self, name) => writtenStyles.get(self)?.delete(name!));
  const cssText = Object.getOwnPropertyDescriptor(style, 'cssText')!;
  Object.defineProperty(style, 'cssText', {
    ...cssText,
    set(this: object, text: string) {
      cssText.set!.call(this, text);
      writtenStyles.set(this, new Map([['', String(text)]]));
    },
  });
}

export const textOfSheet = (sheet: CSSStyleSheet) =>
  (writtenSheets.get(sheet) ?? [...sheet.cssRules].map(({ cssText }) => cssText)).join('\n');

export function inlineStyleOf(element: Element) {
  const written = [...(writtenStyles.get((element as HTMLElement).style) ?? [])];
  const declarations = written.map(([name, value]) => (name ? `${name}: ${value}` : value));
  return [element.getAttribute('style'), ...declarations].filter(Boolean).join(';');
}
