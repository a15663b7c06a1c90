import { LRUCache } from 'lru-cache';
import ts from 'typescript';
import { isDeclarationFile } from '../../packages/archive.ts';
import { parse, typedRequireFor } from '../commonjs-style.ts';
import type { Environment } from '../environment.ts';
import { isComponentFile } from '../project.ts';
import { frameworkOf, rendererFor } from './components.ts';
import { Rendition } from './rendition.ts';
import { repaired } from './repair.ts';
import { hasTypeSyntax, parseAs, syntaxErrorsOf } from './syntax.ts';

const { ScriptKind: Kind } = ts;

const kept = new LRUCache<string, Rendition>({
  maxSize: 5_000_000,
  sizeCalculation: (_rendition, key) => key.length,
});

/** The name under which the compiler finds a file. It looks for `App.vue` as `App.vue.ts`. */
export const renderedPath = (path: string) => (isComponentFile(path) ? `${path}.ts` : path);

/** A script in the language that its name gives it. */
export const asNamed = (path: string, text: string) =>
  new Rendition(path, text, path.endsWith('.tsx') ? Kind.TSX : /\.[cm]?ts$/.test(path) ? Kind.TS : Kind.JS);

function renderScript(path: string, text: string, asWritten: boolean) {
  const written = asNamed(path, text);
  const named = written.kind;
  if (isDeclarationFile(path)) return written;
  const whole = asWritten ? written : repaired(written);
  if (named === Kind.JS) return whole;
  const source = parseAs(named, whole.text);
  // Pasted JavaScript has a TypeScript name too. Only as JavaScript does it get its JSDoc and CommonJS understood.
  if (!hasTypeSyntax(source) && !syntaxErrorsOf(source).length) return whole.with([], Kind.JS);
  const { length } = whole.text;
  return whole.with([{ start: length, end: length, text: typedRequireFor(parse(path, whole.text)) }]);
}

/** A source file as the compiler is to read it. `undefined` for a component whose tooling has not been loaded. */
export function render(env: Environment, path: string, text: string, asWritten: boolean) {
  const version = env.installed(frameworkOf(path))?.version;
  const key = `${path}\0${version}\0${asWritten}\0${text}`;
  const rendition =
    kept.get(key) ??
    (isComponentFile(path) ? rendererFor(path)?.(path, text, version) : renderScript(path, text, asWritten));
  if (rendition) kept.set(key, rendition);
  return rendition;
}
