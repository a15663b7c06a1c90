import ts from 'typescript';
import { readText } from '../../packages/file-view.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { augmentationsOf } from '../../symbols/augmentations.ts';
import { localNameFor } from '../../symbols/import-line.ts';
import { coverage } from '../../symbols/similarity.ts';
import { isCallableType, originOf, propertiesOf } from '../../symbols/symbol-facts.ts';
import { bestMatch, stemsOf } from '../../symbols/words.ts';
import type { Clues } from '../fixes/clues.ts';
import type { Access } from './access.ts';
import { importOf, rootOf, sourceModuleOf } from './bindings.ts';
import { callOf, indexOfModule, type Found } from './candidates.ts';
import { replace, type Candidate, type Checked } from './draft.ts';
import { typesMention } from './package-source.ts';

// Fixes that are more than another name in the same place.

const MAX_DEPTH = 3;
const MAX_SIBLINGS = 30;

/** `client.createChatCompletion` where there is `client.chat.completions.create`. */
export function pathsWithSameWords(
  { checker }: Checked,
  { type, written, name, value }: Access,
): Candidate[] {
  const wanted = stemsOf(written);
  if (!value || !ts.isPropertyAccessExpression(value) || wanted.length < 2) return [];
  const found: Candidate[] = [];
  function descend(owner: ts.Type, above: string[]) {
    for (const symbol of propertiesOf(checker, owner).filter((each) => originOf(each) === 'package')) {
      const path = [...above, symbol.name];
      const own = stemsOf(symbol.name);
      // Only the last part of a path may be a word that was not written.
      const isSaid = own.some((word) => bestMatch(word, wanted));
      if (!isSaid && !above.length) continue;
      const inner = checker.getTypeOfSymbol(symbol).getNonNullableType();
      const isEnd = isCallableType(inner) || !callOf(value!);
      const words = stemsOf(path.join(' '));
      const share = 0.6 * coverage(wanted, words) + 0.4 * coverage(words, wanted);
      if (above.length && isEnd && share >= 0.6)
        found.push({
          name: path.join('.'),
          symbol,
          score: 1.3 * share ** 2,
          reason: share > 0.85 ? 'path' : 'alike',
          changes: [replace(name, path.join('.'))],
        });
      if (isSaid && path.length < MAX_DEPTH && !isCallableType(inner)) descend(inner, path);
    }
  }
  descend(type, []);
  return found.sort((a, b) => b.score - a.score).slice(0, 2);
}

/** A whole path that the package names as the replacement, such as `client.number.int`, from the value or from what holds it. */
export function pathsNamed({ checker }: Checked, { value }: Access, { successors }: Clues): Candidate[] {
  if (!value || !ts.isPropertyAccessExpression(value)) return [];
  const holders = [
    value.expression,
    ...(ts.isPropertyAccessExpression(value.expression) ? [value.expression.expression] : []),
  ];
  function follow(holder: ts.Expression, parts: string[]) {
    let [type, symbol]: [ts.Type | undefined, ts.Symbol | undefined] = [
      checker.getTypeAtLocation(holder),
      undefined,
    ];
    for (const part of parts) {
      symbol = type?.getNonNullableType().getProperty(part);
      type = symbol && checker.getTypeOfSymbol(symbol);
    }
    return originOf(symbol) === 'package' ? symbol : undefined;
  }
  return successors.flatMap(({ path, weight, reason, quote }) =>
    [path.split('.'), path.split('.').slice(1)]
      .filter((parts) => parts.length > 1)
      .flatMap((parts) =>
        holders.flatMap((holder): Candidate | [] => {
          const [symbol, name] = [follow(holder, parts), parts.join('.')];
          const changes = [replace(value, `${holder.getText()}.${name}`)];
          return symbol ? { name, symbol, score: 1 + 1.2 * weight, reason, quote, changes } : [];
        }),
      ),
  );
}

/** An export of the same name in another installed package from the same makers. */
export function inSiblingPackages(checked: Checked, specifier: string, written: string): Found[] {
  const { env } = checked;
  const { name } = splitSpecifier(specifier);
  const wordsOfName = (other: string) => other.split(/[/-]/);
  const isSibling = (other: string) =>
    other !== name &&
    !other.startsWith('@types/') &&
    wordsOfName(other).some((word) => wordsOfName(name).includes(word));
  for (const sibling of env.project.direct.filter(isSibling).slice(0, MAX_SIBLINGS)) {
    const { checker, index = [] } =
      (typesMention(env, sibling, written) && indexOfModule(checked, sibling)) || {};
    const symbol = index.find((entry) => entry.name === written)?.symbol;
    if (symbol)
      return [
        {
          name: written,
          symbol,
          score: 1.4,
          reason: 'moved',
          specifier: sibling,
          onInstance: false,
          checker: checker!,
        },
      ];
  }
  return [];
}

/** The plugin of the package that declares a member, with the lines that load it. */
export function pluginsAdding(
  checked: Checked,
  { receiver, written }: Pick<Access, 'receiver' | 'written'>,
): Candidate[] {
  const { env, checker, source } = checked;
  const specifier = receiver && sourceModuleOf(checked, receiver);
  if (!specifier) return [];
  const declares = new RegExp(
    `^\\s*(export )?(function |const |readonly )?${written.replaceAll('$', '\\$')}\\??\\s*[(<:]`,
    'm',
  );
  const plugins = [...augmentationsOf(env, specifier)].filter(([file]) =>
    declares.test(readText(env.packages, file)!),
  );
  const declaration = source.statements
    .filter(ts.isImportDeclaration)
    .find(({ moduleSpecifier }) => (moduleSpecifier as ts.StringLiteral).text === specifier);
  const whole = declaration?.importClause?.name ?? (importOf(checked, rootOf(receiver)) && rootOf(receiver));
  const loader =
    whole && ['extend', 'use', 'plugin'].find((each) => checker.getTypeAtLocation(whole).getProperty(each));
  return [...new Map(plugins.map(([file, plugin]) => [plugin, file]))].slice(0, 2).map(([plugin, file]) => {
    const local = localNameFor(plugin.replace(/\.[cm]?js$/, ''));
    const isValue = /^export (=|default)/m.test(readText(env.packages, file)!);
    const lines =
      isValue && loader
        ? [`import ${local} from '${plugin}';`, `${whole.getText()}.${loader}(${local});`]
        : [`import '${plugin}';`];
    const lastImport = source.statements.findLast(ts.isImportDeclaration);
    const canEdit = declaration && lastImport && (loader || !isValue);
    return {
      name: plugin,
      signature: lines.join(' '),
      score: 1.7,
      reason: 'plugin',
      changes: canEdit ? [{ start: lastImport.end, end: lastImport.end, text: `\n${lines.join('\n')}` }] : [],
    };
  });
}
