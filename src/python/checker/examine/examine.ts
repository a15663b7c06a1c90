import { curlyQuoteAt } from '../../../verify/curly-quotes.ts';
import { pyright, uriOf, type Spot } from '../engine/pyright.ts';
import type { File, Session } from '../engine/session.ts';
import { descendants, dottedNameOf, is } from '../engine/syntax.ts';
import { supplierOf } from '../facts/origin.ts';
import { examineAttribute } from './attributes.ts';
import { examineCall } from './calls.ts';
import type { Examination } from './examination.ts';
import { examineImport } from './imports.ts';
import { examineName } from './names.ts';
import { examineProtocols } from './protocols.ts';

const AN_ERROR = 0;
/** Pyright's words for a statement that lacks only the function or the loop round it. */
const OUT_OF_PLACE = /can be used only within|only within|outside of|not allowed outside/i;
const SAYS_LEFT_OUT = /\.\.\.|…|<[\w -]+>|^\s*[%!]\w/m;

/** The modules that a file imports. */
export const importsIn = ({ tree }: File) => [...descendants(tree)].filter((node) => is(node, 'ModuleName'));

/** The first only: whatever follows a syntax error is the parser's guess. */
function examineSyntax({ session, file, fragment, isInPlace, drafts }: Examination, isExcerpt?: boolean) {
  const lines = file.text.split('\n');
  // Pyright reads any comment that starts with "type:" as an annotation.
  const isInComment = ({ line, character }: Spot) => /#\s*type:/.test(lines[line]?.slice(0, character) ?? '');
  const broken = session.program.getParseDiagnostics(uriOf(file.path))?.find(
    // An escape that Python does not know is only a warning there.
    ({ category, message, range }) =>
      !isInComment(range.start) &&
      category === AN_ERROR &&
      !/escape sequence|forward reference|type expression|annotation/i.test(message),
  );
  if (!broken) return false;
  const [start = 0, end = start] = [broken.range.start, broken.range.end].map((at) =>
    pyright.convertPositionToOffset(at, file.lines),
  );
  const line = lines[broken.range.start.line] ?? '';
  const isPartial =
    !isInPlace &&
    fragment !== false &&
    (isExcerpt ||
      OUT_OF_PLACE.test(broken.message) ||
      SAYS_LEFT_OUT.test(line) ||
      /indented block/.test(broken.message));
  drafts.push({
    kind: isPartial ? 'partial-code' : 'syntax-error',
    facts: { detail: curlyQuoteAt(file.text, start) ?? `${broken.message.split('\n')[0]}.` },
    node: { start, length: end - start },
  });
  return true;
}

/** Goes through a file once, and notes each use of a name and each thing that is wrong. */
export function examine(
  session: Session,
  file: File,
  setting: Pick<Examination, 'fragment' | 'isInPlace' | 'sightings'> & { isExcerpt?: boolean },
) {
  const distributions = importsIn(file).flatMap((node) =>
    node.d.leadingDots ? [] : (supplierOf(session, dottedNameOf(node)) ?? []),
  );
  const examination: Examination = {
    ...setting,
    session,
    file,
    neighbours: ['own', ...distributions],
    drafts: [],
    uses: [],
  };
  if (examineSyntax(examination, setting.isExcerpt)) return examination;
  if (!file.tree.d.statements.length && !setting.isInPlace)
    examination.drafts.push({ kind: 'no-code', facts: {}, node: file.tree });
  for (const node of descendants(file.tree, (each) => !is(each, 'Import', 'ImportFrom'))) {
    if (
      !is(
        node,
        'Name',
        'MemberAccess',
        'Call',
        'Import',
        'ImportFrom',
        'Await',
        'Index',
        'For',
        'ComprehensionFor',
        'With',
      )
    )
      continue;
    if (pyright.isCodeUnreachable(node)) continue;
    if (is(node, 'Name')) examineName(examination, node);
    else if (is(node, 'MemberAccess')) examineAttribute(examination, node);
    else if (is(node, 'Call')) examineCall(examination, node);
    else if (is(node, 'Import', 'ImportFrom')) examineImport(examination, node);
    else examineProtocols(examination, node);
  }
  return examination;
}
