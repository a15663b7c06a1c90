import { pyright } from '../engine/pyright.ts';
import type { Session } from '../engine/session.ts';
import { is, lastNameOf, type Node } from '../engine/syntax.ts';
import { fieldsOf, isDeclaredAs, type PySymbol } from '../engine/types.ts';
import { ancestryOf, pathOfClass } from './classes.ts';
import { isModule, type Holder } from './lookup.ts';
import { holdersIn } from './members.ts';
import { resolved, submoduleOf, submodulesOf, type Module } from './modules.ts';
import { isStandard, isStub } from './origin.ts';

/** One name that a holder has. A name that only a run has shown has neither a symbol nor a module. */
export interface Entry {
  name: string;
  symbol?: PySymbol;
  module?: Module;
  /** The holder has it for its own use, or from a class of Python's own. */
  isIncidental?: boolean;
}

/** The declaration that a name leads to, through any imports. Of overloads it is the first. */
export function declarationOf(session: Session, { symbol }: Entry) {
  const all = symbol?.getDeclarations() ?? [];
  const telling =
    all.find((each) => isDeclaredAs(each, 'function', 'class') || each.typeAnnotationNode) ?? all[0];
  return resolved(session, telling);
}

export function entriesOf(session: Session, holder: Holder): Entry[] {
  if (!isModule(holder)) {
    const found = new Map<string, Entry>();
    const isWritten = !isStandard(pathOfClass(holder));
    for (const each of ancestryOf(holder))
      for (const [name, symbol] of fieldsOf(each))
        if (!found.has(name) && !name.startsWith('__'))
          found.set(name, {
            name,
            symbol,
            isIncidental: (isWritten || each.shared.name === 'type') && isStandard(pathOfClass(each)),
          });
    return [...found.values()];
  }
  const file = holder.path === undefined ? undefined : session.fileAt(holder.path);
  const listed = file && pyright.getDunderAllInfo(file.tree)?.names;
  const top = holder.name.split('.')[0];
  function isBorrowed(symbol: PySymbol) {
    const { node } = symbol.getDeclarations()[0] ?? {};
    const from = is(node, 'ImportFromAs') ? node.parent : node;
    if (is(from, 'ImportFrom'))
      return !from.d.module.d.leadingDots && !from.d.module.d.nameParts[0]?.d.value.includes(top!);
    return is(from, 'ImportAs');
  }
  const own = [...(file?.symbols ?? [])]
    .filter(([name, symbol]) => !name.startsWith('__') && !symbol.isExternallyHidden())
    .map(([name, symbol]) => ({
      name,
      symbol,
      isIncidental:
        !listed?.includes(name) && !isStub(file!.path) && (isBorrowed(symbol) || (listed?.length ?? 0) > 0),
    }));
  const submodules = submodulesOf(session, holder).filter((name) => !own.some((each) => each.name === name));
  return [...own, ...submodules.map((name) => ({ name, module: submoduleOf(session, holder, name) }))];
}

export const typeOf = ({ evaluator }: Session, { symbol }: Entry) =>
  symbol && evaluator.getEffectiveTypeOfSymbol(symbol);

/** The type of the value that the name gives, which for a property is what its getter returns. */
export function valueTypeOf(session: Session, entry: Entry) {
  const type = typeOf(session, entry);
  const declaration = declarationOf(session, entry);
  if (kindOf(session, entry) !== 'property' || !is(declaration?.node, 'Function')) return type;
  const getter = session.evaluator.getTypeOfFunction(declaration.node)?.functionType;
  return getter && (getter.shared.declaredReturnType ?? session.evaluator.getInferredReturnType(getter));
}

export const holdersAt = (session: Session, entry: Entry) =>
  entry.module ? [entry.module] : holdersIn(session, valueTypeOf(session, entry));

export function kindOf(session: Session, entry: Entry) {
  const declaration = declarationOf(session, entry);
  const node = declaration?.node;
  if (entry.module || isDeclaredAs(declaration, 'import')) return 'module';
  if (is(node, 'Class')) return 'class';
  const isMember =
    is(node?.parent?.parent, 'Class') ||
    declaration?.isDefinedByMemberAccess ||
    (node && isInClassBody(node));
  if (!is(node, 'Function'))
    return isDeclaredAs(declaration, 'typeAlias') ? 'type' : isMember ? 'property' : 'variable';
  const isProperty = node.d.decorators.some(({ d }) =>
    /property|^setter$/.test(lastNameOf(d.expr)?.d.value ?? ''),
  );
  return isProperty ? 'property' : isMember ? 'method' : 'function';
}

function isInClassBody({ parent }: Node): boolean {
  return parent !== undefined && !is(parent, 'Function') && (is(parent, 'Class') || isInClassBody(parent));
}
