import ts from 'typescript';
import { clip, oneLine } from '../../core/text.ts';
import { isDecoratorMisfit } from '../../symbols/decorators.ts';
import { nodeAt } from '../../symbols/positions.ts';
import { printType, withoutImportPaths } from '../../symbols/print.ts';
import { importsTypeAsValue } from '../../symbols/symbol-facts.ts';
import { importOf, sourceModuleOf } from './bindings.ts';
import { wrongArguments, wrongImportForm } from './calls.ts';
import {
  calleeName,
  contains,
  isCall,
  isOutside,
  partsOf,
  shortText,
  type Call,
  type Checked,
  type Draft,
} from './draft.ts';
import { importsOffering } from './imports.ts';
import { argumentsMayFit, mayFit } from './leniency.ts';
import { accessAt, calledProperty, missingMember } from './members.ts';
import { distinctOptions, unknownOption } from './options.ts';
import { overloadsOf } from './signatures.ts';

const CODES = {
  member: [2339, 2551, 2576, 2694, 2724],
  name: [2304, 2552, 2582, 2593, 18004],
  excess: [2353, 2561],
  arguments: [2345, 2554, 2555, 2556, 2559, 2560, 2575, 2769],
  assignment: [2322, 2739, 2740, 2741, 2820],
  uncallable: [2349, 2351, 6234],
  module: [2307, 2834, 2835, 2882],
  // Possibly undefined, unknown, used before it is assigned, a needless comparison, and their like.
  strictness: [
    2367, 2454, 2531, 2532, 2533, 2538, 2564, 2571, 2578, 2612, 2683, 2721, 2722, 2774, 2790, 2794, 2810,
    2869, 2872, 2873, 4111, 4114, 18046, 18047, 18048, 18049,
  ],
  // What the code's own author can see is wrong without any types.
  always: [2300, 2348, 2448, 2449, 2451, 2588, 2632, 2693, 2511],
};
const isImplicitAny = (code: number) => code >= 7000 && code < 7100;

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
  if (!wanted || !options.some((option) => isOutside(option.declarations?.[0]))) return undefined;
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

function classify(checked: Checked, diagnostic: ts.DiagnosticWithLocation): Draft {
  const { checker, source, hasTypes } = checked;
  const { code, start, length } = diagnostic;
  const node = nodeAt(source, start);
  const detail = textOf(checked, diagnostic);
  const strictness: Draft = { kind: 'strictness', node, detail };
  const typeError: Draft = { kind: 'type-error', node, detail };
  const is = (group: keyof typeof CODES) => CODES[group].includes(code);
  const call = callAt(node, start, length);
  const callsApi =
    call &&
    (importOf(checked, call.expression) ||
      overloadsOf(checker, call).some(({ declaration }) => isOutside(declaration)));

  if (is('strictness') || isImplicitAny(code)) return strictness;
  if (is('module'))
    return { kind: 'unknown-subpath', node, symbol: node.getText().slice(1, -1), owner: 'The workspace' };
  if (is('name') && ts.isIdentifier(node))
    return {
      kind: 'unknown-name',
      node,
      symbol: node.text,
      candidates: () => importsOffering(checked, node),
    };
  const access = is('member') && accessAt(checked, node);
  if (access) return missingMember(checked, access) ?? strictness;
  if (is('uncallable') && call)
    return (
      wrongImportForm(checked, call) ??
      calledProperty(checked, call) ??
      (hasTypes || sourceModuleOf(checked, call.expression) ? typeError : strictness)
    );
  const excess =
    (is('excess') || (code === 2769 && /only specify known/.test(detail))) &&
    excessProperty(checked, node, call);
  if (excess) return excess;
  if ((is('arguments') || is('assignment')) && call && callsApi)
    return argumentsMayFit(checked, call) ? strictness : wrongArguments(checked, call, node, detail);
  if (is('arguments') && call && argumentsMayFit(checked, call)) return strictness;
  const value = is('assignment') && assignedValue(node);
  const wanted = value && checker.getContextualType(value);
  if (value && wanted && mayFit(checked, value, wanted)) return strictness;
  return hasTypes || is('always') || code < 2000 ? typeError : strictness;
}

const ABOUT_OPTIONS = [...CODES.excess, 2345, 2559, 2560, 2769];

/** The compiler's complaints, less those that a finding of ours already explains. */
export function checkDiagnostics(checked: Checked, known: Draft[]): Draft[] {
  const { service, source, end } = checked;
  const explained = ({ code, start }: ts.DiagnosticWithLocation) =>
    known.some(
      ({ kind, explains }) =>
        explains && contains(explains, start) && (!kind.endsWith('-option') || ABOUT_OPTIONS.includes(code)),
    );
  return service
    .getSemanticDiagnostics(source.fileName)
    .filter(
      (diagnostic): diagnostic is ts.DiagnosticWithLocation =>
        diagnostic.start !== undefined && diagnostic.start < end,
    )
    .filter((diagnostic) => !explained(diagnostic) && !isDecoratorMisfit(diagnostic))
    .map((diagnostic) => classify(checked, diagnostic));
}

/** Syntax that Node's own type stripping refuses. */
export function checkErasable({ nodes, checker }: Checked): Draft[] {
  const describe = (node: ts.Node) =>
    ts.isEnumDeclaration(node)
      ? 'an enum'
      : ts.isDecorator(node)
        ? 'a decorator'
        : ts.isParameterPropertyDeclaration(node, node.parent)
          ? 'a parameter property'
          : importsTypeAsValue(checker, node)
            ? 'the import of a type that is not marked `type`'
            : undefined;
  const node = nodes.find((each) => each.parent && describe(each));
  return node ? [{ kind: 'needs-compiler', node: node.getFirstToken() ?? node, detail: describe(node) }] : [];
}
