import ts from 'typescript';
import { isComponentFile } from '../../symbols/project.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { accessedName, declarationOf, isAccess, isTested } from './bindings.ts';
import { placeOf, type Checked } from './draft.ts';
import { pageNeedsOf, type PageNeeds } from './page-needs.ts';
import { isPageGlobal } from './platform-names.ts';
import { isForNodeAlone } from './settle.ts';

const PLACEHOLDER =
  /\b(your|my)[-_ .]|^<[^<>/]+>$|\.\.\.$|^\.\.\.|x{4,}|path\/to\/|\b(api[-_ ]?key|replace[-_ ]?me|placeholder)\b/i;

/** What in a file could make a run fail although the code is right. */
export interface Doubts {
  /** The environment variables that it reads and has no default for. */
  settings: string[];
  pageGlobals: string[];
  page: PageNeeds;
  /** False where a bundler may be what loads it. */
  isForNodeAlone: boolean;
  readsArguments: boolean;
  setsExitCode: boolean;
  hasPlaceholder: boolean;
  /** Such as `/api/users`, which means something only in a page. */
  hasRelativeAddress: boolean;
  /** Something was left out or is only declared, or a hook or an element stands outside any component. */
  isExcerpt: boolean;
}

export function doubtsIn(checked: Checked): Doubts {
  const { nodes, env, rendition } = checked;
  const accesses = nodes.filter(isAccess);
  const isEnv = (node?: ts.Node) => /^(process|import\.meta)\.env$/.test(node?.getText() ?? '');
  const hasDefault = ({ parent }: ts.Node) =>
    ts.isBinaryExpression(parent) &&
    isTested(parent.left) &&
    /^(\?\?|\|\|)$/.test(parent.operatorToken.getText()) &&
    !/^(''|""|!)/.test(parent.right.getText()) &&
    !ts.isIfStatement(parent.parent);
  const settings = accesses.filter(isEnv).flatMap(({ parent }) => {
    if (isAccess(parent)) return hasDefault(parent) ? [] : accessedName(parent).text;
    const pattern = ts.isVariableDeclaration(parent) && parent.name;
    if (!pattern || !ts.isObjectBindingPattern(pattern)) return 'process.env';
    return pattern.elements
      .filter(({ initializer }) => !initializer)
      .map((each) => (each.propertyName ?? each.name).getText());
  });
  const globals = nodes
    .filter(ts.isIdentifier)
    .filter(
      (node) =>
        isPageGlobal(env, node.text) && declarationOf(checked, node)?.getSourceFile() !== checked.source,
    );
  const callsHookOutside = (node: ts.Node) =>
    !isComponentFile(rendition.path) &&
    ts.isCallExpression(node) &&
    /(^|\.)use[A-Z]\w*$/.test(node.expression.getText().slice(-80)) &&
    !ts.findAncestor(node, ts.isFunctionLike);
  const isOnlyDeclared = ({ kind, parent }: ts.Node) =>
    kind === ts.SyntaxKind.DeclareKeyword &&
    !ts.isModuleDeclaration(parent) &&
    !ts.isPropertyDeclaration(parent) &&
    placeOf(checked, parent);
  const isLoneElement = (node: ts.Node) =>
    ts.isExpressionStatement(node) && node.getText().startsWith('<') && ts.isSourceFile(node.parent);
  return {
    settings: [...new Set(settings)].filter((name) => name !== 'NODE_ENV'),
    pageGlobals: [...new Set(globals.map(({ text }) => text))],
    page: pageNeedsOf(checked),
    isForNodeAlone: isForNodeAlone(checked),
    readsArguments: accesses.some((node) => /^process\.(argv|stdin)$/.test(node.getText())),
    setsExitCode: accesses.some((node) => /^process\.exit(Code)?$/.test(node.getText())),
    hasPlaceholder: nodes.some(
      (node) =>
        ts.isStringLiteralLike(node) &&
        node.text.length < 80 &&
        !/\s.*\s/.test(node.text) &&
        PLACEHOLDER.test(node.text),
    ),
    hasRelativeAddress: nodes.some(
      (node) => (ts.isStringLiteralLike(node) || ts.isTemplateHead(node)) && /^\.?\/(?!\/)/.test(node.text),
    ),
    isExcerpt:
      saysLeftOut(rendition.written) ||
      nodes.some((node) => callsHookOutside(node) || isLoneElement(node) || isOnlyDeclared(node)),
  };
}
