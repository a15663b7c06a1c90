import ts from 'typescript';
import { groupBy } from '../../core/group-by.ts';
import { declarationOf } from './bindings.ts';
import { isFault, type Checked, type Draft } from './draft.ts';
import { everydayGlobalAt } from './everyday-globals.ts';
import { undeclaredName } from './names.ts';

const exportsSomething = (statement: ts.Statement) =>
  ts.isExportAssignment(statement) ||
  ts.isExportDeclaration(statement) ||
  Boolean(
    ts.canHaveModifiers(statement) &&
    ts.getModifiers(statement)?.some(({ kind }) => kind === ts.SyntaxKind.ExportKeyword),
  );

/** A whole program is meant to be run as it stands. A module or a piece goes into a project that we cannot see. */
export const isForNodeAlone = ({ target, rendition, source, isPiece }: Checked) =>
  target.name === 'node' &&
  (target.certain ||
    /\.m[jt]s$/.test(rendition.path) ||
    (!isPiece && !source.statements.some(exportsSomething)));

/** Weighs each fault against the settings that the code could be meant for, and tells of each missing thing once. */
export function settled(checked: Checked, drafts: Draft[]): Draft[] {
  // In its own project, a global of the page is what its name says.
  const doubted = checked.env.project.program ? [] : checked.nodes;
  const tags = doubted.filter(ts.isJsxOpeningLikeElement).flatMap(({ tagName }) => {
    const name = /^[A-Z]/.test(tagName.getText()) && everydayGlobalAt(checked, tagName as ts.Expression);
    return name ? undeclaredName(checked, name) : [];
  });
  // The page's own `name` is deprecated, and nobody means it.
  const names = doubted
    .filter(ts.isIdentifier)
    .filter(
      (node) =>
        node.text === 'name' &&
        !ts.isPropertyAccessExpression(node.parent) &&
        everydayGlobalAt(checked, node),
    )
    .map((node) => undeclaredName(checked, node));
  const all = [...drafts, ...tags, ...names];
  // An option of the user's own, which the package hands on to the user's own callback.
  const isInCallback = ({ kind, about }: Draft) =>
    kind === 'unknown-member' &&
    about &&
    ts.isIdentifier(about) &&
    declarationOf(checked, about)?.kind === ts.SyntaxKind.Parameter;
  const passedThrough = drafts
    .filter(isInCallback)
    .filter((read) => drafts.some(({ kind, symbol }) => kind === 'unknown-option' && symbol === read.symbol));
  const isPassedThrough = (draft: Draft) =>
    isFault(draft) && passedThrough.some(({ symbol }) => symbol === draft.symbol);
  const omitsOthers = all.some(({ kind }) => kind === 'undeclared-name');
  const weighed = all.map((draft): Draft => {
    if (!checked.env.project.program?.isTypeChecked && isPassedThrough(draft))
      return { ...draft, kind: 'added-elsewhere', lacking: undefined };
    if (draft.isUnimported && omitsOthers && doubted.length) return { ...draft, kind: 'undeclared-name' };
    const isHeldToNode =
      isForNodeAlone(checked) && (checked.target.certain || draft.kind !== 'unknown-subpath');
    if (draft.onlyInNode && !isHeldToNode)
      return { ...draft, kind: 'needs-bundler', detail: draft.onlyInNode, lacking: undefined };
    const global =
      isFault(draft) &&
      draft.about &&
      checked.project.fragment !== false &&
      doubted.length > 0 &&
      everydayGlobalAt(checked, draft.about);
    return global ? undeclaredName(checked, global) : draft;
  });
  const keyOf = ({ kind, node, symbol }: Draft) =>
    /^(undeclared-name|partial-code|not-installed|undeclared-package|mistyped-import|added-elsewhere)$/.test(
      kind,
    )
      ? `${kind} ${symbol}`
      : `${kind} ${node.getStart()} ${symbol}`;
  return [...groupBy(weighed, keyOf).values()].map(([first]) => first!);
}
