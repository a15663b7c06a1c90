import type ts from 'typescript';
import { lastPart } from '../core/text.ts';
import { pageOf, type ListedSymbol, type Listing, type ListRequest } from './listing.ts';
import type { Export, OpenModule } from './module.ts';
import { printSymbol } from './print.ts';
import { search, type Searchable } from './search.ts';
import {
  deprecationOf,
  instanceMembersOf,
  isValue,
  kindOf,
  resolveAlias,
  staticMembersOf,
  summaryOf,
} from './symbol-facts.ts';

export type Entry = Export & Searchable;

function weightOf(checker: ts.TypeChecker, { name, symbol }: Export) {
  const internal = /(^|\.)[_$~]\w/.test(name) ? 0.4 : 1;
  const deprecated = deprecationOf(checker, symbol) === undefined ? 1 : 0.7;
  return internal * deprecated * (isValue(checker, symbol) ? 1 : 0.6);
}

const indexes = new WeakMap<ts.SourceFile, Entry[]>();

/** Every export and, one level down, its members. A member that several types inherit appears once. */
export function indexOf({ checker, source }: OpenModule, exports: Export[]) {
  if (indexes.has(source)) return indexes.get(source)!;
  const identity = (symbol: ts.Symbol) => resolveAlias(checker, symbol).declarations?.[0] ?? symbol;
  const entries = [...exports];
  const seen = new Set(exports.map(({ symbol }) => identity(symbol)));
  const owners = exports.map(({ name, symbol }) => ({
    name,
    declarations: resolveAlias(checker, symbol).declarations ?? [],
    members: [...staticMembersOf(checker, symbol), ...instanceMembersOf(checker, symbol)],
  }));
  for (const declaredHere of [true, false]) {
    for (const { name, declarations, members } of owners) {
      for (const member of members) {
        const parent = member.declarations?.[0]?.parent;
        if (seen.has(identity(member)) || (declaredHere && !declarations.some((own) => own === parent)))
          continue;
        seen.add(identity(member));
        entries.push({ name: `${name}.${member.name}`, symbol: member });
      }
    }
  }
  const index = entries.map((entry) => ({
    ...entry,
    docs: summaryOf(checker, entry.symbol, 400),
    weight: weightOf(checker, entry),
  }));
  indexes.set(source, index);
  return index;
}

function byUsefulness(checker: ts.TypeChecker, exports: Export[]) {
  return exports
    .map((entry) => ({ ...entry, weight: entry.name === 'default' ? 2 : weightOf(checker, entry) }))
    .sort((a, b) => b.weight - a.weight || lastPart(a.name).localeCompare(lastPart(b.name), 'en'));
}

/** One name as a listing shows it. */
export function rowOf(
  { checker, pluginFor }: OpenModule,
  { name, symbol, module }: Export & { module?: string },
  detailed: boolean,
): ListedSymbol {
  return {
    name,
    ...(module && { module }),
    kind: kindOf(checker, symbol),
    ...(deprecationOf(checker, symbol) !== undefined && { deprecated: true }),
    ...(detailed && {
      signature: printSymbol(checker, symbol, lastPart(name), 140),
      summary: summaryOf(checker, symbol, 100) || undefined,
      addedBy: pluginFor(symbol),
    }),
  };
}

export function listSymbols(module: OpenModule, exports: Export[], request: ListRequest): Listing {
  const { checker, specifier, version } = module;
  const ranked = request.query
    ? search(indexOf(module, exports), request.query)
    : byUsefulness(checker, exports);
  const page = pageOf<Export>(ranked, request, (entry, detailed) => rowOf(module, entry, detailed));
  return { module: specifier, version, ...page };
}
