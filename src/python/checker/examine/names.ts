import { isSlipFor } from '../../../verify/fixes/slips.ts';
import { pyright } from '../engine/pyright.ts';
import {
  ancestorsOf,
  bindingsIn,
  callOf,
  descendants,
  is,
  isAssigned,
  isLabel,
  stringIn,
  type Node,
} from '../engine/syntax.ts';
import { mayComeByStar } from '../facts/module-members.ts';
import { importedBy, moduleNamed } from '../facts/modules.ts';
import { isOwn, isStandard } from '../facts/origin.ts';
import { isSpelled } from '../facts/spelling.ts';
import { renaming, type Candidate } from '../fixes/candidates.ts';
import type { Examination } from './examination.ts';
import { guardOf, RAISES } from './guards.ts';

/** What IPython adds to the builtins. */
const OF_NOTEBOOKS = /^(get_ipython|display)$/;

const isVariableRead = (node: Node<'Name'>) =>
  !isLabel(node) &&
  !isAssigned(node) &&
  // An annotation in quotes may be prose.
  !ancestorsOf(node).some((above) => is(above, 'StringList') && /^[\w ]+ \w+$/.test(stringIn(above) ?? '')) &&
  !is(node.parent, 'ModuleName', 'ImportAs', 'ImportFromAs', 'Global', 'Nonlocal', 'PatternCapture') &&
  !(is(node.parent, 'Function', 'Class', 'Parameter', 'Except') && node.parent.d.name === node);

const namesInScope = (node: Node) =>
  ancestorsOf(node).flatMap((above) => [...(pyright.getScope(above)?.symbolTable.keys() ?? [])]);

/** The imports that would bring a name: from a module that the file already takes names from, or of a module of Python's own. */
function importsOf({ session, file }: Examination, node: Node<'Name'>): Candidate[] {
  const name = node.d.value;
  const isUsedAsExport = /^[A-Z][a-z]/.test(name) || callOf(node) !== undefined;
  const exports = [...descendants(file.tree)].flatMap((statement) => {
    const last = is(statement, 'ImportFrom') && isUsedAsExport ? statement.d.imports.at(-1) : undefined;
    const path = last && importedBy(session, (statement as Node<'ImportFrom'>).d.module)?.path;
    const symbol = path && !isOwn(session, path) ? session.fileAt(path)?.symbols.get(name) : undefined;
    if (!last || !symbol || symbol.isExternallyHidden()) return [];
    const end = last.start + last.length;
    return {
      name,
      score: 1.5,
      reason: 'exports' as const,
      changes: [{ start: end, end, text: `, ${name}` }],
    };
  });
  const path = is(node.parent, 'MemberAccess') ? moduleNamed(session, name)?.path : undefined;
  const start =
    file.tree.d.statements.find((each) => !/^(['"]|from __future__)/.test(session.textOf(each)))?.start ?? 0;
  const ofModule = { name, score: 1, changes: [{ start, end: start, text: `import ${name}\n` }] };
  return [...exports, ...(path && (isStandard(path) || !isOwn(session, path)) ? [ofModule] : [])];
}

export function examineName(examination: Examination, node: Node<'Name'>) {
  const { session, file, drafts, fragment, isInPlace, neighbours } = examination;
  const name = node.d.value;
  if (
    !isVariableRead(node) ||
    /^__\w+__$/.test(name) ||
    session.evaluator.lookUpSymbolRecursive(node, name, false)
  )
    return;
  if (drafts.some(({ kind, facts }) => /-name$/.test(kind) && facts.symbol === name)) return;
  const guard = guardOf(examination, node, RAISES.name, name);
  // Pyright does not bind what stands on a branch for another version of Python.
  const isBoundElsewhere =
    ancestorsOf(node).some((scope) => is(scope, 'Module', 'Function') && bindingsIn(scope).has(name)) ||
    /\b(globals\(\)|exec\()/.test(file.text);
  if (guard === 'tested' || isBoundElsewhere || mayComeByStar({ session, name, neighbours }, file)) return;

  const slips = namesInScope(node).filter((real) => isSlipFor(name, real));
  const imports = importsOf(examination, node);
  const isMistake = isInPlace
    ? !ancestorsOf(node).some((above) => is(above, 'If', 'StringList', 'Ternary')) &&
      !isSpelled(session, ['own'], name, 'quoted', 'patched') &&
      name.length > 1
    : fragment === undefined
      ? slips.length > 0 || imports.some(({ reason }) => reason === 'exports')
      : !fragment;
  drafts.push({
    kind: isMistake && !guard && !OF_NOTEBOOKS.test(name) ? 'unknown-name' : 'undeclared-name',
    facts: { symbol: name },
    node,
    candidates: () => [...slips.map((real) => ({ ...renaming(node, real), score: 1.2 })), ...imports],
  });
}
