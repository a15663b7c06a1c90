import ts from 'typescript';
import { groupBy } from '../../core/group-by.ts';
import { wholeWord } from '../../core/text.ts';
import { readText } from '../../packages/file-view.ts';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { augmentationsOf } from '../../symbols/augmentations.ts';
import { nodesIn } from '../../symbols/positions.ts';
import { isComponentFile } from '../../symbols/project.ts';
import { DOM_MATCHERS, isOfMock, MATCHER_PACKAGE } from '../../symbols/setting/frameworks.ts';
import { nameSimilarity } from '../../symbols/similarity.ts';
import { isCallableType, originOf } from '../../symbols/symbol-facts.ts';
import type { Access } from './access.ts';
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
import { namesSpelled, perFile } from './node-index.ts';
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

/** The names that the code assigns to something, and those that it gives to a call, each with the callee's. */
const additionsIn = perFile(({ nodes }: Checked) => ({
  assigned: new Set(
    nodes
      .filter(isAccess)
      .filter(isAssigned)
      .map((node) => accessedName(node).text),
  ),
  given: nodes.flatMap((node) => {
    const named = ts.isStringLiteralLike(node) ? node : ts.isObjectLiteralElement(node) && node.name;
    const call = named && (node === named ? node.parent : node.parent.parent);
    const callee = call && isCall(call) ? calleeName(call).getText() : '';
    return named && 'text' in named && EXTENDS.test(callee) ? { text: named.text, callee } : [];
  }),
}));

/** Whether the code gives the member itself, by an assignment or by a call such as `decorate('name', …)`. */
function isAddedByCode(checked: Checked, name: string) {
  const { assigned, given } = additionsIn(checked);
  // What is defined under one name often comes with variants of it, such as `nameAsync`.
  const isVariant = (text: string, callee: string) =>
    callee.startsWith('define') && text.length > 3 && name.startsWith(text);
  return assigned.has(name) || given.some(({ text, callee }) => text === name || isVariant(text, callee));
}

/** The props that the code gives to components that it declares itself. */
const propsOfOwnComponents = perFile(
  (checked: Checked) =>
    new Set(
      checked.nodes.filter(ts.isJsxAttribute).flatMap(({ name, parent }) => {
        const tag = parent.parent.tagName as ts.Expression;
        return /^[A-Z]\w*$/.test(tag.getText()) && !importOf(checked, tag) ? name.getText() : [];
      }),
    ),
);

const spellingOf = (node: ts.Node) => node.getText().replaceAll('?.', '.');

/** How each member is spelled that the code both asks for, as feature detection does, and uses. */
const detectedIn = perFile(({ nodes }: Checked) => {
  const isDetected = (all: ts.Node[]) =>
    all.length > 1 && all.some((node) => isTested(node) && !ts.isPropertyAccessExpression(node.parent));
  return new Set(
    [...groupBy(nodes.filter(isAccess), spellingOf)].flatMap(([text, all]) => (isDetected(all) ? text : [])),
  );
});

const pluginCallsIn = perFile(({ nodes }: Checked) =>
  nodes.filter(isCall).filter((call) => /^(plugin|addPlugin|extend|mixin)$/.test(calleeName(call).getText())),
);

/** A generic type may have the member for some arguments, and a value without types does not say which it was given. */
const dependsOnUntyped = ({ aliasSymbol, aliasTypeArguments = [] }: ts.Type, name: string) =>
  aliasTypeArguments.some(isAny) &&
  aliasSymbol!.declarations!.some((alias) =>
    [...nodesIn(alias), ...nodesIn(alias.getSourceFile())].some(
      (node) =>
        ts.isTypeElement(node) &&
        node.name?.getText() === name &&
        ts.findAncestor(node, ts.isConditionalTypeNode),
    ),
  );

/** Whether a complaint about a missing member says nothing about an API. */
function isMereStrictness(checked: Checked, { type, written, value, receiver }: Access) {
  const { checker, env } = checked;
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
  return (
    (isAddedByCode(checked, written) &&
      !members.some(({ name }) => name !== written && name.toLowerCase() === written.toLowerCase())) ||
    // Plain JavaScript has no way to declare the props of a component that a package makes for it.
    (!checked.hasTypes && propsOfOwnComponents(checked).has(written) && !(value && callOf(value))) ||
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
    (value !== undefined && detectedIn(checked).has(spellingOf(value)))
  );
}

/** Whether a plugin that is installed adds the member, once some file of the project has loaded it. */
function isFromUnloadedPlugin(checked: Checked, { receiver, written }: Access) {
  const specifier = receiver && sourceModuleOf(checked, receiver);
  const files = specifier ? [...augmentationsOf(checked.env, specifier).keys()] : [];
  return files.some((file) => wholeWord(written).test(readText(checked.env.packages, file)!));
}

/** Whether the code gives a package the name as a key, as with a logger's levels, where any key would do. */
const isKeyOfOwnChoice = (checked: Checked, name: string) =>
  namesSpelled(checked, name)
    .filter((node) => ts.isIdentifier(node) && (node.parent as ts.NamedDeclaration).name === node)
    .map((node) => node.parent.parent)
    .filter(ts.isObjectLiteralExpression)
    .map((literal) => checked.checker.getContextualType(literal)?.getNonNullableType())
    .some((wanted) => wanted?.getStringIndexType() && originOf(wanted.getSymbol()) === 'package');

/** Whether the code hands the value's package a plugin that has no types here. */
function appliesUnknownPlugin(checked: Checked, { receiver }: Access) {
  const source = receiver && sourceModuleOf(checked, receiver);
  // A plugin that is given to one of a package's objects adds nothing to the package itself.
  const isOnModule = receiver && importOf(checked, receiver);
  return pluginCallsIn(checked)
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
