import MagicString from 'magic-string';
import { z } from 'zod';
import { isIdentifier } from '../../core/text.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import type { Range } from '../../symbols/project.ts';
import { finding, reworded, type Finding, type Suggestion } from '../finding.ts';
import { likeness } from '../likeness.ts';
import type { StaticFinding } from '../static/check.ts';
import type { Use } from '../static/uses.ts';
import {
  probeImportFor,
  realMember,
  runProbe,
  signatureOf,
  type RealMember,
  type RunInSandbox,
} from './probe.ts';

/** A server that never ends by itself has shown its values long before this. */
const PROBE_MS = 1500;

const sighting = z.object({
  id: z.int(),
  present: z.boolean(),
  isData: z.boolean().optional(),
  onDefault: z.boolean().optional(),
  members: z.array(realMember).default([]),
});
type Sighting = z.infer<typeof sighting>;

/** The same program, with each receiver passed through `watch` on the way. */
function instrumented(code: string, path: string, uses: Use[]) {
  const text = new MagicString(code);
  // Inner receivers first, so that the brackets of those that start at the same place nest.
  const inOrder = [...uses.entries()].sort(([, a], [, b]) => a.receiver.end - b.receiver.end);
  for (const [id, { receiver, name }] of inOrder) {
    const constructed = /\bnew\s*$/.test(code.slice(Math.max(0, receiver.start - 12), receiver.start));
    text.prependRight(receiver.start, constructed ? '(__probe.watch(' : ' __probe.watch(');
    text.appendLeft(receiver.end, `, ${id}, ${JSON.stringify(name)})${constructed ? ')' : ''}`);
  }
  const readers = uses.flatMap(({ path: read, name }, id) =>
    read ? `[${id}, ${JSON.stringify(name)}, () => ${read}]` : [],
  );
  return `${probeImportFor(path)} __probe.watchLater(() => [${readers.join(', ')}], ${PROBE_MS}); ${text.toString().replace(/^#!/, '//')}`;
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
    .slice(0, 5)
    .map(({ member }) => ({
      name: member.name,
      signature: signatureOf(member),
      edits: range && [{ ...range, text: member.name }],
    }));
}

function missingAtRunTime(use: Use, { isData, onDefault, members }: Sighting): StaticFinding | undefined {
  const { name: symbol, owner, range, called, types, onModule, unspelled } = use;
  if (onDefault) {
    const detail = `has "${symbol}" only on its default export, where Node is concerned`;
    return finding(
      'default-vs-named',
      { symbol, owner, detail },
      { ...range, suggestions: [{ name: 'default' }] },
    );
  }
  // Reading a property that is not set is ordinary, unless the package has never heard of it.
  if (!called && !(onModule || (unspelled && !isData))) return undefined;
  const more = { ...range, suggestions: realSuggestions(symbol, members, range, called) };
  if (types === 'declared')
    return finding('types-lie', { symbol, owner, detail: 'does not have it at run time' }, more);
  return onModule
    ? finding('unknown-export', { symbol, owner }, more)
    : finding('unknown-member', { symbol, owner: `this value from ${owner}` }, more);
}

function neverSeen({ name: symbol, owner, range, types, unspelled, called }: Use) {
  if (types === 'none' && called)
    return finding('unchecked-use', { symbol, owner: `${owner} has no types` }, range);
  if (types === 'declared' && unspelled && called)
    return finding('unchecked-use', { symbol, owner: `the code of ${owner} never spells it` }, range);
}

const samePlace = (a: Partial<Range>, b: Partial<Range>) => a.line === b.line && a.column === b.column;

/** Holds what the snippet uses against the packages' real values, and mends `findings` by what that shows. */
export async function checkRealValues(
  run: RunInSandbox,
  files: Record<string, string>,
  path: string,
  all: Use[],
  findings: StaticFinding[],
  result: RunResult,
) {
  const ended = result.exitCode === 0;
  // A probe is a second run, which is not worth making for a plain read of a property that the package spells.
  const isTelling = (use: Use) => use.types === 'disputed' || use.called || use.onModule || use.unspelled;
  const uses = all
    .filter(isTelling)
    .filter(
      (use) =>
        !(ended && use.unconditional && use.types !== 'disputed') && (ended || use.types !== 'disputed'),
    );
  if (!uses.length || result.crashed) return findings;
  const probed = await runProbe(
    run,
    { ...files, [path]: instrumented(files[path]!, path, uses) },
    path,
    sighting,
  );
  const sightings = new Map(probed.reports.map((report) => [report.id, report]));
  // Where the sandbox lacks something, a package may well have been left half built.
  const trusted = (use: Use) => !probed.result.unsupported.length || use.unspelled;

  const confirmed = uses.filter((use, id) => use.types === 'disputed' && sightings.get(id)?.present);
  const kept = findings.map((old): StaticFinding => {
    const use = old.path ? undefined : confirmed.find(({ range }) => samePlace(range, old));
    return use ? { ...reworded(old, 'untyped-member', use), suggestions: [], lacking: undefined } : old;
  });
  const found = uses.flatMap((use, id): Finding | [] => {
    const seen = sightings.get(id);
    if (use.types === 'disputed' || seen?.present) return [];
    return (seen ? trusted(use) && missingAtRunTime(use, seen) : ended && neverSeen(use)) || [];
  });
  return [...kept, ...found];
}
