import validRange from 'semver/ranges/valid.js';
import { Failure } from '../core/failure.ts';

/** `alias` is the folder under node_modules; it differs from `name` only for `npm:` aliases. */
export interface Spec {
  alias: string;
  name: string;
  /** A version, a range or a dist-tag. */
  range: string;
}

const NAME = /^(?:@[\w~-][\w.~-]*\/)?[a-z\d~-][\w.~-]*$/i;
const TAG = /^[a-z][\w.-]*$/i;
const NOT_IN_REGISTRY =
  /^(?:git|https?|file|link|workspace|github|gitlab|bitbucket|jsr|catalog)[:+]|^[^@\s]+\//;

export const isPackageName = (name: string) => name.length <= 214 && NAME.test(name);

export function splitAtVersion(text: string): [name: string, range: string] {
  const at = text.indexOf('@', 1);
  return at < 0 ? [text, ''] : [text.slice(0, at), text.slice(at + 1)];
}

const unsupported = (text: string) =>
  new Failure(
    'UNSUPPORTED_SPEC',
    `"${text}" is not a registry package. Git, URL, file and workspace sources cannot be installed; give a name and version, such as name@1.2.3.`,
  );

/** One entry of a `dependencies` object. */
export function parseDependency(alias: string, wanted: string): Spec {
  const [name, range] = wanted.startsWith('npm:') ? splitAtVersion(wanted.slice(4)) : [alias, wanted.trim()];
  if (NOT_IN_REGISTRY.test(range)) throw unsupported(`${alias}@${wanted}`);
  const invalid = [alias, name].find((part) => !isPackageName(part));
  if (invalid !== undefined) throw new Failure('INVALID_INPUT', `"${invalid}" is not a valid package name.`);
  if (!TAG.test(range) && validRange(range, { loose: true }) === null)
    throw new Failure(
      'INVALID_INPUT',
      `"${range}" is not a version, a range or a tag (in ${name}@${range}).`,
    );
  return { alias, name, range: range || '*' };
}

/** The value of its entry in a `dependencies` object. */
export const printRange = ({ alias, name, range }: Spec) => (alias === name ? range : `npm:${name}@${range}`);

export const printSpec = (spec: Spec) => `${spec.alias}@${printRange(spec)}`;

/** What follows `npm install`: `name`, `name@^1`, `@scope/name@next`, `alias@npm:name@1`. */
export function parseSpec(input: string): Spec {
  const text = input.trim().replace(/^npm:/, '');
  if (NOT_IN_REGISTRY.test(text)) throw unsupported(text);
  return parseDependency(...splitAtVersion(text));
}
