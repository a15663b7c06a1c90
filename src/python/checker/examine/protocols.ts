import { rangeIn } from '../engine/session.ts';
import { is, isAssigned, lastNameOf, type Node } from '../engine/syntax.ts';
import { isClassObject, isNone } from '../engine/types.ts';
import {
  customMetaclassOf,
  declaringClass,
  hasOpaqueDecorator,
  pathOfClass,
  sourceOfClass,
} from '../facts/classes.ts';
import { isModule } from '../facts/lookup.ts';
import { holdersOf, labelOf, lookUp } from '../facts/members.ts';
import { isInPackage, isTyped } from '../facts/origin.ts';
import { endKeyOf, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';
import { isGuessed } from './provenance.ts';

const PLAIN_RESULTS = /^(builtins\.(str|bytes|int|float|bool|list|dict|set)|types\.CoroutineType)$/;

/** The values that a piece of syntax calls a special method of, those methods, and what it does with the value. */
function demandsOf(node: Node): [value: Node, methods: string[], use: string][] {
  if (is(node, 'Await')) return [[node.d.expr, ['__await__'], 'awaited']];
  if (is(node, 'Index'))
    return isAssigned(node) || is(node.parent, 'Del')
      ? []
      : [[node.d.leftExpr, ['__getitem__'], 'indexed with []']];
  if (is(node, 'For', 'ComprehensionFor'))
    return [
      node.d.isAsync
        ? [node.d.iterableExpr, ['__aiter__'], 'looped over with "async for"']
        : [node.d.iterableExpr, ['__iter__', '__getitem__'], 'looped over with "for"'],
    ];
  if (!is(node, 'With')) return [];
  return node.d.withItems.map(({ d }) =>
    node.d.isAsync
      ? [d.expr, ['__aenter__'], 'used in "async with"']
      : [d.expr, ['__enter__'], 'used in "with"'],
  );
}

/** Code often treats a package's object as its asynchronous twin, or as the dictionary that an earlier version gave. */
export function examineProtocols(examination: Examination, node: Node) {
  const { session, file, neighbours, drafts, uses } = examination;
  for (const [value, methods, use] of demandsOf(node)) {
    const holders = holdersOf(session, value);
    const classes = holders.flatMap((each) => (isModule(each) || isClassObject(each) ? [] : each));
    const type = is(node, 'Await') && is(value, 'Call') ? session.evaluator.getType(value) : undefined;
    const isNothing = type !== undefined && isNone(type);
    if (!isNothing && (!classes.length || classes.length < holders.length)) continue;
    const isPlain = classes.every(
      (each) =>
        (isInPackage(session, pathOfClass(each)) ||
          (is(value, 'Call') && PLAIN_RESULTS.test(each.shared.fullName))) &&
        !methods.some((method) => declaringClass(each, method)) &&
        (isTyped(session, pathOfClass(each)) ||
          !(customMetaclassOf(each) || hasOpaqueDecorator(sourceOfClass(session, each)))),
    );
    if (!isPlain || isGuessed(session, value) || guardOf(examination, value, RAISES.call, methods[0]!))
      continue;
    if (
      !isNothing &&
      methods.some((name) => lookUp({ session, name, neighbours, isCalled: true }, holders).is !== 'missing')
    )
      continue;
    const place = lastNameOf(value) ?? value;
    const symbol = session.textOf(place);
    drafts.push({
      kind: 'type-error',
      facts: {
        symbol,
        detail: `${classes[0] ? `An object of ${labelOf(session, classes[0])}` : `${symbol} returns None, which`} cannot be ${use}.`,
      },
      node: place,
    });
    uses.push({ ...rangeIn(file, place), symbol, end: endKeyOf(examination, node), counts: false });
  }
}
