import ts from 'typescript';
import { lastPart } from '../../core/text.ts';
import { signaturesOf } from '../../symbols/print.ts';
import {
  deprecationOf,
  isCallableType,
  originOf,
  propertiesOf,
  resolveAlias,
} from '../../symbols/symbol-facts.ts';
import type { Clues } from '../fixes/clues.ts';
import type { Access } from './access.ts';
import { importOf, sourceModuleOf } from './bindings.ts';
import {
  amongExports,
  amongSymbols,
  best,
  callOf,
  fromAfar,
  scoreOf,
  theFewThatFit,
  type Found,
} from './candidates.ts';
import { replace, type Candidate, type Checked } from './draft.ts';
import { reference, renameProperty } from './edits.ts';
import { inSiblingPackages, pathsNamed, pathsWithSameWords, pluginsAdding } from './elsewhere.ts';
import { importSignature, packageOf } from './imports.ts';
import { takesCount } from './signatures.ts';

/** `a.old.name` where `name` has moved to `a.name`, to `a.new.name`, or out of `a.old` into a sibling. */
function movedMembers(checked: Checked, { value, type, written, name }: Access, clues: Clues): Candidate[] {
  const { checker } = checked;
  const inside = (owner: ts.Type, member: string) =>
    propertiesOf(checker, owner)
      .filter((property) => originOf(property) !== 'language')
      .slice(0, 300)
      .flatMap((property) => {
        const symbol = checker.getTypeOfSymbol(property).getProperty(member);
        return symbol && originOf(symbol) !== 'language' && deprecationOf(checker, symbol) === undefined
          ? [{ property, symbol }]
          : [];
      });
  const found: Candidate[] = [];
  const dotted = value && ts.isPropertyAccessExpression(value) ? value : undefined;
  const next = dotted && ts.isPropertyAccessExpression(dotted.parent) ? dotted.parent : undefined;
  if (next) {
    const hoisted = checker.getNonNullableType(type).getProperty(next.name.text);
    if (hoisted)
      found.push({
        name: hoisted.name,
        symbol: hoisted,
        score: 1.2,
        reason: 'moved',
        changes: [{ start: name.getStart(), end: next.name.getStart(), text: '' }],
      });
    const owners = inside(type, next.name.text);
    for (const { property } of owners.slice(0, 3))
      found.push({
        name: property.name,
        symbol: property,
        score: 1.1 / Math.sqrt(owners.length),
        reason: 'members',
        changes: [replace(name, property.name)],
      });
  }
  const deeper = inside(type, written);
  for (const { property, symbol } of deeper.length <= 3 ? deeper : [])
    found.push({
      name: `${property.name}.${written}`,
      symbol,
      score: 1.1,
      reason: 'moved',
      changes: dotted ? [replace(name, `${property.name}.${written}`)] : [],
    });
  const above = dotted && ts.isPropertyAccessExpression(dotted.expression) ? dotted.expression : undefined;
  const siblings = above ? inside(checker.getTypeAtLocation(above.expression), written) : [];
  for (const { property, symbol } of siblings.length <= 3 ? siblings : []) {
    const path = `${property.name}.${written}`;
    found.push({
      name: path,
      symbol,
      score: Math.max(
        1.1 / Math.sqrt(siblings.length),
        scoreOf(checker, path, symbol, { written: '', clues: fromAfar(clues) }).score,
      ),
      reason: 'moved',
      changes: [replace(above!.name, property.name)],
    });
  }
  return found;
}

/** What the module exports that could stand where the member was wanted. */
function exportsInstead(checked: Checked, access: Access, clues: Clues): Candidate[] {
  const { receiver, value, written } = access;
  const specifier = receiver && sourceModuleOf(checked, receiver);
  if (!specifier || !value || !packageOf(checked, specifier)) return [];
  const call =
    ts.isCallExpression(value.parent) && value.parent.expression === value ? value.parent : undefined;
  const direct = Boolean(importOf(checked, receiver));
  // A method that became a function takes what it was called on, by name. One that takes anything proves nothing.
  const receiverName = access.type.getNonNullableType().getSymbol()?.name ?? '';
  const takesReceiver = ({ checker, symbol }: Found) =>
    call &&
    signaturesOf(checker, symbol!, '').some(
      ({
        signature: {
          parameters: [first],
        },
      }) => first && receiverName && first.valueDeclaration?.getText().includes(receiverName),
    );
  const wanted = { written, clues: direct ? clues : fromAfar(clues), use: direct ? value : undefined };
  const found = [
    ...inSiblingPackages(checked, specifier, written),
    ...amongExports(checked, specifier, wanted),
  ].filter(
    (each) =>
      (!each.onInstance || (direct && lastPart(each.name) === written)) &&
      (direct || (each.reason ?? 'alike') !== 'alike' || takesReceiver(each)),
  );
  return found.slice(0, 4).map((each) => {
    const { text, changes } = reference(checked, each.specifier, each.name);
    // A method that became a function takes its old receiver first.
    const rewrite =
      direct || !call
        ? replace(value, text)
        : replace(call, `${text}(${[receiver, ...call.arguments].map((part) => part.getText()).join(', ')})`);
    return {
      ...each,
      signature: importSignature(each, specifier),
      score: each.score * (direct || each.score > 1.3 ? 0.95 : 0.6),
      changes: each.onInstance ? [] : [...changes, rewrite],
    };
  });
}

/** Whether a member takes as many arguments as the missing one is given, or has what is read from that. */
function isUsedLike({ checker }: Checked, member: ts.Symbol, value: Access['value']) {
  const type = checker.getTypeOfSymbol(member).getNonNullableType();
  const call = value && callOf(value);
  if (call)
    return type
      .getCallSignatures()
      .some((signature) => takesCount(checker, signature, call.arguments?.length ?? 0));
  const next = value && ts.isPropertyAccessExpression(value.parent) && value.parent.name.text;
  return next ? Boolean(checker.getApparentType(type).getProperty(next)) : !isCallableType(type);
}

/** What may have been meant by a member that is missing or deprecated, best first. */
export function replacementsForMember(checked: Checked, access: Access, clues: Clues): Candidate[] {
  const { checker } = checked;
  const { type, written, name, value } = access;
  // In a type, a namespace has no type of its own to ask.
  const inType = ts.isQualifiedName(name.parent) && checker.getSymbolAtLocation(name.parent.left);
  const holder = inType ? resolveAlias(checker, inType) : type.getSymbol();
  const members =
    !value && holder && holder.flags & ts.SymbolFlags.Module
      ? checker.getExportsOfModule(holder)
      : propertiesOf(checker, checker.getApparentType(type));
  const own = amongSymbols(
    checker,
    members.filter((member) => member.name !== written),
    { written, use: inType ? name.parent : value, clues },
  );
  const renamed = own.map((each) => ({ ...each, changes: [renameProperty(name, each.name)] }));
  return best(
    [
      ...renamed,
      ...pluginsAdding(checked, access),
      ...pathsNamed(checked, access, clues),
      ...pathsWithSameWords(checked, access),
      ...theFewThatFit(checker, members, (member) => isUsedLike(checked, member, value)),
      ...movedMembers(checked, access, clues),
      ...exportsInstead(checked, access, clues),
    ],
    20,
  );
}
