import ts from 'typescript';
import { clip, oneLine } from '../../core/text.ts';
import { isDecoratorMisfit } from '../../symbols/decorators.ts';
import { nodeAt } from '../../symbols/positions.ts';
import { printType, withoutImportPaths } from '../../symbols/print.ts';
import { isComponentFile } from '../../symbols/project.ts';
import { isCallableType, originOf } from '../../symbols/symbol-facts.ts';
import { accessAt } from './access.ts';
import { accessedName, importOf, isAccess, sourceModuleOf } from './bindings.ts';
import { wrongArguments, wrongImportForm } from './calls.ts';
import { callOf } from './candidates.ts';
import { isCode, isImplicitAny } from './diagnostic-codes.ts';
import {
  calleeName,
  contains,
  isCall,
  isOutside,
  partsOf,
  placeOf,
  shortText,
  type Call,
  type Checked,
  type Draft,
} from './draft.ts';
import { everydayGlobalAt } from './everyday-globals.ts';
import { packageOf } from './imports.ts';
import { hasUnresolvedBase } from './incomplete-types.ts';
import { argumentsMayFit, isBeyondTypes, mayFit } from './leniency.ts';
import { calledProperty, missingMember } from './members.ts';
import { undeclaredName } from './names.ts';
import { declarationAt, isAboutOwnValue, isSpelledOut } from './own-matters.ts';
import { mentionsIn } from './package-source.ts';
import { checkProps } from './props.ts';
import { overloadsOf } from './signatures.ts';
import { isAny } from './type-behind.ts';
import { isUnchecked, omitsOnlyTheEmpty } from './unchecked-code.ts';
import { distinctOptions, unknownOption } from './unknown-option.ts';

export function textOf({ env }: Checked, { messageText }: ts.Diagnostic) {
  const lines = withoutImportPaths(env.relative(ts.flattenDiagnosticMessageText(messageText, '\n'))).split(
    '\n',
  );
  // The first line says what failed and the last says why. Those between retrace the compiler's steps.
  return [...new Set([lines[0]!, lines.at(-1)!])].map((line) => clip(oneLine(line), 200)).join(' ');
}

/** The call that a complaint is about: the one whose callee or argument it points at. */
function callAt(node: ts.Node, start: number, length: number) {
  const found = ts.findAncestor(node, (above) => {
    if (ts.isBlock(above) && above.getStart() !== start) return 'quit';
    // An argument that is itself a call is pointed at as a whole.
    const pointedAt =
      above.getStart() === start &&
      above.getWidth() === length &&
      isCall(above.parent ?? above) &&
      (above.parent as Call).expression !== above;
    return isCall(above) && !pointedAt && above.end >= start + length;
  });
  return found as Call | undefined;
}

function excessProperty(checked: Checked, name: ts.Node, call: Call | undefined) {
  const { checker } = checked;
  const literal = name.parent.parent;
  const wanted = ts.isObjectLiteralExpression(literal) && checker.getContextualType(literal);
  const options = wanted
    ? distinctOptions(
        checker,
        partsOf(wanted).filter(({ flags }) => flags & (ts.TypeFlags.Object | ts.TypeFlags.Intersection)),
      )
    : [];
  if (
    !wanted ||
    hasUnresolvedBase(checker, wanted) ||
    !options.some((option) => isOutside(option.declarations?.[0]))
  )
    return undefined;
  const user = call
    ? shortText(calleeName(call))
    : printType(checker, checker.getNonNullableType(wanted), 60);
  return unknownOption(
    checked,
    name,
    name.getText().replace(/^['"]|['"]$/g, ''),
    options,
    user,
    call && sourceModuleOf(checked, call.expression),
  );
}

function assignedValue({ parent }: ts.Node) {
  if (ts.isVariableDeclaration(parent) || ts.isPropertyAssignment(parent)) return parent.initializer;
  const assignment = ts.findAncestor(
    parent,
    (above) => ts.isBinaryExpression(above) || (ts.isStatement(above) && 'quit'),
  );
  return (assignment as ts.BinaryExpression | undefined)?.right;
}

/** Whether a value is given where a package's own declaration says what belongs there. */
function isHeldToPackage({ checker }: Checked, node: ts.Node, wanted: ts.Type | undefined) {
  const literal = node.parent.parent;
  const holder = ts.isObjectLiteralExpression(literal) ? checker.getContextualType(literal) : wanted;
  return partsOf(holder ?? checker.getAnyType()).some(
    (part) => originOf(part.getProperty(node.getText())) === 'package',
  );
}

/** A manual lists the ways to import one name. */
const isImport = (node: ts.Node) =>
  /^import\b|= *require\(/.test(ts.findAncestor(node, ts.isStatement)?.getText() ?? '');

/** A constructor that checks how it was called supplies the `new` itself, which types cannot say. */
function worksWithoutNew(checked: Checked, call: Call) {
  const name = checked.checker.getTypeAtLocation(call.expression).getSymbol()?.name ?? '';
  const holder = packageOf(checked, sourceModuleOf(checked, call.expression) ?? '');
  return Boolean(holder && mentionsIn(checked.env, holder, `this instanceof ${name}`).length);
}

/** Two declarations with a comment between them are a before and an after, or a right way and a wrong one. */
function isOneOfTwoWays({ nodes, source }: Checked, node: ts.Node) {
  const places = nodes
    .filter((other) => other.kind === node.kind && other.getText() === node.getText())
    .map(({ pos }) => pos);
  return (
    /\/\/|\/\*/.test(source.text.slice(Math.min(...places), Math.max(...places) + 1)) ||
    /^\s*\/[/*]/.test(source.text)
  );
}

function classifyMember(checked: Checked, node: ts.Node, code: number) {
  const element = isCode(code, 'element') && ts.findAncestor(node, ts.isElementAccessExpression);
  const outermost = (each: ts.Node): ts.Node =>
    isAccess(each.parent) &&
    each.parent.expression === each &&
    !isAny(checked.checker.getTypeAtLocation(each))
      ? outermost(each.parent)
      : each;
  const found =
    element &&
    (node.parent === element && element.argumentExpression === node ? element : outermost(element));
  const name = found ? isAccess(found) && accessedName(found) : isCode(code, 'member') && node;
  const access = name && accessAt(checked, name);
  if (!access) return undefined;
  // A template's names are members of a context that the tooling makes up.
  if (access.receiver && !placeOf(checked, access.receiver) && ts.isIdentifier(access.name))
    return undeclaredName(checked, access.name);
  // Brackets are how people read what they know the types to lack.
  return element && !callOf(access.value!) ? undefined : missingMember(checked, access);
}

function classifyCall(checked: Checked, call: Call, typeError: Draft) {
  const callee = checked.checker.getTypeAtLocation(call.expression);
  // One part of a union that can be called may well be the one that is there.
  if (callee.isUnion() && callee.types.some(isCallableType)) return undefined;
  const isOfPackage = sourceModuleOf(checked, call.expression);
  const isHeldToTypes = checked.hasTypes && !checked.isPiece;
  return (
    wrongImportForm(checked, call) ??
    calledProperty(checked, call) ??
    (isOfPackage || isHeldToTypes || everydayGlobalAt(checked, call.expression)
      ? {
          ...typeError,
          about: call.expression,
          isOwnMatter: !isOutside(
            (callee.aliasSymbol ?? callee.getSymbol())?.declarations?.[0] ??
              declarationAt(checked, calleeName(call)),
          ),
        }
      : undefined)
  );
}

/** What a complaint of the compiler's comes to. `undefined` if it is only a matter of strictness. */
function classify(
  checked: Checked,
  { code, start, length }: ts.DiagnosticWithLocation,
  node: ts.Node,
  detail: string,
): Draft | Draft[] | undefined {
  const { checker, hasTypes, isPiece, project } = checked;
  const typeError: Draft = { kind: 'type-error', node, detail, isOwnMatter: code >= 2000 };
  const partial: Draft = project.fragment === false ? typeError : { kind: 'partial-code', node, detail };
  const is = (...groups: Parameters<typeof isCode>[1][]) => isCode(code, ...groups);
  if (is('member', 'element')) return classifyMember(checked, node, code);
  if (is('strictness') || isImplicitAny(code)) return undefined;
  if (is('name') && ts.isIdentifier(node)) return undeclaredName(checked, node);
  if (is('outOfPlace')) return partial;
  if (is('twice')) return isPiece || isImport(node) || isOneOfTwoWays(checked, node) ? partial : typeError;

  const element = ts.findAncestor(
    node,
    (above) =>
      ts.isJsxOpeningLikeElement(above) || (ts.isFunctionLike(above) || isCall(above) ? 'quit' : false),
  );
  const isAboutProps =
    element && !ts.findAncestor(node, (above) => ts.isJsxExpression(above) || (above === element && 'quit'));
  if (isAboutProps) {
    const drafts = checkProps(checked, element as ts.JsxOpeningLikeElement, detail, node);
    return drafts.length ? drafts : undefined;
  }

  const found = callAt(node, start, length);
  // A template's elements become calls that nobody wrote.
  const call = found && placeOf(checked, found.expression) ? found : undefined;
  if (is('withoutNew') && call && worksWithoutNew(checked, call)) return undefined;
  if (is('uncallable') && call) return classifyCall(checked, call, typeError);
  const excess =
    (is('excess') || (is('arguments') && /only specify known/.test(detail))) &&
    !/^svelteHTML\b/.test(found?.getText() ?? '') &&
    excessProperty(checked, node, call);
  if (excess) return excess;
  if (found && !call) return undefined;

  const declarations = call ? overloadsOf(checked, call).map(({ declaration }) => declaration) : [];
  const literal = node.parent?.parent;
  const wantsFunction =
    is('excess') &&
    ts.isObjectLiteralExpression(literal) &&
    checker.getContextualType(literal)?.getNonNullableType().getCallSignatures().length;
  if (
    (is('arguments', 'assignment') || wantsFunction) &&
    call &&
    (importOf(checked, call.expression) || declarations.some(isOutside))
  ) {
    const isTolerated = isUnchecked(checked) && !hasTypes && is('tooFew') && omitsOnlyTheEmpty(checked, call);
    return isTolerated || isBeyondTypes(checked, call, node, code) || argumentsMayFit(checked, call, node)
      ? undefined
      : {
          ...wrongArguments(checked, call, node, detail),
          isOwnMatter: !declarations.some(isOutside) || isAboutOwnValue(checked, call, node, code),
        };
  }
  if (is('arguments') && call && argumentsMayFit(checked, call, node)) return undefined;
  const value = is('assignment') && assignedValue(node);
  const wanted = value ? checker.getContextualType(value) : undefined;
  if (value && wanted && mayFit(checked, value, wanted)) return undefined;
  if (is('misuse') || (value && isHeldToPackage(checked, node, wanted)))
    return {
      ...typeError,
      about: call?.expression,
      isOwnMatter: value
        ? !isSpelledOut(value)
        : !isOutside(declarationAt(checked, call ? calleeName(call) : node)),
    };
  if (isPiece) return code < 2000 || is('always') ? partial : undefined;
  return hasTypes || is('always') || code < 2000 ? typeError : undefined;
}

/**
 * The compiler's complaints, less those that a finding of ours already explains. `holdsLoosely` tells whether one
 * stays when `strict` is off: a project may well be set up that way.
 */
export function checkDiagnostics(
  checked: Checked,
  known: Draft[],
  holdsLoosely: (diagnostic: ts.Diagnostic) => boolean,
): Draft[] {
  const { service, source, rendition, hasTypes } = checked;
  const explained = ({ code, start }: ts.DiagnosticWithLocation) =>
    known.some(
      ({ kind, explains }) =>
        explains &&
        contains(explains, start) &&
        (!/-option$|partial-code|added-elsewhere/.test(kind) || isCode(code, 'excess', 'arguments')),
    );
  return service
    .getSemanticDiagnostics(source.fileName)
    .filter((diagnostic): diagnostic is ts.DiagnosticWithLocation => diagnostic.start !== undefined)
    .filter(
      ({ code, start, length }) => !isCode(code, 'ours') && rendition.writtenSpan(start, start + length),
    )
    .filter((diagnostic) => !explained(diagnostic) && !isDecoratorMisfit(diagnostic))
    .flatMap((diagnostic) => {
      const node = nodeAt(source, diagnostic.start);
      const detail = textOf(checked, diagnostic);
      const strictness: Draft = { kind: 'strictness', node, detail };
      const isOfTypes = ({ kind }: Draft) =>
        (kind === 'type-error' || kind === 'wrong-arguments') && diagnostic.code > 2000;
      const drafts = [classify(checked, diagnostic, node, detail) ?? strictness].flat();
      // In a piece, most of what is `any` is so because of what was left out.
      if (
        drafts[0] === strictness &&
        isImplicitAny(diagnostic.code) &&
        (checked.isPiece || (!hasTypes && isComponentFile(rendition.path)))
      )
        return [];
      return drafts.map((draft) => (isOfTypes(draft) && !holdsLoosely(diagnostic) ? strictness : draft));
    });
}
