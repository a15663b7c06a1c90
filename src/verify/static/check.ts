import ts from 'typescript';
import { applyChanges } from '../../core/text.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { specifiersIn } from '../../pasted/imports.ts';
import { analyse, type AnalyseOptions } from '../../symbols/analyse.ts';
import type { Environments } from '../../symbols/environment.ts';
import { nodeAt, nodesIn } from '../../symbols/positions.ts';
import { isComponentFile, type Position, type Project } from '../../symbols/project.ts';
import { frameworkOf, loadComponentTools } from '../../symbols/renditions/components.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { filesReachedFrom, isJsx, type Target } from '../../symbols/setting/target.ts';
import { deprecationOf, resolveAlias } from '../../symbols/symbol-facts.ts';
import { bySeverity, finding, type RawFinding } from '../finding.ts';
import { checkArgumentOrder } from './calls.ts';
import { checkDeprecations } from './deprecated.ts';
import { isCode } from './diagnostic-codes.ts';
import { checkDiagnostics, checkErasable, textOf } from './diagnostics.ts';
import { doubtsIn, type Doubts } from './doubts.ts';
import { placeOf, type Change, type Checked, type Draft } from './draft.ts';
import { checkImports } from './imports.ts';
import { accessAt } from './members.ts';
import { checkMistyped } from './mistyped.ts';
import { checkModules, modulesUsed } from './modules.ts';
import { checkOptions } from './options.ts';
import { isFault, settled } from './settle.ts';
import { suggestionsFor } from './suggestions.ts';
import { checkUnannotated, checkUntypedOptions } from './untyped-values.ts';
import { usesIn, type Use } from './uses.ts';

const MAX_FINDINGS = 100;
const WITH_SUGGESTIONS = 12;
/** Each trial checks the whole snippet again, which takes 20 ms to 1 s. */
const TRIALS_MS = 2500;

export interface CheckOptions {
  /** Also list what a run should hold against the real values. */
  uses?: boolean;
  /** Skip the trial edits, as the editor does between keystrokes. */
  quick?: boolean;
  /** By symbol: what a version that still had it says to use instead. */
  hints?: Record<string, string>;
  /** For a file that is imported: the target of the one that imports it. */
  target?: Target;
  /** The text is a diff or the like, which need not parse. */
  isExcerpt?: boolean;
}

export interface CheckResult {
  findings: RawFinding[];
  target: Target;
  uses: Use[];
  doubts?: Doubts;
  /** The workspace's other source files that the code reaches. */
  imported: string[];
  /** The installed packages that it stands on, by the names that it imports. */
  packages: string[];
}

/** The first only: whatever follows a syntax error is the parser's guess. */
function syntaxFinding(checked: Checked, isExcerpt?: boolean) {
  const { service, source, rendition, project } = checked;
  const [broken] = rendition.problem ? [] : service.getSyntacticDiagnostics(source.fileName);
  if (!broken && !rendition.problem) return undefined;
  const span = broken && rendition.writtenSpan(broken.start, broken.start + broken.length);
  const start = rendition.problem?.offset ?? span?.start ?? rendition.written.trimEnd().length;
  const detail = rendition.problem?.message ?? textOf(checked, broken!);
  const isOurs = broken && !span && isComponentFile(rendition.path);
  const isPartial = isOurs || (project.fragment !== false && (isExcerpt || saysLeftOut(rendition.written)));
  return finding(
    isPartial ? 'partial-code' : 'syntax-error',
    { detail },
    rendition.rangeInWritten(start, span?.end),
  );
}

/** What keeps a verdict back although the compiler has no complaint. */
function gapsInText({ rendition, source, project }: Checked) {
  const directives = [
    ...rendition.written.matchAll(/(?<=^[ \t]*\/[/*]+ *)@ts-(nocheck|ignore|expect-error)\b/gm),
  ]
    .slice(0, 3)
    .map(({ 0: symbol, index }) =>
      finding('checks-off', { symbol }, rendition.rangeInWritten(index, index + symbol.length)),
    );
  const repairs = rendition.repairs.slice(0, 1).map((offset) => {
    const at = offset + rendition.written.slice(offset).search(/\S|$/);
    const kind = project.fragment === false ? 'syntax-error' : 'partial-code';
    return finding(
      kind,
      { detail: 'it does not parse without the code that belongs round it.' },
      rendition.rangeInWritten(at, at + 1),
    );
  });
  return [
    ...directives,
    ...repairs,
    ...(source.statements.every(ts.isEmptyStatement) ? [finding('no-code', {})] : []),
  ];
}

function packagesUsedBy(checked: Checked) {
  const { env, target, rendition, nodes } = checked;
  const specifiers = [
    ...specifiersIn(rendition.written),
    isComponentFile(rendition.path) && frameworkOf(rendition.path),
    nodes.some(isJsx) && target.jsxSource,
    target.testRunner?.name,
  ];
  return specifiers
    .flatMap((specifier) => (specifier ? splitSpecifier(specifier).name : []))
    .filter(env.installed);
}

export function createChecker(environments: Environments) {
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
      ...checkOptions(checked),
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

  async function check(project: Project, path: string, options: CheckOptions = {}): Promise<CheckResult> {
    await loadComponentTools(project);
    const opened = open(project, path, { target: options.target });
    const { target } = opened;
    const broken = syntaxFinding(opened, options.isExcerpt);
    // The imports of a piece that does not parse can still be read.
    const importsOnly = () =>
      settled(opened, [...checkModules(opened), ...checkImports(opened)]).filter(({ node }) =>
        placeOf(opened, node),
      );
    const { checked, drafts: core } = broken
      ? { checked: opened, drafts: broken.kind === 'partial-code' ? importsOnly() : [] }
      : examine(opened);
    const remarks = broken
      ? []
      : [...checkDeprecations(checked), ...checkArgumentOrder(checked), ...checkErasable(checked)];
    const result = {
      target,
      uses: options.uses && !broken ? usesIn(checked, core) : [],
      doubts: options.uses ? doubtsIn(checked) : undefined,
      imported: filesReachedFrom(project.files, path, target.aliases).filter(
        (other) => other !== path && !other.endsWith('.d.ts'),
      ),
      packages: packagesUsedBy(checked),
    };

    const faults = core.filter(isFault).length;
    const deadline = performance.now() + (options.quick || broken ? 0 : TRIALS_MS);
    const trialFor = (draft: Draft) => (changes: Change[]) => {
      if (performance.now() >= deadline || draft.kind === 'undeclared-name') return undefined;
      const files = { ...project.files, [path]: applyChanges(project.files[path]!, changes) };
      const edited = open({ ...project, files }, path, { purpose: 'trial', target });
      return (
        !syntaxFinding(edited) &&
        examine(edited).drafts.filter(isFault).length < faults + (isFault(draft) ? 0 : 1)
      );
    };
    const findings = [...core, ...remarks]
      .flatMap((draft) => {
        const place = placeOf(checked, draft.node);
        return place
          ? {
              draft,
              found: finding(draft.kind, draft, { ...place, install: draft.install, lacking: draft.lacking }),
            }
          : [];
      })
      .sort((a, b) => bySeverity(a.found, b.found))
      .slice(0, MAX_FINDINGS)
      .map(({ draft, found }, at) => ({
        ...found,
        suggestions:
          at < WITH_SUGGESTIONS
            ? suggestionsFor(checked, draft, trialFor(draft), options.hints?.[draft.symbol ?? ''])
            : [],
      }));
    return { ...result, findings: [...findings, ...(broken ? [broken] : gapsInText(checked))] };
  }

  /** Whether the name at `position` means something with these packages, and its deprecation note if it has one. */
  async function lookUp(project: Project, path: string, position: Position) {
    await loadComponentTools(project);
    const { checked, drafts } = examine(open(project, path));
    const { checker, source, rendition } = checked;
    const node = nodeAt(source, rendition.offsetAt(position));
    const here = drafts.filter((draft) => draft.node === node);
    if (here.some(isFault)) return { exists: false };
    const untyped = drafts.some(({ kind }) => kind === 'untyped-import' || kind === 'not-generated');
    if (ts.isStringLiteralLike(node) && !ts.isElementAccessExpression(node.parent)) return { exists: true };
    const literal = node.parent.parent;
    if (ts.isObjectLiteralExpression(literal) || ts.isJsxAttributes(literal)) {
      const option = checker.getContextualType(literal)?.getNonNullableType().getProperty(node.getText());
      // Without a type to hold it against, an option passes for the wrong reason.
      return {
        exists: option ? true : untyped || drafts.some(isFault) ? undefined : true,
        note: option && deprecationOf(checker, option),
      };
    }
    const access = accessAt(checked, node);
    const symbol =
      access?.type.getNonNullableType().getProperty(access.written) ?? checker.getSymbolAtLocation(node);
    if (!symbol || !resolveAlias(checker, symbol).declarations)
      return { exists: untyped ? undefined : false };
    return { exists: true, note: deprecationOf(checker, symbol) };
  }

  return { check, lookUp };
}
