import ts from 'typescript';
import { splitSpecifier } from '../../packages/names.ts';
import { specifiersIn } from '../../pasted/imports.ts';
import { parse } from '../commonjs-style.ts';
import type { Environment } from '../environment.ts';
import { nodesIn } from '../positions.ts';
import { isComponentFile, type ProjectData } from '../project.ts';
import { frameworkOf } from '../renditions/components.ts';
import { SERVER_RENDERER, UI_FRAMEWORKS, uiFrameworkOf } from './frameworks.ts';
import { filesReachedFrom, isJsx, signsIn, type Target } from './target.ts';

/** The component that is put in the page, if the program itself leaves that empty. */
export interface Mount {
  /** By the name of its package. */
  framework: string;
  /** What the module exports it as. */
  name: string;
}

export interface PageUse {
  mount?: Mount;
  /** It is certain that this is for a page: it has a component, or renders one. */
  renders: boolean;
  /** It imports Node's built-in modules too. */
  usesNode: boolean;
}

const hasModifier = (node: ts.Node, kind: ts.SyntaxKind) =>
  ts.canHaveModifiers(node) && ts.getModifiers(node)?.some((modifier) => modifier.kind === kind);

function namesDeclaredBy(statement: ts.Statement) {
  if (ts.isVariableStatement(statement))
    return statement.declarationList.declarations.map(({ name }) => name.getText());
  const isNamed = ts.isFunctionDeclaration(statement) || ts.isClassDeclaration(statement);
  return isNamed && statement.name ? [statement.name.text] : [];
}

/** The statements that make the default export: its own, and those that declare the names in it. */
function defaultExportOf({ statements }: ts.SourceFile) {
  const statement = statements.find(
    (each) =>
      ts.isExportAssignment(each) ||
      hasModifier(each, ts.SyntaxKind.DefaultKeyword) ||
      (ts.isExportDeclaration(each) && /\bas default\b/.test(each.getText())),
  );
  if (!statement || hasModifier(statement, ts.SyntaxKind.DefaultKeyword)) return statement ? [statement] : [];
  const named = [...nodesIn(statement)].filter(ts.isIdentifier).map(({ text }) => text);
  return [
    statement,
    ...statements.filter((each) => namesDeclaredBy(each).some((name) => named.includes(name))),
  ];
}

const hasJsx = (node: ts.Node) => [...nodesIn(node)].some(isJsx);

/** An `async` component is a server's, and a list or a table of elements is no component. */
function isJsxComponent(statement: ts.Statement) {
  const first = [...nodesIn(statement)].find(
    (node) =>
      ts.isFunctionLike(node) ||
      ts.isClassLike(node) ||
      ts.isObjectLiteralExpression(node) ||
      ts.isArrayLiteralExpression(node),
  );
  const isCode = first && (ts.isFunctionLike(first) || ts.isClassLike(first));
  const isHelper = namesDeclaredBy(statement).some((name) => /^[a-z]/.test(name));
  return isCode && !isHelper && !hasModifier(first, ts.SyntaxKind.AsyncKeyword) && hasJsx(first);
}

function mountOf(entry: string, text: string, { jsxSource }: Target): Mount | undefined {
  if (isComponentFile(entry)) return { framework: frameworkOf(entry), name: 'default' };
  if (/@customElement\(|\bcustomElements\.define\(/.test(text)) return { framework: 'lit', name: 'default' };
  const source = parse(entry, text);
  const exported = defaultExportOf(source);
  const makesDefault = (pattern: RegExp) => exported.some((statement) => pattern.test(statement.getText()));
  if (makesDefault(/\bdefineComponent\(|\b(template:|setup\()/) && /['"]vue['"]/.test(text))
    return { framework: 'vue', name: 'default' };
  if (makesDefault(/\bextends (Lit|HTML)Element\b/)) return { framework: 'lit', name: 'default' };

  const framework = uiFrameworkOf(jsxSource)?.names[0];
  if (!framework) return undefined;
  if (exported.some(isJsxComponent)) return { framework, name: 'default' };
  // A program that does something with its components knows better than we do where they belong.
  if (exported.length || source.statements.some((each) => ts.isExpressionStatement(each) && hasJsx(each)))
    return undefined;
  const last = source.statements.findLast(
    (each) => hasModifier(each, ts.SyntaxKind.ExportKeyword) && isJsxComponent(each),
  );
  return last && { framework, name: namesDeclaredBy(last)[0]! };
}

/** How the program at `entry` uses a page. It is `undefined` for one that is not written for a page. */
export function pageUseOf(
  env: Environment,
  files: ProjectData['files'],
  entry: string,
  target: Target,
): PageUse | undefined {
  if (target.name === 'node') return undefined;
  const reached = filesReachedFrom(files, entry, target.aliases);
  const texts = reached.map((path) => files[path]!);
  const specifiers = texts.flatMap(specifiersIn);
  const imported = specifiers.map((specifier) => splitSpecifier(specifier).name);
  const signs = new Set(reached.flatMap((path) => [...signsIn(env, files, path, target.aliases)]));
  const isOfFramework = (specifier: string) =>
    UI_FRAMEWORKS.some(({ names }) => names.some((name) => specifier.includes(name)));
  const rendersOnServer = specifiers.some((each) => SERVER_RENDERER.test(each) && isOfFramework(each));

  const mount = rendersOnServer ? undefined : mountOf(entry, files[entry]!, target);
  const mountsItself = UI_FRAMEWORKS.some(
    ({ names, mounts }) =>
      [...imported, target.jsxSource].some((name) => names.includes(name!)) &&
      texts.some((text) => mounts.test(text)),
  );
  const renders = !rendersOnServer && Boolean(mount || mountsItself);
  const isForPage = renders || target.name === 'browser' || signs.has('page');
  return isForPage ? { mount, renders, usesNode: signs.has('node') } : undefined;
}
