import { clip } from '../../../core/text.ts';
import { closestNames } from '../../../symbols/similarity.ts';
import type { Clues } from '../../../verify/fixes/clues.ts';
import { rangeIn, type Session } from '../engine/session.ts';
import { bodyOf, endOf, is, lastNameOf, stringIn, type Node } from '../engine/syntax.ts';
import { fieldsOf, isClassObject, isType, subtypesOf } from '../engine/types.ts';
import { pathOfClass } from '../facts/classes.ts';
import { docsOfNode } from '../facts/entries.ts';
import { isModule } from '../facts/lookup.ts';
import { alternativesOf, holdersOf, labelOf, lookUp } from '../facts/members.ts';
import { definitionAt, sourceOf } from '../facts/modules.ts';
import { distributionAt, isInPackage, isOwn, isStandard, isStub, supplierName } from '../facts/origin.ts';
import {
  calleesOf,
  labelOfCallee,
  mayBeOverridden,
  miscountOf,
  opaqueDecoratorsOf,
  paramsOfNode,
  type Callee,
} from '../facts/signatures.ts';
import { isSpelled, SAYS_GONE } from '../facts/spelling.ts';
import { memberCandidates, renaming, successorCandidates } from '../fixes/candidates.ts';
import { endKeyOf, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';
import { examineKeyword } from './keyword.ts';
import { isExact, isGuessed } from './provenance.ts';

/** How many helpers are followed from a function to the exception that it only raises. */
const MAX_HELPERS = 3;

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

/** The text of a function's first statement and of the helpers behind it, if that statement always raises. */
function refusalOf(session: Session, source: Node<'Function'>, depth = 0): string | undefined {
  const [first] = bodyOf(source);
  if (is(first, 'Raise'))
    return /NotImplementedError/.test(session.textOf(first)) && !SAYS_GONE.test(session.textOf(first))
      ? undefined
      : session.textOf(first);
  const helper =
    is(first, 'Call') && is(first.d.leftExpr, 'Name') && depth < MAX_HELPERS
      ? definitionAt(session, first.d.leftExpr)?.node
      : undefined;
  const further = is(helper, 'Function') ? refusalOf(session, helper, depth + 1) : undefined;
  return further && `${session.textOf(first!)} ${further}`;
}

/** What a function says, if it does nothing but say that it is gone. */
function farewellOf(session: Session, { source, path }: Callee) {
  const refusal = source && isInPackage(session, path) ? refusalOf(session, source) : undefined;
  return refusal && (SAYS_GONE.test(refusal) || /deprecat/i.test(refusal))
    ? `${docsOfNode(session, source)} ${refusal}`
    : undefined;
}

/** A module is often called in the place of the class or the function of the same name that it holds. */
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
  return drafts.push({ kind: 'type-error', facts: { symbol: name, detail }, node, candidates: inside }) > 0;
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

export function examineCall(examination: Examination, call: Node<'Call'>) {
  const { session, file, drafts, uses, neighbours } = examination;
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
    if (!session.isOnDisk && examineCalledModule(examination, leftExpr, node)) return void noteFault(node);
    const isDeclared =
      holders.length === 1 &&
      !isModule(holders[0]!) &&
      lookUp({ session, name, neighbours }, holders).is === 'found';
    if (
      !isDeclared ||
      !isPlainValue(session, leftExpr) ||
      isGuarded() ||
      (isGuessed(session, leftExpr) && session.isOnDisk)
    )
      return;
    const bare = {
      name,
      score: 2,
      reason: 'usage' as const,
      changes: args.length
        ? []
        : [{ start: node.start + node.length, end: call.start + call.length, text: '' }],
    };
    const others = (clues: Clues) => memberCandidates(session, { node, holders }, clues);
    drafts.push({
      kind: 'not-a-method',
      facts: { symbol: name, owner: labelOf(session, holders[0]!) },
      node,
      candidates: (clues) => [bare, ...others(clues)],
    });
    return void noteFault(node);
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
