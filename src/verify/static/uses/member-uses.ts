import ts from 'typescript';
import { readText } from '../../../packages/file-view.ts';
import { isBuiltin } from '../../../packages/node/builtin-names.ts';
import { isOfMock } from '../../../symbols/setting/frameworks.ts';
import { originOf } from '../../../symbols/symbol-facts.ts';
import {
  accessedName,
  importOf,
  isAccess,
  isAssigned,
  isTested,
  rootOf,
  sourceModuleOf,
  unwrapped,
  usesOf,
  type MemberAccess,
} from '../bindings.ts';
import { labelOf, packageDeclaring, placeOf, type Checked } from '../draft.ts';
import { packageOf } from '../imports.ts';
import { modulesUsed, typedModule } from '../modules.ts';
import { mentionsIn } from '../package-source.ts';
import { isKnownMember, isLanguageMember } from '../platform-names.ts';
import { isAny, typeOf, typeUnderAny } from '../type-behind.ts';
import { isKeptApart, UNWATCHED, watchOn, type Survey, type Use } from './use.ts';

/** What servers and pages hand to a callback. Nothing in the code says which package they are of. */
const HANDLER_PARAMETER =
  /^_?(req|res|request|response|reply|ctx|next|e|ev|evt|event|err|error|props|console)$/;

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

const looksForPage = ({ env, target }: Checked, specifier: string) =>
  !(target.name === 'node' && target.certain) &&
  env.memo(`page:${specifier}`, () =>
    /\bwindow\.document\b|\btypeof document\b/.test(
      readText(env.packages, env.bundledFileOf(specifier) ?? '') ?? '',
    ),
  );

function isImportedAndUnused(checked: Checked, plugin: ts.SourceFile) {
  const locals = modulesUsed(checked)
    .filter(({ literal }) => typedModule(checked, literal)?.declarations?.includes(plugin))
    .map(({ literal }) => (literal.parent as ts.ImportDeclaration).importClause?.name);
  return locals.length > 0 && locals.every((local) => local && !usesOf(checked, local).length);
}

/** What a run should look for in a member that a package's types declare. */
function ofDeclared(survey: Survey, use: Use, member: ts.Symbol, holder: string, specifier: string): Use {
  if (member.flags & (ts.SymbolFlags.Optional | ts.SymbolFlags.EnumMember | ts.SymbolFlags.ConstEnum))
    return { ...use, ...UNWATCHED };
  const plugin = pluginOf(member);
  const pluginUnused = plugin && isImportedAndUnused(survey, plugin);
  return {
    ...use,
    ...(plugin && { fromModule: undefined, path: pluginUnused ? use.path : undefined, pluginUnused }),
    mayNeedPage: !isKeptApart(member) && looksForPage(survey, specifier),
    unspelled: isKeptApart(member) && !mentionsIn(survey.env, holder, use.name).length,
  };
}

/** Each `receiver.name` that is, or may be, a use of a package. `untyped` are the imported modules that have no types. */
export function memberUsesIn(survey: Survey, untyped: string[]): Use[] {
  const { checker, env, nodes, packages } = survey;
  const accesses = nodes
    .filter(isAccess)
    .filter((node) => !ts.isPartOfTypeNode(node) && !ts.isJsxClosingElement(node.parent));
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

  function useAt(node: MemberAccess): Use | undefined {
    const { expression } = node;
    const name = accessedName(node);
    const range = placeOf(survey, name);
    if (
      !range ||
      guarded.has(name.text) ||
      ts.isPrivateIdentifier(name) ||
      expression.kind === ts.SyntaxKind.SuperKeyword
    )
      return undefined;
    const hidden = typeUnderAny(survey, expression);
    const type = hidden ?? typeOf(survey, expression);
    const member = checker.getSymbolAtLocation(name) ?? type.getNonNullableType().getProperty(name.text);
    const specifier = sourceModuleOf(survey, expression) ?? '';
    const declaring = packageDeclaring(member?.declarations?.[0]);
    const holder =
      (declaring && env.installed(declaring) && declaring) ||
      (!isBuiltin(specifier) && packageOf(survey, specifier));
    const binding = importOf(survey, unwrapped(expression));
    const use: Use = {
      name: name.text,
      range,
      ...watchOn(survey, expression, node),
      types: 'declared',
      onModule: Boolean(binding),
      unspelled: false,
      owner: holder ? labelOf(env, binding?.specifier ?? holder) : 'its value has no type',
    };
    const as = (types: Use['types'], owner: string) => ({
      ...use,
      types,
      unspelled: survey.isUnspelled(name.text, owner),
    });

    if (survey.isDisputed(name)) return holder ? as('disputed', holder) : undefined;
    if (member?.declarations)
      return holder && originOf(member) === 'package'
        ? ofDeclared(survey, use, member, holder, binding?.specifier ?? holder)
        : undefined;
    if (isOfMock(survey.target, name.text)) return undefined;
    // What a package returns as `any` is mostly data, on which `map` or `trim` is no use of that package.
    const isTelling = use.called && !isLanguageMember(env, name.text) && !ownNames.has(name.text);
    if (holder)
      return binding || isTelling || (hidden && use.called) || untyped.includes(specifier)
        ? as('none', holder)
        : undefined;
    const mayBeOfPackage =
      packages.length > 0 &&
      isAny(type) &&
      !isBuiltin(specifier) &&
      !(
        isTelling &&
        HANDLER_PARAMETER.test(rootOf(expression).getText()) &&
        isKnownMember(survey, name.text)
      );
    return isTelling && mayBeOfPackage ? { ...use, types: 'unknown' } : undefined;
  }
  return accesses.flatMap((node) => useAt(node) ?? []);
}
