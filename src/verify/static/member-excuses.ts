import ts from 'typescript';
import { wholeWord } from '../../core/text.ts';
import { readText } from '../../packages/file-view.ts';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { augmentationsOf } from '../../symbols/augmentations.ts';
import { nodesIn } from '../../symbols/positions.ts';
import { isComponentFile } from '../../symbols/project.ts';
import { DOM_MATCHERS, isOfMock, MATCHER_PACKAGE } from '../../symbols/setting/frameworks.ts';
import { nameSimilarity } from '../../symbols/similarity.ts';
import { isCallableType, originOf } from '../../symbols/symbol-facts.ts';
import {
  accessedName,
  importOf,
  isAccess,
  isAssigned,
  isTested,
  rootOf,
  sourceModuleOf,
} from './bindings.ts';
import { callOf } from './candidates.ts';
import { calleeName, isCall, isOutside, partsOf, type Checked } from './draft.ts';
import { isOfPage } from './everyday-globals.ts';
import { packageOf } from './imports.ts';
import { isTypeChecked } from './in-place.ts';
import { hasUnresolvedBase } from './incomplete-types.ts';
import type { Access } from './access.ts';
import { mentionsIn } from './package-source.ts';
import { isPageMember } from './platform-names.ts';
import { isAny } from './type-behind.ts';
import { isThereUnseen, isUnchecked } from './unchecked-code.ts';

/** The calls with which packages let their users add members. */
const EXTENDS = /^(extend|decorate|mixin|define|add|register|method|static|virtual|macro|assign)/;
/** The objects that packages hand to their users to put their own fields on. */
const USERS_OWN = /\b(session|locals|theme|token|env|meta)\b/i;
const PLACEHOLDER = /^((my|your)[A-Z]|(MY|YOUR)_)/;
const GLOBAL_OBJECT = /^(window|globalThis|global|self|navigator|import\.meta)$/;

/** Whether the code gives the member itself, by an assignment or by a call such as `decorate('name', …)`. */
const isAddedByCode = ({ nodes }: Checked, name: string) =>
  nodes.some((node) => {
    if (isAccess(node)) return accessedName(node).text === name && isAssigned(node);
    const named = ts.isStringLiteralLike(node) ? node : ts.isObjectLiteralElement(node) && node.name;
    const call = named && (node === named ? node.parent : node.parent.parent);
    if (!named || !('text' in named) || !call || !isCall(call)) return false;
    const callee = calleeName(call).getText();
    // What is defined under one name often comes with variants of it, such as `nameAsync`.
    const isVariant = callee.startsWith('define') && named.text.length > 3 && name.startsWith(named.text);
    return isVariant || (named.text === name && EXTENDS.test(callee));
  });

/** Whether the code gives a prop of this name to a component that it declares itself. */
const isPropOfOwnComponent = (checked: Checked, name: string) =>
  checked.nodes.filter(ts.isJsxAttribute).some((attribute) => {
    const tag = attribute.parent.parent.tagName as ts.Expression;
    return attribute.name.getText() === name && /^[A-Z]\w*$/.test(tag.getText()) && !importOf(checked, tag);
  });

/** A generic type may have the member for some arguments, and a value without types does not say which it was given. */
const dependsOnUntyped = ({ aliasSymbol, aliasTypeArguments = [] }: ts.Type, name: string) =>
  aliasTypeArguments.some(isAny) &&
  aliasSymbol!.declarations!.some((alias) =>
    [...nodesIn(alias.getSourceFile())].some(
      (node) =>
        ts.isTypeElement(node) &&
        node.name?.getText() === name &&
        ts.findAncestor(node, ts.isConditionalTypeNode),
    ),
  );

/** Whether a complaint about a missing member says nothing about an API. */
function isMereStrictness(checked: Checked, { type, written, value, receiver }: Access) {
  const { checker, nodes, env } = checked;
  const parts = partsOf(checker.getNonNullableType(type));
  const members = checker.getPropertiesOfType(checker.getApparentType(checker.getNonNullableType(type)));
  const opaque = parts.every(
    (part) =>
      part.flags & (ts.TypeFlags.Never | ts.TypeFlags.NonPrimitive) ||
      /^(\{\}|Object|Function)$/.test(checker.typeToString(part)),
  );
  const onError = parts.some((part) => part.getSymbol()?.name === 'Error');
  const ownShape =
    !members.some((member) => isOutside(member.declarations?.[0])) &&
    !(receiver && importOf(checked, receiver) && originOf(type.getSymbol()) !== 'workspace');
  const onOwnModule = Boolean((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Module);
  // An element that was looked up may be any sort of element, and an event any sort of event.
  const isNarrower = parts.some(
    (part) =>
      /^(HTML|SVG)?(Element|Event|EventTarget|Node|ChildNode|ParentNode)$/.test(
        part.getSymbol()?.name ?? '',
      ) && originOf(part.getSymbol()) !== 'package',
  );
  const sameAccess = (node: ts.Node) =>
    isAccess(node) && node.getText().replaceAll('?.', '.') === value?.getText().replaceAll('?.', '.');
  const accesses = nodes.filter(sameAccess);
  return (
    (isAddedByCode(checked, written) &&
      !members.some(({ name }) => name !== written && name.toLowerCase() === written.toLowerCase())) ||
    // Plain JavaScript has no way to declare the props of a component that a package makes for it.
    (!checked.hasTypes && isPropOfOwnComponent(checked, written) && !(value && callOf(value))) ||
    // A class in plain JavaScript need not declare its fields.
    (!checked.hasTypes && receiver?.kind === ts.SyntaxKind.ThisKeyword && !(value && callOf(value))) ||
    (isOfMock(checked.target, written) && isCallableType(type) && !type.getProperty('mock')) ||
    dependsOnUntyped(type.getNonNullableType(), written) ||
    opaque ||
    onError ||
    // A form and its collections have their controls by name.
    parts.some(
      (part) =>
        /^HTML(Form(Element|ControlsCollection)|Collection(Of)?)$/.test(part.getSymbol()?.name ?? '') &&
        !(value && callOf(value)),
    ) ||
    (ownShape && !onOwnModule && (!checked.hasTypes || checked.isPiece)) ||
    ((isNarrower || /\.target$/.test(receiver?.getText() ?? '')) && isPageMember(env, written)) ||
    parts.some((part) => checker.getApparentType(part).getProperty(written) ?? part.getStringIndexType()) ||
    (accesses.length > 1 &&
      accesses.some((node) => isTested(node) && !ts.isPropertyAccessExpression(node.parent)))
  );
}

/** Whether a plugin that is installed adds the member, once some file of the project has loaded it. */
function isFromUnloadedPlugin(checked: Checked, { receiver, written }: Access) {
  const specifier = receiver && sourceModuleOf(checked, receiver);
  const files = specifier ? [...augmentationsOf(checked.env, specifier).keys()] : [];
  return files.some((file) => wholeWord(written).test(readText(checked.env.packages, file)!));
}

/** Whether the code gives a package the name as a key, as with a logger's levels, where any key would do. */
const isKeyOfOwnChoice = ({ checker, nodes }: Checked, name: string) =>
  nodes
    .filter(ts.isObjectLiteralExpression)
    .filter(({ properties }) => properties.some((property) => property.name?.getText() === name))
    .map((literal) => checker.getContextualType(literal)?.getNonNullableType())
    .some((wanted) => wanted?.getStringIndexType() && originOf(wanted.getSymbol()) === 'package');

/** Whether the code hands the value's package a plugin that has no types here. */
function appliesUnknownPlugin(checked: Checked, { receiver }: Access) {
  const source = receiver && sourceModuleOf(checked, receiver);
  // A plugin that is given to one of a package's objects adds nothing to the package itself.
  const isOnModule = receiver && importOf(checked, receiver);
  return checked.nodes
    .filter(isCall)
    .filter((call) => /^(plugin|addPlugin|extend|mixin)$/.test(calleeName(call).getText()))
    .filter(
      ({ expression }) => !isOnModule || !isAccess(expression) || importOf(checked, expression.expression),
    )
    .some(
      ({ expression, arguments: [plugin] = [] }) =>
        plugin &&
        source &&
        sourceModuleOf(checked, expression) === source &&
        (isAny(checked.checker.getTypeAtLocation(plugin)) ||
          (sourceModuleOf(checked, plugin) ?? source).split('/')[0] !== source.split('/')[0]),
    );
}

/** Whether the value is one that middleware, plugins or a project's set-up are meant to add to. */
function isOpenToAdditions(checked: Checked, access: Access) {
  const { checker, env, rendition, target, isPiece } = checked;
  const { written, value, receiver } = access;
  const type = checker.getApparentType(access.type.getNonNullableType());
  // What a call is given says nothing of the value that it returns.
  const text = receiver?.getText().replace(/\([^]*\)/, '()') ?? '';
  const names = type.getProperties().map(({ name }) => name);
  const isCalled = Boolean(value && callOf(value));
  const isSpelledBy = (name: string) => mentionsIn(env, name, written).length > 0;
  if (isPiece && isFromUnloadedPlugin(checked, access)) return true;
  if (isComponentFile(rendition.path) && (written.startsWith('$') || text === 'this')) return true;
  if (GLOBAL_OBJECT.test(text) || PLACEHOLDER.test(written)) return true;
  if (names.some((name) => nameSimilarity(written, name) > 0.8)) return false;
  if (receiver && rootOf(receiver).getText() === 'expect' && target.testRunner)
    return (
      (!isUnchecked(checked) &&
        !env.installed(DOM_MATCHERS.name) &&
        DOM_MATCHERS.usedWith.test(rendition.written)) ||
      env.project.direct.some((name) => MATCHER_PACKAGE.test(name) && isSpelledBy(name))
    );
  // The types of a page leave out what only some browsers have, and a package that hands such a value on knows better.
  const source = receiver && packageOf(checked, sourceModuleOf(checked, receiver) ?? '');
  if (!isCalled && source && isOfPage(type.getSymbol()?.declarations?.[0]) && isSpelledBy(source))
    return true;
  const has = (...wanted: string[]) => wanted.every((name) => names.includes(name));
  const isOfServer =
    has('headers', 'method', 'url', 'socket') ||
    has('headers', 'method', 'url', 'raw', 'server') ||
    (has('setHeader', 'statusCode') && originOf(type.getSymbol()) === 'node');
  // Node's own server runs no middleware.
  const isRequest = isOfServer && !isBuiltin((receiver && sourceModuleOf(checked, receiver)) ?? '');
  const isOpenInterface = !names.length && Boolean((type.getSymbol()?.flags ?? 0) & ts.SymbolFlags.Interface);
  return (
    isRequest ||
    isOpenInterface ||
    (isCalled && isKeyOfOwnChoice(checked, written)) ||
    appliesUnknownPlugin(checked, access) ||
    (names.includes('decorate') && (isPiece || !isCalled || /\.register\(/.test(rendition.written))) ||
    (text === 'this' && isPiece) ||
    (!isCalled && USERS_OWN.test(text) && originOf(type.getProperties()[0]) === 'package')
  );
}

/** Why a member that the compiler cannot find does not refute the code, if there is a reason. */
export function excuseForMember(checked: Checked, access: Access) {
  if (isMereStrictness(checked, access) || (isUnchecked(checked) && isThereUnseen(checked, access)))
    return 'strictness';
  if (hasUnresolvedBase(checked.checker, access.type)) return 'not-generated';
  // The project's own program holds all that adds to a type.
  return !isTypeChecked(checked) && isOpenToAdditions(checked, access) ? 'added-elsewhere' : undefined;
}
