import ts from 'typescript';
import { printType } from '../../symbols/print.ts';
import { partsOf } from '../static/draft.ts';

export interface Field {
  optional: boolean;
  shape: Shape;
}

export type Variant =
  | { is: 'anything' | 'null' | 'string' | 'number' }
  | { is: 'literal'; value: string | number | boolean }
  | { is: 'array'; at(index: number): Shape | undefined }
  | { is: 'object'; fields: Map<string, Field>; rest?: Shape };

/** A type as JSON can meet it. Its variants are worked out when data gets there, so recursive types end. */
export interface Shape {
  text(): string;
  variants(): Variant[];
}

const once = <T>(make: () => T) => {
  let made: T | undefined;
  return () => (made ??= make());
};

export function createShapes(checker: ts.TypeChecker) {
  const shapes = new Map<ts.Type, Shape>();

  function variantOf(type: ts.Type): Variant | [] {
    const { TypeFlags } = ts;
    const has = (flags: number) =>
      (type.isIntersection() ? type.types : [type]).some((part) => part.flags & flags);
    if (has(TypeFlags.Any | TypeFlags.Unknown | TypeFlags.TypeParameter)) return { is: 'anything' };
    if (has(TypeFlags.Null)) return { is: 'null' };
    if (type.isStringLiteral() || type.isNumberLiteral()) return { is: 'literal', value: type.value };
    if (has(TypeFlags.BooleanLiteral)) return { is: 'literal', value: checker.typeToString(type) === 'true' };
    if (has(TypeFlags.StringLike)) return { is: 'string' };
    if (has(TypeFlags.NumberLike)) return { is: 'number' };
    if (has(TypeFlags.NonPrimitive) || checker.typeToString(type) === '{}') return { is: 'anything' };
    // JSON has no undefined, bigint, function, Date or Map, so nothing in a sample can be one.
    if (!has(TypeFlags.Object) || type.getCallSignatures().length) return [];
    if (checker.isTupleType(type)) {
      const { elementFlags } = (type as ts.TupleTypeReference).target;
      const elements = checker.getTypeArguments(type as ts.TypeReference);
      const rest = elements[elementFlags.findIndex((flags) => flags & ts.ElementFlags.Variable)];
      return {
        is: 'array',
        at: (index) => shapeOrNone(index < elementFlags.length ? elements[index] : rest),
      };
    }
    if (checker.isArrayLikeType(type))
      return { is: 'array', at: () => shapeOrNone(type.getNumberIndexType()) };
    if (/^(Date|Map|Set|RegExp|URL|Promise)$/.test(type.getSymbol()?.name ?? '') && hasMethods(type))
      return [];
    const fields = checker
      .getPropertiesOfType(type)
      .filter(({ flags, name }) => !(flags & ts.SymbolFlags.Method) && !name.startsWith('__@'))
      .map((property) => {
        const declared = checker.getTypeOfSymbol(property);
        const optional = partsOf(declared).some(({ flags }) => flags & TypeFlags.Undefined);
        return [
          property.name,
          {
            optional: optional || Boolean(property.flags & ts.SymbolFlags.Optional),
            shape: shapeOf(declared),
          },
        ] as const;
      });
    return {
      is: 'object',
      fields: new Map(fields),
      rest: shapeOrNone(type.getStringIndexType() ?? type.getNumberIndexType()),
    };
  }

  const hasMethods = (type: ts.Type) =>
    type.getProperties().some(({ flags }) => flags & ts.SymbolFlags.Method);
  const shapeOrNone = (type: ts.Type | undefined) => type && shapeOf(type);

  function shapeOf(type: ts.Type): Shape {
    if (!shapes.has(type))
      shapes.set(type, {
        text: once(() => printType(checker, type, 80)),
        variants: once(() => partsOf(type).flatMap(variantOf)),
      });
    return shapes.get(type)!;
  }

  return shapeOf;
}
