import ts from 'typescript';
import { wholeWord } from '../../core/text.ts';
import { isJavaScriptFile } from '../../packages/archive.ts';
import { readText } from '../../packages/file-view.ts';
import { typesPackageOf } from '../../packages/names.ts';
import { packageFolderFrom } from '../../packages/node/resolve.ts';
import { parse } from '../../symbols/commonjs-style.ts';
import type { Environment } from '../../symbols/environment.ts';
import { nodesIn } from '../../symbols/positions.ts';

const NOT_SHIPPED_CODE =
  /(^|\/)(tests?|__tests__|spec|examples?|docs?|benchmarks?)\/.*\.c?js$|\.(test|spec)\.[cm]?js$/;
const PARSED_CHARS = 3_000_000;
const SEARCHES_WITHOUT_LIST = 30;

/** A package's folder and those of all that it depends on. */
function foldersOf(env: Environment, name: string) {
  const folders = new Set(env.installed(name) ? [env.folderOf(name)] : []);
  for (const folder of folders)
    for (const dependency of env.resolver.manifestIn(folder)?.dependencies ?? []) {
      const found = packageFolderFrom(env.packages, folder, dependency);
      if (found) folders.add(env.packages.realPath(found));
    }
  return [...folders];
}

const scriptsOf = (env: Environment, name: string) =>
  env.memo(`scripts:${name}`, () =>
    foldersOf(env, name).flatMap((folder) =>
      env.packages
        .filesOf(folder)
        .filter((file) => isJavaScriptFile(file) && !NOT_SHIPPED_CODE.test(file))
        .map((file) => `${folder}/${file}`),
    ),
  );

/** Whether a word is surely in none of those scripts. Once many have been asked about, one list of their words costs less. */
function isNowhereIn(env: Environment, name: string, word: string) {
  const asked = env.memo(`asked:${name}`, () => new Set<string>()).add(word);
  if (asked.size <= SEARCHES_WITHOUT_LIST || !/^[\w$]+$/.test(word)) return false;
  const words = env.memo(`words:${name}`, () => {
    const all = new Set<string>();
    for (const path of scriptsOf(env, name))
      for (const [each] of (readText(env.packages, path) ?? '').matchAll(/[\w$]+/g)) all.add(each);
    return all;
  });
  return !words.has(word);
}

/** The JavaScript files of a package and its dependencies that hold `word`. */
export const mentionsIn = (env: Environment, name: string, word: string) =>
  env.memo(`mentions:${name}:${word}`, () => {
    const pattern = wholeWord(word);
    return (isNowhereIn(env, name, word) ? [] : scriptsOf(env, name)).filter((path) => {
      const text = readText(env.packages, path) ?? '';
      return text.includes(word) && pattern.test(text);
    });
  });

/** Whether the types of a package or its dependencies hold `word`. It is `undefined` for a package with no types. */
export const typesMention = (env: Environment, name: string, word: string) =>
  env.memo(`typed:${name}:${word}`, () => {
    const declarationsOf = (folder: string) =>
      env.packages
        .filesOf(folder)
        .filter((file) => /\.[cm]?tsx?$/.test(file))
        .map((file) => `${folder}/${file}`);
    const [own, borrowed] = [foldersOf(env, name), foldersOf(env, typesPackageOf(name))];
    if (![own[0], borrowed[0]].some((folder) => folder && declarationsOf(folder).length)) return undefined;
    const pattern = wholeWord(word);
    const holds = (text = '') => text.includes(word) && pattern.test(text);
    return [...own, ...borrowed].some((folder) =>
      declarationsOf(folder).some((path) => holds(readText(env.packages, path))),
    );
  });

/** Each property that a file reads, under a key for the object that it is read from. */
function* readsIn(source: ts.SourceFile): Generator<[object: string, property: string]> {
  const keyOf = (object: ts.Node) => {
    const text = object.getText().replace(/\?\./g, '.');
    // Minifiers reuse short names, so one of those means the same object only within one function.
    return text.length > 3 && text !== 'this'
      ? text
      : `${ts.findAncestor(object, ts.isFunctionLike)?.pos}:${text}`;
  };
  for (const node of nodesIn(source)) {
    const written =
      ts.isBinaryExpression(node.parent ?? node) &&
      (node.parent as ts.BinaryExpression).left === node &&
      (node.parent as ts.BinaryExpression).operatorToken.kind === ts.SyntaxKind.EqualsToken;
    if (ts.isPropertyAccessExpression(node) && !written && node.expression.getWidth() < 60)
      yield [keyOf(node.expression), node.name.text];
    if (ts.isElementAccessExpression(node) && ts.isStringLiteral(node.argumentExpression))
      yield [keyOf(node.expression), node.argumentExpression.text];
    if (ts.isBindingElement(node) && ts.isObjectBindingPattern(node.parent) && !node.dotDotDotToken) {
      const from = ts.isVariableDeclaration(node.parent.parent) ? node.parent.parent.initializer : undefined;
      yield [
        from && from.getWidth() < 60 ? keyOf(from) : `pattern:${node.parent.pos}`,
        (node.propertyName ?? node.name).getText(),
      ];
    }
  }
}

/**
 * Whether the package reads `option` from an object that it also reads its declared options from. Where the name
 * `isKnownElsewhere`, it may be read from some other object, and nearly all that is read there must be ours.
 */
export function readsOption(
  env: Environment,
  name: string,
  option: string,
  declared: string[],
  isKnownElsewhere: boolean,
) {
  const siblings = new Set(declared);
  let budget = PARSED_CHARS;
  const refusal = new RegExp(
    `throw [^;\\n]*${wholeWord(option).source}[^;\\n]*\\b(removed|no longer|not supported)`,
  );
  if (mentionsIn(env, name, option).some((path) => refusal.test(readText(env.packages, path)!))) return false;
  return mentionsIn(env, name, option).some((path) => {
    const text = readText(env.packages, path)!;
    if (text.length > budget) return false;
    budget -= text.length;
    const byObject = new Map<string, Set<string>>();
    for (const [object, property] of readsIn(parse('file.js', text)))
      byObject.set(object, (byObject.get(object) ?? new Set()).add(property));
    const needed = ({ size }: Set<string>) =>
      isKnownElsewhere ? Math.max(3, 0.8 * size) : Math.min(2, siblings.size, Math.ceil(size / 2));
    return [...byObject.values()].some(
      (read) =>
        read.has(option) && [...read].filter((property) => siblings.has(property)).length >= needed(read),
    );
  });
}
