import ts from 'typescript';
import type { Call, Checked } from './draft.ts';
import { typeOf } from './type-behind.ts';

export const OPTIONS_NAME = /opt(ion)?s?$|conf(ig(uration)?)?$|settings$|params$|init$|cfg$/i;

/** Every way that the callee could be called, with its type parameters not filled in. */
export function overloadsOf(checked: Checked, call: Call) {
  const type = typeOf(checked, call.expression).getNonNullableType();
  const constructs = ts.isNewExpression(call) || call.expression.kind === ts.SyntaxKind.SuperKeyword;
  return constructs ? type.getConstructSignatures() : type.getCallSignatures();
}

const isRest = ({ valueDeclaration }: ts.Symbol) =>
  Boolean(valueDeclaration && ts.isParameter(valueDeclaration) && valueDeclaration.dotDotDotToken);

export function parameterAt(checker: ts.TypeChecker, signature: ts.Signature, at: number) {
  const last = signature.parameters.at(-1);
  const parameter = signature.parameters[at] ?? (last && isRest(last) ? last : undefined);
  if (!parameter) return undefined;
  const type = isRest(parameter)
    ? signature.getTypeParameterAtPosition(at)
    : checker.getTypeOfSymbol(parameter);
  return { name: parameter.name, type };
}

export function takesCount(checker: ts.TypeChecker, { parameters }: ts.Signature, count: number) {
  const optional = ({ valueDeclaration: declared }: ts.Symbol) =>
    !declared || !ts.isParameter(declared) || checker.isOptionalParameter(declared);
  return (
    (count <= parameters.length || parameters.some(isRest)) &&
    parameters.slice(count).every((parameter) => optional(parameter) || isRest(parameter))
  );
}
