import ts from 'typescript';
import { originOf, resolveAlias } from '../../symbols/symbol-facts.ts';
import { declarationOf, importOf, rootOf, sourceModuleOf } from './bindings.ts';
import { allowedStrings } from './calls.ts';
import { isOutside, partsOf, shortText, type Checked, type Draft } from './draft.ts';
import { packageOf } from './imports.ts';
import { isTypeChecked } from './in-place.ts';
import { hasUnresolvedBase } from './incomplete-types.ts';
import { isAny } from './type-behind.ts';
import { distinctOptions, unknownOption } from './unknown-option.ts';

/** Props that a compiler takes away before the component sees them. */
const FOR_THE_COMPILER = /^(key|ref|css|tw)$|[-:]/;
/** With one of these, a component passes its other props on to whatever it is told to render. */
const POLYMORPHIC = /^(as|component|is|tag)$/;

/** Each set of props that the component takes, over all its overloads. */
function propShapesOf({ checker }: Checked, element: ts.JsxOpeningLikeElement) {
  const type = checker.getTypeAtLocation(element.tagName);
  const overloads = type
    .getCallSignatures()
    .filter(({ typeParameters, parameters }) => !typeParameters && parameters.length);
  const taken = [
    checker.getContextualType(element.attributes),
    ...overloads.map(({ parameters }) => checker.getTypeOfSymbol(parameters[0]!)),
  ];
  return taken.flatMap((props) => (props ? partsOf(props.getNonNullableType()) : []));
}

/** What is wrong with the props of a package's component, given that the compiler complains of the element. */
export function checkProps(
  checked: Checked,
  element: ts.JsxOpeningLikeElement,
  detail: string,
  blamed?: ts.Node,
): Draft[] {
  const { checker } = checked;
  const tag = element.tagName as ts.Expression;
  const root = rootOf(tag);
  const from = sourceModuleOf(checked, tag);
  // The project's own compiler is a witness against the prop that it names, also on a component from another of its files.
  const isWitnessed =
    isTypeChecked(checked) && blamed !== undefined && ts.isJsxAttribute(blamed.parent) && from !== undefined;
  const isOfPackage =
    isWitnessed ||
    (from && packageOf(checked, from)) ||
    originOf(checker.getTypeAtLocation(tag).getSymbol()) === 'package';
  if (
    !ts.isIdentifier(root) ||
    (tag === root && /^[a-z]/.test(root.text)) ||
    !declarationOf(checked, root) ||
    !isOfPackage
  )
    return [];

  const attributes = element.attributes.properties.filter(ts.isJsxAttribute);
  const shapes = propShapesOf(checked, element);
  const props = distinctOptions(checker, shapes);
  const takesAnything = (shape: ts.Type) =>
    shape.flags & (ts.TypeFlags.Any | ts.TypeFlags.Instantiable) ||
    shape.getStringIndexType() ||
    hasUnresolvedBase(checker, shape);
  const passesOn = attributes.some(
    ({ name }) => POLYMORPHIC.test(name.getText()) && props.some((prop) => prop.name === name.getText()),
  );
  // A component that the user made with a package's help, as with `memo` or `styled`, has the user's own props.
  const made = resolveAlias(checker, checker.getSymbolAtLocation(root)!).declarations?.[0];
  const isOwn = importOf(checked, root)
    ? !isWitnessed &&
      made &&
      !isOutside(made) &&
      /\b(function|class)\b|=>|`/.test(made.getText()) &&
      !checked.hasTypes
    : declarationOf(checked, root)!.kind === ts.SyntaxKind.VariableDeclaration;
  if (isOwn || (!isWitnessed && shapes.some(takesAnything))) return [];

  const user = `<${shortText(tag)}>`;
  return attributes.flatMap(({ name, initializer }): Draft | [] => {
    const written = name.getText();
    if (FOR_THE_COMPILER.test(written) || (name !== blamed && shapes.some(takesAnything))) return [];
    const known = shapes.flatMap((shape) => shape.getProperty(written) ?? []);
    if (!known.length) return passesOn ? [] : unknownOption(checked, name, written, props, user, from);
    const value = initializer && ts.isJsxExpression(initializer) ? initializer.expression : initializer;
    // Only a value that is spelled out is sure to be wrong. Types that were inferred may just be too narrow.
    const isWrong =
      value &&
      ts.isStringLiteralLike(value) &&
      !POLYMORPHIC.test(written) &&
      known.every(
        (prop) =>
          isOutside(prop.declarations?.[0]) &&
          !checker.isTypeAssignableTo(
            checker.getStringLiteralType(value.text),
            checker.getTypeOfSymbol(prop),
          ),
      );
    if (!isWrong) return [];
    const allowed = (prop: ts.Symbol) =>
      partsOf(checker.getTypeOfSymbol(prop)).some((part) => part.isStringLiteral());
    return known.some(allowed)
      ? {
          kind: 'wrong-arguments',
          node: name,
          symbol: user,
          detail,
          candidates: () => allowedStrings(checked, name),
        }
      : [];
  });
}

/** The compiler looks at no prop of an element into which an untyped value is spread. */
export const checkPropsBesideSpreads = (checked: Checked) =>
  checked.nodes
    .filter(ts.isJsxOpeningLikeElement)
    .filter(({ attributes }) =>
      attributes.properties.some(
        (each) => ts.isJsxSpreadAttribute(each) && isAny(checked.checker.getTypeAtLocation(each.expression)),
      ),
    )
    .flatMap((element) => checkProps(checked, element, 'a prop has a value that it does not take.'));
