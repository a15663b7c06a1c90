import { relative, resolve } from 'node:path';
import { dirname } from 'pathe';
import { textAt } from '../../disk/git.ts';
import { baselineIn, openBaseline } from '../check/baseline.ts';
import { createChecker } from '../check/checker.ts';
import { fileInView } from '../check/targets.ts';
import { startMachine } from '../machine.ts';
import { linesOfFinding, plain } from '../report.ts';

/** A model pays for each line, and mends the first mistakes first. */
const MAX_TOLD = 20;

/** Gives a function that checks files as they are now, and words their errors for a model in the folder `cwd`. */
export function createFindingsTeller() {
  const machine = startMachine({ kept: 4 });
  const notes = new Set<string>();
  const checker = createChecker(machine, {
    textBefore: (file) => textAt(dirname(file), 'HEAD', file),
    onNote: (note) => notes.add(note),
  });

  return async (paths: string[], cwd: string) => {
    machine.disk.view.refresh();
    notes.clear();
    const errors = [];
    for (const file of paths.map(fileInView)) {
      const [conclude] = await checker.start(file, { quick: true, skipsDrift: true });
      const [outcome] = openBaseline(baselineIn(checker.rootOf(file))).apply([await conclude!(0)]).outcomes;
      for (const { kind, message } of outcome!.findings) if (kind === 'not-checked') notes.add(message);
      errors.push(...outcome!.findings.filter(({ severity }) => severity === 'error'));
    }
    const lines = errors
      .slice(0, MAX_TOLD)
      .flatMap((found) => linesOfFinding({ ...found, file: relative(cwd, resolve(found.file)) }));
    const more = errors.length > MAX_TOLD ? ['touchstone check lists the rest.'] : [];
    return { lines: [...lines, ...more], errors: errors.length, notes: [...notes].map(plain) };
  };
}
