// What of a program's page may be drawn. The frame's policies already forbid scripts, requests and
// navigation, so these lists are a second wall, and they also stop what a policy does not, such as a DNS prefetch.

const HTML_TAGS =
  /^(a|abbr|address|article|aside|b|bd[io]|blockquote|br|button|canvas|caption|cite|code|col|colgroup|data|datalist|d[dlt]|del|details|dfn|dialog|div|em|fieldset|figcaption|figure|footer|form|h[1-6r]|header|hgroup|i|img|input|ins|kbd|label|legend|li|main|mark|menu|meter|nav|[ou]l|optgroup|option|output|p|picture|pre|progress|q|r[pt]|ruby|s|samp|search|section|select|slot|small|span|strong|style|su[bp]|summary|table|tbody|t[dhr]|textarea|tfoot|thead|time|u|var|wbr|[a-z][a-z\d]*-[a-z\d-]+)$/;
const SVG_TAGS =
  /^(svg|g|defs|symbol|use|path|rect|circle|ellipse|line|poly(line|gon)|text|tspan|textPath|title|desc|(linear|radial)Gradient|stop|clipPath|mask|pattern|marker|filter|fe(?!Image)[A-Z]\w+|foreignObject|style)$/;

const PLAIN_NAME = /^[a-z][\w:-]*$/i;
/** Handlers, addresses, and what would take the focus from the editor. */
const LEFT_OUT =
  /^on|(href|src|srcset|action)$|^(ping|poster|background|srcdoc|data|cite|target|download|is|nonce|autofocus|attributionsrc|xmlns.*|xml:base)$/i;

export const isAllowedTag = (tag: string, isSvg = false) => (isSvg ? SVG_TAGS : HTML_TAGS).test(tag);

/** The value to give an attribute, or `undefined` to leave it out. */
export function allowedValue(tag: string, name: string, value: string) {
  // A link keeps its look and leads nowhere. The program's own page handles the click.
  if (tag === 'a' && name === 'href') return '#';
  if (tag === 'img' && name === 'src') return value.startsWith('data:image/') ? value : undefined;
  if (name === 'href') return value.startsWith('#') ? value : undefined;
  return PLAIN_NAME.test(name) && !LEFT_OUT.test(name) ? value : undefined;
}
