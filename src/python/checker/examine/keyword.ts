import { clip, oneLine } from '../../../core/text.ts';
import { closestNames } from '../../../symbols/similarity.ts';
import { rangeIn, type Session } from '../engine/session.ts';
import { is, type Node } from '../engine/syntax.ts';
import { classesOf } from '../engine/types.ts';
import { pathOfClass } from '../facts/classes.ts';
import { fateOf, type Accepted, type Fate } from '../facts/keywords.ts';
import { distributionAt, isInPackage, isOwn, isStandard, supplierOf } from '../facts/origin.ts';
import { labelOfCallee, mayBeOverridden, type Callee } from '../facts/signatures.ts';
import { isSpelled, textsWith, type Body } from '../facts/spelling.ts';
import { cluesOfKeyword } from '../fixes/clues.ts';
import { areOneWord } from '../fixes/evidence.ts';
import { keywordCandidates } from '../fixes/keyword-candidates.ts';
import { endKeyOf, sightingAt, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';
import { isFromPackage } from './provenance.ts';

/** A function with this many options of its own is not one whose `**kwargs` are free data. */
const MANY_OPTIONS = 4;

/** A keyword that is this like one of those options, and that the package has no use for, is that option misnamed. */
const NEARLY_THE_SAME = 0.7;

const distributionsOf = (session: Session, callees: Callee[]) =>
  callees
    .flatMap(({ path, receiver }) => [path, ...(receiver ? classesOf(receiver).map(pathOfClass) : [])])
    .flatMap((path) => distributionAt(session, path) ?? []);

/** Whether a method of that name in some other class takes the keyword. */
function isTakenByNamesake(
  session: Session,
  bodies: Body[],
  { name, path, isConstructor }: Callee,
  keyword: string,
) {
  const taking = `def ${isConstructor ? '__init__' : name}\\((?:(?!:\\s*\\n|\\bdef )[^])*?[\\s,]${keyword}\\s*[:=,)]`;
  return (
    textsWith(session, isStandard(path) ? [...bodies, 'standard'] : bodies, keyword, new RegExp(taking))
      .length > 0
  );
}

/** What is wrong with a keyword that no function takes by name, as far as the checker can tell. */
function faultOf(
  { session, file, neighbours }: Examination,
  keyword: string,
  fate: Fate,
  callees: Callee[],
  unused: Accepted[],
) {
  const [first] = callees as [Callee];
  const distributions = distributionsOf(session, callees);
  const mayBeRead = () =>
    !distributions.length ||
    isOwn(session, first.path) ||
    isSpelled(session, distributions, keyword, 'quoted', 'member');
  if (fate === 'refused' || fate === 'warned' || (fate === 'ignored' && !mayBeRead())) {
    const bodies = [...distributions, ...neighbours];
    if (callees.some(mayBeOverridden) && isTakenByNamesake(session, bodies, first, keyword)) return undefined;
    return fate === 'refused' ? 'refused' : 'dropped';
  }
  const declared = first.overloads.flat().filter(({ isOptional, byKeyword }) => isOptional && byKeyword);
  const options = new Set((fate === 'keyed' ? unused : declared).map(({ name }) => name));
  const isOwnWord = new RegExp(`\\b${keyword}\\b(?!\\s*=[^=])`).test(file.text);
  if (
    session.isOnDisk ||
    !isInPackage(session, first.path) ||
    options.size < MANY_OPTIONS ||
    isOwnWord ||
    mayBeRead()
  )
    return undefined;
  const names = unused.map(({ name }) => name).filter((name) => options.has(name));
  if (
    closestNames(keyword, names, 1, NEARLY_THE_SAME).length ||
    names.some((name) => areOneWord(name, keyword))
  )
    return 'dropped';
  return /stored|keyed/.test(fate) && !isSpelled(session, distributions, keyword, 'word')
    ? 'unread'
    : undefined;
}

export function examineKeyword(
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
  const guard = guardOf(examination, call, RAISES.call, keyword);
  if (guard === 'tested' && !sighting?.isUncaught) return;

  const [first] = callees;
  const [fate, other] = new Set(followed.map((each) => each.fate));
  const unused = accepted.filter(({ name }) => !given.includes(name));
  const fault =
    sighting && (sighting.isUncaught || !guard)
      ? 'refused'
      : fate && !other && !guard
        ? faultOf(examination, keyword, fate, callees, unused)
        : undefined;
  const supplier =
    distributions[0] ?? (sighting?.module === undefined ? undefined : supplierOf(session, sighting.module));
  if (fault)
    drafts.push({
      kind: fault === 'unread' ? 'unread-option' : 'unknown-option',
      facts: {
        symbol: keyword,
        owner: first ? labelOfCallee(session, first) : clip(oneLine(session.textOf(call.d.leftExpr)), 60),
      },
      node,
      lacking: supplier?.name,
      candidates: (clues) => keywordCandidates(session, argument, accepted, sighting?.names, clues),
    });
  // What is kept as data needs no declaration, and neither does a keyword that some code is seen to read.
  const isInDoubt = () =>
    fate !== 'stored' &&
    (fate === 'refused' ||
      !isSpelled(session, [...distributions, ...neighbours], keyword, 'quoted', 'member'));
  const isUntyped = !first && is(call.d.leftExpr, 'Name') && isFromPackage(session, call.d.leftExpr);
  uses.push({
    ...use,
    // A call that drops a keyword, or keeps it for later, gets through all the same.
    end: sighting || fault === 'dropped' ? undefined : use.end,
    counts: isUntyped || (use.counts && (fault !== undefined || isInDoubt())),
    why: 'no declaration lists the keywords of its function,',
  });
}
