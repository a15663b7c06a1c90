import ts from 'typescript';
import { isRequireCall } from '../../../symbols/commonjs-style.ts';
import { resolveAlias } from '../../../symbols/symbol-facts.ts';
import { accessedName, importOf, isAccess, isTested, usesOf } from '../bindings.ts';
import { labelOf, placeOf } from '../draft.ts';
import { packageOf } from '../imports.ts';
import { typedModule } from '../modules.ts';
import { isKeptApart, UNWATCHED, watchOn, type Survey, type Use } from './use.ts';

/** A name that is declared here, or that only leads to a member, which is then the use. */
const isMention = (survey: Survey, node: ts.Identifier) =>
  (isAccess(node.parent) && placeOf(survey, accessedName(node.parent))) ||
  ((node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent)) ||
  [ts.isJsxClosingElement, ts.isImportSpecifier, ts.isBindingElement, ts.isQualifiedName].some((is) =>
    is(node.parent),
  );

/** An imported name that is called, rendered or passed on. */
function nameUse(survey: Survey, node: ts.Identifier): Use | undefined {
  const { checker, env } = survey;
  const binding = isMention(survey, node) ? undefined : importOf(survey, node);
  const holder = binding && packageOf(survey, binding.specifier);
  const range = holder && placeOf(survey, node);
  if (!range) return undefined;
  const symbol = checker.getSymbolAtLocation(node);
  const watch = watchOn(survey, node, node);
  const types = survey.isDisputed(node)
    ? 'disputed'
    : typedModule(survey, binding.literal)
      ? 'declared'
      : 'none';
  const isNamed = binding.form === 'named';
  const unspelled = Boolean(
    watch.called &&
    isNamed &&
    symbol &&
    isKeptApart(resolveAlias(checker, symbol)) &&
    survey.isUnspelled(node.text, holder),
  );
  const isInDoubt = watch.called && (types === 'disputed' || (types === 'none' && !isNamed) || unspelled);
  const owner = labelOf(env, binding.specifier);
  return {
    name: node.text,
    range,
    ...watch,
    ...(!isInDoubt && UNWATCHED),
    types,
    isCallee: true,
    onModule: true,
    unspelled,
    owner,
  };
}

/** A name taken from a module whose types lack it, or that has no types. Only the module itself can say. */
function importUse(survey: Survey, element: ts.ImportSpecifier | ts.BindingElement): Use | undefined {
  const name = element.propertyName ?? element.name;
  const binding = importOf(survey, element.name);
  const holder = binding && packageOf(survey, binding.specifier);
  const range = placeOf(survey, name);
  const isOutermost =
    ts.isImportSpecifier(element) ||
    (ts.isVariableDeclaration(element.parent.parent) && !element.initializer && !element.dotDotDotToken);
  if (!binding || !holder || !range || !ts.isIdentifier(name) || !isOutermost) return undefined;
  const isValueUse = (use: ts.Node) => !ts.findAncestor(use, ts.isTypeNode) && !isTested(use);
  // Types with an index signature let any name be taken, and so vouch for none.
  const whole = ts.isBindingElement(element) && survey.checker.getTypeAtLocation(element.parent);
  const takesAnyName = whole && whole.getStringIndexType() && !whole.getProperty(name.text);
  const isUntyped =
    (!typedModule(survey, binding.literal) || takesAnyName) && usesOf(survey, binding.local).some(isValueUse);
  if (!isUntyped && !survey.isDisputed(name)) return undefined;
  const mode = isRequireCall(binding.literal.parent) ? 'require' : 'import';
  return {
    name: name.text,
    range,
    fromModule: { specifier: binding.specifier, mode, members: [] },
    types: isUntyped ? 'none' : 'disputed',
    called: false,
    // An import of a name that is not there stops a program before it starts.
    unconditional: ts.isImportSpecifier(element),
    onModule: true,
    unspelled: survey.isUnspelled(name.text, holder),
    owner: labelOf(survey.env, binding.specifier),
  };
}

export const nameUsesIn = (survey: Survey) =>
  survey.nodes.flatMap((node) => {
    if (ts.isImportSpecifier(node) || ts.isBindingElement(node)) return importUse(survey, node) ?? [];
    return (ts.isIdentifier(node) && nameUse(survey, node)) || [];
  });
