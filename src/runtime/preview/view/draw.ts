import type { Shown } from '../protocol.ts';
import { allowedValue, isAllowedTag } from './allowed.ts';

const SVG = 'http://www.w3.org/2000/svg';

/** Keeps this document like the program's, changing only what differs, so that focus and animations last. */
export function createDrawer() {
  let elements = new Map<number, Element>();
  let drawn = new Map<number, Element>();
  const ids = new WeakMap<Node, number>();

  function setAttributes(element: Element, { tag, attributes }: Shown) {
    const wanted = new Map(
      Object.entries(attributes)
        .map(
          ([written, value]) => [written.toLowerCase() === 'xlink:href' ? 'href' : written, value] as const,
        )
        .map(([name, value]) => [name, allowedValue(tag, name, value)]),
    );
    for (const name of element.getAttributeNames())
      if (wanted.get(name) === undefined) element.removeAttribute(name);
    for (const [name, value] of wanted)
      if (value !== undefined && element.getAttribute(name) !== value) element.setAttribute(name, value);
  }

  function setChildren(parent: ParentNode & Node, children: Shown['children'], isCurrent: boolean) {
    const texts = [...parent.childNodes].filter((node) => node instanceof Text);
    const wanted = children.flatMap((child): Node | [] => {
      if (typeof child !== 'string') return elementFor(child, isCurrent) ?? [];
      const text = texts.shift() ?? new Text();
      if (text.data !== child) text.data = child;
      return text;
    });
    const kept = new Set(wanted);
    for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
    let next = parent.firstChild;
    for (const node of wanted)
      if (node === next) next = next.nextSibling;
      else parent.insertBefore(node, next);
  }

  function fill(element: Element, shown: Shown, isCurrent: boolean) {
    drawn.set(shown.id, element);
    ids.set(element, shown.id);
    setAttributes(element, shown);
    setChildren(element, shown.children, isCurrent);
    if (shown.shadow)
      setChildren(element.shadowRoot ?? element.attachShadow({ mode: 'open' }), shown.shadow, isCurrent);
    const control = element as HTMLInputElement;
    // While the user is ahead of the program, what it says of a control would undo their typing.
    if (isCurrent && shown.value !== undefined && control.type !== 'file' && control.value !== shown.value)
      control.value = shown.value;
    if (shown.checked !== undefined) control.checked = shown.checked;
    return element;
  }

  function elementFor(shown: Shown, isCurrent: boolean) {
    const { id, tag, isSvg } = shown;
    if (!isAllowedTag(tag, isSvg) || drawn.has(id)) return undefined;
    const known = elements.get(id);
    const create = () => (isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag));
    return fill(known?.localName === tag ? known : create(), shown, isCurrent);
  }

  return {
    idOf: (node: unknown) => ids.get(node as Node),
    elementOf: (id: number) => elements.get(id),

    draw(html: Shown, isCurrent: boolean) {
      drawn = new Map([[html.id, document.documentElement]]);
      ids.set(document.documentElement, html.id);
      setAttributes(document.documentElement, html);
      for (const part of html.children)
        if (typeof part !== 'string' && (part.tag === 'head' || part.tag === 'body'))
          fill(document[part.tag], part, isCurrent);
      elements = drawn;
    },
  };
}
