import { Failure, throwIfCancelled } from '../core/failure.ts';
import { isDeclarationFile } from '../packages/archive.ts';
import { cautionAbout } from '../verify/contracts/fixture.ts';
import { WORST_FIRST, worstOf, type Verdict } from '../verify/finding.ts';
import { checkContract, contractsIn } from './contracts.ts';
import { capture, fixturesIn, writeFixture } from './fixtures.ts';
import { languageOfPath } from './languages.ts';
import type { Workspace } from './workspace.ts';

export interface Outcome {
  verdict: Verdict;
  message?: string;
}

const worstFirst = (a: Outcome, b: Outcome) =>
  WORST_FIRST.indexOf(a.verdict) - WORST_FIRST.indexOf(b.verdict);

/** A stub, or an `__init__.py` that only marks its folder. */
const isPythonPlumbing = (path: string, text: string) =>
  path.endsWith('.pyi') || (path.endsWith('.py') && !text.trim());

/** Recaptures what can be recaptured, then rechecks every contract and snippet. One failure stops nothing else. */
export async function runDoctor(workspace: Workspace, signal: AbortSignal) {
  async function each<T extends { path: string }>(items: T[], examine: (item: T) => Promise<Outcome>) {
    const outcomes: (Outcome & { path: string; type?: string })[] = [];
    for (const item of items) {
      throwIfCancelled(signal);
      const outcome = await examine(item).catch((error: unknown): Outcome => {
        throwIfCancelled(signal);
        if (!(error instanceof Failure)) throw error;
        return { verdict: 'unverified', message: error.onScreen };
      });
      outcomes.push({ path: item.path, ...('type' in item && { type: String(item.type) }), ...outcome });
    }
    return outcomes.sort(worstFirst);
  }

  const setting = await workspace.contents.settled();
  const saved = contractsIn(setting);
  const fixtures = await each(fixturesIn(setting), async ({ path, fixture }) => {
    if (fixture.recapture && !fixture.byAgent) {
      writeFixture(workspace, path, await capture(workspace, fixture.source, signal));
      return { verdict: 'verified', message: 'Captured again.' };
    }
    const message = cautionAbout(path, fixture, workspace.services.now());
    return { verdict: message ? 'unverified' : 'verified', message };
  });

  const contracts = await each(saved, async (contract) => {
    const { verdict, lists, notes } = await checkContract(workspace, contract, signal);
    const problems = (['phantom', 'mismatched', 'unconsumed', 'alwaysNull'] as const)
      .filter((list) => lists[list].length)
      .map(
        (list) =>
          `${list}: ${lists[list]
            .slice(0, 5)
            .map(({ path }) => path)
            .join(', ')}.`,
      );
    return { verdict, message: [...problems, ...notes].join(' ') || undefined };
  });

  const sources = Object.keys(setting.files).filter(
    (path) =>
      languageOfPath(path) && !isDeclarationFile(path) && !isPythonPlumbing(path, setting.files[path]!),
  );
  const snippets = await each(
    sources.map((path) => ({ path })),
    async (source) => {
      const { verdict, findings } = await workspace.verify(source, { signal, driftWaitMs: 0 });
      const told =
        verdict === 'verified' ? findings.find(({ kind }) => kind === 'recorded-reply') : findings[0];
      return { verdict, message: told?.message };
    },
  );

  const verdicts = [...fixtures, ...contracts, ...snippets].map(({ verdict }) => verdict);
  return { verdict: worstOf(verdicts), lists: { fixtures, contracts, snippets } };
}
