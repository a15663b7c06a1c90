import ts from 'typescript';
import { nodesIn } from '../../symbols/positions.ts';
import { deprecationOf, originOf } from '../../symbols/symbol-facts.ts';
import { cluesInNote } from '../fixes/clues.ts';
import { sourceModuleOf, unwrapped } from './bindings.ts';
import {
  calleeName,
  isCall,
  isOutside,
  partsOf,
  shortText,
  type Call,
  type Checked,
  type Draft,
} from './draft.ts';
import { hasUnresolvedBase } from './incomplete-types.ts';
import { OPTIONS_NAME, overloadsOf, parameterAt, tuplesOf } from './signatures.ts';
import { isAny, typeOf } from './type-behind.ts';
import { distinctOptions, optionCandidates, unknownOption } from './unknown-option.ts';

const MAX_DEPTH = 4;

/** What may be passed in one place, over all of a function's overloads. */
interface Target {
  types: ts.Type[];
  /** The parameter or property is called `options` or the like. */
  named: boolean;
}

const isMapped = (type: ts.Type) => (type as ts.ObjectType).objectFlags & ts.ObjectFlags.Mapped;

/** The object types that a target may be, or `undefined` if it takes any property at all. */
function shapesOf(checker: ts.TypeChecker, { types, named }: Target) {
  const shapes: ts.Type[] = [];
  for (const given of types.flatMap(partsOf)) {
    const generic =
      given.flags & ts.TypeFlags.Instantiable ||
      (given.isIntersection() && given.types.some((part) => part.flags & ts.TypeFlags.Instantiable));
    // `T extends { id: string }` welcomes more properties; `O extends Options` only wants to know which were given.
    const type = generic ? checker.getBaseConstraintOfType(given) : given;
    if (!type || (generic && !named)) return undefined;
    for (const part of partsOf(type)) {
      if (part.flags & (ts.TypeFlags.Any | ts.TypeFlags.Unknown | ts.TypeFlags.NonPrimitive))
        return undefined;
      if (
        !(part.flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)) ||
        checker.isArrayLikeType(part) ||
        part.getCallSignatures().length
      )
        continue;
      const isOpen = part.aliasTypeArguments?.some((argument) => argument.flags & ts.TypeFlags.Instantiable);
      const mapsGeneric = isOpen && isMapped(part);
      // `Known & { [K in keyof T]: … }` also takes whatever keys the caller chooses.
      const takesOwnKeys =
        isOpen &&
        part.isIntersection() &&
        part.types.some((each) => isMapped(each) && !each.getProperties().length);
      if (
        checker.getIndexInfosOfType(part).length ||
        hasUnresolvedBase(checker, part) ||
        part.getSymbol()?.name === 'Object' ||
        !checker.getPropertiesOfType(part).length ||
        (mapsGeneric && !named) ||
        takesOwnKeys
      )
        return undefined;
      shapes.push(part);
    }
  }
  return shapes;
}

/** A value with more properties than it needs is fine as data. As options, the extra ones are silently ignored. */
const isBagOfOptions = (options: ts.Symbol[], named: boolean) =>
  options.some((option) => isOutside(option.declarations?.[0])) &&
  (named || options.filter((option) => option.flags & ts.SymbolFlags.Optional).length > 0.6 * options.length);

const propertiesIn = (type: ts.Type) =>
  partsOf(type).flatMap((part) => (part.flags & ts.TypeFlags.Object ? part.getProperties() : []));

/** Spreading an untyped value makes a whole literal `any`, although the properties beside it are there to see. */
function propertiesAt(checked: Checked, value: ts.Expression) {
  const type = typeOf(checked, value);
  if (!isAny(type) || !ts.isObjectLiteralExpression(value)) return propertiesIn(type);
  return value.properties.flatMap(({ name }) => (name && checked.checker.getSymbolAtLocation(name)) ?? []);
}

function* checkValue(
  checked: Checked,
  call: Call | ts.TypeNode,
  given: ts.Symbol[],
  target: Target,
  depth: number,
): Generator<Draft> {
  const { checker, source } = checked;
  // Through variables, spreads and returns, a property keeps the declaration that the user wrote.
  const written = given.flatMap((property) => {
    const declaration = property.valueDeclaration ?? property.declarations?.[0];
    const literal =
      declaration?.getSourceFile() === source &&
      ts.isObjectLiteralElement(declaration) &&
      ts.isObjectLiteralExpression(declaration.parent);
    return literal && declaration.name && !ts.isComputedPropertyName(declaration.name)
      ? [{ property, name: declaration.name }]
      : [];
  });
  const entries = target.types.flatMap((type) =>
    type.getProperties().length ? [] : (type.getNonNullableType().getStringIndexType() ?? []),
  );
  // Under keys of the user's own, such as the names of environments, there may be a set of options each.
  for (const { property } of depth < MAX_DEPTH && entries.length === target.types.length ? written : [])
    yield* checkValue(
      checked,
      call,
      propertiesIn(checker.getTypeOfSymbol(property)),
      { ...target, types: entries },
      depth + 1,
    );
  const shapes = written.length ? shapesOf(checker, target) : undefined;
  const options = shapes ? distinctOptions(checker, shapes) : [];
  if (!shapes || !isBagOfOptions(options, target.named)) return;

  for (const { property, name } of written) {
    const known = shapes.flatMap((shape) => shape.getProperty(property.name) ?? []);
    const notes = known.map((option) => deprecationOf(checker, option));
    if (!known.length) {
      const [callee, user] = isCall(call)
        ? [call.expression, shortText(calleeName(call))]
        : [undefined, 'this configuration'];
      const from = callee && sourceModuleOf(checked, callee);
      yield {
        ...unknownOption(checked, name, property.name, options, user, from),
        explains: callee ? call : name,
        about: callee,
      };
    } else if (notes.every((note) => note !== undefined)) {
      const note = notes.find(Boolean);
      yield {
        kind: 'deprecated',
        node: name,
        symbol: property.name,
        detail: note,
        candidates: () =>
          optionCandidates(checked, name, property.name, options, cluesInNote(note)).filter(
            ({ score }) => score > 1.2,
          ),
      };
    } else if (depth < MAX_DEPTH) {
      const inner = {
        types: known.map((option) => checker.getTypeOfSymbol(option)),
        named: OPTIONS_NAME.test(property.name),
      };
      yield* checkValue(checked, call, propertiesIn(checker.getTypeOfSymbol(property)), inner, depth + 1);
    }
  }
}

/** `f<T extends Handlers>(given: T): T['done']` reads what it knows from T, and passes nothing else on. */
function onlyPicksFrom({ declaration }: ts.Signature, at: number) {
  const given = (declaration?.parameters[at] as ts.ParameterDeclaration | undefined)?.type;
  if (
    !declaration?.type ||
    !given ||
    !declaration.typeParameters?.some(
      (each) => (each as ts.TypeParameterDeclaration).name?.text === given.getText(),
    )
  )
    return false;
  const mentions = [...nodesIn(declaration)].filter(
    (node) => node !== given && ts.isTypeReferenceNode(node) && node.getText() === given.getText(),
  );
  return (
    mentions.length > 0 &&
    mentions.every(
      ({ parent }) => ts.isIndexedAccessTypeNode(parent) && ts.isLiteralTypeNode(parent.indexType),
    )
  );
}

/** The compiler looks for unknown options only in a literal written right in the call. This looks everywhere. */
export function checkOptions(checked: Checked): Draft[] {
  const { checker } = checked;
  const drafts = checked.nodes.filter(isCall).flatMap((call) => {
    const overloads = call.arguments?.length
      ? overloadsOf(checked, call).filter(({ declaration }) => isOutside(declaration))
      : [];
    return (overloads.length ? call.arguments! : []).flatMap((argument, at) => {
      // Asking for the type of a callback would check all of its body again.
      if (ts.isFunctionLike(argument) || ts.isLiteralExpression(argument)) return [];
      // A cast to a type of the user's own says that the extra options are meant.
      if (
        ts.isAsExpression(argument) &&
        ts.isTypeReferenceNode(argument.type) &&
        originOf(checker.getTypeAtLocation(argument.type).getSymbol()) === 'workspace' &&
        !ts.isConstTypeReference(argument.type)
      )
        return [];
      if (ts.isAsExpression(argument) && ts.isIntersectionTypeNode(argument.type)) return [];
      const parameters = overloads.flatMap((overload) => {
        const tuples = tuplesOf(checker, overload);
        return tuples.length
          ? tuples.flatMap(({ slots }) => slots[at] ?? [])
          : (parameterAt(checker, overload, at) ?? []);
      });
      const target = {
        types: parameters.map(({ type }) => type),
        named:
          parameters.some(({ name }) => OPTIONS_NAME.test(name)) ||
          (overloads.length === 1 && onlyPicksFrom(overloads[0]!, at)),
      };
      const value = ts.isAsExpression(argument) ? unwrapped(argument) : argument;
      return [...checkValue(checked, call, propertiesAt(checked, value), target, 0)];
    });
  });
  // The compiler does not hold `module.exports` to the type that a comment gives it.
  const configured = checked.nodes.filter(ts.isBinaryExpression).flatMap((assignment) => {
    const declared =
      assignment.left.getText() === 'module.exports' &&
      (ts.getJSDocType(assignment) ?? ts.getJSDocType(assignment.parent));
    if (!declared) return [];
    const target = { types: [checker.getTypeFromTypeNode(declared)], named: true };
    return [...checkValue(checked, declared, propertiesAt(checked, assignment.right), target, 0)];
  });
  return [...drafts, ...configured].filter(
    (draft) => draft.kind === 'deprecated' || !isUsedOtherwise(checked, draft),
  );
}

/** One object of settings may serve the user's own code, or another call, as well as this one. */
function isUsedOtherwise({ checker, nodes }: Checked, { node, explains }: Draft) {
  if (explains && ts.findAncestor(node, (above) => above === explains)) return false;
  const isIt = (symbol: ts.Symbol | undefined) =>
    symbol?.declarations?.includes(node.parent as ts.Declaration);
  const name = node.getText();
  return nodes.some((other) => {
    if (ts.isPropertyAccessExpression(other))
      return other.name.text === name && isIt(checker.getSymbolAtLocation(other.name));
    if (ts.isBindingElement(other))
      return (
        (other.propertyName ?? other.name).getText() === name &&
        isIt(checker.getTypeAtLocation(other.parent).getProperty(name))
      );
    if (!isCall(other) || other === explains) return false;
    return other.arguments?.some(
      (argument) =>
        isIt(checker.getTypeAtLocation(argument).getProperty(name)) &&
        checker.getContextualType(argument)?.getNonNullableType().getProperty(name),
    );
  });
}
