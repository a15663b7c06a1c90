import { clip, oneLine } from '../../../core/text.ts';
import { pyright } from '../engine/pyright.ts';
import { type Session } from '../engine/session.ts';
import { bindingsIn, bodyOf, descendants, is, lastNameOf, type Node } from '../engine/syntax.ts';
import {
  fieldsOf,
  isClassObject,
  isDeclaredAs,
  isType,
  overloadsOf,
  type PySymbol,
} from '../engine/types.ts';
import { ancestryOf, pathOfClass } from './classes.ts';
import { isModule, type Holder } from './lookup.ts';
import { holdersIn } from './members.ts';
import { implementationOf, resolved, sourceOf, submoduleOf, submodulesOf, type Module } from './modules.ts';
import { isStandard, isStub } from './origin.ts';
import { calleesOf, constructorOf, paramsOfType, type Param } from './signatures.ts';

const PRINTING = { printUnknownWithAny: true, omitTypeArgsIfUnknown: true };

/** One name that a holder has. A name that only a run has shown has neither a symbol nor a module. */
export interface Entry {
  name: string;
  symbol?: PySymbol;
  module?: Module;
  /** The holder has it for its own use, or from a class of Python's own. */
  isIncidental?: boolean;
}

/** The declaration that a name leads to, through any imports. Of overloads it is the first. */
export function declarationOf(session: Session, { symbol }: Entry) {
  const all = symbol?.getDeclarations() ?? [];
  const telling =
    all.find((each) => isDeclaredAs(each, 'function', 'class') || each.typeAnnotationNode) ?? all[0];
  return resolved(session, telling);
}

export function entriesOf(session: Session, holder: Holder): Entry[] {
  if (!isModule(holder)) {
    const found = new Map<string, Entry>();
    const isWritten = !isStandard(pathOfClass(holder));
    for (const each of ancestryOf(holder))
      for (const [name, symbol] of fieldsOf(each))
        if (!found.has(name) && !name.startsWith('__'))
          found.set(name, {
            name,
            symbol,
            isIncidental: (isWritten || each.shared.name === 'type') && isStandard(pathOfClass(each)),
          });
    return [...found.values()];
  }
  const file = holder.path === undefined ? undefined : session.fileAt(holder.path);
  const listed = file && pyright.getDunderAllInfo(file.tree)?.names;
  const top = holder.name.split('.')[0];
  function isBorrowed(symbol: PySymbol) {
    const { node } = symbol.getDeclarations()[0] ?? {};
    const from = is(node, 'ImportFromAs') ? node.parent : node;
    if (is(from, 'ImportFrom'))
      return !from.d.module.d.leadingDots && !from.d.module.d.nameParts[0]?.d.value.includes(top!);
    return is(from, 'ImportAs');
  }
  const own = [...(file?.symbols ?? [])]
    .filter(([name, symbol]) => !name.startsWith('__') && !symbol.isExternallyHidden())
    .map(([name, symbol]) => ({
      name,
      symbol,
      isIncidental:
        !listed?.includes(name) && !isStub(file!.path) && (isBorrowed(symbol) || (listed?.length ?? 0) > 0),
    }));
  const submodules = submodulesOf(session, holder).filter((name) => !own.some((each) => each.name === name));
  return [...own, ...submodules.map((name) => ({ name, module: submoduleOf(session, holder, name) }))];
}

export const typeOf = ({ evaluator }: Session, { symbol }: Entry) =>
  symbol && evaluator.getEffectiveTypeOfSymbol(symbol);

/** The type of the value that the name gives, which for a property is what its getter returns. */
export function valueTypeOf(session: Session, entry: Entry) {
  const type = typeOf(session, entry);
  const declaration = declarationOf(session, entry);
  if (kindOf(session, entry) !== 'property' || !is(declaration?.node, 'Function')) return type;
  const getter = session.evaluator.getTypeOfFunction(declaration.node)?.functionType;
  return getter && (getter.shared.declaredReturnType ?? session.evaluator.getInferredReturnType(getter));
}

export const holdersAt = (session: Session, entry: Entry) =>
  entry.module ? [entry.module] : holdersIn(session, valueTypeOf(session, entry));

export function kindOf(session: Session, entry: Entry) {
  const declaration = declarationOf(session, entry);
  const node = declaration?.node;
  if (entry.module || isDeclaredAs(declaration, 'import')) return 'module';
  if (is(node, 'Class')) return 'class';
  const isMember =
    is(node?.parent?.parent, 'Class') ||
    declaration?.isDefinedByMemberAccess ||
    (node && isInClassBody(node));
  if (!is(node, 'Function'))
    return isDeclaredAs(declaration, 'typeAlias') ? 'type' : isMember ? 'property' : 'variable';
  const isProperty = node.d.decorators.some(({ d }) =>
    /property|^setter$/.test(lastNameOf(d.expr)?.d.value ?? ''),
  );
  return isProperty ? 'property' : isMember ? 'method' : 'function';
}

function isInClassBody({ parent }: Node): boolean {
  return parent !== undefined && !is(parent, 'Function') && (is(parent, 'Class') || isInClassBody(parent));
}

const docstringOf = (node: Node | undefined) =>
  is(node, 'Module')
    ? pyright.getDocString(node.d.statements)
    : is(node, 'Function', 'Class')
      ? pyright.getDocString(node.d.suite.d.statements)
      : undefined;

/** Without the indentation that it has in the source. */
function dedented(docstring = '') {
  const [first = '', ...rest] = docstring.split(/\r?\n/);
  const margin = Math.min(...rest.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return [first, ...rest.map((line) => line.slice(margin))].join('\n').trim();
}

/** The docstring of a definition. A stub mostly leaves it to the source. */
export const docsOfNode = (session: Session, node: Node<'Function' | 'Class'> | undefined) =>
  dedented(node && (docstringOf(node) ?? docstringOf(implementationOf(session, node))));

export function docsOf(session: Session, entry: Entry) {
  const declaration = declarationOf(session, entry);
  const path =
    entry.module?.path ?? (isDeclaredAs(declaration, 'import') ? declaration!.uri.getFilePath() : undefined);
  if (path) return dedented(docstringOf(sourceOf(session, path)?.tree));
  if (!is(declaration?.node, 'Function', 'Class')) return dedented(declaration?.docString);
  const [initializer] = (is(declaration.node, 'Class') && bindingsIn(declaration.node).get('__init__')) || [];
  return (
    docsOfNode(session, declaration.node) ||
    (is(initializer, 'Function') ? docsOfNode(session, initializer) : '')
  );
}

/** Without the marks of reStructuredText. */
export const plainDocs = (docs: string) =>
  oneLine(docs.replace(/:[\w:]+:`[~!.]*/g, '`').replaceAll('``', '`'));

export const summaryOf = (docs: string, chars: number) =>
  clip(plainDocs(docs.split(/\n\s*(?:\n|:\w)/)[0]!), chars);

/** What a docstring says of one parameter, in the styles of Sphinx, Google and NumPy. */
export function docsOfParameter(docs: string, name: string) {
  const start = new RegExp(
    `^([ \\t]*)(?::(?:param|arg|keyword) (?:[^:\\n]+ )?${name}:|[-*] +\\**\`*${name}\\b\\W*|${name}(?: ?\\([^)\\n]*\\))?:|${name} : .*)`,
    'm',
  ).exec(docs);
  if (!start) return '';
  const after = docs.slice(start.index + start[0].length);
  return plainDocs(after.split(new RegExp(`\\n(?![ \\t]{${start[1]!.length + 1},}\\S)`), 1)[0]!);
}

/** The first string in a call or a decorator, without what is filled into it. */
function messageIn(node: Node) {
  const message = [...descendants(node)].find((each) => is(each, 'StringList'));
  return oneLine(message?.d.strings.map((each) => (is(each, 'String') ? each.d.value : '')).join('') ?? '');
}

/** The warning that a function gives whenever it is called. */
function warningOf(session: Session, node: Node<'Function'> | undefined) {
  const call = (node ? bodyOf(node) : []).find(
    (each) =>
      is(each, 'Call') &&
      /warn/.test(lastNameOf(each)?.d.value ?? '') &&
      /Deprecat|FutureWarning/.test(session.textOf(each)),
  );
  return call && messageIn(call);
}

/** The note with which a name is deprecated, which may be empty. */
export function deprecationOf(session: Session, entry: Entry) {
  const { node } = declarationOf(session, entry) ?? {};
  if (!is(node, 'Function', 'Class')) return undefined;
  const overloads =
    is(node, 'Function') && node.d.decorators.length > 1 ? overloadsOf(typeOf(session, entry)) : [];
  if (overloads.length > 1 && overloads.some(({ shared }) => shared.deprecatedMessage === undefined))
    return undefined;
  const mark = node.d.decorators.find(({ d }) => /^deprecated?$/i.test(lastNameOf(d.expr)?.d.value ?? ''));
  if (mark) return messageIn(mark);
  const noted = /^\.\. deprecated::.*((?:\n+ +\S.*)*)/m.exec(
    docsOfNode(session, node).split(/\n\s*(Parameters|Args:|:param)/)[0]!,
  );
  return (
    (is(node, 'Function') ? warningOf(session, implementationOf(session, node)) : undefined) ??
    (noted ? plainDocs(noted[0].replace(/^\S+ \S+ *[\d.]*/, '')) : undefined)
  );
}

export const printedType = ({ evaluator }: Session, type: Param['type']) =>
  type && !isType(type, 'Unknown') ? evaluator.printType(type, PRINTING) : undefined;

export function printedParam(session: Session, { name, stars, type, isOptional, defaultValue }: Param) {
  const annotation = printedType(session, type);
  const value =
    isOptional && !stars ? clip(oneLine(defaultValue ? session.textOf(defaultValue) : '...'), 30) : undefined;
  const rest = annotation ? `: ${annotation}${value ? ` = ${value}` : ''}` : value ? `=${value}` : '';
  return `${'*'.repeat(stars)}${name}${rest}`;
}

/** The parameters of each way to call a name, with what the call returns. */
export function overloadsAt(session: Session, entry: Entry): { params: Param[]; returns?: string }[] {
  const [kind, type] = [kindOf(session, entry), typeOf(session, entry)];
  if (kind === 'property' || kind === 'module') return [];
  if (isType(type, 'Class'))
    return (
      (isClassObject(type) ? constructorOf(session, type) : calleesOf(session, type)?.[0])?.overloads.map(
        (params) => ({ params }),
      ) ?? []
    );
  return overloadsOf(type).map((each) => ({
    params: paramsOfType(
      each,
      kind === 'method' && /^(self|cls|__self)$/.test(each.shared.parameters[0]?.name ?? ''),
    ),
    returns: printedType(session, each.shared.declaredReturnType),
  }));
}

export function signaturesOf(session: Session, entry: Entry, label = entry.name) {
  const { node } = declarationOf(session, entry) ?? {};
  const printed = overloadsAt(session, entry).map(({ params, returns }) => {
    const keywordOnly = params.findIndex(({ byPosition }) => !byPosition);
    const parts = params.map(
      (each, at) => `${at === keywordOnly && !each.stars ? '*, ' : ''}${printedParam(session, each)}`,
    );
    const awaited =
      is(node, 'Function') && node.d.isAsync ? /^\w+\[Any, Any, (.*)\]$/.exec(returns ?? '')?.[1] : undefined;
    return `${is(node, 'Function') && node.d.isAsync ? 'async ' : ''}${label}(${parts.join(', ')})${returns ? ` -> ${awaited ?? returns}` : ''}`;
  });
  if (printed.length || !entry.symbol) return printed;
  const kind = kindOf(session, entry);
  const type =
    kind === 'module' || kind === 'class' ? undefined : printedType(session, valueTypeOf(session, entry));
  return type ? [`${label}: ${type}`] : [];
}

export function signatureOf(session: Session, entry: Entry, chars: number) {
  const [first] = signaturesOf(session, entry, entry.name);
  return first && clip(oneLine(first), chars);
}
