import ts from 'typescript';
import { applyChanges } from '../../core/text.ts';
import type { Environments, Purpose } from '../../symbols/environment.ts';
import { nodeAt, nodesIn, offsetOf, rangeOf, rangeOfNode } from '../../symbols/positions.ts';
import { isSourceFile, type Position, type Project } from '../../symbols/project.ts';
import { analyse } from '../../symbols/service.ts';
import { deprecationOf, originOfFile, resolveAlias } from '../../symbols/symbol-facts.ts';
import { bySeverity, finding, KINDS, type Finding } from '../finding.ts';
import { checkArgumentOrder } from './calls.ts';
import { checkDeprecations } from './deprecated.ts';
import { checkDiagnostics, checkErasable, textOf } from './diagnostics.ts';
import type { Change, Checked, Draft } from './draft.ts';
import { checkImports } from './imports.ts';
import { checkModules } from './modules.ts';
import { checkOptions } from './options.ts';
import { suggestionsFor } from './suggestions.ts';
import { usesIn, type Use } from './uses.ts';

const MAX_FINDINGS = 100;
const WITH_SUGGESTIONS = 12;
/** Each trial checks the whole snippet again, which takes 20 ms to 1 s. */
const TRIALS_MS = 2500;

export type StaticFinding = Finding & { lacking?: string };

export interface CheckOptions {
  /** Also list what a run should hold against the real values. */
  uses?: boolean;
  /** Skip the trial edits, as the editor does between keystrokes. */
  quick?: boolean;
  /** By symbol: what a version that still had it says to use instead. */
  hints?: Record<string, string>;
}

const isTypeSyntax = (node: ts.Node) =>
  ts.isTypeNode(node) && node.kind !== ts.SyntaxKind.ExpressionWithTypeArguments;

function open(environments: Environments, project: Project, path: string, purpose: Purpose): Checked {
  const analysis = analyse(environments, project, path, purpose);
  const end = project.files[path]!.length;
  const nodes = analysis.source.statements
    .filter((statement) => statement.getStart() < end)
    .flatMap((statement) => [...nodesIn(statement)]);
  return { ...analysis, end, nodes, hasTypes: nodes.some(isTypeSyntax) };
}

function draftsFor(checked: Checked) {
  const own = [...checkModules(checked), ...checkImports(checked), ...checkOptions(checked)];
  const all = [...own, ...checkDiagnostics(checked, own)];
  return all.filter(
    (draft, at) => all.findIndex(({ node, kind }) => node === draft.node && kind === draft.kind) === at,
  );
}

/** The workspace's other source files that the code reaches. */
const importedFiles = ({ program, source, env }: Checked) =>
  program
    .getSourceFiles()
    .filter(
      (file) => file !== source && !file.isDeclarationFile && originOfFile(file.fileName) === 'workspace',
    )
    .map(({ fileName }) => env.relative(fileName))
    .filter(isSourceFile);

const directivesIn = ({ source }: Checked) =>
  [...source.text.matchAll(/(?<=^[ \t]*\/[/*]+ *)@ts-(nocheck|ignore|expect-error)\b/gm)]
    .slice(0, 3)
    .map(({ 0: symbol, index }) =>
      finding('checks-off', { symbol }, rangeOf(source, index, index + symbol.length)),
    );

const isFault = ({ kind }: Draft) => KINDS[kind].severity === 'error';

export function createChecker(environments: Environments) {
  function check(
    project: Project,
    path: string,
    options: CheckOptions = {},
  ): { findings: StaticFinding[]; uses: Use[]; imported: string[] } {
    const checked = open(environments, project, path, 'code');
    const [broken] = checked.service.getSyntacticDiagnostics(checked.source.fileName);
    // Whatever follows a syntax error is the parser's guess, so only the first is worth reporting.
    if (broken) {
      const start = Math.min(broken.start, checked.end);
      return {
        findings: [
          finding(
            'syntax-error',
            { detail: textOf(checked, broken) },
            rangeOf(checked.source, start, Math.min(start + broken.length, checked.end)),
          ),
        ],
        uses: [],
        imported: [],
      };
    }

    const core = draftsFor(checked);
    const drafts = [
      ...core,
      ...checkDeprecations(checked),
      ...checkArgumentOrder(checked),
      ...checkErasable(checked),
    ];
    const uses = options.uses ? usesIn(checked, core) : [];
    const imported = importedFiles(checked);
    const faults = core.filter(isFault).length;
    const deadline = performance.now() + (options.quick ? 0 : TRIALS_MS);
    const trialFor = (draft: Draft) => (changes: Change[]) => {
      if (performance.now() >= deadline) return undefined;
      const files = { ...project.files, [path]: applyChanges(project.files[path]!, changes) };
      const edited = open(environments, { ...project, files }, path, 'trial');
      if (edited.service.getSyntacticDiagnostics(edited.source.fileName).length) return false;
      return draftsFor(edited).filter(isFault).length < faults + (isFault(draft) ? 0 : 1);
    };

    const placed = drafts.map((draft) => ({
      draft,
      found: finding(draft.kind, draft, { ...rangeOfNode(draft.node), install: draft.install }),
    }));
    const findings = placed
      .sort((a, b) => bySeverity(a.found, b.found))
      .slice(0, MAX_FINDINGS)
      .map(({ draft, found }, at) => ({
        ...found,
        suggestions:
          at < WITH_SUGGESTIONS
            ? suggestionsFor(checked, draft, trialFor(draft), options.hints?.[draft.symbol ?? ''])
            : [],
        lacking: draft.lacking,
      }));
    return { findings: [...findings, ...directivesIn(checked)], uses, imported };
  }

  /** Whether the name at `position` means something with these packages, and its deprecation note if it has one. */
  function lookUp(project: Project, path: string, position: Position) {
    const checked = open(environments, project, path, 'code');
    const { checker, source } = checked;
    const node = nodeAt(source, offsetOf(source, position));
    const drafts = draftsFor(checked);
    const untyped = drafts.some(({ kind }) => kind === 'untyped-import');
    if (drafts.some((draft) => draft.node === node && isFault(draft))) return { exists: false };
    if (ts.isStringLiteralLike(node)) return { exists: true };
    const literal = node.parent.parent;
    if (ts.isObjectLiteralExpression(literal)) {
      const option = checker.getContextualType(literal)?.getNonNullableType().getProperty(node.getText());
      // Without a type to hold it against, an option passes for the wrong reason.
      return {
        exists: option ? true : untyped || drafts.some(isFault) ? undefined : true,
        note: option && deprecationOf(checker, option),
      };
    }
    const symbol = checker.getSymbolAtLocation(node);
    if (!symbol || !resolveAlias(checker, symbol).declarations)
      return { exists: untyped ? undefined : false };
    return { exists: true, note: deprecationOf(checker, symbol) };
  }

  return { check, lookUp };
}
