import { LIMITS } from '../../../../../core/limits.ts';
import type { Shown } from '../../../../preview/protocol.ts';
import { shadowOf } from '../text.ts';
import { inlineStyleOf, textOfSheet } from './styles.ts';

const SVG = 'http://www.w3.org/2000/svg';

export class PageTooLarge extends Error {}

/** Writes the page down as data. An element keeps its id from one time to the next. */
export function createSnapshots() {
  const ids = new WeakMap<object, number>();
  let elements = new Map<number, Element>();
  let lastId = 0;
  let nodes = 0;

  const idOf = (node: object) => ids.get(node) ?? (ids.set(node, ++lastId), lastId);
  const styleFor = (sheet: CSSStyleSheet): Shown => ({
    id: idOf(sheet),
    tag: 'style',
    attributes: {},
    children: [textOfSheet(sheet)],
  });

  function contentOf(parent: Element | ShadowRoot): Shown['children'] {
    if ((nodes += parent.childNodes.length) > LIMITS.pageNodes) throw new PageTooLarge();
    // Libraries that add rules one by one leave the element itself empty.
    if (parent instanceof HTMLStyleElement)
      return [parent.textContent || (parent.sheet ? textOfSheet(parent.sheet) : '')];
    const own = [...parent.childNodes].flatMap((node): Shown | string | [] =>
      node instanceof Element ? describe(node) : node instanceof Text ? node.data : [],
    );
    const adopter = parent === document.head ? document : (parent as ShadowRoot);
    return [...own, ...(adopter.adoptedStyleSheets ?? []).map(styleFor)];
  }

  function describe(element: Element): Shown {
    const id = idOf(element);
    elements.set(id, element);
    const attributes = Object.fromEntries(
      [...element.attributes].map(({ name, value }) => [name, String(value)]),
    );
    const style = inlineStyleOf(element);
    const shadow = shadowOf(element);
    const control = /^(input|textarea|select)$/.test(element.localName) && (element as HTMLInputElement);
    return {
      id,
      tag: element.localName,
      isSvg: element.namespaceURI === SVG || undefined,
      attributes: style ? { ...attributes, style } : attributes,
      children: contentOf(element),
      shadow: shadow ? contentOf(shadow) : undefined,
      ...(control &&
        (/^(checkbox|radio)$/.test(control.type)
          ? { checked: control.checked }
          : { value: String(control.value) })),
    };
  }

  return {
    idOf,
    elementOf: (id?: number) => elements.get(id!),
    take() {
      [elements, nodes] = [new Map(), 0];
      return describe(document.documentElement);
    },
  };
}
