import { normalizedName, PYTHON_MINOR_VERSION, PYTHON_VERSION } from '../../environment.ts';
import { allows, isVersion, parseSpecifier } from './specifier.ts';

export type Platform = Record<string, string>;

/** A marker of PEP 508, as a test of a platform. The extra that was asked for is its `extra`. */
export type Marker = (platform: Platform) => boolean;

/** What Pyodide says of itself. */
export const PYODIDE: Platform = {
  implementation_name: 'cpython',
  implementation_version: PYTHON_VERSION,
  os_name: 'posix',
  platform_machine: 'wasm32',
  platform_python_implementation: 'CPython',
  platform_release: '',
  platform_system: 'Emscripten',
  platform_version: '',
  python_full_version: PYTHON_VERSION,
  python_version: PYTHON_MINOR_VERSION,
  sys_platform: 'emscripten',
  extra: '',
};

const TOKEN = /\s*("[^"]*"|'[^']*'|[()]|[<>=!~]=?=?|not\s+in\b|[\w.]+|\S)/g;
const OPERATOR = /^([<>]=?|[!~=]=|===|in|not\s+in)$/;
const MAX_TOKENS = 1000;

function holds(left: string, operator: string, right: string) {
  if (operator.endsWith('in')) return right.includes(left) === (operator === 'in');
  const specifier = isVersion(left) && parseSpecifier(operator + right);
  if (specifier) return allows(specifier, left);
  return operator === '!=' ? left !== right : /^(===?|[<>]=)$/.test(operator) && left === right;
}

/** `undefined` if the text is no marker. */
export function parseMarker(text: string): Marker | undefined {
  const tokens = [...text.matchAll(TOKEN)].map(([, token]) => token!);
  let isValid = true;
  const accept = (token: string) => tokens[0] === token && Boolean(tokens.shift());

  function operand(token = '') {
    if (/^["']./.test(token)) return () => token.slice(1, -1);
    // Before PEP 508 the names had dots, and one was shorter.
    const name = token.replace('.', '_').replace(/^python_implementation$/, 'platform_$&');
    isValid &&= Object.hasOwn(PYODIDE, name);
    return (platform: Platform) => platform[name]!;
  }

  function comparison(): Marker {
    if (accept('(')) {
      const inner = either();
      isValid &&= accept(')');
      return inner;
    }
    const [first, operator = '', second] = tokens.splice(0, 3);
    isValid &&= OPERATOR.test(operator);
    const [left, right] = [operand(first), operand(second)];
    const spelled = first === 'extra' || second === 'extra' ? normalizedName : String;
    return (platform) => holds(spelled(left(platform)), operator, spelled(right(platform)));
  }

  function both(): Marker {
    const parts = [comparison()];
    while (accept('and')) parts.push(comparison());
    return (platform) => parts.every((part) => part(platform));
  }

  function either(): Marker {
    const parts = [both()];
    while (accept('or')) parts.push(both());
    return (platform) => parts.some((part) => part(platform));
  }

  if (tokens.length > MAX_TOKENS) return undefined;
  const marker = either();
  return isValid && !tokens.length ? marker : undefined;
}
