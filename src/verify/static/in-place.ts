import ts from 'typescript';
import { splitSpecifier } from '../../packages/names.ts';
import { isRelative } from '../../packages/node/resolve.ts';
import { isAsset, isNoPackage, localFileOf, placesOfAlias } from '../../symbols/setting/specifiers.ts';
import { isFault, contains, type Checked, type Draft } from './draft.ts';

// What differs for a file that is checked as a part of its own project, where nothing has been left out.

export const isInPlace = ({ env }: Checked) => env.project.program !== undefined;

/** Whether the project's own compiler checks the file, which makes it the witness of what is there. */
export const isTypeChecked = ({ env }: Checked) => env.project.program?.isTypeChecked === true;

/** Code that catches a failed import expects that the package may be absent. */
const mayFail = (literal: ts.Node) =>
  ts.findAncestor(literal, ts.isTryStatement) !== undefined ||
  (ts.isPropertyAccessExpression(literal.parent.parent) && literal.parent.parent.name.text === 'catch');

/** An import that the compiler could not resolve and that names no installed package. `undefined` if it is fine. */
export function unresolvedInPlace(checked: Checked, literal: ts.StringLiteralLike): Draft | undefined {
  const { env, project, rendition, target } = checked;
  const { declares, maySupply } = env.project.program!;
  const specifier = literal.text;
  const base = { node: literal, explains: literal, symbol: specifier };
  if (localFileOf(env.has(project.files), rendition.path, specifier, target.aliases)) return undefined;
  const { name } = splitSpecifier(specifier);
  const isOwn = isRelative(specifier) || placesOfAlias({ ...target.aliases, '*': [] }, specifier).length > 0;
  const notInstalled: Draft = { ...base, kind: 'not-installed', symbol: name, install: name };
  if (!isRelative(specifier) && !isNoPackage(specifier) && declares(name) && !isOwn) return notInstalled;
  if (isAsset(specifier) && (isOwn || isNoPackage(specifier))) return undefined;
  if (maySupply(specifier, rendition.path) || (!isOwn && isNoPackage(specifier)))
    return { ...base, kind: 'missing-file' };
  if (isOwn)
    return mayFail(literal)
      ? { ...base, kind: 'missing-file' }
      : { ...base, kind: 'unknown-subpath', owner: 'The project', detail: 'this file' };
  const isOptionalPeer = env.project.direct.some((other) =>
    env.resolver.manifestIn(env.folderOf(other))?.optionalPeers?.includes(name),
  );
  // A framework may answer an import that takes nothing, such as a marker of code for the server.
  const takesNothing = ts.isImportDeclaration(literal.parent) && !literal.parent.importClause;
  return isOptionalPeer || takesNothing || mayFail(literal)
    ? notInstalled
    : { ...notInstalled, kind: 'undeclared-package' };
}

/** The compiler says nothing where a comment tells it not to, and neither do our own checks. */
export function unlessSwitchedOff({ source }: Checked, drafts: Draft[]) {
  if (/^\s*\/\/\s*@ts-nocheck\b/m.test(source.text)) return [];
  const covered = [...source.text.matchAll(/\/[/*]+ *@ts-(ignore|expect-error)\b.*\s*.*/g)];
  return drafts.filter(
    ({ node }) =>
      !covered.some(({ index, 0: text }) => index < node.getStart() && node.getStart() < index + text.length),
  );
}

/** A file that its own compiler accepts is not refuted: what only our checks see in it is a warning. */
export function heldToCompiler(checked: Checked, drafts: Draft[]): Draft[] {
  const { service, source } = checked;
  const complaints = service.getSemanticDiagnostics(source.fileName);
  const isBacked = ({ node, explains = node }: Draft) =>
    complaints.some(({ start = -1, length = 0 }) => {
      const at = node.getStart();
      return contains(explains, start) || (start <= at && at < start + length);
    });
  return drafts.flatMap((draft) => {
    if (isBacked(draft)) return draft;
    if (isFault(draft)) return { ...draft, severity: 'warning' as const };
    return /^(needs-bundler|added-elsewhere|not-generated|undeclared-name|partial-code|missing-file)$/.test(
      draft.kind,
    )
      ? []
      : draft;
  });
}

/** Leaves out what a type checker would say of the code's own types. */
export const aboutApis = (drafts: Draft[]) =>
  drafts.filter(
    ({ kind, isOwnMatter }) => !isOwnMatter && !/^(strictness|needs-compiler|mistyped-import)$/.test(kind),
  );
