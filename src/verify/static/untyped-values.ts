import ts from 'typescript';
import { originOf } from '../../symbols/symbol-facts.ts';
import { accessAt } from './access.ts';
import { accessedName, isAccess, literalBehind, sourceModuleOf, type MemberAccess } from './bindings.ts';
import { callOf } from './candidates.ts';
import { isCall, labelOf, type Checked, type Draft } from './draft.ts';
import { packageOf } from './imports.ts';
import { missingMember } from './members.ts';
import { mentionsIn } from './package-source.ts';
import { isAny, typeOf, typeUnderAny } from './type-behind.ts';

/** Whoever writes `any` doubts the types, so it takes more: no package's code has the name, or a proxy to make it up. */
function cannotBeThere(checked: Checked, node: MemberAccess) {
  const { env, isPiece } = checked;
  const isIn = (word: string) => (name: string) => mentionsIn(env, name, word).length > 0;
  const holder = packageOf(checked, sourceModuleOf(checked, node.expression) ?? '');
  return (
    holder &&
    !isPiece &&
    callOf(node) &&
    !env.project.direct.some(isIn(accessedName(node).text)) &&
    !isIn('Proxy')(holder)
  );
}

/** Members of values that the compiler takes for `any`, held against the type of what the file puts there. */
export function checkUnannotated(checked: Checked): Draft[] {
  const { checker } = checked;
  return checked.nodes.filter(isAccess).flatMap((node) => {
    if (!isAny(checker.getTypeAtLocation(node.expression))) return [];
    const hidden = typeUnderAny(checked, node.expression);
    if (hidden && !cannotBeThere(checked, node)) return [];
    const type = (hidden ?? typeOf(checked, node.expression)).getNonNullableType();
    const isOfPackage = type.getProperties().some((member) => originOf(member) === 'package');
    if (!isOfPackage || checker.getApparentType(type).getProperty(accessedName(node).text)) return [];
    return missingMember(checked, { ...accessAt(checked, accessedName(node))!, type }) ?? [];
  });
}

/** With no types to ask, an option that the package never spells, among others that it does, is in doubt. */
export function checkUntypedOptions(checked: Checked, untyped: string[]): Draft[] {
  const { env } = checked;
  return (untyped.length ? checked.nodes.filter(isCall) : []).flatMap((call) => {
    const specifier = sourceModuleOf(checked, call.expression);
    const holder = specifier && untyped.includes(specifier) && packageOf(checked, specifier);
    const last = call.arguments?.at(-1);
    const literal = holder && last && literalBehind(checked, last);
    if (!literal || !ts.isObjectLiteralExpression(literal)) return [];
    const keys = literal.properties.flatMap(({ name }) => (name && ts.isIdentifier(name) ? name : []));
    const unspelled = keys.filter(({ text }) => !mentionsIn(env, holder, text).length);
    // Data has keys of its own, which a package spells only by chance. Options are mostly spelled, and in camel case.
    const isOptions = unspelled.length === 1 && (keys.length > 2 || /[a-z][A-Z]/.test(unspelled[0]!.text));
    return isOptions
      ? {
          kind: 'unread-option' as const,
          node: unspelled[0]!,
          symbol: unspelled[0]!.text,
          owner: labelOf(env, holder),
        }
      : [];
  });
}
