import ts from 'typescript';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { originOf } from '../../symbols/symbol-facts.ts';
import { literalBehind } from './bindings.ts';
import { partsOf, type Call, type Checked } from './draft.ts';
import { overloadsOf, parameterAt, takesCount } from './signatures.ts';

const { TypeFlags: Flags } = ts;

/**
 * Whether the value could well be what `target` wants, although the compiler cannot prove it: it may be
 * undefined, its literal type was widened, or it is one of several things. Those are matters of
 * strictness, and say nothing against the API.
 */
export function mayFit(checked: Checked, expression: ts.Expression, given: ts.Type, depth = 0): boolean {
  const { checker } = checked;
  const target = given.flags & Flags.Instantiable ? checker.getBaseConstraintOfType(given) : given;
  const value = literalBehind(checked, expression);
  const type = ts.isStringLiteralLike(value)
    ? checker.getStringLiteralType(value.text)
    : checker.getTypeAtLocation(value);
  const declared = checker.getTypeAtLocation(expression);
  if (
    !target ||
    // What an empty array or an untyped mock is inferred to take.
    target.flags & Flags.Never ||
    depth > 5 ||
    declared.flags & Flags.Unknown ||
    [type, ...partsOf(declared)].some(
      (part) =>
        !(part.flags & Flags.Undefined && part !== declared) && checker.isTypeAssignableTo(part, target),
    )
  )
    return true;

  return partsOf(target).some((part) => {
    if (ts.isObjectLiteralExpression(value)) return objectMayFit(checked, value, part, depth);
    if (ts.isArrayLiteralExpression(value) && checker.isArrayLikeType(part))
      return value.elements.every((element, at) => {
        const slot = part.getProperty(String(at));
        const wanted = slot ? checker.getTypeOfSymbol(slot) : part.getNumberIndexType();
        return (
          ts.isSpreadElement(element) || (wanted !== undefined && mayFit(checked, element, wanted, depth + 1))
        );
      });
    if (ts.isFunctionLike(value)) return !checked.hasTypes && part.getCallSignatures().length > 0;
    const widened = partsOf(type).some(
      ({ flags }) =>
        (flags & Flags.String && part.flags & Flags.StringLike) ||
        (flags & Flags.Number && part.flags & Flags.NumberLike),
    );
    // The same bytes under two names: Buffer, and the typed arrays of newer declarations.
    const bytes =
      [type, part].every((each) =>
        /^(Buffer|Uint8Array|ArrayBufferView)$/.test(each.getSymbol()?.name ?? ''),
      ) && part.getSymbol()?.name !== 'Buffer';
    // A package's declarations for `import` and for `require` are two copies, which the compiler holds apart.
    const needed = part.getProperties().filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
    const isCopy =
      needed.length > 2 &&
      originOf(needed[0]) === 'package' &&
      needed.every(({ name }) => originOf(type.getProperty(name)) === 'package');
    return widened || bytes || isCopy;
  });
}

function objectMayFit(checked: Checked, value: ts.ObjectLiteralExpression, target: ts.Type, depth: number) {
  const { checker } = checked;
  if (!(target.flags & (Flags.Object | Flags.Intersection)) || target.getCallSignatures().length)
    return false;
  const given = checker.getPropertiesOfType(checker.getTypeAtLocation(value));
  const required = checker
    .getPropertiesOfType(target)
    .filter(({ flags }) => !(flags & ts.SymbolFlags.Optional));
  if (
    !saysLeftOut(value.getText()) &&
    !required.every(({ name }) => given.some((property) => property.name === name))
  )
    return false;
  return given.every(({ name, valueDeclaration: declaration }) => {
    const slot = target.getProperty(name);
    const wanted = slot ? checker.getTypeOfSymbol(slot) : target.getStringIndexType();
    const inner =
      declaration &&
      (ts.isPropertyAssignment(declaration)
        ? declaration.initializer
        : ts.isShorthandPropertyAssignment(declaration)
          ? declaration.name
          : undefined);
    return wanted !== undefined && (inner ? mayFit(checked, inner, wanted, depth + 1) : !checked.hasTypes);
  });
}

export function argumentsMayFit(checked: Checked, call: Call) {
  const { checker } = checked;
  const given = [...(call.arguments ?? [])];
  if (given.some(ts.isSpreadElement)) return true;
  const hasGap = saysLeftOut(call.getText().slice((given.at(-1) ?? call.expression).end - call.getStart()));
  const overloads = overloadsOf(checked, call);
  // A lone signature has had its type parameters inferred, which makes the comparison sharper.
  const signatures =
    overloads.length === 1 ? [checker.getResolvedSignature(call) ?? overloads[0]!] : overloads;
  return signatures.some(
    (signature) =>
      (takesCount(checker, signature, given.length) ||
        (hasGap && given.length < signature.parameters.length)) &&
      given.every(
        (argument, at) =>
          (!checked.hasTypes &&
            takesWhatWasInferred(checker, signature.parameters[at] ?? signature.parameters.at(-1)!)) ||
          mayFit(checked, argument, parameterAt(checker, signature, at)!.type),
      ),
  );
}

/** `set(value: T)`, where nothing but an earlier value of the user's own says what T is. */
function takesWhatWasInferred(checker: ts.TypeChecker, { valueDeclaration: declared }: ts.Symbol) {
  const isOpen = (node: ts.TypeNode): boolean => {
    if (ts.isUnionTypeNode(node)) return node.types.some(isOpen);
    if (ts.isArrayTypeNode(node)) return isOpen(node.elementType);
    const type = checker.getTypeFromTypeNode(node);
    return type.isTypeParameter() && !type.getConstraint();
  };
  return Boolean(declared && ts.isParameter(declared) && declared.type && isOpen(declared.type));
}
