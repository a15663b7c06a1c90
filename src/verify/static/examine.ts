import ts from 'typescript';
import { analyse, type AnalyseOptions } from '../../symbols/analyse.ts';
import type { Environments } from '../../symbols/environment.ts';
import { nodesIn } from '../../symbols/positions.ts';
import type { ProjectData } from '../../symbols/project.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { isCode } from './diagnostic-codes.ts';
import { checkDiagnostics } from './diagnostics.ts';
import { placeOf, type Checked, type Draft } from './draft.ts';
import { checkImports } from './imports.ts';
import { heldToCompiler, isInPlace, isTypeChecked, unlessSwitchedOff } from './in-place.ts';
import { checkMistyped } from './mistyped.ts';
import { checkModules, modulesUsed } from './modules.ts';
import { checkAssignedNames } from './names.ts';
import { checkOptions } from './options.ts';
import { checkPropsBesideSpreads } from './props.ts';
import { settled } from './settle.ts';
import { checkTemplateProps } from './template-props.ts';
import { checkUnannotated, checkUntypedOptions } from './untyped-values.ts';

export function createExaminer(environments: Environments) {
  function open(project: ProjectData, path: string, options: AnalyseOptions = {}): Checked {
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
    const checked = { ...whole, isPiece: !isInPlace(whole) && (project.fragment ?? leansOnMore) };

    let loose: readonly ts.Diagnostic[] | undefined;
    function holdsLoosely({ start }: ts.Diagnostic) {
      // A project's own options are known, so there is no looser setting to try.
      if (isTypeChecked(whole)) return true;
      if (!loose) {
        const other = open(project, rendition.path, { purpose: 'loose', target, rendition });
        loose = other.service.getSemanticDiagnostics(other.source.fileName);
      }
      return loose.some((other) => other.start === start);
    }
    const untyped = modules.flatMap(({ kind, symbol }) => (kind === 'untyped-import' ? symbol! : []));
    const own = [
      ...modules,
      ...checkImports(checked),
      ...checkAssignedNames(checked),
      ...checkOptions(checked),
      ...checkPropsBesideSpreads(checked),
      ...checkTemplateProps(checked),
      ...checkUnannotated(checked),
      ...checkUntypedOptions(checked, isInPlace(checked) ? [] : untyped),
    ];
    const all = [...own, ...checkDiagnostics(checked, own, holdsLoosely)].filter(({ node }) =>
      placeOf(checked, node),
    );
    return { checked, drafts: all };
  }

  /** The findings of one file. Where a package's types misplace its function, the file is read again with that put right. */
  function examine(opened: Checked) {
    // The compiler keeps its first answer. Asked later, it would also complain of the questions that we put to it.
    opened.service.getSemanticDiagnostics(opened.source.fileName);
    const mistyped = checkMistyped(opened);
    const { project, rendition, target } = opened;
    const amended = rendition.with(mistyped.flatMap(({ amend }) => amend!));
    const { checked, drafts } = draftsFor(
      mistyped.length
        ? open(project, rendition.path, { purpose: 'amended', target, rendition: amended })
        : opened,
    );
    const literals = modulesUsed(checked).map(({ literal }) => literal);
    const carried = mistyped.map((draft) => ({
      ...draft,
      node: literals.find(({ text }) => text === draft.symbol)!,
    }));
    const weighed = settled(checked, [...carried, ...drafts]);
    if (!isInPlace(checked)) return { checked, drafts: weighed };
    const heard = unlessSwitchedOff(checked, weighed);
    return { checked, drafts: isTypeChecked(checked) ? heldToCompiler(checked, heard) : heard };
  }

  return { open, examine };
}
