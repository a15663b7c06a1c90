import type { Kind } from '../../../verify/finding.ts';
import type { Clues } from '../../../verify/fixes/clues.ts';
import type { Question } from '../../runtime/observed.ts';
import { rangeIn, type Session } from '../engine/session.ts';
import { accessesAfter, callOf, is, isAssigned, qualifiedNameOf, type Node } from '../engine/syntax.ts';
import { classesOf, classNodeOf, fieldsOf, isClassObject, isType } from '../engine/types.ts';
import { bodiesOf, pathOfClass } from '../facts/classes.ts';
import { deprecationOf } from '../facts/docs.ts';
import { isModule, OPEN, pathOfHolder, type Holder, type Lookup } from '../facts/lookup.ts';
import { holdersOf, labelOf, lookUp } from '../facts/members.ts';
import { moduleNamed } from '../facts/modules.ts';
import {
  distributionAt,
  isOwn,
  isStandard,
  isStub,
  moduleNameOf,
  shownPath,
  supplierOf,
} from '../facts/origin.ts';
import { isSpelled } from '../facts/spelling.ts';
import { memberCandidates, successorCandidates, type Candidate } from '../fixes/candidates.ts';
import { cluesOfMember } from '../fixes/clues.ts';
import { candidatesBelow } from '../fixes/import-candidates.ts';
import { endKeyOf, sightingAt, type Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';
import { isExact, isFromPackage, isGuessed } from './provenance.ts';

/** The distribution that a holder is from. For a class of the code's own it is that of the nearest base. */
function distributionOf(session: Session, holder: Holder) {
  if (!isModule(holder)) return bodiesOf(session, holder)[0];
  return holder.path ? distributionAt(session, holder.path) : supplierOf(session, holder.name);
}

function questionAbout(session: Session, holder: Holder, member: string): Question | undefined {
  const path = pathOfHolder(holder);
  const module =
    path && isOwn(session, path)
      ? shownPath(session, path)
      : isModule(holder)
        ? holder.name
        : moduleNameOf(session, path!);
  if (isModule(holder)) return { module, member };
  const node = classNodeOf(holder);
  const qualname = node && qualifiedNameOf(node)?.join('.');
  return qualname === undefined
    ? undefined
    : { module, qualname, isInstance: !isClassObject(holder), member };
}

/** One name that is taken from holders, by an attribute or by `from … import`. */
export interface Taking {
  name: Node<'Name'>;
  holders: Holder[];
  lookup: Lookup;
  /** What a run gets through if the name is there. */
  whole: Node;
  isImport?: boolean;
  /** The value is of unknown type, and came out of a package. */
  isUntyped?: boolean;
  moreCandidates?(): Candidate[];
}

/** Records the use of a name, with a finding if it is missing or deprecated. */
export function judgeTaking(examination: Examination, taking: Taking) {
  const { session, file, drafts, uses } = examination;
  const { name: node, holders, lookup, whole, isImport } = taking;
  const [name, holder] = [node.d.value, holders[0]];
  const path = holder && pathOfHolder(holder);
  const distribution = holder && distributionOf(session, holder);
  const isStandardModule = holder && isModule(holder) && path !== undefined && isStandard(path);
  const isOfPackage =
    lookup.is === 'found' && lookup.path
      ? !isOwn(session, lookup.path) && !isStandard(lookup.path)
      : distribution !== undefined;
  // Python's own classes are declared in full, so a name beyond that needs a run to vouch for it.
  const isUnusual =
    path !== undefined &&
    isStandard(path) &&
    lookup.is !== 'found' &&
    !(lookup.is === 'open' && lookup.isMade) &&
    !name.startsWith('_');
  const use = {
    ...rangeIn(file, node),
    symbol: name,
    end: endKeyOf(examination, whole),
    counts: Boolean(isOfPackage || isStandardModule || isUnusual || taking.isUntyped),
  };
  const sighting = sightingAt(examination, 'member', name, node);
  const owner =
    holder && holders.length === 1
      ? labelOf(session, holder)
      : (sighting?.owner ?? holders.map((each) => labelOf(session, each)).join(' or '));
  const lacking = (
    distribution ?? (sighting?.module === undefined ? undefined : supplierOf(session, sighting.module))
  )?.name;
  const candidates = (clues: Clues) => [
    ...memberCandidates(session, { node, holders, namesInRun: sighting?.names }, clues),
    ...(taking.moreCandidates?.() ?? []),
  ];

  if (lookup.is === 'found') {
    const entry = { name, symbol: lookup.symbol };
    uses.push({ ...use, isDeclared: true, tell: () => cluesOfMember(session, holder!, entry) });
    const isRefused = drafts.some((each) => each.node === node);
    const note =
      !isRefused && lookup.path && !isOwn(session, lookup.path) ? deprecationOf(session, entry) : undefined;
    if (note !== undefined)
      drafts.push({
        kind: 'deprecated',
        facts: { symbol: name, detail: note },
        node,
        candidates: () => successorCandidates(session, node, holders, note),
      });
    if (!sighting?.isUncaught || !holder || !isModule(holder) || !path || !isStub(path)) return;
    if (isStandardModule)
      drafts.push({
        kind: 'runtime-gap',
        facts: { symbol: name, owner: 'CPython', detail: `${holder.name}.${name}` },
        node,
      });
    else
      drafts.push({
        kind: 'types-lie',
        facts: { symbol: name, owner, detail: 'does not have it' },
        node,
        lacking,
        candidates,
      });
    return;
  }

  const guard = guardOf(examination, whole, isImport ? RAISES.import : RAISES.member, name);
  if (guard === 'tested' && !sighting?.isUncaught) return;
  if (sighting?.isUncaught || (!guard && (sighting || lookup.is !== 'open'))) {
    const kind: Kind = lookup.is === 'gone' ? 'only-throws' : isImport ? 'unknown-export' : 'unknown-member';
    const subject = kind === 'unknown-export' ? owner.replace(/^the/, 'The') : owner;
    drafts.push({ kind, facts: { symbol: name, owner: subject }, node, lacking, candidates });
  }
  if (lookup.is === 'gone') {
    // What is left of the name can be looked at, and raises only once it is used.
    const call = callOf(accessesAfter(whole).at(-1) ?? whole);
    return void uses.push({ ...use, end: call && endKeyOf(examination, call) });
  }
  uses.push({
    ...use,
    // The same line may work for one object and fail for the next.
    ...(sighting && { end: undefined }),
    why: holder ? `${owner} may get it only at run time,` : 'no types describe its object,',
    question: holders.length === 1 && !sighting ? questionAbout(session, holder!, name) : undefined,
    isSettledByAnswer:
      !guard &&
      lookup.is === 'open' &&
      lookup.isMade &&
      (isModule(holder!) || isClassObject(holder) || callOf(whole) !== undefined),
  });
}

/** Most values without a type are plain data, such as the reply of a service. */
function isMethodOfData(session: Session, name: string) {
  const { symbols } = session.fileAt(moduleNamed(session, 'builtins')!.path!)!;
  return ['dict', 'list', 'str', 'bytes', 'set']
    .map((each) => session.evaluator.getEffectiveTypeOfSymbol(symbols.get(each)!))
    .some((type) => isType(type, 'Class') && classesOf(type).some((each) => fieldsOf(each).has(name)));
}

/** Setting an attribute that nothing reads has no effect, and no run shows that. */
function examineAssignment(
  { session, file, drafts }: Examination,
  node: Node<'MemberAccess'>,
  holders: Holder[],
) {
  const name = node.d.member.d.value;
  const distribution =
    holders.length === 1 ? distributionAt(session, pathOfHolder(holders[0]!) ?? '') : undefined;
  if (!distribution || session.isOnDisk || file.text.split(name).length > 2) return;
  if (
    lookUp({ session, name, neighbours: [] }, holders).is !== 'missing' ||
    isSpelled(session, [distribution], name, 'word')
  )
    return;
  drafts.push({
    kind: 'unread-option',
    facts: { symbol: name, owner: labelOf(session, holders[0]!) },
    node: node.d.member,
    candidates: (clues) => memberCandidates(session, { node: node.d.member, holders }, clues),
  });
}

export function examineAttribute(examination: Examination, node: Node<'MemberAccess'>) {
  const { session, neighbours, fragment } = examination;
  const { leftExpr, member } = node.d;
  const name = member.d.value;
  const holders = holdersOf(session, leftExpr);
  if (isAssigned(node)) return examineAssignment(examination, node, holders);

  const ownClasses = holders.filter((each) => !isModule(each) && isOwn(session, pathOfClass(each)));
  const isSelf = is(leftExpr, 'Name') && /^(self|cls)$/.test(leftExpr.d.value);
  // A mixin relies on the class that it is mixed into, and a fragment may leave members out.
  const mayHaveMore =
    ownClasses.length > 0 &&
    (fragment === true || (isSelf && ownClasses.every((each) => !distributionOf(session, each))));
  const asking = {
    session,
    name,
    neighbours,
    isCalled: callOf(node) !== undefined,
    isExact: isExact(session, leftExpr),
  };
  let lookup = lookUp(asking, holders);
  if (lookup.is === 'missing' && !holders.every(isModule) && (isSelf || isGuessed(session, leftExpr)))
    lookup = lookUp({ ...asking, isGuessed: true }, holders);
  if (
    lookup.is === 'missing' &&
    (mayHaveMore ||
      (is(leftExpr, 'Call') && session.textOf(leftExpr.d.leftExpr) === 'super' && session.isOnDisk))
  )
    lookup = OPEN;
  const isUntyped =
    !holders.length &&
    !isMethodOfData(session, name) &&
    !name.startsWith('__') &&
    isFromPackage(session, leftExpr);
  const [module] = holders;
  const moreCandidates = () => (module && isModule(module) ? candidatesBelow(session, member, module) : []);
  judgeTaking(examination, { name: member, holders, lookup, whole: node, isUntyped, moreCandidates });
}
