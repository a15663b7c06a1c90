import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import { plural } from '../../core/text.ts';
import { createDisk } from '../../disk/disk.ts';
import { changedSince, commitNamed, textAt } from '../../disk/git.ts';
import { realFolder, shown, toDisk, toView } from '../../disk/paths.ts';
import { checkoutOf } from '../../disk/projects.ts';
import { repositoryOf } from '../../disk/repository.ts';
import { formatOf, printChecked, type FormatFlags } from '../formats.ts';
import { startMachine } from '../machine.ts';
import type { Outcome } from '../outcome.ts';
import { Problem } from '../problem.ts';
import { showProgress } from '../progress.ts';
import { plain } from '../report.ts';
import { checkAddedPackages } from './added-packages.ts';
import { checkAddedRequirements } from './added-requirements.ts';
import { baselineIn, openBaseline } from './baseline.ts';
import { createChecker, type Checker, type Pending } from './checker.ts';
import { fixFile } from './fix.ts';
import { targetsOf } from './targets.ts';

/** How long a check waits for other versions once all its files are done. */
const DRIFT_WAIT_MS = 15_000;
/** One mended name can bring the next mistake to light. */
const FIX_ROUNDS = 3;

export interface CheckFlags extends FormatFlags {
  diff?: string;
  docs?: boolean;
  fix?: boolean;
  offline?: boolean;
  'no-drift'?: boolean;
  baseline?: string;
  'no-baseline'?: boolean;
  'update-baseline'?: boolean;
}

/** The files that differ from `ref`, and what each said there. */
function differencesFrom(ref: string) {
  const here = realFolder('.');
  const commit = commitNamed(here, ref);
  const top = checkoutOf(createDisk(), here) ?? here;
  const changed = changedSince(top, commit);
  return {
    has: (file: string) => changed.has(file),
    textBefore: (file: string) => textAt(top, commit, changed.get(file) ?? file),
  };
}

/** The outcomes as they stand, without a wait for other versions. */
const outcomesNow = (pending: Pending[]) => Promise.all(pending.map((conclude) => conclude(0)));

/** Makes the certain edits in a file, and tells of each. */
async function fix(checker: Checker, refresh: () => void, file: string) {
  for (let round = 0; round < FIX_ROUNDS; round++) {
    const pending = await checker.start(file, { skipsDrift: true });
    const findings = (await outcomesNow(pending)).flatMap((each) => each.findings);
    const mended = fixFile(
      toDisk(file),
      findings.filter((found) => found.file === shown(file)),
    );
    showProgress();
    for (const { found, name } of mended)
      console.error(
        plain(`${found.file}:${found.line}:${found.column}: fixed: ${found.message} It is now ${name}.`),
      );
    if (!mended.length) return;
    refresh();
  }
}

/** Checks a project's use of APIs against what it has installed. It runs nothing. */
export async function check(paths: string[], flags: CheckFlags) {
  const format = formatOf(flags);
  if (flags['no-baseline'] && (flags.baseline ?? flags['update-baseline']))
    throw new Problem('--no-baseline cannot go with --baseline or --update-baseline.');
  const differences = flags.diff === undefined ? undefined : differencesFrom(flags.diff);
  const machine = startMachine({
    offline: flags.offline,
    kept: 1,
    // The examples and fixtures inside a project are not worth an install each, unless they were asked for.
    mayFetchFor: (home): boolean =>
      targets.roots.includes(repositoryOf(disk, home).root.folder) ||
      targets.roots.every((root) => !disk.view.kind(`${root}/package.json`)),
  });
  const { disk } = machine;
  const targets = targetsOf(disk, paths, flags.docs);
  const baselinePath = flags.baseline ?? baselineIn(targets.roots[0]!);
  if (flags.baseline && !flags['update-baseline'] && !existsSync(flags.baseline))
    throw new Problem(`There is no baseline ${flags.baseline}. Make it with --update-baseline.`);
  const baseline = flags['no-baseline'] ? undefined : openBaseline(baselinePath);
  const notes = new Set<string>();
  const checker = createChecker(machine, {
    textBefore: differences?.textBefore,
    onNote: (note) => notes.add(note),
  });

  try {
    showProgress('Reading the project');
    const wanted = targets.files.map(({ file }) => file).filter((file) => differences?.has(file) ?? true);
    if (wanted.length > LIMITS.checkedFiles)
      throw new Problem(
        `That is ${wanted.length} files, and the limit of one check is ${LIMITS.checkedFiles}. Name a folder at a time, or use --diff.`,
      );
    const files = await checker.inOrder(wanted);
    const pending: Pending[] = [];
    for (const [done, file] of files.entries()) {
      showProgress(`Checking ${done + 1} of ${files.length}: ${shown(file)}`);
      const start = () =>
        checker.start(file, {
          quick: true,
          skipsDrift: flags.offline || flags['no-drift'] || flags.fix || flags['update-baseline'],
        });
      let started = await start();
      if (flags.fix && (await outcomesNow(started)).some(({ verdict }) => verdict === 'refuted')) {
        await fix(checker, disk.view.refresh, file);
        started = await start();
      }
      pending.push(...started);
    }

    const manifests = differences ? targets.manifests.filter(differences.has) : [];
    const added = await Promise.all(
      manifests.map((file) =>
        (file.endsWith('.json') ? checkAddedPackages : checkAddedRequirements)(
          machine,
          file,
          differences!.textBefore(file),
        ),
      ),
    );
    const sift = (all: Outcome[]) => baseline?.apply(all) ?? { outcomes: all, known: 0 };
    const first = await outcomesNow(pending);
    if (flags['update-baseline']) baseline!.update([...first, ...added]);
    // What the baseline holds is not worth waiting for.
    const isNew = sift(first).outcomes.map(({ verdict }) => verdict === 'refuted');
    showProgress('Looking for the missing names in other versions');
    const waitUntil = Date.now() + DRIFT_WAIT_MS;
    const last = await Promise.all(pending.map((one, at) => (isNew[at] ? one(waitUntil) : first[at]!)));
    const { outcomes, known } = sift([...last, ...added]);
    showProgress();

    if (known)
      notes.add(
        `${plural(known, 'known error')} ${known === 1 ? 'is' : 'are'} in ${shown(toView(resolve(baselinePath)))}.`,
      );
    const named = new Set(targets.files.filter(({ isNamed }) => isNamed).map(({ file }) => shown(file)));
    return printChecked(outcomes, { format, notes: [...notes], named, warnings: flags.warnings });
  } finally {
    await checker.dispose();
  }
}
