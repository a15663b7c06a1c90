import { nodeError } from '../../errors.ts';

const NOT_TOKEN = /[^\w!#$%&'*+.^`|~-]|^$/;
const NOT_QUOTABLE = /[^\t -~\x80-\xff]/;
const PARAMETER = /;[\t\n\r ]*([^;=]*)(?:=(?:"((?:[^"\\]|\\[^]?)*)"?[^;]*|([^;]*)))?/g;

function checked(part: string, given: unknown, forbidden = NOT_TOKEN, whole = `${given}`) {
  const at = `${given}`.search(forbidden);
  if (at < 0) return `${given}`;
  const message = `The MIME syntax for a ${part} in "${whole}" is invalid${given === '' ? '' : ` at ${at}`}`;
  throw nodeError('ERR_INVALID_MIME_SYNTAX', message, TypeError);
}

export class MIMEParams {
  readonly #values = new Map<string, string>();

  get(name: string) {
    return this.#values.get(name) ?? null;
  }
  has(name: string) {
    return this.#values.has(name);
  }
  set(name: string, value: string) {
    this.#values.set(checked('parameter name', name), checked('parameter value', value, NOT_QUOTABLE));
  }
  delete(name: string) {
    this.#values.delete(name);
  }
  keys() {
    return this.#values.keys();
  }
  values() {
    return this.#values.values();
  }
  entries() {
    return this.#values.entries();
  }
  [Symbol.iterator]() {
    return this.entries();
  }
  toString() {
    const quoted = (value: string) =>
      NOT_TOKEN.test(value) ? `"${value.replace(/["\\]/g, '\\$&')}"` : value;
    return [...this].map(([name, value]) => `${name}=${quoted(value)}`).join(';');
  }
  toJSON() {
    return this.toString();
  }
}

export class MIMEType {
  #type: string;
  #subtype: string;
  readonly #params = new MIMEParams();

  constructor(given: unknown) {
    const text = `${given}`;
    const [, type = '', subtype = '', rest = ''] = /^([^/]*)\/([^;]*)(.*)/s.exec(text.trim()) ?? [];
    this.#type = checked('type', type, NOT_TOKEN, text).toLowerCase();
    this.#subtype = checked('subtype', subtype.trimEnd(), NOT_TOKEN, text).toLowerCase();
    for (const [, written, quoted, bare] of rest.matchAll(PARAMETER)) {
      const [name, value] = [
        written!.toLowerCase(),
        quoted?.replace(/\\(.)/gs, '$1') ?? (bare?.trimEnd() || undefined),
      ];
      const isValid = value !== undefined && !NOT_TOKEN.test(name) && !NOT_QUOTABLE.test(value);
      if (isValid && !this.#params.has(name)) this.#params.set(name, value);
    }
  }

  get type() {
    return this.#type;
  }
  set type(value) {
    this.#type = checked('type', value).toLowerCase();
  }
  get subtype() {
    return this.#subtype;
  }
  set subtype(value) {
    this.#subtype = checked('subtype', value).toLowerCase();
  }
  get essence() {
    return `${this.#type}/${this.#subtype}`;
  }
  get params() {
    return this.#params;
  }
  toString() {
    return [this.essence, this.#params.toString()].filter(Boolean).join(';');
  }
  toJSON() {
    return this.toString();
  }
}
