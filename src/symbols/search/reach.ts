import ts from 'typescript';
import { isIdentifier } from '../../core/text.ts';
import type { Export, OpenModule } from '../module.ts';
import { signaturesOf } from '../print.ts';
import * as facts from '../symbol-facts.ts';
import { modulesAlongside } from './subpaths.ts';

/** Members are left out beyond this many names. Exports never are. */
const MOST_NAMES = 12_000;
const MOST_DEPTH = 3;

export interface Reached extends Export {
  /** The subpath to import it from, if the module itself does not lead to it. */
  module?: string;
  /** 0 for an export, 1 for its member, and so on. */
  depth: number;
  /** Whether its path starts at a value, and not at a type. */
  isReachedByValue: boolean;
}

/** The members that a symbol's own declaration lists, or all of them, inherited ones and those of its result too. */
function membersOf(checker: ts.TypeChecker, { symbol, depth, isReachedByValue }: Reached, onlyOwn: boolean) {
  const target = facts.resolveAlias(checker, symbol);
  const isOwn = (member: ts.Symbol) =>
    target.declarations?.some((own) => own === member.declarations?.[0]?.parent);
  const isContainer =
    target.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface | ts.SymbolFlags.Module);
  if (onlyOwn && !isContainer) return [];
  // Asking for the type of every member is slow. A method leads nowhere, and a type's field only to more fields.
  const isMethod = target.flags & (ts.SymbolFlags.Function | ts.SymbolFlags.Method);
  if (depth > 0 && !isContainer && (isMethod || !isReachedByValue)) return [];
  const members = [...facts.staticMembersOf(checker, symbol), ...facts.instanceMembersOf(checker, symbol)];
  if (onlyOwn) return members.filter(isOwn);
  const result = depth === 0 && signaturesOf(checker, symbol, '')[0]?.signature.getReturnType();
  const made = result ? facts.propertiesOf(checker, result) : [];
  return [...members, ...made.filter((member) => facts.originOf(member) === 'package')];
}

/** Everything that a module and its subpaths lead to, once each, by the shortest path that `describe_symbol` can follow. */
export function reachOf(module: OpenModule, exports: Export[]) {
  const { checker } = module;
  const reached: Reached[] = [];
  const namesOf = new Map<ts.Node | ts.Symbol, Set<string>>();

  function add(entry: Reached) {
    const target = facts.resolveAlias(checker, entry.symbol);
    const identity = target.declarations?.[0] ?? target;
    const names = namesOf.get(identity) ?? new Set();
    // One thing under two exported names is found by either.
    if (
      names.has(entry.symbol.name) ||
      (names.size && (entry.depth || entry.module) && entry.name === 'default')
    )
      return;
    namesOf.set(identity, names.add(entry.symbol.name));
    reached.push(entry);
  }

  function descend(start: number) {
    for (let depth = 1; depth <= MOST_DEPTH; depth++) {
      const owners = reached.slice(start).filter(({ name }) => !/(^|\.)[_~]\w/.test(name));
      start = reached.length;
      for (const onlyOwn of [true, false])
        for (const owner of owners) {
          if (reached.length > MOST_NAMES) return;
          for (const symbol of membersOf(checker, owner, onlyOwn)) {
            const isBorrowed = facts.originOf(symbol) === 'node' && facts.originOf(owner.symbol) !== 'node';
            if ((depth === 1 || !isBorrowed) && isIdentifier(symbol.name))
              add({
                name: `${owner.name}.${symbol.name}`,
                symbol,
                module: owner.module,
                depth,
                isReachedByValue: owner.isReachedByValue,
              });
          }
        }
    }
  }

  const exported = (entry: Export) => ({
    ...entry,
    depth: 0,
    isReachedByValue: facts.isValue(checker, entry.symbol),
  });
  for (const entry of exports) add(exported(entry));
  descend(0);
  const start = reached.length;
  for (const { specifier, exports } of modulesAlongside(module))
    for (const entry of exports) add({ ...exported(entry), module: specifier });
  descend(start);
  return reached;
}
