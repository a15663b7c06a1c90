import ts from 'typescript';
import { clip, lastPart } from '../core/text.ts';
import { optionsOf } from './describe.ts';
import type { Export } from './module.ts';
import { printSymbol, printType, signaturesOf } from './print.ts';
import {
  deprecationOf,
  instanceMembersOf,
  isValue,
  kindOf,
  resolveAlias,
  staticMembersOf,
  summaryOf,
} from './symbol-facts.ts';

export interface SurfaceEntry {
  kind: string;
  isValue: boolean;
  signature?: string;
  /** Each overload's types without its parameter names, which no caller depends on. */
  shape?: string;
  deprecated?: string;
  docs?: string;
  /** The fewest and the most arguments that it takes. */
  arity?: [number, number];
  isRequired?: boolean;
}

/** A module's exports by name, each with its members. */
export type Surface = Map<string, SurfaceEntry & { members: Map<string, SurfaceEntry> }>;

const ANY_NUMBER = 99;
const MAX_OPTIONS = 120;

const sortUnions = (text: string) =>
  text.replace(/[^\s|(<,;]+(?: \| [^\s|)>,;]+)+/g, (union) => union.split(' | ').sort().join(' | '));

export function surfaceOf(checker: ts.TypeChecker, exports: Export[]): Surface {
  const described = new Map<ts.Declaration | ts.Symbol, SurfaceEntry>();

  function shapeOf(signature: ts.Signature) {
    const types = [
      ...signature.parameters.map((each) => checker.getTypeOfSymbol(each)),
      signature.getReturnType(),
    ];
    return types.map((type) => printType(checker, type, 1000)).join(', ');
  }

  function describe(name: string, symbol: ts.Symbol) {
    const target = resolveAlias(checker, symbol);
    // An inherited member is printed once, however many classes have it.
    const identity = (target === symbol && target.declarations?.[0]) || symbol;
    if (!described.has(identity)) {
      const overloads = signaturesOf(checker, symbol, name).map(({ signature }) => shapeOf(signature));
      const note = deprecationOf(checker, symbol);
      described.set(identity, {
        kind: kindOf(checker, symbol),
        isValue: isValue(checker, symbol),
        signature: printSymbol(checker, symbol, lastPart(name), 200),
        shape: sortUnions(overloads.join('\n') || printSymbol(checker, symbol, '', 1000)),
        deprecated: note && clip(note, 160),
        docs: summaryOf(checker, symbol, 200),
        arity: arityOf(signaturesOf(checker, symbol, name).map(({ signature }) => signature)),
      });
    }
    return described.get(identity)!;
  }

  function arityOf(overloads: ts.Signature[]): SurfaceEntry['arity'] {
    const lists = overloads.map(({ declaration }) =>
      [...(declaration?.parameters ?? [])]
        .filter(ts.isParameter)
        .filter(({ name }) => name.getText() !== 'this'),
    );
    const fewest = lists.map(
      (list) => list.filter((each) => !each.dotDotDotToken && !checker.isOptionalParameter(each)).length,
    );
    const most = lists.map((list) => (list.some((each) => each.dotDotDotToken) ? ANY_NUMBER : list.length));
    return lists.length ? [Math.min(...fewest), Math.max(...most)] : undefined;
  }

  /** They go by a name in braces, beside the members. */
  function optionsTakenBy(symbol: ts.Symbol) {
    const parameters = signaturesOf(checker, symbol, '').flatMap(({ signature }) => signature.parameters);
    const options = parameters.flatMap((parameter) => optionsOf(checker, checker.getTypeOfSymbol(parameter)));
    return options.slice(0, MAX_OPTIONS).map((option) => {
      const isRequired = !(option.flags & ts.SymbolFlags.Optional);
      return [
        `{ ${option.name} }`,
        { ...describe(option.name, option), kind: 'option', isRequired },
      ] as const;
    });
  }

  const exported = new Set(exports.map(({ symbol }) => resolveAlias(checker, symbol)));
  return new Map(
    exports.map(({ name, symbol }) => {
      // A namespace that repeats the module's own exports would repeat each of their changes.
      const members = [
        ...(name === 'default' ? [] : staticMembersOf(checker, symbol)),
        ...instanceMembersOf(checker, symbol),
      ]
        .filter((member) => !exported.has(resolveAlias(checker, member)))
        .map((member) => [member.name, describe(member.name, member)] as const);
      return [name, { ...describe(name, symbol), members: new Map([...members, ...optionsTakenBy(symbol)]) }];
    }),
  );
}
