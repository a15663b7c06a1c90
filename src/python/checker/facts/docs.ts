import { clip, oneLine } from '../../../core/text.ts';
import type { Installed } from '../../project.ts';
import { pyright } from '../engine/pyright.ts';
import type { Session } from '../engine/session.ts';
import { bindingsIn, bodyOf, descendants, is, lastNameOf, type Node } from '../engine/syntax.ts';
import { isDeclaredAs, overloadsOf } from '../engine/types.ts';
import { declarationOf, typeOf, type Entry } from './entries.ts';
import { implementationOf, sourceOf } from './modules.ts';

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

/** What a distribution says of itself on its index, which is mostly its README and often has its changelog. */
export function readmeOf(session: Session, { name, version }: Installed) {
  const folder = new RegExp(`^${name.replaceAll('-', '[-_.]')}-[^-]+\\.dist-info$`, 'i');
  const paths = session.memo(`metadata:${name}==${version}`, () =>
    session.sites.flatMap((site) =>
      (session.files.list(site) ?? [])
        .filter((each) => folder.test(each.name))
        .map((each) => `${site}/${each.name}/METADATA`),
    ),
  );
  const text = (paths[0] && session.files.read(paths[0])) || '';
  return { path: paths[0] ?? '', text: text.replace(/^[^]*?\r?\n\r?\n/, '') };
}
