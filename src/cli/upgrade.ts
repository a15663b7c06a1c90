import { join } from 'pathe';
import { groupBy } from '../core/group-by.ts';
import { realFolder, shown } from '../disk/paths.ts';
import { pythonHomeOf } from '../disk/python/homes.ts';
import { homeOf } from '../disk/repository.ts';
import { languageOfPackages } from '../pasted/language.ts';
import { TOOLS_OF } from '../workspace/languages.ts';
import { targetsOf } from './check/targets.ts';
import { formatOf, printChecked, type FormatFlags } from './formats.ts';
import { startMachine } from './machine.ts';
import { placed, verdictWithoutRun } from './outcome.ts';
import { Problem } from './problem.ts';
import { showProgress } from './progress.ts';
import { openWorkspace } from './workspace.ts';

/** Lists the uses in the project that another version of a package would break. It writes nothing. */
export async function upgrade([spec, ...paths]: string[], flags: FormatFlags) {
  if (!spec)
    throw new Problem('Name the package and its new version: touchstone upgrade NAME@VERSION [PATH...]');
  const format = formatOf(flags);
  const machine = startMachine({ kept: 2 });
  const [ofNpm, ofPython] = [
    homeOf(machine.disk, realFolder('.'))?.folder,
    pythonHomeOf(machine.disk, realFolder('.')),
  ];
  const language = ofPython && (!ofNpm || languageOfPackages(spec) === 'python') ? 'python' : 'typescript';
  const root = language === 'python' ? ofPython : ofNpm;
  if (!root) throw new Problem('There is no package.json here or above. Run this in a project.');
  const wanted = new Set(targetsOf(machine.disk, paths).files.map(({ file }) => file));
  const { workspace, dispose } = openWorkspace(machine, { root, textBefore: () => undefined });
  const fileOf = (path: string) => shown(join(root, path));

  showProgress(`Fetching ${spec}`);
  const { name, from, to, ...result } = await TOOLS_OF[language]
    .checkUpgrade(workspace, spec, {
      only: (path) => wanted.has(join(root, path)),
      onFile: (done, total, path) => showProgress(`Checking ${done + 1} of ${total}: ${fileOf(path)}`),
    })
    .finally(() => (showProgress(), dispose()));

  const byFile = groupBy(
    placed(result.findings, fileOf(language === 'python' ? '' : 'package.json'), fileOf),
    ({ file }) => file,
  );
  const outcomes = [...new Set([...result.paths.map(fileOf), ...byFile.keys()])].map((file) => {
    const findings = byFile.get(file) ?? [];
    return { file, verdict: verdictWithoutRun(findings), findings };
  });
  const notes = [
    `Only what is new on ${name}${language === 'python' ? '==' : '@'}${to} is told. The project has ${from.join(' and ')}, and was not changed.`,
  ];
  return printChecked(outcomes, { format, notes, warnings: flags.warnings });
}
