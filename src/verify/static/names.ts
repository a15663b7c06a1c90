import ts from 'typescript';
import { isComponentFile } from '../../symbols/project.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { isValue, originOf, resolveAlias } from '../../symbols/symbol-facts.ts';
import { isSlipFor } from '../fixes/slips.ts';
import { callOf } from './candidates.ts';
import { replace, type Candidate, type Checked, type Draft } from './draft.ts';
import { isOfPage } from './everyday-globals.ts';
import { importsOffering } from './imports.ts';
import { mayFit } from './leniency.ts';
import { namesSpelled } from './node-index.ts';
import { parameterAt, takesCount } from './signatures.ts';

function slipsOf(checked: Checked, name: ts.Identifier): Candidate[] {
  // Nobody makes the same slip again and again.
  if (namesSpelled(checked, name.text).filter(ts.isIdentifier).length > 2) return [];
  const meaning = ts.isPartOfTypeNode(name) ? ts.SymbolFlags.Type : ts.SymbolFlags.Value;
  return checked.checker
    .getSymbolsInScope(name, meaning | ts.SymbolFlags.Alias)
    .filter((symbol) => isSlipFor(name.text, symbol.name))
    .filter(
      (symbol) =>
        originOf(symbol) === 'workspace' ||
        !isOfPage(symbol.declarations?.[0]) ||
        /^(console|document|window)$/.test(symbol.name),
    )
    .map((symbol) => ({
      name: symbol.name,
      symbol,
      score: 1.1,
      reason: 'slip',
      changes: [replace(name, symbol.name)],
    }));
}

/** Whether a name is used in the way that an export of the same name would be, and so is not the user's own. */
function isUsedAs(checked: Checked, name: ts.Identifier, symbol: ts.Symbol) {
  const { checker } = checked;
  const { parent } = name;
  if (ts.isPartOfTypeNode(name) || !isValue(checker, symbol)) return false;
  const type = checker.getTypeOfSymbol(resolveAlias(checker, symbol));
  if (ts.isPropertyAccessExpression(parent))
    return originOf(type.getProperty(parent.name.text)) === 'package';
  const call = callOf(name);
  if (!call) return false;
  const given = [...(call.arguments ?? [])];
  return (ts.isNewExpression(call) ? type.getConstructSignatures() : type.getCallSignatures()).some(
    (signature) =>
      takesCount(checker, signature, given.length) &&
      given.every((argument, at) => {
        const wanted = parameterAt(checker, signature, at)!.type;
        const callable = (checker.getBaseConstraintOfType(wanted) ?? wanted).getNonNullableType();
        if (ts.isFunctionLike(argument) && callable.getCallSignatures().length) return true;
        return !ts.isFunctionLike(argument) && mayFit(checked, argument, wanted);
      }),
  );
}

/** A name that nothing declares. It is a mistake only where it cannot be something that the author left out. */
export function undeclaredName(checked: Checked, node: ts.Identifier): Draft {
  const { project, rendition } = checked;
  const base = { node, symbol: node.text };
  if (project.fragment) return { ...base, kind: 'undeclared-name' };
  const [slips, exports] = [slipsOf(checked, node), importsOffering(checked, node)];
  // Frameworks import for a component, and a comment among the imports may stand for more of them.
  const head = rendition.written.split(
    /^(?:export|const|let|var|function|class|async)\b(?!.*\brequire\()/m,
  )[0]!;
  const showsAllImports = !isComponentFile(rendition.path) && !saysLeftOut(head) && !rendition.repairs.length;
  const isMistake =
    project.fragment === false ||
    slips.length > 0 ||
    (showsAllImports && exports.some(({ symbol }) => isUsedAs(checked, node, symbol!)));
  return {
    ...base,
    kind: isMistake ? 'unknown-name' : 'undeclared-name',
    isUnimported: isMistake && project.fragment === undefined && !slips.length,
    candidates: () => [...slips, ...exports],
  };
}

/** In JavaScript, the compiler takes `user.id = 1` for a declaration of `user`. */
export const checkAssignedNames = (checked: Checked) =>
  checked.nodes
    .filter(ts.isIdentifier)
    .filter(
      (node) =>
        ts.isPropertyAccessExpression(node.parent) &&
        node.parent.expression === node &&
        !/^(module|exports|globalThis)$/.test(node.text),
    )
    .filter((node) => {
      const declarations = checked.checker.getSymbolAtLocation(node)?.declarations ?? [];
      return declarations.length > 0 && declarations.every(ts.isIdentifier);
    })
    .map((node) => undeclaredName(checked, node));
