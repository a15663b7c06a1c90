import { isIdentifier } from '../../core/text.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import type { Range } from '../../symbols/project.ts';
import { finding, isError, recast, type RawFinding, type Suggestion } from '../finding.ts';
import { sureness } from '../fixes/reasons.ts';
import { likeness } from '../likeness.ts';
import type { Use } from '../static/uses/use.ts';
import { withoutMocks } from './mocked-uses.ts';
import { signatureOf, type RealMember } from './probe.ts';
import { sightingsInModules, sightingsInProgram, type Probing, type Sighting } from './sightings.ts';

/** A use of a package, and what vouches for it. */
export interface CoveredUse extends Range {
  path?: string;
  by?: 'types' | 'run';
}

export function realSuggestions(
  written: string,
  members: RealMember[],
  range: Range | undefined,
  called: boolean,
): Suggestion[] {
  const usable = members.filter(({ name }) => isIdentifier(name) && name !== 'default');
  const callable = ({ kind }: RealMember) => kind === 'function' || kind === 'class';
  // With nothing alike, a short list of what is there still helps.
  return usable
    .map((member) => ({
      member,
      score:
        (likeness(written, member) + (member.name.startsWith('_') ? 0 : 0.05)) *
        (callable(member) === called || !called ? 1 : 0.3),
    }))
    .filter(({ score }) => score >= 0.25 || usable.length <= 25)
    .sort((a, b) => b.score - a.score)
    .slice(0, 3)
    .map(({ member, score }) => ({
      name: member.name,
      signature: signatureOf(member),
      ...sureness(score >= 0.25 ? 'alike' : 'listed'),
      edits: range && score >= 0.25 ? [{ ...range, text: member.name }] : undefined,
    }));
}

const placeOf = ({ range, file }: Use) => ({ ...range, path: file });

function missingAtRunTime(
  use: Use,
  { isData, onDefault, members, isStub }: Sighting,
): RawFinding | undefined {
  const { name: symbol, owner, range, called, types, onModule, unspelled } = use;
  const others = members.filter(({ name }) => name !== symbol);
  const more = { ...placeOf(use), suggestions: realSuggestions(symbol, others, range, called) };
  if (isStub) return called || onModule ? finding('only-throws', { symbol, owner }, more) : undefined;
  if (onDefault) {
    const detail = `has "${symbol}" only on its default export, where Node is concerned`;
    return finding(
      'default-vs-named',
      { symbol, owner, detail },
      { ...more, suggestions: [{ name: 'default', ...sureness('form') }], onlyInNode: `${owner} ${detail}` },
    );
  }
  // Reading a property that is not set is ordinary, unless the package has never heard of it.
  if (!called && !(onModule || (unspelled && !isData))) return undefined;
  // A hook that may or may not be set is called in this way too.
  if (use.optional && !unspelled && !onModule) return undefined;
  if (types === 'unknown')
    return isData
      ? undefined
      : finding('unknown-member', { symbol, owner: 'the value that the run had here' }, more);
  if (use.mayNeedPage && !use.pluginUnused) return finding('needs-page', { symbol }, placeOf(use));
  if (types === 'declared') {
    const detail = use.pluginUnused
      ? 'has it only once its plugin is loaded, and the code never loads it'
      : 'does not have it at run time';
    return finding('types-lie', { symbol, owner, detail }, more);
  }
  if (use.isCallee)
    return finding('default-vs-named', { symbol, owner, detail: `gives no function as "${symbol}"` }, more);
  return onModule
    ? finding('unknown-export', { symbol, owner }, more)
    : finding('unknown-member', { symbol, owner: `this value from ${owner}` }, more);
}

/** Why a use that the run did not reach has nothing to vouch for it. */
function lackOfCover({ types, called, isCallee, receiver, owner, unspelled, pluginUnused }: Use) {
  // That a module has a name which it is imported by is a use of its own.
  if (!called || (isCallee && !receiver)) return undefined;
  if (types === 'unknown') return owner;
  if (types === 'none') return `no types of ${owner} describe it`;
  if (types !== 'declared') return undefined;
  return pluginUnused
    ? 'its plugin is imported but never loaded,'
    : unspelled
      ? `the code of ${owner} never spells it`
      : undefined;
}

const isAt = (use: Use, { line, column, path }: RawFinding) =>
  use.file === path && use.range.line === line && use.range.column === column;

/** The sightings that can be trusted. A second run is made only for uses where it can tell something new. */
async function sightingsOf(probing: Probing, all: Use[], result: RunResult) {
  const ended = result.exitCode === 0;
  const isWorthIt = (use: Use) =>
    use.types === 'disputed'
      ? (ended && use.receiver !== undefined) || (!use.unspelled && !result.error?.message.includes(use.name))
      : (use.called || use.onModule || use.unspelled) && !(ended && use.unconditional);
  const uses = result.crashed ? [] : all.filter(isWorthIt);
  const inProgram = await sightingsInProgram(
    probing,
    probing.canRun ? uses.filter(({ receiver }) => receiver) : [],
  );
  const isOpen = (use: Use) => !inProgram.has(use) && (use.types !== 'declared' || use.unspelled);
  const inModules = await sightingsInModules(
    probing,
    uses.filter((use) => use.fromModule && isOpen(use)),
  );
  // A module that was loaded apart lacks what the rest of a project would have added to it.
  const holds = ([use, { present }]: [Use, Sighting]) =>
    present || use.unspelled || use.isCallee || !probing.isPiece;
  return new Map([...inProgram, ...[...inModules].filter(holds)]);
}

/** Holds what the code uses against the packages' real values, and mends `findings` by what that shows. */
export async function checkRealValues(
  probing: Probing,
  written: Use[],
  findings: RawFinding[],
  result: RunResult,
) {
  const ended = result.exitCode === 0;
  const uses = withoutMocks(written, probing.files);
  const sightings = await sightingsOf(probing, uses, result);
  function isReached(use: Use) {
    const seen = sightings.get(use);
    if (seen?.isClass && use.types === 'disputed' && !use.constructed) return false;
    if (seen) return seen.present && !seen.isStub && (ended || !seen.answersAll);
    return ended && use.unconditional && use.types !== 'disputed';
  }

  const kept = findings.map((old) => {
    const use = uses.find((each) => each.types === 'disputed' && isAt(each, old));
    if (!use || !isReached(use) || !(isError(old) || old.kind === 'added-elsewhere')) return old;
    return recast(old, use.isCallee ? 'untyped-call' : 'untyped-member', {
      symbol: use.name,
      owner: use.owner,
    });
  });
  const found = uses.flatMap((use) => {
    if (use.types === 'disputed' || isReached(use) || findings.some((old) => isError(old) && isAt(use, old)))
      return [];
    const seen = sightings.get(use);
    const owner = ended && lackOfCover(use);
    return (
      (seen && (!seen.present || seen.isStub) && missingAtRunTime(use, seen)) ||
      (owner ? finding('unchecked-use', { symbol: use.name, owner }, placeOf(use)) : [])
    );
  });

  function voucherOf(use: Use) {
    if (
      [...kept, ...found].some((each) => isAt(use, each) && (isError(each) || each.kind === 'unchecked-use'))
    )
      return undefined;
    if (use.types === 'declared') return 'types';
    // A value that is only read or passed on was there if the program got through.
    return isReached(use) || (ended && use.types === 'none' && !lackOfCover(use)) ? 'run' : undefined;
  }
  const covered = uses
    .filter((use) => use.types !== 'unknown' || !isReached(use))
    .map((use): CoveredUse => ({ ...placeOf(use), by: voucherOf(use) }));
  return { findings: [...kept, ...found], covered };
}
