import ts from 'typescript';
import { namesNodeSees } from '../../symbols/module.ts';
import { printSignature } from '../../symbols/print.ts';
import { coverage, nameSimilarity } from '../../symbols/similarity.ts';
import { stemsOf } from '../../symbols/words.ts';
import { importOf, unwrapped } from './bindings.ts';
import {
  calleeName,
  isCall,
  isOutside,
  labelOf,
  partsOf,
  replace,
  shortText,
  type Call,
  type Candidate,
  type Checked,
  type Draft,
} from './draft.ts';
import { changeSpecifier } from './edits.ts';
import { otherImportForms, packageOf } from './imports.ts';
import { typedModule } from './modules.ts';
import { overloadsOf } from './signatures.ts';

const swap = (a: ts.Node, b: ts.Node) => [replace(a, b.getText()), replace(b, a.getText())];

/** The callee with the signature to follow, and the swap of two arguments where that is all it needs. */
function sameCallee(checked: Checked, call: Call, changes: Candidate['changes'] = []): Candidate {
  const { checker } = checked;
  const name = shortText(calleeName(call));
  const overloads = overloadsOf(checked, call);
  const { declaration } = checker.getResolvedSignature(call) ?? {};
  const shown = overloads.find((overload) => overload.declaration === declaration) ?? overloads[0];
  return {
    name,
    score: 1,
    reason: changes.length ? 'listed' : 'usage',
    changes,
    signature: shown && printSignature(checker, name, shown, 200),
  };
}

/** For `mode: "fast"` where only certain strings are allowed. */
export function allowedStrings({ checker }: Checked, node: ts.Node): Candidate[] {
  const value =
    ts.isPropertyAssignment(node.parent) || ts.isJsxAttribute(node.parent)
      ? (node.parent.initializer ?? node)
      : node;
  const wanted = ts.isStringLiteralLike(value) && checker.getContextualType(value);
  if (!wanted) return [];
  return partsOf(checker.getBaseConstraintOfType(wanted) ?? wanted)
    .filter((part) => part.isStringLiteral())
    .map(({ value: name }) => ({
      name,
      score: 1.1 + nameSimilarity(value.text, name),
      reason: 'listed' as const,
      changes: [changeSpecifier(value, name)],
    }))
    .sort((a, b) => b.score - a.score)
    .slice(0, 3);
}

export function wrongArguments(checked: Checked, call: Call, node: ts.Node, detail: string): Draft {
  const [first, second] = call.arguments ?? [];
  const reordered =
    first && second ? [{ ...sameCallee(checked, call, swap(first, second)), onlyIfClears: true }] : [];
  const candidates = () => [...allowedStrings(checked, node), ...reordered, sameCallee(checked, call)];
  return {
    kind: 'wrong-arguments',
    node,
    symbol: shortText(calleeName(call)),
    detail,
    candidates,
    about: call.expression,
  };
}

/** An import that is called, although what it gives cannot be. */
export function wrongImportForm(checked: Checked, call: Call): Draft | undefined {
  const callee = call.expression;
  const binding = importOf(checked, callee);
  if (!binding || binding.form === 'named') return undefined;
  const owner = labelOf(checked.env, binding.specifier);
  const isCommonJs = namesNodeSees(checked.env, binding.specifier) !== undefined;
  const takesWhole = typedModule(checked, binding.literal)?.exports?.has(
    binding.form === 'namespace' ? ts.InternalSymbolName.ExportEquals : ts.InternalSymbolName.Default,
  );
  const what = {
    namespace: 'a namespace import',
    default: 'its default import',
    require: 'what `require` gives',
  }[binding.form];
  return {
    kind: 'default-vs-named',
    node: call.expression,
    symbol: binding.local.text,
    owner,
    detail: `cannot be ${ts.isNewExpression(call) ? 'constructed' : 'called'} through ${what}`,
    lacking: packageOf(checked, binding.specifier),
    candidates: () => otherImportForms(checked, binding),
    about: callee,
    ...(isCommonJs &&
      takesWhole &&
      binding.form !== 'require' && {
        onlyInNode: `${owner} is CommonJS, which Node does not let you call through ${what}`,
      }),
  };
}

function nameOfArgument(argument: ts.Expression) {
  const inner = unwrapped(argument);
  return ts.isIdentifier(inner) ? inner.text : ts.isPropertyAccessExpression(inner) ? inner.name.text : '';
}

const SAYS_ONLY_ITS_TYPE = /^(ur[li]|path|input|string|text|value|data|date|number)$/i;

const matches = (argument: string, parameter: string) =>
  argument !== '' && coverage(stemsOf(parameter), stemsOf(argument)) >= 0.7;

/** Two arguments of one type, at least one of them named after the other's parameter and neither after its own. */
export function checkArgumentOrder(checked: Checked): Draft[] {
  const { checker } = checked;
  return checked.nodes.filter(isCall).flatMap((call) => {
    const given = call.arguments ?? ([] as ts.Expression[]);
    const signature = given.length > 1 ? checker.getResolvedSignature(call) : undefined;
    if (!signature || !isOutside(signature.declaration)) return [];
    const names = given.map(nameOfArgument);
    const parameters = signature.parameters.map(({ name }) => name);
    // A name such as `url` or `path` tells what a value is and not which part it plays, so it may suit either place.
    const misplaced = (at: number, other: number) =>
      parameters[other]!.length > 2 &&
      !SAYS_ONLY_ITS_TYPE.test(parameters[other]!) &&
      matches(names[at]!, parameters[other]!);
    for (let b = 1; b < Math.min(given.length, parameters.length); b++) {
      for (let a = 0; a < b; a++) {
        if (
          matches(names[a]!, parameters[a]!) ||
          matches(names[b]!, parameters[b]!) ||
          !(misplaced(a, b) || misplaced(b, a))
        )
          continue;
        const fits = (at: number, other: number) =>
          checker.isTypeAssignableTo(
            checker.getTypeAtLocation(given[at]!),
            checker.getTypeOfSymbol(signature.parameters[other]!),
          );
        if (!fits(a, b) || !fits(b, a)) continue;
        const detail = `it takes (${parameters[a]}, ${parameters[b]}) and is given (${shortText(given[a]!)}, ${shortText(given[b]!)})`;
        const candidates = () => [sameCallee(checked, call, swap(given[a]!, given[b]!))];
        return {
          kind: 'swapped-arguments' as const,
          node: given[a]!,
          symbol: shortText(calleeName(call)),
          detail,
          candidates,
        };
      }
    }
    return [];
  });
}
