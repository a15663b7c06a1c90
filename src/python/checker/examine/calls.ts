import { clip } from '../../../core/text.ts';
import { closestNames } from '../../../symbols/similarity.ts';
import type { Clues } from '../../../verify/fixes/clues.ts';
import { rangeIn, type Session } from '../engine/session.ts';
import { endOf, is, lastNameOf, stringIn, type Node } from '../engine/syntax.ts';
import { fieldsOf, isClassObject, isType, subtypesOf } from '../engine/types.ts';
import { pathOfClass } from '../facts/classes.ts';
import { farewellOf } from '../facts/farewells.ts';
import { isModule, type Holder } from '../facts/lookup.ts';
import { alternativesOf, holdersOf, labelOf, lookUp } from '../facts/members.ts';
import { sourceOf } from '../facts/modules.ts';
import { distributionAt, isOwn, isStandard, isStub, supplierName } from '../facts/origin.ts';
import {
  calleesOf,
  labelOfCallee,
  mayBeOverridden,
  miscountOf,
  opaqueDecoratorsOf,
  paramsOfNode,
  type Callee,
} from '../facts/signatures.ts';
import { isSpelled } from '../facts/spelling.ts';
import { memberCandidates, renaming, successorCandidates } from '../fixes/candidates.ts';
import { endKeyOf, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';
import { examineKeyword } from './keyword.ts';
import { isExact, isGuessed } from './provenance.ts';

/** The arguments are held against the declarations and against the source, and must fit neither. */
function miscountIn(session: Session, call: Node<'Call'>, callee: Callee) {
  const { args } = call.d;
  if (args.some(({ d }) => d.argCategory) || callee.isModel || opaqueDecoratorsOf(callee.source).length)
    return undefined;
  // Pyright sometimes takes an instance for its class, and a named tuple may get its defaults afterwards.
  if (!callee.isBound && /^(self|cls)$/.test(callee.overloads[0]![0]?.name ?? '')) return undefined;
  if (!callee.declared[0]!.shared.declaration && session.files.read(callee.path)?.includes('__defaults__'))
    return undefined;
  const keywords = args.flatMap(({ d }) => d.name?.d.value ?? []);
  if (!callee.source && !isStandard(callee.path) && callee.declared[0]!.shared.declaration) return undefined;
  const lists = [
    ...callee.overloads,
    ...(callee.source ? [paramsOfNode(callee.source, callee.isBound)] : []),
  ];
  const isDeclaredApart = callee.overloads.length > 1 || (callee.source && isStub(callee.path));
  const problems = lists.map((params) => miscountOf(params, args.length - keywords.length, keywords));
  return problems.every(Boolean) ? problems.at(isDeclaredApart ? 0 : -1) : undefined;
}

/** A string where only certain strings are declared, and which the package spells nowhere. */
function examineChoice(
  { session, drafts }: Examination,
  argument: Node<'Argument'>,
  position: number,
  callee: Callee,
) {
  const [value, keyword] = [stringIn(argument.d.valueExpr), argument.d.name?.d.value];
  const distribution = distributionAt(session, callee.path);
  if (value === undefined || !/^[\w-]+$/.test(value) || !distribution) return;
  const params = callee.overloads.flatMap(
    (list) =>
      (keyword
        ? list.find(({ name }) => name === keyword)
        : list.filter(({ byPosition }) => byPosition)[position]) ?? [],
  );
  const types = params.flatMap(({ type }) => (type ? subtypesOf(type) : []));
  const choices = [
    ...new Set(
      types.flatMap((type) =>
        isType(type, 'Class') && typeof type.priv.literalValue === 'string' ? type.priv.literalValue : [],
      ),
    ),
  ];
  const written = session.evaluator.getType(argument.d.valueExpr);
  const fits =
    !written || types.some((type) => isType(type, 'TypeVar') || session.evaluator.assignType(type, written));
  const isKnown = [value, value.toLowerCase(), value.toUpperCase()].some((each) =>
    isSpelled(session, [distribution], each, 'quoted'),
  );
  if (choices.length < 2 || fits || isKnown) return;
  const node = {
    start: argument.d.valueExpr.start + session.textOf(argument.d.valueExpr).indexOf(value),
    length: value.length,
  };
  const detail = `"${value}" is no value of ${params[0]!.name}, which takes ${clip(choices.map((each) => `"${each}"`).join(', '), 200)}.`;
  drafts.push({
    kind: 'wrong-arguments',
    facts: { symbol: labelOfCallee(session, callee), detail },
    node,
    candidates: () =>
      closestNames(value, choices, 3, 0).map((name, at) => ({
        ...renaming(node, name),
        score: 0.6 - at / 20,
      })),
  });
  return node;
}

/** A module is often called in the place of the class or the function of the same name that it holds. Tells whether this is one. */
function examineCalledModule({ session, drafts }: Examination, callee: Node, node: Node<'Name'>) {
  const [module, other] = holdersOf(session, callee);
  if (!module || other || !isModule(module) || !module.path) return false;
  if (/sys\.modules|__class__/.test(sourceOf(session, module.path)?.text ?? '')) return false;
  const name = node.d.value;
  const inside = (clues: Clues) =>
    memberCandidates(session, { node, holders: [module], offersItself: true }, clues).map((each) => ({
      ...each,
      changes: [{ start: endOf(node), end: endOf(node), text: `.${each.name}` }],
    }));
  const detail = `${module.name} is a module, which cannot be called.`;
  drafts.push({ kind: 'type-error', facts: { symbol: name, detail }, node, candidates: inside });
  return true;
}

function isPlainValue(session: Session, node: Node) {
  const alternatives = alternativesOf(session, session.evaluator.getType(node));
  const isUncallable = (each: (typeof alternatives)[number]) =>
    isType(each, 'Class') &&
    !isClassObject(each) &&
    each.shared.mro.every((base) => isType(base, 'Class') && !fieldsOf(base).has('__call__')) &&
    (/^builtins\.(?!object|property|function|type|staticmethod|classmethod)/.test(each.shared.fullName) ||
      (!isStandard(pathOfClass(each)) && !each.priv.includeSubclasses));
  return alternatives.length > 0 && alternatives.every(isUncallable);
}

/** Finds an attribute that is called although it holds a plain value. Tells whether this is one. */
function examineCalledValue(
  examination: Examination,
  call: Node<'Call'>,
  node: Node<'Name'>,
  holders: Holder[],
) {
  const { session, drafts, neighbours } = examination;
  const { leftExpr, args } = call.d;
  const name = node.d.value;
  const isDeclared =
    holders.length === 1 &&
    !isModule(holders[0]!) &&
    lookUp({ session, name, neighbours }, holders).is === 'found';
  if (
    !isDeclared ||
    !isPlainValue(session, leftExpr) ||
    guardOf(examination, call, RAISES.call, name) ||
    (isGuessed(session, leftExpr) && session.isOnDisk)
  )
    return false;
  const uncalled = {
    name,
    score: 2,
    reason: 'usage' as const,
    changes: args.length ? [] : [{ start: endOf(node), end: endOf(call), text: '' }],
  };
  drafts.push({
    kind: 'not-a-method',
    facts: { symbol: name, owner: labelOf(session, holders[0]!) },
    node,
    candidates: (clues) => [uncalled, ...memberCandidates(session, { node, holders }, clues)],
  });
  return true;
}

export function examineCall(examination: Examination, call: Node<'Call'>) {
  const { session, file, drafts, uses } = examination;
  const { leftExpr, args } = call.d;
  const isOnExact = is(leftExpr, 'MemberAccess') && isExact(session, leftExpr.d.leftExpr);
  const callees = calleesOf(session, session.evaluator.getType(leftExpr))?.map((each) => ({
    ...each,
    isExact: isOnExact && !each.isConstructor,
  }));
  const told = drafts.length;
  for (const argument of args) if (argument.d.name) examineKeyword(examination, call, argument, callees);
  const node = lastNameOf(leftExpr);
  if (!node || drafts.length > told) return;
  const name = node.d.value;
  const isGuarded = () => guardOf(examination, call, RAISES.call, name) !== undefined;
  const noteFault = (place: Pick<Node, 'start' | 'length'>) =>
    uses.push({ ...rangeIn(file, place), symbol: name, end: endKeyOf(examination, call), counts: false });
  const holders = is(leftExpr, 'MemberAccess') ? holdersOf(session, leftExpr.d.leftExpr) : [];

  if (!callees) {
    const isFault =
      (!session.isOnDisk && examineCalledModule(examination, leftExpr, node)) ||
      examineCalledValue(examination, call, node, holders);
    if (isFault) noteFault(node);
    return;
  }

  const callee = callees[0]!;
  const farewell = callees.length === 1 ? farewellOf(session, callee) : undefined;
  const problems = callees.map((each) => miscountIn(session, call, each));
  const isSure =
    problems.every(Boolean) &&
    !(callee.isConstructor && mayBeOverridden(callee)) &&
    !(session.isOnDisk && mayBeOverridden(callee) && isOwn(session, callee.path));
  if (isSure && guardOf(examination, call, RAISES.call, name) === 'doubted')
    uses.push({
      ...rangeIn(file, node),
      symbol: name,
      end: endKeyOf(examination, call),
      counts: true,
      why: 'its arguments do not fit this version,',
    });
  if ((farewell || isSure) && !isGuarded()) {
    drafts.push(
      farewell
        ? {
            kind: 'only-throws',
            facts: { symbol: name, owner: supplierName(session, callee.path) },
            node,
            candidates: () => successorCandidates(session, node, holders, farewell),
          }
        : {
            kind: 'wrong-arguments',
            facts: { symbol: labelOfCallee(session, callee), detail: problems[0] },
            node,
          },
    );
    return void noteFault(node);
  }
  for (const [position, argument] of callees.length === 1 && !session.isOnDisk ? args.entries() : []) {
    const place =
      stringIn(argument.d.valueExpr) !== undefined &&
      !isGuarded() &&
      examineChoice(examination, argument, position, callee);
    if (place) noteFault(place);
  }
}
