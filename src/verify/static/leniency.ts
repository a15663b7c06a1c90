import ts from 'typescript';
import { nodesIn } from '../../symbols/positions.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { isCallableType, originOf, originOfFile } from '../../symbols/symbol-facts.ts';
import { declarationOf, literalBehind } from './bindings.ts';
import { isCode } from './diagnostic-codes.ts';
import { contains, isOutside, partsOf, type Call, type Checked } from './draft.ts';
import { everydayGlobalAt } from './everyday-globals.ts';
import { hasUnresolvedBase } from './incomplete-types.ts';
import { OPTIONS_NAME, overloadsOf, parameterAt, takesCount, tuplesOf } from './signatures.ts';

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
    isStandIn(checked, value) ||
    hasUnresolvedBase(checker, checker.getApparentType(type)) ||
    !target ||
    // What an empty array or an untyped mock is inferred to take.
    target.flags & Flags.Never ||
    // One of a list of names, such as routes, that a generator has yet to fill.
    (target.flags & Flags.Undefined && ts.isStringLiteralLike(value)) ||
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
    if (ts.isFunctionLike(value))
      return (!checked.hasTypes || checked.isPiece) && part.getCallSignatures().length > 0;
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
    // Without the annotations that the author never wrote, or that are elsewhere, one object may pass for another.
    const isObject = (each: ts.Type) =>
      each.flags & (Flags.Object | Flags.Intersection) &&
      !each.getProperty('then') &&
      !checker.isArrayLikeType(each);
    const isAlike =
      (!checked.hasTypes || checked.isPiece || isCallableType(type)) &&
      isObject(type) &&
      isObject(part) &&
      isCallableType(type) === isCallableType(part) &&
      originOf(type.getSymbol()) !== 'language';
    return widened || bytes || isCopy || isAlike;
  });
}

/** `[options]` as manuals write an optional argument, or an undeclared `name` that a page happens to have too. */
function isStandIn(checked: Checked, value: ts.Expression) {
  const [only, more] = ts.isArrayLiteralExpression(value) ? value.elements : [];
  if (only && !more && ts.isIdentifier(only)) return !declarationOf(checked, only);
  return ts.isIdentifier(value) && everydayGlobalAt(checked, value) !== undefined;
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
    return (
      wanted !== undefined &&
      (inner ? mayFit(checked, inner, wanted, depth + 1) : !checked.hasTypes || checked.isPiece)
    );
  });
}

/** Types often demand an argument that the JavaScript can do without: options, or a first value such as that of `useRef`. */
function mayBeOmitted(
  { checker, hasTypes }: Checked,
  { name, valueDeclaration: declared }: ts.Symbol,
  at: number,
) {
  const type =
    declared && ts.isParameter(declared) && declared.type && checker.getTypeFromTypeNode(declared.type);
  const takesAnything = type && type.isTypeParameter() && !type.getConstraint();
  return (at === 0 && takesAnything) || (at > 0 && !hasTypes && OPTIONS_NAME.test(name));
}

/** Whether a call may be right although the compiler complains at `node`. */
export function argumentsMayFit(checked: Checked, call: Call, node: ts.Node) {
  const { checker, hasTypes } = checked;
  const given = [...(call.arguments ?? [])];
  if (given.some(ts.isSpreadElement)) return true;
  // A call of nothing but undeclared names is a sketch of how it goes, as manuals give them.
  const isSketch =
    !hasTypes &&
    given.length > 0 &&
    given.every((each) => ts.isIdentifier(each) && !declarationOf(checked, each));
  const hasGap =
    isSketch || saysLeftOut(call.getText().slice((given.at(-1) ?? call.expression).end - call.getStart()));
  const overloads = overloadsOf(checked, call);
  // A lone signature has had its type parameters inferred, which makes the comparison sharper.
  const signatures =
    overloads.length === 1 ? [checker.getResolvedSignature(call) ?? overloads[0]!] : overloads;
  const blamed =
    overloads.length === 1 ? given.find((argument) => contains(argument, node.getStart())) : undefined;
  return signatures.some((signature) => {
    const { parameters } = signature;
    const tuples = tuplesOf(checker, signature);
    if (tuples.length)
      return tuples.some(
        ({ slots, minLength, isOpen }) =>
          given.length >= minLength &&
          given.every((argument, at) => (slots[at] ? mayFit(checked, argument, slots[at].type) : isOpen)),
      );
    const omitted = parameters.slice(given.length);
    const isCounted =
      takesCount(checker, signature, given.length) ||
      (omitted.length > 0 &&
        (hasGap || omitted.every((parameter, at) => mayBeOmitted(checked, parameter, given.length + at))));
    const fits = (argument: ts.Expression, at: number) =>
      (blamed && argument !== blamed) ||
      (!hasTypes && takesWhatWasInferred(checker, parameters[at] ?? parameters.at(-1)!)) ||
      mayFit(checked, argument, parameterAt(checker, signature, at)!.type);
    return isCounted && given.every(fits);
  });
}

/** `set(value: T)` or `insert(row: Row<T>)`, where only a default or an earlier value of the user's says what T is. */
export function takesWhatWasInferred(checker: ts.TypeChecker, { valueDeclaration: declared }: ts.Symbol) {
  if (!declared || !ts.isParameter(declared) || !declared.type || OPTIONS_NAME.test(declared.name.getText()))
    return false;
  // `...args: Args` stands for a whole list of parameters that the package has filled in.
  if (
    declared.dotDotDotToken &&
    !ts.isArrayTypeNode(declared.type) &&
    !/^Array</.test(declared.type.getText())
  )
    return false;
  const isOpen = (node: ts.Node) => {
    const type = ts.isTypeReferenceNode(node) && checker.getTypeFromTypeNode(node);
    if (!type || !type.isTypeParameter()) return false;
    const isOwn = type.symbol.declarations?.[0]?.parent === declared.parent;
    return isOwn
      ? node === declared.type && !type.getConstraint()
      : !ts.findAncestor(node, (above) => ts.isFunctionTypeNode(above) && above.pos >= declared.pos);
  };
  return [...nodesIn(declared.type)].some(isOpen);
}

/** Whether the callee's types are too weak a witness against the arguments at `node`. */
export function isBeyondTypes(checked: Checked, call: Call, node: ts.Node, code: number) {
  const declarations = overloadsOf(checked, call).flatMap(({ declaration }) => declaration ?? []);
  const files = declarations.map((each) => each.getSourceFile());
  if (!declarations.some(isOutside)) return !checked.hasTypes || checked.isPiece;
  if (checked.hasTypes) return false;
  // The language's own functions convert what they are given, which plain JavaScript relies on.
  if (files.some((file) => originOfFile(file) === 'language')) return true;
  // Types ask more of a callback than its caller does.
  const callee = ts.isIdentifier(call.expression) ? declarationOf(checked, call.expression) : undefined;
  if (callee && ts.isParameter(callee) && isCode(code, 'count')) return true;
  // A function that a package made from one of the user's own takes what that takes, which nothing here declares.
  const maker = callee && ts.findAncestor(callee, ts.isVariableDeclaration)?.initializer;
  const isOwnFunction = (given: ts.Expression) =>
    ts.isFunctionLike(given) || (ts.isIdentifier(given) && ts.isFunctionLike(declarationOf(checked, given)));
  if (maker && ts.isCallExpression(maker) && maker.arguments.some(isOwnFunction) && isCode(code, 'count'))
    return true;
  // Types that are kept apart from a package lag behind the forms that its options and callbacks may take.
  const option = ts.isPropertyAssignment(node.parent) && node.parent.initializer;
  const isApart = files.some(
    (file) => file.fileName.includes('/@types/') && originOfFile(file) === 'package',
  );
  return (
    isApart &&
    (option
      ? !ts.isStringLiteralLike(option)
      : isCode(code, 'overloads') && call.arguments?.some(ts.isFunctionLike))
  );
}
