import ts from 'typescript';
import { lastPart } from '../../core/text.ts';
import { namesNodeSees } from '../../symbols/module.ts';
import { printType, signaturesOf } from '../../symbols/print.ts';
import {
  deprecationOf,
  isCallableType,
  originOf,
  propertiesOf,
  resolveAlias,
} from '../../symbols/symbol-facts.ts';
import type { Clues } from '../fixes/clues.ts';
import { accessedName, importOf, isAccess, sourceModuleOf } from './bindings.ts';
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
import {
  calleeName,
  isOutside,
  labelOf,
  packageDeclaring,
  partsOf,
  replace,
  type Call,
  type Candidate,
  type Checked,
  type Draft,
} from './draft.ts';
import { changeImportForm, reference, renameProperty } from './edits.ts';
import { inSiblingPackages, pathsNamed, pathsWithSameWords, pluginsAdding } from './elsewhere.ts';
import { exportsAt, importSignature, packageOf } from './imports.ts';
import { excuseForMember } from './member-excuses.ts';
import { takesCount } from './signatures.ts';
import { typeOf } from './type-behind.ts';

/** `name` in `receiver.name`, or in `const { name } = receiver`. */
export interface Access {
  name: ts.Node;
  written: string;
  type: ts.Type;
  receiver?: ts.Expression;
  /** The expression that has the member's value. */
  value?: ts.PropertyAccessExpression | ts.ElementAccessExpression;
}

export function accessAt(checked: Checked, name: ts.Node): Access | undefined {
  const { checker } = checked;
  const { parent } = name;
  const written = ts.isStringLiteralLike(name) ? name.text : name.getText();
  if (isAccess(parent) && accessedName(parent) === name)
    return {
      name,
      written,
      type: typeOf(checked, parent.expression),
      receiver: parent.expression,
      value: parent,
    };
  if (ts.isQualifiedName(parent))
    return {
      name,
      written,
      type: checker.getTypeAtLocation(parent.left),
      receiver: parent.left as ts.Expression,
    };
  if (!ts.isBindingElement(parent)) return undefined;
  const holder = parent.parent.parent;
  return {
    name,
    written,
    type: checker.getTypeAtLocation(parent.parent),
    receiver: ts.isVariableDeclaration(holder) ? holder.initializer : undefined,
  };
}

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

/** For `import * as x`, where the member is on the default export. */
function onDefaultExport(checked: Checked, { receiver, written }: Access): Draft['candidates'] {
  const binding = receiver && importOf(checked, receiver);
  const member =
    binding?.form === 'namespace' &&
    exportsAt(checked, binding.literal).find(({ name }) => name === `default.${written}`);
  return member
    ? () => [
        {
          name: 'default',
          symbol: member.symbol,
          score: 2,
          reason: 'form',
          changes: changeImportForm(checked, binding.local, 'default'),
        },
      ]
    : undefined;
}

function describeOwner(checked: Checked, { type, receiver }: Access) {
  const { checker, env } = checked;
  const binding = receiver && importOf(checked, receiver);
  const specifier = receiver && sourceModuleOf(checked, receiver);
  const declaring = packageDeclaring((type.aliasSymbol ?? type.getSymbol())?.declarations?.[0]);
  const lacking =
    (declaring && env.project.direct.includes(declaring) ? declaring : undefined) ??
    (specifier && packageOf(checked, specifier));
  if (binding && binding.form !== 'named')
    return { owner: labelOf(env, binding.specifier), lacking, isModule: true };
  const what = binding
    ? binding.local.text
    : env.relative(printType(checker, checker.getNonNullableType(type), 60));
  return {
    owner: lacking && (declaring || binding) ? `${what} in ${labelOf(env, lacking)}` : what,
    lacking: declaring || binding ? lacking : undefined,
    isModule: false,
  };
}

/** A field of the project's own types. What another of its files offers to be called is an API like any other. */
function isOfOwnData({ checker, source }: Checked, { type, value }: Access) {
  const known = checker.getApparentType(type.getNonNullableType());
  const declarations = partsOf(known)
    .flatMap((part) => [part.getSymbol(), ...part.getProperties()])
    .flatMap((symbol) => symbol?.declarations?.[0] ?? []);
  const isOffered = (value && callOf(value)) || (known.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Module;
  return !declarations.some((each) => isOutside(each) || (isOffered && each.getSourceFile() !== source));
}

/** A finding for a member that the compiler could not find, or `undefined` if that is only strictness. */
export function missingMember(checked: Checked, access: Access): Draft | undefined {
  const { name, written } = access;
  const { owner, lacking, isModule } = describeOwner(checked, access);
  const viaDefault = onDefaultExport(checked, access);
  if (viaDefault)
    return {
      kind: 'default-vs-named',
      node: name,
      symbol: written,
      owner,
      detail: `has "${written}" on its default export, not on its namespace`,
      candidates: viaDefault,
      ...(namesNodeSees(checked.env, importOf(checked, access.receiver!)!.specifier) && {
        onlyInNode: `${owner} is CommonJS, and Node sees "${written}" only on its default import`,
      }),
    };
  const binding = access.receiver && importOf(checked, access.receiver);
  const inner =
    binding?.form === 'default' &&
    namesNodeSees(checked.env, binding.specifier) &&
    access.type.getProperty('default');
  // Compiled from an ES module: a bundler gives what it calls default, and Node the object that holds that.
  const isOnInner = inner && checked.checker.getTypeOfSymbol(inner).getProperty(written);
  const excuse = excuseForMember(checked, access);
  if (excuse)
    return excuse === 'strictness'
      ? undefined
      : {
          kind: excuse,
          node: name,
          symbol: written,
          owner,
          candidates: () => pluginsAdding(checked, access),
        };
  return {
    about: access.receiver,
    isOwnMatter: isOfOwnData(checked, access),
    ...(isOnInner && { onlyInNode: `${owner} is CommonJS, and Node has "${written}" under ".default"` }),
    kind: isModule ? 'unknown-export' : 'unknown-member',
    node: name,
    symbol: written,
    owner,
    lacking,
    candidates: (clues) => replacementsForMember(checked, access, clues),
  };
}

/** `value.name()`, where the API's `name` holds no function. */
export function calledProperty(checked: Checked, call: Call): Draft | undefined {
  const { checker } = checked;
  const access = ts.isCallExpression(call) && accessAt(checked, calleeName(call));
  const symbol = access && checker.getSymbolAtLocation(access.name);
  if (!access || !symbol || !isOutside(symbol.declarations?.[0])) return undefined;
  if (partsOf(checker.getTypeOfSymbol(symbol)).some((part) => part.getCallSignatures().length))
    return undefined;
  const read = { start: call.expression.end, end: call.end, text: '' };
  const asProperty = {
    name: symbol.name,
    symbol,
    score: call.arguments?.length ? 0.3 : 0.8,
    reason: 'usage' as const,
    changes: [read],
  };
  return {
    kind: 'not-a-method',
    about: access.receiver,
    node: access.name,
    symbol: access.written,
    ...describeOwner(checked, access),
    candidates: (clues) => [asProperty, ...replacementsForMember(checked, access, clues)],
  };
}
