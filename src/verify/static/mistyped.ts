import { dirname, join } from 'pathe';
import ts from 'typescript';
import { readText } from '../../packages/file-view.ts';
import { commonJsExports } from '../../packages/node/commonjs-exports.ts';
import { isRelative } from '../../packages/node/resolve.ts';
import { isRequireCall } from '../../symbols/commonjs-style.ts';
import type { Environment } from '../../symbols/environment.ts';
import { localNameFor } from '../../symbols/import-line.ts';
import { isCallableType } from '../../symbols/symbol-facts.ts';
import { accessedName, importOf, isAccess, unwrapped } from './bindings.ts';
import { isCall, labelOf, type Checked, type Draft } from './draft.ts';

/** Whether a CommonJS file, or the one that it passes on, makes something other than a plain object its module. */
function exportsFunction(env: Environment, file: string, depth = 0): boolean {
  const text = readText(env.packages, file) ?? '';
  const passedOn = /\bmodule\.exports\s*=\s*require\((['"])([^'"]+)\1\)\s*;?$/m.exec(text)?.[2];
  if (!passedOn) return /\bmodule\.exports\s*=\s*(?![\s{]|__toCommonJS|exports\s*;)/.test(text);
  const next =
    isRelative(passedOn) && depth < 4 && env.runtimeFileOf(join(dirname(file), passedOn), 'require');
  return Boolean(next && exportsFunction(env, next, depth + 1));
}

/** The module that `value` is the whole of: a default import, or what `require` gives. */
function wholeModuleAt(checked: Checked, value: ts.Expression) {
  const inner = unwrapped(value);
  if (isRequireCall(inner))
    return { form: 'require', specifier: inner.arguments[0].text, literal: inner.arguments[0] };
  const binding = importOf(checked, inner);
  return binding?.form === 'require' || binding?.form === 'default' ? binding : undefined;
}

/** The export under which the types keep what Node gives as the module itself, as one set of types for two builds does. */
function misplacedExport({ checker, env }: Checked, type: ts.Type, specifier: string, form: string) {
  const file = env.runtimeFileOf(specifier, form === 'require' ? 'require' : 'import');
  if (!file || isCallableType(type)) return undefined;
  const ownName = localNameFor(specifier).toLowerCase();
  const named = [
    type.getProperty('default'),
    ...type.getProperties().filter(({ name }) => name.toLowerCase() === ownName),
  ];
  const symbol = named.find((member) => member && isCallableType(checker.getTypeOfSymbol(member)));
  if (!symbol) return undefined;
  const isCommonJs = commonJsExports(file, env.packages, env.resolver);
  return (isCommonJs ? exportsFunction(env, file) : form === 'default' && symbol.name === 'default')
    ? symbol
    : undefined;
}

/** Uses of a module that its types do not allow and its JavaScript does, each with the change that the types need. */
export function checkMistyped(checked: Checked): Draft[] {
  const { checker, env } = checked;
  return checked.nodes.flatMap((use) => {
    const source = (isCall(use) || isAccess(use)) && wholeModuleAt(checked, use.expression);
    if (!source) return [];
    const value = use.expression;
    const type = checker.getTypeAtLocation(value);
    const symbol =
      !(isAccess(use) && type.getProperty(accessedName(use).text)) &&
      misplacedExport(checked, type, source.specifier, source.form);
    const real = symbol && checker.getTypeOfSymbol(symbol);
    if (!real || (isAccess(use) && !real.getProperty(accessedName(use).text))) return [];
    // A function that stands in for a class can be called without `new`.
    const needsNew = ts.isCallExpression(use) && !real.getCallSignatures().length;
    const insert = (start: number, text: string) => ({ start, end: start, text });
    return {
      kind: 'mistyped-import' as const,
      node: source.literal,
      symbol: source.specifier,
      owner: labelOf(env, source.specifier),
      detail: symbol.name,
      amend: !needsNew
        ? [insert(value.end, `.${symbol.name}`)]
        : [insert(value.getStart(), 'new ('), insert(value.end, `.${symbol.name})`)],
    };
  });
}
