import ts from 'typescript';
import { wholeWord } from '../../core/text.ts';
import { readText } from '../../packages/file-view.ts';
import { splitSpecifier, typesPackageOf } from '../../packages/names.ts';
import { nodesIn } from '../../symbols/positions.ts';
import { originOfFile } from '../../symbols/symbol-facts.ts';
import type { Access } from './access.ts';
import { declarationOf, importOf, rootOf, unwrapped } from './bindings.ts';
import { isCall, isOutside, type Call, type Checked } from './draft.ts';
import { takesWhatWasInferred } from './leniency.ts';
import { declarationAt } from './own-matters.ts';
import { overloadsOf } from './signatures.ts';

// A project's JavaScript was never held to its types, so it works in many ways that they do not describe.

export const isUnchecked = ({ env }: Checked) => env.project.program?.isTypeChecked === false;

/** Whether any file of the project gives some object the member, as with a schema's `statics.name = …`. */
function isAddedByProject({ program }: Checked, name: string) {
  const adds = new RegExp(
    `\\.${wholeWord(name).source}\\s*=[^=]|\\.(decorate\\w*|method|static|virtual|define\\w*)\\([^)]*['"]${wholeWord(name).source}['"]`,
  );
  const isKey = new RegExp(`(?<!\\.)${wholeWord(name).source}\\s*[(:,]`);
  return program
    .getSourceFiles()
    .filter((file) => originOfFile(file) === 'workspace')
    .some(({ text }) => adds.test(text) || (/\.(extend|mixin)\(/.test(text) && isKey.test(text)));
}

/** Whether the value's type comes from a comment that names a type of the project's own, which nobody has checked. */
function isTypedByOwnComment(checked: Checked, receiver: ts.Expression) {
  const root = rootOf(receiver);
  const declaration = ts.isIdentifier(root) ? declarationOf(checked, root) : undefined;
  const initializer =
    declaration && ts.isVariableDeclaration(declaration) ? declaration.initializer : undefined;
  const makers = [receiver, initializer ?? []].flat().map(unwrapped).filter(isCall);
  const comments = [
    declaration && ts.getJSDocType(declaration),
    ...makers
      .map((call) => checked.checker.getResolvedSignature(call)?.declaration)
      .map((maker) => maker && ts.getJSDocReturnType(maker)),
  ];
  return comments.some(
    (comment) =>
      comment &&
      [...nodesIn(comment)]
        .filter(ts.isTypeReferenceNode)
        .some(({ typeName }) => !isOutside(declarationAt(checked, typeName))),
  );
}

/** Whether the file that a module is loaded from gives it a member that its types, written by others, leave out. */
function isInModule(checked: Checked, { receiver, written }: Access) {
  const binding = receiver && importOf(checked, receiver);
  const file = binding && binding.form !== 'named' && checked.env.bundledFileOf(binding.specifier);
  const isApart = binding && checked.env.installed(typesPackageOf(splitSpecifier(binding.specifier).name));
  const defines = new RegExp(`(\\.|^\\s*)${wholeWord(written).source}\\s*(=[^=]|:)`, 'm');
  return Boolean(file && isApart && defines.test(readText(checked.env.packages, file) ?? ''));
}

export const isThereUnseen = (checked: Checked, access: Access) =>
  isAddedByProject(checked, access.written) ||
  isInModule(checked, access) ||
  (access.receiver !== undefined && isTypedByOwnComment(checked, access.receiver));

/** Whether a call leaves out only arguments whose types would take nothing, or an empty object, in their place. */
export function omitsOnlyTheEmpty(checked: Checked, call: Call) {
  const { checker } = checked;
  const takesNothing = (parameter: ts.Symbol) => {
    const declared = checker.getTypeOfSymbol(parameter);
    const type = checker.getBaseConstraintOfType(declared) ?? declared;
    return (
      (takesWhatWasInferred(checker, parameter) && !type.getCallSignatures().length) ||
      Boolean(type.flags & (ts.TypeFlags.Never | ts.TypeFlags.Instantiable)) ||
      checker.isTypeAssignableTo(checker.getUndefinedType(), type) ||
      (type.isUnion() ? type.types : [type]).some(
        (part) =>
          part.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection) &&
          !part.getCallSignatures().length &&
          part.getProperties().every(({ flags }) => flags & ts.SymbolFlags.Optional),
      )
    );
  };
  const count = call.arguments?.length ?? 0;
  return overloadsOf(checked, call).some(
    ({ parameters }) => parameters.length > count && parameters.slice(count).every(takesNothing),
  );
}

/** A tool's configuration takes the options of its plugins too. */
export const standsBesidePlugins = ({ parent }: ts.Node) =>
  ts.isObjectLiteralExpression(parent.parent) &&
  parent.parent.properties.some(({ name }) => name?.getText() === 'plugins');
