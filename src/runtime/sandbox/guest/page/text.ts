import { PropertySymbol } from 'happy-dom';

const UNSEEN = /^(script|style|template|noscript|head|title|desc|defs)$/;
const ON_ITS_OWN_LINE =
  /^(address|article|aside|blockquote|br|caption|d[dlt]|details|dialog|div|fieldset|fig(caption|ure)|footer|form|h[1-6r]|header|legend|li|main|nav|[ou]l|option|p|pre|section|summary|table|tr)$/;
/** Set apart by their boxes, where the markup has no space between them. */
const SET_APART = /^(t[dh]|button|select|text)$/;

/** Also one that is closed. */
export const shadowOf = (element: Element) =>
  Reflect.get(element, PropertySymbol.shadowRoot) as ShadowRoot | null;

function shownIn(element: Element): Node[] {
  const assigned = element instanceof HTMLSlotElement ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(shadowOf(element) ?? element).childNodes];
}

function textOf(node: Node): string {
  if (node instanceof Text) return node.data.replace(/\s+/g, ' ');
  if (!(node instanceof Element)) return '';
  const { localName } = node;
  const isHidden =
    node.hasAttribute('hidden') ||
    /\bdisplay:\s*none/.test(node.getAttribute('style') ?? '') ||
    (localName === 'dialog' && !node.hasAttribute('open'));
  if (isHidden || UNSEEN.test(localName)) return '';
  const edge = ON_ITS_OWN_LINE.test(localName) ? '\n' : SET_APART.test(localName) ? ' ' : '';
  return edge + shownIn(node).map(textOf).join('') + edge;
}

/** What the page shows, shadow DOM included, with a line for each block. */
export const pageText = () =>
  textOf(document.body)
    .replace(/\s*\n\s*/g, '\n')
    .replace(/ +/g, ' ')
    .trim();
