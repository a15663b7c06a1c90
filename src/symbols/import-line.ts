import { wordsOf } from '../core/text.ts';

/** A name to give a module's default export: `@scope/some-thing/part.js` gives `part`. */
export function localNameFor(specifier: string) {
  const file = specifier.replace(/^node:|(\/index)?\.[cm]?[jt]s$/g, '').replace(/^.*\//, '');
  const name = wordsOf(file)
    .map((word, at) => (at ? word[0]!.toUpperCase() + word.slice(1) : word))
    .join('');
  return /^[a-z]/.test(name) ? name : `_${name}`;
}

/** The import that gives the first part of a dotted path. */
export function importLine(specifier: string, path: string, typeOnly = false) {
  const [first] = path.split('.');
  const what = first === 'default' ? localNameFor(specifier) : `{ ${first} }`;
  return `import ${typeOnly ? 'type ' : ''}${what} from ${JSON.stringify(specifier)};`;
}
