import ts from 'typescript';
import { lastPart } from '../../core/text.ts';
import { splitSpecifier } from '../../packages/names.ts';
import { localNameFor } from '../../symbols/import-line.ts';
import { exportsOf, namesNodeSees, type Export } from '../../symbols/module.ts';
import { isAsset } from '../../symbols/setting/specifiers.ts';
import { nameSimilarity } from '../../symbols/similarity.ts';
import { isCallableType, isValue, resolveAlias } from '../../symbols/symbol-facts.ts';
import type { Clues } from '../fixes/clues.ts';
import { usesOf, type ImportBinding } from './bindings.ts';
import { amongExports, amongSymbols, callOf, inOtherEntryPoints, type Found } from './candidates.ts';
import { labelOf, replace, type Candidate, type Checked, type Draft } from './draft.ts';
import { changeImportForm, reference, retargetImport } from './edits.ts';
import { inSiblingPackages } from './elsewhere.ts';
import { hasUnresolvedExports } from './incomplete-types.ts';
import { isFilledByCompiler, typedModule } from './modules.ts';
import { mentionsIn } from './package-source.ts';

export function exportsAt(checked: Checked, literal: ts.StringLiteralLike): Export[] {
  const module = typedModule(checked, literal);
  return module ? exportsOf(checked, module, literal.text) : [];
}

export const packageOf = ({ env }: Checked, specifier: string) => {
  const { name } = splitSpecifier(specifier);
  return env.installed(name) && name;
};

const isCallable = ({ checker }: Checked, symbol: ts.Symbol) =>
  isCallableType(checker.getTypeOfSymbol(resolveAlias(checker, symbol)));

/** What is offered under the very name that was written differs in where it comes from, so that is what is shown. */
export const importSignature = ({ name, specifier }: Found, written: string) =>
  specifier === written ? undefined : `import { ${name} } from '${specifier}'`;

export function replacementsForImport(
  checked: Checked,
  element: ts.ImportSpecifier,
  specifier: string,
  clues: Clues,
): Candidate[] {
  const written = (element.propertyName ?? element.name).text;
  const uses = usesOf(checked, element.name);
  const isDeprecated = exportsAt(
    checked,
    element.parent.parent.parent.moduleSpecifier as ts.StringLiteral,
  ).some(({ name }) => name === written);
  const found = [
    ...(isDeprecated
      ? []
      : [
          ...inOtherEntryPoints(checked, specifier, written),
          ...inSiblingPackages(checked, specifier, written),
        ]),
    ...amongExports(checked, specifier, { written, use: uses[0], clues }),
  ];
  const direct = found.map((each) => ({
    ...each,
    signature: importSignature(each, specifier),
    changes: each.onInstance ? [] : retargetImport(checked, element, each.specifier, each.name),
  }));
  return [...direct, ...byMembersUsed(checked, element, specifier, uses)];
}

/** `old.get(…)` and `old.post(…)` point to whichever export has a `get` and a `post`, whatever it is called. */
function byMembersUsed(
  checked: Checked,
  element: ts.ImportSpecifier,
  specifier: string,
  uses: ts.Identifier[],
): Candidate[] {
  const { checker } = checked;
  const members = uses.flatMap(({ parent }) =>
    ts.isPropertyAccessExpression(parent) ? parent.name.text : [],
  );
  if (!members.length || members.length < uses.length) return [];
  const exports = exportsAt(checked, element.parent.parent.parent.moduleSpecifier as ts.StringLiteral);
  const owners = exports.filter(({ symbol }) => {
    const type = isValue(checker, symbol) && checker.getTypeOfSymbol(resolveAlias(checker, symbol));
    return type && members.every((member) => type.getProperty(member));
  });
  const flattened = exports.filter(({ name }) => name === members[0]);
  return [
    ...owners.slice(0, 3).map(({ name, symbol }) => ({
      name,
      symbol,
      score: 1.1 / Math.sqrt(owners.length),
      reason: 'members' as const,
      changes: retargetImport(checked, element, specifier, name),
    })),
    ...flattened.map(({ name, symbol }) => ({
      name,
      symbol,
      score: 1.2,
      reason: 'moved' as const,
      changes: flatten(checked, element, uses, name),
    })),
  ];
}

/** `utils.parse(…)` becomes `parse(…)`. */
function flatten(checked: Checked, element: ts.ImportSpecifier, uses: ts.Identifier[], first: string) {
  const members = new Set([
    first,
    ...uses.map(({ parent }) => (parent as ts.PropertyAccessExpression).name.text),
  ]);
  return [
    replace(element, [...members].join(', ')),
    ...uses.map(({ parent }) => replace(parent, (parent as ts.PropertyAccessExpression).name.text)),
  ];
}

function checkNamed(
  checked: Checked,
  element: ts.ImportSpecifier,
  literal: ts.StringLiteral,
  exports: Export[],
): Draft | undefined {
  const { env, checker } = checked;
  const specifier = literal.text;
  const node = element.propertyName ?? element.name;
  const name = node.text;
  const has = (path: string) => exports.find((entry) => entry.name === path);
  if (has(name)) return undefined;
  const base = { node, explains: element, symbol: name, owner: labelOf(env, specifier) };
  const uses = usesOf(checked, element.name);
  const viaDefault = (path: string) => () => [
    {
      name: 'default',
      symbol: has(path)?.symbol,
      score: 2,
      reason: 'form' as const,
      changes: retargetImport(checked, element, specifier, path),
    },
  ];

  const member = has(`default.${name}`);
  if (member) {
    // The compiler drops an import that is used only as a type.
    if (
      ts.isTypeOnlyImportDeclaration(element) ||
      (uses.length && uses.every((use) => ts.findAncestor(use, ts.isTypeNode)))
    )
      return undefined;
    const declared = checker.getAliasedSymbol(checker.getSymbolAtLocation(element.name)!).declarations;
    const isCommonJs = namesNodeSees(env, specifier) !== undefined;
    const onlyInNode = `${base.owner} is CommonJS, and Node sees "${name}" only on its default import`;
    if (!declared)
      return {
        ...base,
        ...(isCommonJs && checked.target.name === 'node' && { onlyInNode }),
        kind: 'default-vs-named',
        detail: `has "${name}" on its default export, not as a named export`,
        candidates: viaDefault(member.name),
      };
    // A test runner hands its own module to each test, in place of the file on disk.
    const isRunners = checked.target.testRunner?.globals.some(({ from }) => from === specifier);
    if (isRunners || isFilledByCompiler(checked, specifier)) return undefined;
    const holder = packageOf(checked, specifier);
    if (holder && namesNodeSees(env, specifier) && !mentionsIn(env, holder, name).length)
      return {
        ...base,
        kind: 'types-lie',
        detail: 'does not have it',
        candidates: (clues) =>
          replacementsForImport(checked, element, specifier, clues).filter(
            (each) => lastPart(each.name) !== name,
          ),
      };
    if (checked.target.name !== 'node') return undefined;
    return {
      ...base,
      onlyInNode,
      kind: 'types-lie',
      detail: 'is CommonJS, and Node cannot see that name in it. Use the default import',
      candidates: viaDefault(member.name),
    };
  }

  if (hasUnresolvedExports(checked, literal)) return { ...base, kind: 'not-generated' };
  const whole = has('default');
  const ownNames = [localNameFor(specifier), whole && resolveAlias(checker, whole.symbol).name];
  if (whole && ownNames.some((own) => own && nameSimilarity(name, own) > 0.9))
    return {
      ...base,
      kind: 'default-vs-named',
      detail: `has no named export "${name}". It is the default export`,
      candidates: viaDefault('default'),
    };
  const maybeDefault = whole && uses.some(callOf) && isCallable(checked, whole.symbol);
  return {
    ...base,
    kind: 'unknown-export',
    lacking: packageOf(checked, specifier),
    candidates: (clues) => [
      ...replacementsForImport(checked, element, specifier, clues),
      ...(maybeDefault
        ? viaDefault('default')().map((each) => ({ ...each, score: 0.55, reason: 'listed' as const }))
        : []),
    ],
  };
}

/** What a default or namespace import should have been, given that it is missing or cannot be called. */
export function otherImportForms(
  checked: Checked,
  { local, literal, form, specifier }: ImportBinding,
): Candidate[] {
  const exports = exportsAt(checked, literal).filter(({ symbol }) => isValue(checked.checker, symbol));
  const uses = usesOf(checked, local);
  const whole = exports.find(({ name }) => name === 'default');
  const named = exports.filter(({ name }) => name !== 'default' && !name.includes('.'));
  const asMembers = uses.every(
    ({ parent }) =>
      ts.isPropertyAccessExpression(parent) && named.some(({ name }) => name === parent.name.text),
  );
  const alike = [local.text, localNameFor(specifier)].flatMap((written, at) =>
    amongSymbols(
      checked.checker,
      named.map(({ symbol }) => symbol),
      { written, use: uses[0] },
    ).map((each) => ({ ...each, score: each.score - 0.2 * at })),
  );
  const member = (name: string) =>
    form === 'require'
      ? [{ start: literal.parent.end, end: literal.parent.end, text: `.${name}` }]
      : changeImportForm(checked, local, name);
  const inner = typedModule(checked, literal)?.exports?.get(ts.InternalSymbolName.Default);
  return [
    ...(whole && form === 'namespace'
      ? [
          {
            name: 'default',
            symbol: whole.symbol,
            score: 2,
            reason: 'form' as const,
            changes: member('default'),
          },
        ]
      : []),
    // Compiled from an ES module: Node gives `module.exports`, and what the types call default is inside it.
    ...(inner && form !== 'namespace'
      ? [
          {
            name: 'default',
            symbol: inner,
            score: 1.5,
            reason: 'form' as const,
            changes: uses.map((use) => replace(use, `${use.text}.default`)),
          },
        ]
      : []),
    ...(uses.length && asMembers && form === 'default'
      ? [{ name: '*', score: 1.2, reason: 'form' as const, changes: member('*') }]
      : []),
    ...alike.map((each) => ({ ...each, changes: member(each.name) })),
  ];
}

/** Every imported name against what the module has, and what Node would let it take. */
export function checkImports(checked: Checked): Draft[] {
  return checked.source.statements.filter(ts.isImportDeclaration).flatMap((declaration) => {
    const { importClause: clause } = declaration;
    const literal = declaration.moduleSpecifier as ts.StringLiteral;
    if (
      !clause ||
      !typedModule(checked, literal) ||
      /\.(json|vue|svelte)$/.test(literal.text) ||
      isAsset(literal.text)
    )
      return [];
    const exports = exportsAt(checked, literal);
    const named =
      clause.namedBindings && ts.isNamedImports(clause.namedBindings) ? clause.namedBindings.elements : [];
    const drafts = named.flatMap((element) => checkNamed(checked, element, literal, exports) ?? []);
    const local = clause.name;
    if (
      !local ||
      hasUnresolvedExports(checked, literal) ||
      checked.checker.getAliasedSymbol(checked.checker.getSymbolAtLocation(local)!).declarations
    )
      return drafts;
    const binding = { specifier: literal.text, form: 'default', local, literal, declaration } as const;
    const owner = labelOf(checked.env, literal.text);
    const missing: Draft = {
      ...{
        kind: 'default-vs-named',
        node: local,
        explains: local,
        symbol: local.text,
        owner,
        detail: 'has no default export',
      },
      lacking: packageOf(checked, literal.text),
      candidates: () => otherImportForms(checked, binding),
    };
    return [missing, ...drafts];
  });
}

/** A name that the code never declared may be an export of a module that it already imports. */
export function importsOffering(checked: Checked, name: ts.Identifier): Candidate[] {
  return checked.source.statements.filter(ts.isImportDeclaration).flatMap(({ moduleSpecifier }) => {
    const literal = moduleSpecifier as ts.StringLiteral;
    const found = exportsAt(checked, literal).find((entry) => entry.name === name.text);
    const imported = found && reference({ ...checked, nodes: [] }, literal.text, found.name);
    return imported
      ? [
          {
            ...found,
            score: 1,
            reason: 'moved',
            changes: [...imported.changes, replace(name, imported.text)],
          },
        ]
      : [];
  });
}
