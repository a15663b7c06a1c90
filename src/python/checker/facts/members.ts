import type { Session } from '../engine/session.ts';
import type { Node } from '../engine/syntax.ts';
import { isClassObject, isNone, isType, subtypesOf, type Type } from '../engine/types.ts';
import { memberOfClass } from './class-members.ts';
import { isModule, MADE, OPEN, pathOfHolder, type Asking, type Holder, type Lookup } from './lookup.ts';
import { memberOfModule } from './module-members.ts';
import { moduleOfType } from './modules.ts';
import { supplierName } from './origin.ts';

/** The types that a value may have, apart from `None`. */
export const alternativesOf = (session: Session, type: Type | undefined) =>
  type
    ? subtypesOf(session.evaluator.makeTopLevelTypeVarsConcrete(type)).filter((each) => !isNone(each))
    : [];

/** What a value may be. There are none if any of it is unknown. */
export function holdersIn(session: Session, type: Type | undefined): Holder[] {
  const alternatives = alternativesOf(session, type);
  if (!alternatives.every((each) => isType(each, 'Class', 'Module'))) return [];
  return alternatives.map((each) => (isType(each, 'Module') ? moduleOfType(session, each) : each));
}

export const holdersOf = (session: Session, node: Node) =>
  holdersIn(session, session.evaluator.getType(node));

/** A name is missing from a union only if each of its parts lacks it. */
export function lookUp(asking: Asking, holders: Holder[]): Lookup {
  const lookups: Lookup[] = [];
  for (const holder of holders) {
    const lookup = isModule(holder) ? memberOfModule(asking, holder) : memberOfClass(asking, holder);
    if (lookup.is === 'found') return lookup;
    lookups.push(lookup);
  }
  const open = lookups.filter((each) => each.is === 'open');
  if (!open.length) return lookups[0] ?? OPEN;
  return holders.length === 1 && open[0]!.isMade ? MADE : OPEN;
}

/** What a message calls a holder. */
export function labelOf(session: Session, holder: Holder) {
  const path = pathOfHolder(holder);
  const supplier = path && supplierName(session, path);
  const name = isModule(holder)
    ? `the module ${holder.name}`
    : `${isClassObject(holder) ? 'the class ' : ''}${holder.shared.name}`;
  return supplier ? `${name} (${supplier})` : name;
}
