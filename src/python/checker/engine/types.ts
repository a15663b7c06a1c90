import type { Node, Stars } from './nodes.ts';

// Pyright's bundle has no declarations, and its enums are compiled away. These mirror the parts that the checker reads.

const CATEGORIES = {
  Unknown: 1,
  Any: 2,
  Function: 4,
  Overloaded: 5,
  Class: 6,
  Module: 7,
  Union: 8,
  TypeVar: 9,
};
const DECLARED_AS = { variable: 1, parameter: 2, typeAlias: 4, function: 5, class: 6, import: 8 };
const INSTANTIABLE = 1;

export interface Uri {
  getFilePath(): string;
  isEmpty(): boolean;
}

export interface Declaration {
  type: number;
  node: Node;
  uri: Uri;
  typeAnnotationNode?: Node;
  inferredTypeSource?: Node;
  isDefinedByMemberAccess?: boolean;
  docString?: string;
}

export interface PySymbol {
  getDeclarations(): Declaration[];
  /** A stub has it for its own use, and does not say that the module does. */
  isExternallyHidden(): boolean;
}

export type Symbols = Map<string, PySymbol>;

export interface Parameter {
  category: Stars;
  name?: string;
}

interface Details {
  Unknown: object;
  Any: object;
  TypeVar: object;
  Union: { priv: { subtypes: Type[] } };
  Module: { priv: { fields: Symbols; loaderFields: Symbols; moduleName: string; fileUri: Uri } };
  Overloaded: { priv: { _overloads: Type<'Function'>[] } };
  Function: {
    shared: {
      name: string;
      parameters: Parameter[];
      declaredReturnType?: Type;
      declaration?: Declaration & { node: Node<'Function'> };
      docString?: string;
      deprecatedMessage?: string;
    };
    priv: { boundToType?: Type<'Class'>; strippedFirstParamType?: Type };
  };
  Class: {
    shared: {
      name: string;
      fullName: string;
      fileUri: Uri;
      mro: Type[];
      baseClasses: Type[];
      fields: Symbols;
      declaration?: Declaration;
      effectiveMetaclass?: Type;
      docString?: string;
      deprecatedMessage?: string;
      typedDictEntries?: unknown;
      synthesizeMethodsDeferred?(): void;
    };
    priv: { includeSubclasses?: boolean; literalValue?: unknown; fgetInfo?: { methodType: Type } };
  };
}

export type Category = keyof Details;
export type Type<Of extends Category = Category> = Of extends Category
  ? { kind: Of; category: number; flags: number } & Details[Of]
  : never;

export const isType = <Of extends Category>(type: Type | undefined, ...kinds: Of[]): type is Type<Of> =>
  type !== undefined && kinds.some((kind) => CATEGORIES[kind] === type.category);

export const isDeclaredAs = (declaration: Declaration | undefined, ...kinds: (keyof typeof DECLARED_AS)[]) =>
  kinds.some((kind) => DECLARED_AS[kind] === declaration?.type);

/** Whether it is the class itself, and not one of its instances. */
export const isClassObject = (type: Type | undefined) =>
  isType(type, 'Class') && (type.flags & INSTANTIABLE) !== 0;

export const isNone = (type: Type) => isType(type, 'Class') && type.shared.name === 'NoneType';

export const subtypesOf = (type: Type): Type[] => (isType(type, 'Union') ? type.priv.subtypes : [type]);

export const overloadsOf = (type: Type | undefined) =>
  isType(type, 'Overloaded') ? type.priv._overloads : isType(type, 'Function') ? [type] : [];

export const classesOf = ({ shared }: Type<'Class'>) => shared.mro.filter((each) => isType(each, 'Class'));

export const derivesFrom = (type: Type<'Class'>, fullName: string) =>
  classesOf(type).some(({ shared }) => shared.fullName === fullName);

/** What a class declares itself, with the methods that `dataclass` and its like make for it. */
export function fieldsOf({ shared }: Type<'Class'>) {
  shared.synthesizeMethodsDeferred?.();
  return shared.fields;
}

export const classNodeOf = ({ shared }: Type<'Class'>) =>
  isDeclaredAs(shared.declaration, 'class') ? (shared.declaration!.node as Node<'Class'>) : undefined;

export interface Evaluator {
  getType(node: Node): Type | undefined;
  getTypeOfClass(node: Node<'Class'>): { classType: Type<'Class'> } | undefined;
  getTypeOfFunction(node: Node<'Function'>): { functionType: Type<'Function'> } | undefined;
  getDeclInfoForNameNode(node: Node<'Name'>): { decls: Declaration[] } | undefined;
  resolveAliasDeclaration(
    declaration: Declaration,
    resolveLocalNames: boolean,
    options: { allowExternallyHiddenAccess: boolean },
  ): Declaration | undefined;
  lookUpSymbolRecursive(node: Node, name: string, honorCodeFlow: boolean): { symbol: PySymbol } | undefined;
  getEffectiveTypeOfSymbol(symbol: PySymbol): Type;
  getInferredReturnType(type: Type<'Function'>): Type;
  makeTopLevelTypeVarsConcrete(type: Type): Type;
  assignType(destination: Type, source: Type): boolean;
  printType(type: Type, options?: { printUnknownWithAny?: boolean; omitTypeArgsIfUnknown?: boolean }): string;
  getTypeCacheEntryCount(): number;
}
