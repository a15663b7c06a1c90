import ts from 'typescript';
import { partsOf, type Call, type Checked } from './draft.ts';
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

/** The lists of parameters in `...args: [a: A] | [options: O, a: A]`, which is how some packages write overloads. */
export function tuplesOf(checker: ts.TypeChecker, { parameters: [only, second] }: ts.Signature) {
  const lists = only && !second && isRest(only) ? partsOf(checker.getTypeOfSymbol(only)) : [];
  return lists
    .filter((list) => checker.isTupleType(list))
    .map((list) => {
      const {
        labeledElementDeclarations: labels,
        minLength,
        combinedFlags,
      } = (list as ts.TupleTypeReference).target;
      const slots = checker
        .getTypeArguments(list as ts.TypeReference)
        .map((type, at) => ({ name: labels?.[at]?.name.getText() ?? '', type }));
      return { slots, minLength, isOpen: Boolean(combinedFlags & ts.ElementFlags.Variable) };
    });
}
