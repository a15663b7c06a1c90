import ts from 'typescript';
import { analyse, type AnalyseOptions } from '../../symbols/analyse.ts';
import type { Environments } from '../../symbols/environment.ts';
import { nodesIn } from '../../symbols/positions.ts';
import { type Project } from '../../symbols/project.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { isCode } from './diagnostic-codes.ts';
import { checkDiagnostics } from './diagnostics.ts';
import { placeOf, type Checked, type Draft } from './draft.ts';
import { checkImports } from './imports.ts';
import { checkMistyped } from './mistyped.ts';
import { checkModules, modulesUsed } from './modules.ts';
import { checkAssignedNames } from './names.ts';
import { checkOptions } from './options.ts';
import { checkPropsBesideSpreads } from './props.ts';
import { settled } from './settle.ts';
import { checkUnannotated, checkUntypedOptions } from './untyped-values.ts';

export function createExaminer(environments: Environments) {
  function open(project: Project, path: string, options: AnalyseOptions = {}): Checked {
    const analysis = analyse(environments, project, path, options);
    const { source, rendition } = analysis;
    return {
      ...analysis,
      nodes: [...nodesIn(source)].slice(1),
      hasTypes: rendition.hasTypes,
      isPiece: false,
    };
  }

  function draftsFor(whole: Checked): { checked: Checked; drafts: Draft[] } {
    const { service, source, rendition, project, target } = whole;
    const modules = checkModules(whole);
    const leansOnMore =
      rendition.repairs.length > 0 ||
      saysLeftOut(rendition.written) ||
      modules.some(({ kind }) => kind === 'missing-file' || kind === 'not-installed') ||
      service.getSemanticDiagnostics(source.fileName).some(({ code }) => isCode(code, 'name', 'outOfPlace'));
    const checked = { ...whole, isPiece: project.fragment ?? leansOnMore };

    let loose: readonly ts.Diagnostic[] | undefined;
    function holdsLoosely({ start }: ts.Diagnostic) {
      loose ??= open(project, rendition.path, {
        purpose: 'loose',
        target,
        rendition,
      }).service.getSemanticDiagnostics(source.fileName);
      return loose.some((other) => other.start === start);
    }
    const untyped = modules.flatMap(({ kind, symbol }) => (kind === 'untyped-import' ? symbol! : []));
    const own = [
      ...modules,
      ...checkImports(checked),
      ...checkAssignedNames(checked),
      ...checkOptions(checked),
      ...checkPropsBesideSpreads(checked),
      ...checkUnannotated(checked),
      ...checkUntypedOptions(checked, untyped),
    ];
    const all = [...own, ...checkDiagnostics(checked, own, holdsLoosely)].filter(({ node }) =>
      placeOf(checked, node),
    );
    return { checked, drafts: all };
  }

  /** The findings of one file. Where a package's types misplace its function, the file is read again with that put right. */
  function examine(opened: Checked) {
    const mistyped = checkMistyped(opened);
    const { project, rendition, target } = opened;
    const amended = rendition.with(mistyped.flatMap(({ amend }) => amend!));
    const { checked, drafts } = draftsFor(
      mistyped.length
        ? open(project, rendition.path, { purpose: 'amended', target, rendition: amended })
        : opened,
    );
    const literals = [...modulesUsed(checked)].map(({ literal }) => literal);
    const carried = mistyped.map((draft) => ({
      ...draft,
      node: literals.find(({ text }) => text === draft.symbol)!,
    }));
    return { checked, drafts: settled(checked, [...carried, ...drafts]) };
  }

  return { open, examine };
}
