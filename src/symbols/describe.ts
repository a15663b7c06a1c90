import ts from 'typescript';
import { LIMITS } from '../core/limits.ts';
import { clip, lastPart, oneLine, takeWithin } from '../core/text.ts';
import { symbolNotFound, type Description } from './description.ts';
import { branchesOf, fieldsOf, plainField, printField, type Field } from './fields.ts';
import { importLine, localNameFor } from './import-line.ts';
import { indexOf } from './list.ts';
import { exampleInManual } from './manual-example.ts';
import type { Export, OpenModule } from './module.ts';
import { rangeOf } from './positions.ts';
import { printSignature, printSymbol, printType, signaturesOf } from './print.ts';
import { search } from './search.ts';
import { closestNames } from './similarity.ts';
import * as facts from './symbol-facts.ts';

/** The compiler lists only what all the branches of a union have. For any other type its list is kept. */
function acrossBranches(checker: ts.TypeChecker, type: ts.Type | undefined, common: ts.Symbol[]) {
  const branches = type ? branchesOf(checker, type) : [];
  if (branches.length < 2) return common.map(plainField);
  const fields = fieldsOf(checker, branches);
  const names = new Set(fields.map(({ symbol }) => symbol.name));
  return [...fields, ...common.filter(({ name }) => !names.has(name)).map(plainField)];
}

function membersOf(checker: ts.TypeChecker, symbol: ts.Symbol) {
  const target = facts.resolveAlias(checker, symbol);
  const ofValue = facts.isValue(checker, target) ? checker.getTypeOfSymbol(target) : undefined;
  const declared =
    target.flags & ts.SymbolFlags.TypeAlias ? checker.getDeclaredTypeOfSymbol(target) : undefined;
  return {
    statics: acrossBranches(checker, ofValue, facts.staticMembersOf(checker, symbol)),
    instance: acrossBranches(checker, declared, facts.instanceMembersOf(checker, symbol)),
  };
}

/** A path may also step into what a function returns, as `string.min` does for `string().min`. */
function reachableFrom(checker: ts.TypeChecker, symbol: ts.Symbol) {
  const returned = signaturesOf(checker, symbol, '').flatMap(({ signature }) => {
    const type = signature.getReturnType();
    return acrossBranches(checker, type, facts.propertiesOf(checker, type));
  });
  const { statics, instance } = membersOf(checker, symbol);
  return [...statics, ...instance, ...returned];
}

function find(module: OpenModule, exports: Export[], path: string) {
  const parts = path.replace(/\.prototype\b|\(\)/g, '').split(/[.#]/);
  const exported = (name: string) => exports.find((entry) => entry.name === name);
  // People call the default export by the package's name.
  if (
    parts[0]?.toLowerCase() === localNameFor(module.specifier).toLowerCase() &&
    !exported(parts[0]) &&
    !exported(`default.${parts[0]}`) &&
    exported('default')
  )
    parts[0] = 'default';
  const top = exported(parts[0]!) ?? exported(`default.${parts[0]}`);
  let found: (Export & { field?: Field }) | undefined = top;
  let nearest = top
    ? []
    : closestNames(
        parts[0]!,
        exports.map(({ name }) => name),
      );
  for (const part of parts.slice(1)) {
    if (!found) break;
    const owner: string = found.name;
    const members = reachableFrom(module.checker, found.symbol);
    const field = members.find(({ symbol }) => symbol.name === part);
    if (!field)
      nearest = closestNames(
        part,
        members.map(({ symbol }) => symbol.name),
      ).map((name) => `${owner}.${name}`);
    found = field && { name: `${owner}.${part}`, symbol: field.symbol, field };
  }
  if (top && found) return { top, ...found };
  const elsewhere = search(indexOf(module, exports), parts.at(-1)!)
    .slice(0, 3)
    .map(({ name }) => name);
  throw symbolNotFound(module.specifier, module.version, path, [...nearest, ...elsewhere]);
}

/** How much of each part to show. The first level that fits the answer size is used. */
const LEVELS = [
  { signatures: 20, text: 4000, docs: 160, printed: true },
  { signatures: 6, text: 700, docs: 90, printed: true },
  { signatures: 4, text: 500, docs: 0, printed: true },
  { signatures: 3, text: 350, docs: 0, printed: false },
];
type Level = (typeof LEVELS)[number];

function printMember(checker: ts.TypeChecker, member: Field, level: Level) {
  const { symbol } = member;
  const deprecated = facts.deprecationOf(checker, symbol) === undefined ? '' : ' (deprecated)';
  const docs = level.docs ? facts.summaryOf(checker, symbol, level.docs) : '';
  return (
    (level.printed ? printField(checker, member, 140) : symbol.name) + deprecated + (docs && ` // ${docs}`)
  );
}

function optionFieldsOf(checker: ts.TypeChecker, type: ts.Type) {
  const bags = branchesOf(checker, type).filter(
    (branch) =>
      !branch.getCallSignatures().length &&
      !checker.isArrayLikeType(branch) &&
      !((branch.getSymbol()?.flags ?? 0) & (ts.SymbolFlags.Class | ts.SymbolFlags.Variable)),
  );
  return fieldsOf(checker, bags);
}

/** The properties of a parameter that is a bag of options, and not an instance of some class. */
export const optionsOf = (checker: ts.TypeChecker, type: ts.Type) =>
  optionFieldsOf(checker, type).map(({ symbol }) => symbol);

function parametersOf(checker: ts.TypeChecker, signature: ts.Signature, level: Level) {
  return signature.parameters.map((parameter) => {
    const declaration = parameter.valueDeclaration;
    const optional = declaration && ts.isParameter(declaration) && checker.isOptionalParameter(declaration);
    const type = checker.getTypeOfSymbol(parameter);
    const options = optionFieldsOf(checker, type).map((option) => printMember(checker, option, level));
    return {
      name: parameter.name,
      type: printType(checker, type, 120).replace(/ \| undefined$/, ''),
      ...(optional && { optional: true as const }),
      docs:
        clip(oneLine(facts.docsOf(checker, parameter)).replace(/^- /, ''), Math.max(level.docs, 60)) ||
        undefined,
      ...(options.length > 0 && { options }),
    };
  });
}

export function describeSymbol(
  module: OpenModule,
  exports: Export[],
  path: string,
  maxChars: number = LIMITS.answerChars,
): Description {
  const { checker, env, specifier, version } = module;
  const { top, name, symbol, field } = find(module, exports, path);
  const target = facts.resolveAlias(checker, symbol);
  const label = name === 'default' ? localNameFor(specifier) : lastPart(name);
  const deprecated = facts.deprecationOf(checker, symbol);
  const variants = new Map(
    (field?.variants ?? [symbol]).map((each) => [printSymbol(checker, each, label, 1000), each]),
  );
  const overloads = [...variants.values()]
    .flatMap((variant) => signaturesOf(checker, variant, label))
    .map((overload) => ({
      ...overload,
      note: overload.signature.declaration && facts.deprecationNote(overload.signature.declaration),
    }));
  const current = overloads.filter(({ note }) => note === undefined);
  const richest = (current.length ? current : overloads).toSorted(
    (a, b) => b.signature.parameters.length - a.signature.parameters.length,
  )[0];
  const declaration = target.valueDeclaration ?? target.declarations?.[0];
  const { statics, instance } = membersOf(checker, symbol);
  const documented = [target, symbol, ...current.map(({ signature }) => signature)];
  const docs =
    current.length && current.length < overloads.length ? facts.docsOf(checker, current[0]!.signature) : '';

  function render(level: Level): Description {
    const signatures = [...current, ...overloads.filter((overload) => !current.includes(overload))]
      .slice(0, level.signatures)
      .map(({ head, signature, note }) => {
        const remark =
          note === undefined || deprecated !== undefined ? '' : ` // deprecated: ${clip(note, 120)}`;
        return printSignature(checker, head, signature, level.text) + remark;
      });
    const visible = (members: Field[]) => members.filter((member) => !/^[_~]/.test(member.symbol.name));
    // What a class inherits from Node's, such as EventEmitter's many members, goes after its own.
    const isInherited = (member: Field) => Number(facts.originOf(member.symbol) === 'node');
    const members = visible([...statics, ...instance])
      .sort((a, b) => isInherited(a) - isInherited(b))
      .map(
        (member) =>
          (instance.length && statics.includes(member) ? 'static ' : '') +
          printMember(checker, member, level),
      );
    const firstText = (read: (of: ts.Symbol | ts.Signature) => string | undefined) =>
      clip(documented.map(read).find(Boolean) ?? '', level.text) || undefined;
    return {
      name,
      kind: facts.kindOf(checker, symbol),
      module: specifier,
      version,
      import: importLine(specifier, top.name, !facts.isValue(checker, top.symbol)),
      addedBy: module.pluginFor(symbol),
      deprecated: deprecated === undefined ? undefined : clip(deprecated, 300) || 'No reason is given.',
      signatures: signatures.length
        ? signatures
        : [field ? printField(checker, field, level.text) : printSymbol(checker, symbol, label, level.text)],
      docs: clip(docs, level.text) || firstText((of) => facts.docsOf(checker, of)),
      parameters: richest?.signature.parameters.length
        ? parametersOf(checker, richest.signature, level)
        : undefined,
      members: members.length ? members : undefined,
      example: firstText((of) => facts.tagText(checker, of, 'example')),
      definedAt: declaration && {
        path: env.relative(declaration.getSourceFile().fileName),
        line: rangeOf(declaration.getSourceFile(), declaration.getStart(), declaration.end).line,
      },
      more:
        level === LEVELS[0] && overloads.length <= level.signatures
          ? undefined
          : `Shortened. Describe ${name}.<member>, raise maxChars, or read_file at definedAt.`,
    };
  }

  const fits = (description: Description) => JSON.stringify(description).length <= maxChars;

  /** An example from the package's pages never costs the declarations any of their room. */
  function withExample(description: Description) {
    if (description.example || description.docs?.includes('```')) return description;
    const owner = name
      .replace(/^default\./, '')
      .split('.')
      .at(-2);
    const fuller = { ...description, ...exampleInManual(module, label, owner) };
    return fits(fuller) ? fuller : description;
  }

  let description!: Description;
  for (const level of LEVELS) if (fits((description = render(level)))) return withExample(description);
  return cutLists(description, maxChars);
}

/** Even bare names are too many: each list keeps an equal share of the room. */
function cutLists(description: Description, maxChars: number) {
  const lists = [description.members, ...(description.parameters ?? []).map(({ options }) => options)].filter(
    (list) => list !== undefined,
  );
  const contents = lists.map((list) => list.splice(0));
  const share = (maxChars - JSON.stringify(description).length) / lists.length - 20;
  lists.forEach((list, at) => {
    list.push(...takeWithin(contents[at]!, share));
    if (list.length < contents[at]!.length) list.push(`… ${contents[at]!.length - list.length} more`);
  });
  return description;
}
