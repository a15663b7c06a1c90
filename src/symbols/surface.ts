import type ts from 'typescript';
import { clip, lastPart } from '../core/text.ts';
import type { Export } from './module.ts';
import { printSymbol, printType, signaturesOf } from './print.ts';
import {
  deprecationOf,
  instanceMembersOf,
  isValue,
  kindOf,
  resolveAlias,
  staticMembersOf,
} from './symbol-facts.ts';

export interface SurfaceEntry {
  kind: string;
  isValue: boolean;
  signature?: string;
  /** Each overload's types without its parameter names, which no caller depends on. */
  shape?: string;
  deprecated?: string;
}

/** A module's exports by name, each with its members. */
export type Surface = Map<string, SurfaceEntry & { members: Map<string, SurfaceEntry> }>;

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
      });
    }
    return described.get(identity)!;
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
      return [name, { ...describe(name, symbol), members: new Map(members) }];
    }),
  );
}
