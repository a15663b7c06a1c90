import { clip, oneLine } from '../../../core/text.ts';
import type { Session } from '../engine/session.ts';
import { is } from '../engine/syntax.ts';
import { isClassObject, isType, overloadsOf } from '../engine/types.ts';
import { declarationOf, kindOf, typeOf, valueTypeOf, type Entry } from './entries.ts';
import { calleesOf, constructorOf, paramsOfType, type Param } from './signatures.ts';

const PRINTING = { printUnknownWithAny: true, omitTypeArgsIfUnknown: true };

export const printedType = ({ evaluator }: Session, type: Param['type']) =>
  type && !isType(type, 'Unknown') ? evaluator.printType(type, PRINTING) : undefined;

export function printedParam(session: Session, { name, stars, type, isOptional, defaultValue }: Param) {
  const annotation = printedType(session, type);
  const value =
    isOptional && !stars ? clip(oneLine(defaultValue ? session.textOf(defaultValue) : '...'), 30) : undefined;
  const rest = annotation ? `: ${annotation}${value ? ` = ${value}` : ''}` : value ? `=${value}` : '';
  return `${'*'.repeat(stars)}${name}${rest}`;
}

/** The parameters of each way to call a name, with what the call returns. */
export function overloadsAt(session: Session, entry: Entry): { params: Param[]; returns?: string }[] {
  const [kind, type] = [kindOf(session, entry), typeOf(session, entry)];
  if (kind === 'property' || kind === 'module') return [];
  if (isType(type, 'Class'))
    return (
      (isClassObject(type) ? constructorOf(session, type) : calleesOf(session, type)?.[0])?.overloads.map(
        (params) => ({ params }),
      ) ?? []
    );
  return overloadsOf(type).map((each) => ({
    params: paramsOfType(
      each,
      kind === 'method' && /^(self|cls|__self)$/.test(each.shared.parameters[0]?.name ?? ''),
    ),
    returns: printedType(session, each.shared.declaredReturnType),
  }));
}

export function signaturesOf(session: Session, entry: Entry, label = entry.name) {
  const { node } = declarationOf(session, entry) ?? {};
  const printed = overloadsAt(session, entry).map(({ params, returns }) => {
    const keywordOnly = params.findIndex(({ byPosition }) => !byPosition);
    const parts = params.map(
      (each, at) => `${at === keywordOnly && !each.stars ? '*, ' : ''}${printedParam(session, each)}`,
    );
    const awaited =
      is(node, 'Function') && node.d.isAsync ? /^\w+\[Any, Any, (.*)\]$/.exec(returns ?? '')?.[1] : undefined;
    return `${is(node, 'Function') && node.d.isAsync ? 'async ' : ''}${label}(${parts.join(', ')})${returns ? ` -> ${awaited ?? returns}` : ''}`;
  });
  if (printed.length || !entry.symbol) return printed;
  const kind = kindOf(session, entry);
  const type =
    kind === 'module' || kind === 'class' ? undefined : printedType(session, valueTypeOf(session, entry));
  return type ? [`${label}: ${type}`] : [];
}

export function signatureOf(session: Session, entry: Entry, chars: number) {
  const [first] = signaturesOf(session, entry, entry.name);
  return first && clip(oneLine(first), chars);
}
