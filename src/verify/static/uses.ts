import ts from 'typescript';
import { isBuiltin } from '../../packages/node/builtin-names.ts';
import { isRequireCall } from '../../symbols/commonjs-style.ts';
import type { Range } from '../../symbols/project.ts';
import { originOf, resolveAlias } from '../../symbols/symbol-facts.ts';
import {
  accessedName,
  declarationOf,
  importOf,
  isAccess,
  isAssigned,
  isTested,
  rootOf,
  sourceModuleOf,
  unwrapped,
  usesOf,
  type MemberAccess,
} from './bindings.ts';
import { callOf } from './candidates.ts';
import { isCall, labelOf, packageDeclaring, placeOf, type Checked, type Draft } from './draft.ts';
import { packageOf } from './imports.ts';
import { modulesUsed, typedModule } from './modules.ts';
import { mentionsIn } from './package-source.ts';
import { isLanguageMember } from './platform-names.ts';
import { isAny, typeOf } from './type-behind.ts';

/** One use of a package: `receiver.name`, or an imported name itself. A run can hold it against the real values. */
export interface Use {
  name: string;
  range: Range;
  /** Given when it is not in the file that was checked. */
  file?: string;
  /** Where the receiver is in the text, if it is an expression that can be watched. */
  receiver?: { start: number; end: number };
  /** The receiver is itself what is called, and has no member to look for. */
  isCallee?: boolean;
  /** The receiver's text, if it can be read again when the program ends, without calling anything. */
  path?: string;
  /** How a program of its own can get at the receiver. */
  fromModule?: { specifier: string; mode: 'import' | 'require'; members: string[] };
  /** `disputed` is what the compiler says is not there. `unknown` is on a value that may or may not be a package's. */
  types: 'declared' | 'none' | 'disputed' | 'unknown';
  called: boolean;
  /** Called with `?.()`, so that its absence would go unnoticed. */
  optional?: boolean;
  /** A call outside any branch, which a run that ended well has therefore made. */
  unconditional: boolean;
  /** The receiver is the import itself. */
  onModule: boolean;
  /** The packages' JavaScript never spells the name. Looked up only where the types cannot be relied on. */
  unspelled: boolean;
  /** Only a plugin declares it, and the code imports that plugin without doing anything with it. */
  pluginUnused?: boolean;
  owner: string;
}

/** What servers and pages hand to a callback. Nothing in the code says which package they are of. */
const HANDLER_PARAMETER =
  /^_?(req|res|request|response|reply|ctx|next|e|ev|evt|event|err|error|props|console)$/;

const isUnconditional = (node: ts.Node) =>
  !ts.findAncestor(
    node,
    (above) =>
      ts.isBlock(above) ||
      ts.isFunctionLike(above) ||
      ts.isIfStatement(above) ||
      ts.isConditionalExpression(above) ||
      ts.isBinaryExpression(above) ||
      ts.isIterationStatement(above, false) ||
      ts.isCaseBlock(above) ||
      ts.isClassLike(above) ||
      ts.isOptionalChain(above),
  );

function readablePath(checked: Checked, node: ts.Expression): string | undefined {
  const inner = unwrapped(node);
  if (ts.isPropertyAccessExpression(inner)) {
    const above = readablePath(checked, inner.expression);
    return above && `${above}.${inner.name.text}`;
  }
  const declared = ts.isIdentifier(inner) ? declarationOf(checked, inner) : undefined;
  const variable =
    declared && ts.isBindingElement(declared) ? ts.walkUpBindingElementsAndPatterns(declared) : declared;
  const isFixed =
    variable &&
    ts.isVariableDeclaration(variable) &&
    variable.parent.parent?.parent === checked.source &&
    (variable.parent.flags & ts.NodeFlags.Const || importOf(checked, inner));
  return isFixed || importOf(checked, inner)?.declaration ? inner.getText() : undefined;
}

function fromModule(checked: Checked, node: ts.Expression): Use['fromModule'] {
  const inner = unwrapped(node);
  if (ts.isPropertyAccessExpression(inner)) {
    const above = fromModule(checked, inner.expression);
    return above && { ...above, members: [...above.members, inner.name.text] };
  }
  const binding = importOf(checked, inner);
  if (!binding || !packageOf(checked, binding.specifier)) return undefined;
  const { specifier, form, local, literal } = binding;
  const named = (local.parent as ts.ImportSpecifier).propertyName?.text ?? local.text;
  const members = { default: ['default'], named: [named], namespace: [], require: [] }[form];
  return { specifier, mode: isRequireCall(literal.parent) ? 'require' : 'import', members };
}

/** The file of the plugin whose declarations add a member. It exists only once that plugin has been applied. */
function pluginOf(member: ts.Symbol) {
  const isAddition = (above: ts.Node) =>
    ts.isModuleDeclaration(above) &&
    ts.isStringLiteral(above.name) &&
    ts.isExternalModule(above.getSourceFile());
  const { declarations = [] } = member;
  return declarations.every((each) => ts.findAncestor(each, isAddition))
    ? declarations[0]?.getSourceFile()
    : undefined;
}

export function usesIn(checked: Checked, drafts: Draft[]): Use[] {
  const { checker, env, nodes, rendition, project } = checked;
  const modules = [...modulesUsed(checked)].map(({ literal }) => literal);
  const packages = [...new Set(modules.flatMap(({ text }) => packageOf(checked, text) || []))];
  const accesses = nodes.filter(isAccess).filter((node) => !ts.isPartOfTypeNode(node));
  const guarded = new Set(
    accesses
      .filter((node) => (isTested(node) && !isAccess(node.parent)) || isAssigned(node))
      .map((node) => accessedName(node).text),
  );
  const ownNames = new Set(
    nodes
      .filter((node) => ts.isClassElement(node) || ts.isObjectLiteralElement(node))
      .map(({ name }) => name?.getText()),
  );
  // After an exit or with a handler of errors, a run that ended well need not have got to every line.
  const mayEndEarly = Object.values(project.files).some((text) =>
    /\bprocess\s*\.\s*(exit|on|once)\b|['"](node:)?process['"]/.test(text),
  );
  const isUnspelled = (name: string, holder: string) =>
    [holder, ...packages].every((each) => !mentionsIn(env, each, name).length);
  const disputeAt = (node: ts.Node) =>
    drafts.some(
      (draft) =>
        draft.node === node &&
        /^(unknown-(member|export)|default-vs-named|added-elsewhere)$/.test(draft.kind),
    );

  function watched(receiver: ts.Expression, use: ts.Node) {
    const called = Boolean(callOf(use));
    return {
      receiver: rendition.writtenSpan(receiver.getStart(), receiver.end),
      path: readablePath(checked, receiver),
      fromModule: fromModule(checked, receiver),
      called,
      optional: ts.isCallExpression(use.parent) && Boolean(use.parent.questionDotToken),
      unconditional: called && !mayEndEarly && isUnconditional(use),
    };
  }

  function isUnused(plugin: ts.SourceFile) {
    const clauses = modules.flatMap((literal) =>
      typedModule(checked, literal)?.declarations?.includes(plugin)
        ? [(literal.parent as ts.ImportDeclaration).importClause?.name]
        : [],
    );
    return clauses.length > 0 && clauses.every((local) => local && !usesOf(checked, local).length);
  }

  function memberUse(node: MemberAccess): Use | undefined {
    const { expression } = node;
    const name = accessedName(node);
    const range = placeOf(checked, name);
    if (
      !range ||
      guarded.has(name.text) ||
      ts.isPrivateIdentifier(name) ||
      expression.kind === ts.SyntaxKind.SuperKeyword
    )
      return undefined;
    const type = typeOf(checked, expression);
    const member = checker.getSymbolAtLocation(name) ?? type.getNonNullableType().getProperty(name.text);
    const specifier = sourceModuleOf(checked, expression);
    const declaring = packageDeclaring(member?.declarations?.[0]);
    const holder =
      (declaring && env.installed(declaring) && declaring) ||
      (specifier && !isBuiltin(specifier) && packageOf(checked, specifier));
    const binding = importOf(checked, unwrapped(expression));
    const base = {
      name: name.text,
      range,
      ...watched(expression, node),
      onModule: Boolean(binding),
      unspelled: false,
    };
    const declared = member && originOf(member) === 'package';
    // The compiler lets a call pass on `any`, and on a type that is so wide that the call was excused.
    const untyped = !member?.declarations && !disputeAt(name);
    const isEveryday = isLanguageMember(env, name.text) || ownNames.has(name.text);
    const isUntypedPackage = drafts.some(
      (draft) => draft.kind === 'untyped-import' && draft.symbol === specifier,
    );

    if (untyped && !isUntypedPackage && !(holder && (binding || !isEveryday) && (base.called || binding))) {
      const mayBeInvented =
        base.called &&
        !isEveryday &&
        packages.length > 0 &&
        isAny(type) &&
        !(specifier && isBuiltin(specifier));
      const isHandlers = HANDLER_PARAMETER.test(rootOf(expression).getText());
      return mayBeInvented && !isHandlers
        ? { ...base, types: 'unknown', owner: 'its value has no type' }
        : undefined;
    }
    if (!holder || !(disputeAt(name) || untyped || declared)) return undefined;
    const owner = labelOf(env, binding?.specifier ?? holder);
    if (!declared)
      return {
        ...base,
        types: untyped ? 'none' : 'disputed',
        unspelled: isUnspelled(name.text, holder),
        owner,
      };

    const erased =
      member.flags & (ts.SymbolFlags.Optional | ts.SymbolFlags.EnumMember | ts.SymbolFlags.ConstEnum);
    const isApart = member.declarations![0]!.getSourceFile().fileName.includes('/@types/');
    const plugin = pluginOf(member);
    const pluginUnused = plugin && isUnused(plugin);
    return {
      ...base,
      ...(plugin && { fromModule: undefined, path: pluginUnused ? base.path : undefined, pluginUnused }),
      ...(erased && { receiver: undefined, path: undefined, fromModule: undefined }),
      types: 'declared',
      unspelled: isApart && !erased && !mentionsIn(env, holder, name.text).length,
      owner,
    };
  }

  /** An imported name that is called, rendered or passed on. As a receiver, its member is the use. */
  function nameUse(node: ts.Identifier): Use | undefined {
    const isDeclaration =
      (node.parent as ts.NamedDeclaration).name === node && !ts.isShorthandPropertyAssignment(node.parent);
    const isMention =
      isDeclaration ||
      isAccess(node.parent) ||
      ts.isJsxClosingElement(node.parent) ||
      ts.isImportSpecifier(node.parent) ||
      ts.isBindingElement(node.parent) ||
      ts.isQualifiedName(node.parent);
    const binding = isMention ? undefined : importOf(checked, node);
    const range = binding && packageOf(checked, binding.specifier) && placeOf(checked, node);
    if (!binding || !range) return undefined;
    const isTyped = typedModule(checked, binding.literal) !== undefined;
    const base = {
      name: node.text,
      range,
      ...watched(node, node),
      isCallee: true,
      onModule: true,
      unspelled: false,
      owner: labelOf(env, binding.specifier),
    };
    const isDisputed = drafts.some(
      (draft) =>
        draft.about === node && /^(default-vs-named|type-error)$/.test(draft.kind) && isCall(node.parent),
    );
    const types = isDisputed ? 'disputed' : isTyped ? 'declared' : 'none';
    const isApart =
      checker.getSymbolAtLocation(node) &&
      resolveAlias(checker, checker.getSymbolAtLocation(node)!)
        .declarations?.[0]?.getSourceFile()
        .fileName.includes('/@types/');
    const isWorthWatching =
      base.called &&
      (types === 'disputed' ||
        (types === 'none' && binding.form !== 'named') ||
        (types === 'declared' &&
          isApart &&
          binding.form === 'named' &&
          isUnspelled(node.text, packageOf(checked, binding.specifier)!)));
    return isWorthWatching
      ? { ...base, types, unspelled: types === 'declared' }
      : { ...base, types, receiver: undefined, path: undefined, fromModule: undefined };
  }

  /** A name taken from a module whose types lack it, or that has no types. Only the module itself can say. */
  function importUse(element: ts.ImportSpecifier | ts.BindingElement): Use | undefined {
    const name = element.propertyName ?? element.name;
    const binding = importOf(checked, element.name);
    const holder = binding && packageOf(checked, binding.specifier);
    const range = placeOf(checked, name);
    const isOutermost =
      ts.isImportSpecifier(element) ||
      (ts.isVariableDeclaration(element.parent.parent) && !element.initializer && !element.dotDotDotToken);
    if (!binding || !holder || !range || !ts.isIdentifier(name) || !isOutermost) return undefined;
    const isValueUse = (use: ts.Node) => !ts.findAncestor(use, ts.isTypeNode) && !isTested(use);
    const isUntyped =
      !typedModule(checked, binding.literal) && usesOf(checked, binding.local).some(isValueUse);
    if (!isUntyped && !disputeAt(name)) return undefined;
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
      unspelled: isUnspelled(name.text, holder),
      owner: labelOf(env, binding.specifier),
    };
  }

  function useAt(node: ts.Node) {
    if (isAccess(node))
      return ts.isPartOfTypeNode(node) || ts.isJsxClosingElement(node.parent) ? undefined : memberUse(node);
    if (ts.isImportSpecifier(node) || ts.isBindingElement(node)) return importUse(node);
    return ts.isIdentifier(node) ? nameUse(node) : undefined;
  }

  return nodes.flatMap((node) => useAt(node) ?? []);
}
