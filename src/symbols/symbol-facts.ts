import ts from 'typescript';
import { clip, oneLine } from '../core/text.ts';
import { LIB_FOLDER, NODE_TYPES_FOLDER, type Project } from './project.ts';

const { SymbolFlags: Flags } = ts;

/** The symbol behind an import or re-export, with what augmentations have added to it. */
export const resolveAlias = (checker: ts.TypeChecker, symbol: ts.Symbol) =>
  checker.getMergedSymbol(symbol.flags & Flags.Alias ? checker.getAliasedSymbol(symbol) : symbol);

export const isValue = (checker: ts.TypeChecker, symbol: ts.Symbol) =>
  Boolean(resolveAlias(checker, symbol).flags & Flags.Value);

/** `Options` in `import { Options }`, where it names only a type. */
export function importsTypeAsValue(checker: ts.TypeChecker, node: ts.Node) {
  const symbol =
    ts.isImportSpecifier(node) &&
    !ts.isTypeOnlyImportDeclaration(node) &&
    checker.getSymbolAtLocation(node.name);
  return Boolean(symbol && resolveAlias(checker, symbol).declarations && !isValue(checker, symbol));
}

export type Origin = 'language' | 'node' | 'package' | 'workspace';

/** The installed package that a path leads into. */
export const packageInPath = (path: string) => /.*\/node_modules\/((?:@[^/]+\/)?[^/]+)\//.exec(path)?.[1];

let localPackageOf: Project['packageOf'];

/** Parsed files are shared, and one package's own file is another's library. So the program that was opened last decides. */
export const countAsPackages = (packageOf: Project['packageOf']) => void (localPackageOf = packageOf);

export const packageOfFile = (source: ts.SourceFile) =>
  packageInPath(source.fileName) ?? localPackageOf?.(source);

export function originOfFile(source: ts.SourceFile): Origin {
  const { fileName } = source;
  if (fileName.startsWith(`${LIB_FOLDER}/`)) return 'language';
  if (fileName.startsWith('/node_modules/') || fileName.includes(`${NODE_TYPES_FOLDER}/`)) return 'node';
  return packageOfFile(source) ? 'package' : 'workspace';
}

export function originOf(symbol: ts.Symbol | undefined) {
  const declaration = symbol?.declarations?.[0];
  return declaration && originOfFile(declaration.getSourceFile());
}

export function kindOf(checker: ts.TypeChecker, symbol: ts.Symbol) {
  const target = resolveAlias(checker, symbol);
  const { flags } = target;
  if (flags & Flags.Class) return 'class';
  if (flags & Flags.Enum) return 'enum';
  if (flags & Flags.Function) return 'function';
  if (flags & Flags.Method) return 'method';
  if (flags & (Flags.Variable | Flags.Property | Flags.Accessor | Flags.EnumMember)) {
    const type = checker.getTypeOfSymbol(target);
    if (type.getCallSignatures().length) return flags & Flags.Variable ? 'function' : 'method';
    if (type.getConstructSignatures().length) return 'class';
    return flags & Flags.Variable ? 'const' : 'property';
  }
  if (flags & Flags.Interface) return 'interface';
  if (flags & Flags.TypeAlias) return 'type';
  return flags & Flags.Module ? 'namespace' : 'unknown';
}

function isPublic(symbol: ts.Symbol) {
  const declaration = symbol.valueDeclaration;
  const hidden =
    declaration && ts.getCombinedModifierFlags(declaration) & ts.ModifierFlags.NonPublicAccessibilityModifier;
  return !hidden && !/^(__@|#|prototype$|export=$)/.test(symbol.name);
}

export const propertiesOf = (checker: ts.TypeChecker, type: ts.Type) =>
  checker.getPropertiesOfType(checker.getNonNullableType(type)).filter(isPublic);

const isTheLibrarysOwn = (symbol: ts.Symbol) => originOf(symbol) !== 'language';

/** What `symbol.` offers: a namespace's exports, an object's properties, a class's statics. */
export function staticMembersOf(checker: ts.TypeChecker, symbol: ts.Symbol) {
  const target = resolveAlias(checker, symbol);
  const exported = target.flags & Flags.Module ? checker.getExportsOfModule(target).filter(isPublic) : [];
  const properties = target.flags & Flags.Value ? propertiesOf(checker, checker.getTypeOfSymbol(target)) : [];
  const byName = new Map(properties.filter(isTheLibrarysOwn).map((member) => [member.name, member]));
  // A namespace of types may share its name with a value, which is the one that has members to call.
  for (const member of exported)
    if (!byName.has(member.name) || isValue(checker, member)) byName.set(member.name, member);
  return [...byName.values()];
}

/** What a value of this class, interface or type offers. */
export function instanceMembersOf(checker: ts.TypeChecker, symbol: ts.Symbol) {
  const target = resolveAlias(checker, symbol);
  const type =
    target.flags & (Flags.Class | Flags.Interface | Flags.TypeAlias)
      ? checker.getDeclaredTypeOfSymbol(target)
      : target.flags & Flags.Variable &&
        checker.getTypeOfSymbol(target).getConstructSignatures()[0]?.getReturnType();
  return type ? propertiesOf(checker, type).filter(isTheLibrarysOwn) : [];
}

type Documented = ts.Symbol | ts.Signature;

const textOf = (parts: ts.SymbolDisplayPart[] | undefined) =>
  ts
    .displayPartsToString(parts)
    .replace(/\{@link(?:code|plain)?\s+([^}]*?)\s*\}/g, '$1')
    .trim();

export const tagText = (checker: ts.TypeChecker, of: Documented, name: string) => {
  const tag = of.getJsDocTags(checker).find((candidate) => candidate.name === name);
  return tag && textOf(tag.text);
};

/** Some packages keep their whole description in tags. */
export const docsOf = (checker: ts.TypeChecker, of: Documented) =>
  textOf(of.getDocumentationComment(checker)) ||
  tagText(checker, of, 'description') ||
  tagText(checker, of, 'summary') ||
  '';

export function summaryOf(checker: ts.TypeChecker, symbol: ts.Symbol, max = 120) {
  const target = resolveAlias(checker, symbol);
  const text = tagText(checker, target, 'summary') || docsOf(checker, target) || docsOf(checker, symbol);
  return clip(oneLine(text.split(/\n\s*\n|(?<=[a-z)`]\.)\s+(?=[A-Z])/)[0]!), max);
}

export function deprecationNote(declaration: ts.Node) {
  const tag = ts.getJSDocDeprecatedTag(declaration);
  return (
    tag &&
    oneLine(
      (ts.getTextOfJSDocComment(tag.comment) ?? '').replace(
        /\{@link(?:code|plain)?\s*([^}]*?)\s*\}/g,
        '`$1`',
      ),
    )
  );
}

/** The note of a symbol that is deprecated as a whole, and not just in one overload. */
export function deprecationOf(checker: ts.TypeChecker, symbol: ts.Symbol) {
  for (const candidate of new Set([symbol, resolveAlias(checker, symbol)])) {
    const notes = candidate.declarations?.map(deprecationNote) ?? [];
    if (notes.length && notes.every((note) => note !== undefined)) return notes.find(Boolean) ?? '';
  }
}

export const isCallableType = (type: ts.Type) =>
  type.getCallSignatures().length + type.getConstructSignatures().length > 0;
