import ts from 'typescript';
import { groupBy } from '../core/group-by.ts';
import { clip, lastPart, takeWithin, wholeWord } from '../core/text.ts';
import { readText } from '../packages/file-view.ts';
import { optionsOf } from './describe.ts';
import { localNameFor } from './import-line.ts';
import { indexOf } from './list.ts';
import type { Export, OpenModule } from './module.ts';
import { printSymbol, signaturesOf } from './print.ts';
import { coverage } from './similarity.ts';
import * as facts from './symbol-facts.ts';
import { stemsOf } from './words.ts';

const [EXPORTS, METHODS, SIGNATURE_CHARS, SUMMARY_CHARS, NAMES_CHARS] = [3, 4, 110, 70, 200];
/** Reading the members of more exports than this costs more time than it is worth. */
const SHORTLIST = 40;
/** How many of a search's results count. */
const LEADS = 5;

export function readmeOf({ env, specifier }: OpenModule) {
  const names = ['README.md', 'readme.md', 'Readme.md', 'README.markdown'];
  return (
    names.map((name) => readText(env.packages, `${env.folderOf(specifier)}/${name}`)).find(Boolean) ?? ''
  );
}

/**
 * The few exports and methods that bear most on a task, as lines of text. Unlike a search it always has an answer:
 * where no word of the task matches, it gives what the package's README uses most. `found` has the paths that a
 * search for the task gave, best first.
 */
export function outlineOf(
  module: OpenModule,
  exports: Export[],
  task: string,
  readme: string,
  found: string[],
) {
  const { checker, specifier } = module;
  const words = [...new Set(stemsOf(task))].filter((word) => /^([a-z]{3}|\d$)/.test(word));
  const leads = found.slice(0, LEADS);
  const isOffered = ({ name, symbol }: Export) =>
    facts.isValue(checker, symbol) &&
    !/(^|\.)[_~]/.test(name) &&
    facts.deprecationOf(checker, symbol) === undefined;
  const isCallable = (symbol: ts.Symbol) => signaturesOf(checker, symbol, '').length > 0;

  function relevanceOf({ name, symbol }: Export) {
    const [own, told] = [stemsOf(lastPart(name)), stemsOf(facts.summaryOf(checker, symbol, 200))];
    const matched = words.reduce(
      (sum, word) => sum + Math.max(coverage([word], own), 0.4 * coverage([word], told)),
      0,
    );
    const uses = readme.match(new RegExp(`${wholeWord(lastPart(name)).source}[(.]`, 'g'))?.length ?? 0;
    const place = leads.findIndex((path) => lastPart(path) === lastPart(name));
    return (
      matched * (0.5 + coverage(own, words) / 2) + Math.log2(1 + uses) / 4 + (place < 0 ? 0 : 2 / (place + 2))
    );
  }
  const ranked = (entries: Export[]) =>
    entries
      .filter(isOffered)
      .map((entry) => ({ ...entry, score: relevanceOf(entry) }))
      .sort((a, b) => b.score - a.score);

  /** Those of the value itself, of its instances, and of what calling it gives. */
  function methodsOf(symbol: ts.Symbol, label: string) {
    const [call] = signaturesOf(checker, symbol, '');
    const made = call ? facts.propertiesOf(checker, call.signature.getReturnType()) : [];
    const isNew = call?.head.startsWith('new');
    const under = (owner: string, members: ts.Symbol[]) =>
      members
        .filter(
          (member) =>
            facts.originOf(member) === 'package' && isCallable(member) && !/^[A-Z]/.test(member.name),
        )
        .map((member) => ({ name: `${owner}.${member.name}`, symbol: member }));
    return ranked([
      ...under(label, facts.staticMembersOf(checker, symbol)),
      ...under(`${isNew ? 'new ' : ''}${label}(…)`, made),
    ]).slice(0, METHODS);
  }

  const own = exports.filter(({ name }) => !name.includes('.'));
  const main = own.find(({ name }) => name === 'default');
  const named = ranked(own.filter((each) => each !== main));
  // A default export that only holds the named ones again would say everything twice.
  const isMainShown =
    main &&
    (isCallable(main.symbol) ||
      !named.some(({ symbol }) => isCallable(symbol)) ||
      new RegExp(`import \\w+ from ['"]${specifier}['"]`).test(readme));
  const isMain = (symbol: ts.Symbol) =>
    main && facts.resolveAlias(checker, symbol) === facts.resolveAlias(checker, main.symbol);
  const mainName =
    new RegExp(`(?:import (\\w+) from |(\\w+) = require\\()['"]${specifier}['"]`)
      .exec(readme)
      ?.slice(1)
      .find(Boolean) ?? localNameFor(specifier);
  const chosen = [
    ...(isMainShown && !named.some(({ name, symbol }) => name === mainName || isMain(symbol))
      ? [{ ...main, score: Infinity }]
      : []),
    ...named.slice(0, SHORTLIST),
  ]
    .map(({ name, symbol, score }) => {
      const label = name === 'default' ? mainName : name;
      const methods = methodsOf(symbol, label);
      return { name, label, symbol, methods, score: score + (methods[0]?.score ?? 0) / 2 };
    })
    .filter(({ symbol, methods }) => methods.length || isCallable(symbol))
    .sort((a, b) => b.score - a.score)
    .slice(0, EXPORTS);

  const print = (symbol: ts.Symbol, name: string) =>
    clip(
      printSymbol(checker, symbol, name, 400).replace(/(?<=\w)<.*?>(?=\()| \| undefined(?=[,;)])/g, ''),
      SIGNATURE_CHARS,
    );
  /** Those of a call that cannot do without them. */
  function optionsIn(symbol: ts.Symbol) {
    const [first] = signaturesOf(checker, symbol, '')[0]?.signature.parameters ?? [];
    const declared = first?.valueDeclaration;
    if (
      !declared ||
      !ts.isParameter(declared) ||
      checker.isOptionalParameter(declared) ||
      !/opt|config/i.test(first.name)
    )
      return [];
    const names = optionsOf(checker, checker.getTypeOfSymbol(first)).map(({ name }) => name);
    return names.length ? [`  // ${first.name} is an object: { ${takeWithin(names, 80).join(', ')} }`] : [];
  }
  const others = named.filter(
    ({ name, symbol }) => isCallable(symbol) && !chosen.some((each) => each.name === name),
  );
  const entries = chosen.map(({ name, label, symbol, methods }, at) => {
    const summary = facts.summaryOf(checker, symbol, SUMMARY_CHARS);
    return [
      `import ${name === 'default' ? label : `{ ${name} }`} from ${JSON.stringify(specifier)};`,
      ...(isCallable(symbol) ? [print(symbol, label) + (summary && ` // ${summary}`)] : []),
      ...(at ? [] : optionsIn(symbol)),
      ...methods.slice(0, at ? 2 : METHODS).map((method) => print(method.symbol, method.name)),
    ].join('\n');
  });
  // A method that the task names or describes may be two calls away from any export.
  const shown = chosen.flatMap(({ label, methods }) => [label, ...methods.map(({ name }) => lastPart(name))]);
  const isNamed = ({ name, symbol }: Export) =>
    name.includes('.') &&
    !shown.includes(lastPart(name)) &&
    (name === leads[0] || stemsOf(lastPart(name)).every((stem) => words.includes(stem))) &&
    isCallable(symbol);
  const further = [
    ...groupBy(ranked(indexOf(module, exports).filter(isNamed)), ({ name }) => lastPart(name)).values(),
  ]
    .slice(0, 2)
    .map(([first]) => print(first!.symbol, first!.name));
  return {
    entries: entries.toSpliced(1, 0, ...further),
    leading: chosen[0]?.label,
    otherNames: takeWithin(
      others.map(({ name }) => name),
      NAMES_CHARS,
    ),
  };
}
