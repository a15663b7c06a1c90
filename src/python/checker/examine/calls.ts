import { clip, oneLine } from '../../../core/text.ts';
import { closestNames } from '../../../symbols/similarity.ts';
import { pathOf, rangeIn, type Session } from '../engine/session.ts';
import { bodyOf, is, lastNameOf, stringIn, type Node } from '../engine/syntax.ts';
import { classesOf, fieldsOf, isClassObject, isType, subtypesOf } from '../engine/types.ts';
import { pathOfClass } from '../facts/class-members.ts';
import { fateOf } from '../facts/keywords.ts';
import { isModule } from '../facts/lookup.ts';
import { alternativesOf, holdersOf, labelOf, lookUp } from '../facts/members.ts';
import { distributionAt, isOwn, isStandard, isStub, supplierName, supplierOf } from '../facts/origin.ts';
import { calleesOf, miscountOf, opaqueDecoratorsOf, paramsOfNode, type Callee } from '../facts/signatures.ts';
import { isSpelled, SAYS_GONE, textsWith, type Body } from '../facts/spelling.ts';
import { memberCandidates, renaming, successorCandidates } from '../fixes/candidates.ts';
import { cluesOfKeyword } from '../fixes/clues.ts';
import { keywordCandidates } from '../fixes/keyword-candidates.ts';
import { endKeyOf, sightingAt, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';
import { isFromPackage, isGuessed } from './provenance.ts';

/** A function with this many options of its own is not one whose `**kwargs` are free data. */
const MANY_OPTIONS = 4;

function labelOfCallee(session: Session, { name, path, receiver, isConstructor }: Callee) {
  const supplier = supplierName(session, path);
  const owner = receiver && !isConstructor && receiver.shared.name !== name ? `${receiver.shared.name}.` : '';
  return `${owner}${name}${supplier ? ` (${supplier})` : ''}`;
}

const distributionsOf = (session: Session, callees: Callee[]) =>
  callees
    .flatMap(({ path, receiver }) => [path, ...(receiver ? classesOf(receiver).map(pathOfClass) : [])])
    .flatMap((path) => distributionAt(session, path) ?? []);

/** Whether the object may be of a subclass, whose method of that name is another. */
const mayBeOverridden = ({ receiver, isConstructor, isBound }: Callee) =>
  (isBound || isConstructor) && receiver?.priv.includeSubclasses === true;

function examineKeyword(
  examination: Examination,
  call: Node<'Call'>,
  argument: Node<'Argument'>,
  callees: Callee[] = [],
) {
  const { session, file, neighbours, drafts, uses, sightings } = examination;
  const node = argument.d.name!;
  const keyword = node.d.value;
  const given = call.d.args.flatMap(({ d }) => d.name?.d.value ?? []);
  const followed = callees.map((callee) => fateOf(session, callee, keyword, given));
  const accepted = followed.flatMap((each) => each.accepted);
  const distributions = distributionsOf(session, callees);
  const use = {
    ...rangeIn(file, node),
    symbol: keyword,
    end: endKeyOf(examination, call),
    counts: distributions.length > 0,
  };
  const isTaken = followed.some(({ fate }) => fate === 'taken');
  // A library may keep a keyword, and refuse it long after the call.
  const sighting =
    sightingAt(examination, 'keyword', keyword, call) ??
    (isTaken ? undefined : sightings.find(({ of, name }) => of === 'keyword' && name === keyword));
  if (isTaken && !sighting)
    return void uses.push({
      ...use,
      isDeclared: true,
      tell: () => cluesOfKeyword(session, keyword, accepted),
    });

  const [fate = 'unknown', other] = new Set(followed.map((each) => each.fate));
  const guard = guardOf(examination, call, RAISES.call, keyword);
  if (guard === 'tested' && !sighting?.isUncaught) return;
  const bodies: Body[] = [...distributions, ...neighbours];
  const [first] = callees;
  const isTakenBySubclass = () =>
    callees.some(mayBeOverridden) &&
    textsWith(
      session,
      isStandard(first!.path) ? [...bodies, 'standard'] : bodies,
      keyword,
      new RegExp(
        `def ${first!.isConstructor ? '__init__' : first!.name}\\((?:(?!\\bdef )[^])*?[\\s,]${keyword}\\s*[:=,)]`,
      ),
    ).length > 0;
  const isUnspelled = () => distributions.length > 0 && !isSpelled(session, distributions, keyword, 'word');
  const isDropped = fate === 'warned' || (fate === 'ignored' && isUnspelled());
  const isWrong = !other && !guard && (fate === 'refused' || isDropped) && !isTakenBySubclass();
  const isUnread =
    fate === 'stored' &&
    !session.isOnDisk &&
    !isOwn(session, first!.path) &&
    first!.overloads[0]!.filter(({ isOptional, byKeyword }) => isOptional && byKeyword).length >=
      MANY_OPTIONS &&
    !new RegExp(`\\b${keyword}\\b(?!\\s*=[^=])`).test(file.text) &&
    isUnspelled();
  if (sighting || isWrong || isUnread)
    drafts.push({
      kind: sighting || isWrong ? 'unknown-option' : 'unread-option',
      facts: {
        symbol: keyword,
        owner: first ? labelOfCallee(session, first) : clip(oneLine(session.textOf(call.d.leftExpr)), 60),
      },
      node,
      lacking: (
        distributions[0] ??
        (sighting?.module === undefined ? undefined : supplierOf(session, sighting.module))
      )?.name,
      candidates: (clues) => keywordCandidates(session, argument, accepted, sighting?.names, clues),
    });
  const isUntyped = !callees.length && is(call.d.leftExpr, 'Name') && isFromPackage(session, call.d.leftExpr);
  uses.push({
    ...use,
    // A call that drops a keyword gets through all the same.
    end: sighting || (isWrong && isDropped) ? undefined : use.end,
    counts:
      isUntyped ||
      (use.counts &&
        (fate === 'refused' ||
          isWrong ||
          (!isSpelled(session, bodies, keyword, 'quoted', 'member') &&
            !first?.isModel &&
            fate !== 'stored'))),
    why: 'no declaration lists the keywords of its function,',
  });
}

/** The arguments are held against the declarations and against the source, and must fit neither. */
function miscountIn(call: Node<'Call'>, callee: Callee) {
  const { args } = call.d;
  if (args.some(({ d }) => d.argCategory) || callee.isModel || opaqueDecoratorsOf(callee.source).length)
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

/** The message of a function that does nothing but say that it is gone. */
function farewellOf(session: Session, { source }: Callee) {
  const [only, more] = source && !isOwn(session, pathOf(source)) ? bodyOf(source) : [];
  return is(only, 'Raise') && !more && SAYS_GONE.test(session.textOf(only))
    ? session.textOf(only)
    : undefined;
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
  const callees = calleesOf(session, session.evaluator.getType(leftExpr));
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
    const others = (clues: Parameters<typeof memberCandidates>[2]) =>
      memberCandidates(session, { node, holders }, clues);
    drafts.push({
      kind: 'not-a-method',
      facts: { symbol: name, owner: labelOf(session, holders[0]!) },
      node,
      candidates: (clues) => [bare, ...others(clues)],
    });
    return void noteFault(node);
  }

  const [callee] = callees as [Callee];
  const farewell = callees.length === 1 && !mayBeOverridden(callee) ? farewellOf(session, callee) : undefined;
  const problems = callees.map((each) => miscountIn(call, each));
  const isSure =
    problems.every(Boolean) &&
    !(callee.isConstructor && mayBeOverridden(callee)) &&
    !(session.isOnDisk && mayBeOverridden(callee) && isOwn(session, callee.path));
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
