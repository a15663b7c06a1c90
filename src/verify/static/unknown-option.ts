import ts from 'typescript';
import { wholeWord } from '../../core/text.ts';
import { FETCH_OPTIONS_OF_HOSTS } from '../../symbols/setting/frameworks.ts';
import { closestNames } from '../../symbols/similarity.ts';
import { originOf, propertiesOf } from '../../symbols/symbol-facts.ts';
import type { Clues } from '../fixes/clues.ts';
import { amongSymbols, best, theFewThatFit } from './candidates.ts';
import {
  labelOf,
  packageDeclaring,
  partsOf,
  replace,
  type Candidate,
  type Checked,
  type Draft,
} from './draft.ts';
import { renameProperty } from './edits.ts';
import { packageOf } from './imports.ts';
import { readsOption } from './package-source.ts';
import { isUnchecked, standsBesidePlugins } from './unchecked-code.ts';

const PLACEHOLDER = /^((some|your|other|my)?[oO]ption\d?|foo|bar)$/;

export function optionCandidates(
  { checker }: Checked,
  name: ts.Node,
  written: string,
  options: ts.Symbol[],
  clues: Clues,
): Candidate[] {
  const value =
    ts.isPropertyAssignment(name.parent) || ts.isJsxAttribute(name.parent)
      ? name.parent.initializer
      : undefined;
  const given = checker.getTypeAtLocation(value ?? name);
  const fit = (option: ts.Symbol) =>
    checker.isTypeAssignableTo(given, checker.getTypeOfSymbol(option)) ? 1 : 0.7;
  const others = options.filter((option) => option.name !== written);
  const renamed = amongSymbols(checker, others, { written, clues }).map((each) => ({
    ...each,
    // A successor may well take another sort of value.
    score: each.score * (each.reason === 'alike' ? fit(each.symbol) : 1),
    changes: [renameProperty(name, each.name)],
  }));
  const nested = others.flatMap((option): Candidate[] => {
    const symbol = partsOf(checker.getTypeOfSymbol(option).getNonNullableType())
      .map((part) => part.getProperty(written))
      .find((inner) => inner && originOf(inner) !== 'language' && fit(inner) === 1);
    const changes = ts.isJsxAttribute(name.parent)
      ? []
      : [replace(name.parent, `${option.name}: { ${name.parent.getText()} }`)];
    return symbol
      ? [
          { name: `${option.name}.${written}`, symbol, score: 0.95, reason: 'moved', changes },
          { name: option.name, symbol: option, score: 0.6, reason: 'holder', changes: [] },
        ]
      : [];
  });
  const beside =
    ts.isObjectLiteralExpression(name.parent.parent) || ts.isJsxAttributes(name.parent.parent)
      ? name.parent.parent.properties
      : [];
  const isFree = (option: ts.Symbol) => !beside.some((other) => other.name?.getText() === option.name);
  const required = others.filter((option) => !(option.flags & ts.SymbolFlags.Optional) && isFree(option));
  // What one branch of a union requires, another does without.
  const isOneOfSeveral = checker
    .getContextualType(name.parent.parent as ts.Expression)
    ?.getNonNullableType()
    .isUnion();
  const lacking = (required.length === 1 && !isOneOfSeveral ? required : []).map((symbol): Candidate => ({
    name: symbol.name,
    symbol,
    score: 0.8,
    reason: 'required',
    changes: [renameProperty(name, symbol.name)],
  }));
  return best(
    [
      ...lacking,
      ...renamed,
      ...nested.slice(0, 4),
      ...theFewThatFit(checker, others, (option) => fit(option) === 1 && isFree(option)),
    ],
    20,
  );
}

/** Whether the types know the name as something else's option, which explains why the package's code reads it. */
function isDeclaredElsewhere(
  { checker, program }: Checked,
  holder: string,
  name: string,
  options: ts.Symbol[],
) {
  const declares = new RegExp(`^\\s*(readonly )?${wholeWord(name).source}\\??[:(]`, 'm');
  const owners = [holder, ...options.map((option) => packageDeclaring(option.declarations?.[0]))];
  return (
    options.some((option) =>
      partsOf(checker.getTypeOfSymbol(option)).some(
        (part) =>
          originOf(part.getProperty(name)) === 'node' || originOf(part.getProperty(name)) === 'package',
      ),
    ) ||
    program
      .getSourceFiles()
      .some((file) => owners.includes(packageDeclaring(file) ?? '') && declares.test(file.text))
  );
}

/** A set of options that extends an empty interface is waiting for plugins to fill that. */
const isMadeForPlugins = ({ checker }: Checked, options: ts.Symbol[]) =>
  [...new Set(options.map((option) => option.declarations?.[0]?.parent))]
    .flatMap((holder) =>
      holder && ts.isInterfaceDeclaration(holder) ? (holder.heritageClauses?.[0]?.types ?? []) : [],
    )
    .map((base) => checker.getTypeAtLocation(base))
    .some(
      (base) => (base.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Interface && !base.getProperties().length,
    );

/** A client whose options extend those of `fetch` hands them on to it. */
const isOfFetch = ({ declarations: [declaration] = [] }: ts.Symbol) =>
  declaration &&
  ts.isInterfaceDeclaration(declaration.parent) &&
  declaration.parent.name.text === 'RequestInit';

export function unknownOption(
  checked: Checked,
  name: ts.Node,
  written: string,
  options: ts.Symbol[],
  user: string,
  from?: string,
): Draft {
  const { env } = checked;
  const declaring = options.map((option) => packageDeclaring(option.declarations?.[0])).find(Boolean);
  const holder = (from && packageOf(checked, from)) || declaring;
  const read =
    holder &&
    env.installed(holder) &&
    readsOption(
      env,
      holder,
      written,
      options.map((option) => option.name),
      // Props have everyday names, which a package reads from all sorts of objects.
      ts.isJsxAttribute(name.parent) || isDeclaredElsewhere(checked, holder, written, options),
    );
  const owner = holder && env.installed(holder) ? `${user} in ${labelOf(env, holder)}` : user;
  const base = { node: name, symbol: written, owner };
  if ((user === 'fetch' || options.some(isOfFetch)) && FETCH_OPTIONS_OF_HOSTS.includes(written))
    return {
      kind: 'untyped-option',
      node: name,
      symbol: written,
      owner: user,
      detail: 'a framework or a runtime',
    };
  // Custom properties of CSS, and attributes that a page passes on.
  if (/^(--|data-|aria-)/.test(written)) return { ...base, kind: 'untyped-option', detail: 'the page' };
  if (
    (isMadeForPlugins(checked, options) || (isUnchecked(checked) && standsBesidePlugins(name))) &&
    !closestNames(
      written,
      options.map((option) => option.name),
      1,
      0.8,
    ).length
  )
    return { ...base, kind: 'added-elsewhere' };
  if (PLACEHOLDER.test(written))
    return { kind: 'partial-code', node: name, detail: `"${written}" stands for a real option.` };
  if (read) return { ...base, kind: 'untyped-option' };
  return {
    ...base,
    kind: 'unknown-option',
    lacking: holder,
    candidates: (clues) => optionCandidates(checked, name, written, options, clues),
  };
}

export const distinctOptions = (checker: ts.TypeChecker, shapes: ts.Type[]) => [
  ...new Map(
    shapes.flatMap((shape) => propertiesOf(checker, shape)).map((option) => [option.name, option]),
  ).values(),
];
