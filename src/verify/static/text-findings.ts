import ts from 'typescript';
import { isComponentFile } from '../../symbols/project.ts';
import { saysLeftOut } from '../../symbols/renditions/syntax.ts';
import { curlyQuoteAt } from '../curly-quotes.ts';
import { finding } from '../finding.ts';
import { textOf } from './diagnostics.ts';
import type { Checked } from './draft.ts';

/** The first only: whatever follows a syntax error is the parser's guess. */
export function syntaxFinding(checked: Checked, isExcerpt?: boolean) {
  const { service, source, rendition, project } = checked;
  const [broken] = rendition.problem ? [] : service.getSyntacticDiagnostics(source.fileName);
  if (!broken && !rendition.problem) return undefined;
  const span = broken && rendition.writtenSpan(broken.start, broken.start + broken.length);
  const start = rendition.problem?.offset ?? span?.start ?? rendition.written.trimEnd().length;
  const detail =
    curlyQuoteAt(rendition.written, start) ?? rendition.problem?.message ?? textOf(checked, broken!);
  const isOurs = broken && !span && isComponentFile(rendition.path);
  // Flow's annotations are for another compiler.
  const isFlow = !rendition.hasTypes && /^\s*(\/\/|\/?\*+)\s*@flow\b/m.test(rendition.written);
  const isPartial =
    isOurs ||
    isFlow ||
    (!project.inPlace && project.fragment !== false && (isExcerpt || saysLeftOut(rendition.written)));
  return finding(
    isPartial ? 'partial-code' : 'syntax-error',
    { detail },
    rendition.rangeInWritten(start, span?.end),
  );
}

/** What keeps a verdict back although the compiler has no complaint. */
export function gapsInText({ rendition, source, project }: Checked, before = rendition.written) {
  /** A directive and the line that it covers. */
  const withNextLine = (index: number) =>
    /.*\s*.*/.exec(rendition.written.slice(index))![0].replace(/\s+/g, ' ');
  const isAccepted = (index: number) =>
    project.inPlace && before.replace(/\s+/g, ' ').includes(withNextLine(index));
  const directives = [
    ...rendition.written.matchAll(/(?<=^[ \t]*\/[/*]+ *)@ts-(nocheck|ignore|expect-error)\b/gm),
  ]
    .filter(({ index }) => !isAccepted(index))
    .slice(0, 3)
    .map(({ 0: symbol, index }) =>
      finding('checks-off', { symbol }, rendition.rangeInWritten(index, index + symbol.length)),
    );
  const repairs = rendition.repairs.slice(0, 1).map((offset) => {
    const at = offset + rendition.written.slice(offset).search(/\S|$/);
    const kind = project.fragment === false ? 'syntax-error' : 'partial-code';
    return finding(
      kind,
      { detail: 'it does not parse without the code that belongs round it.' },
      rendition.rangeInWritten(at, at + 1),
    );
  });
  return [
    ...directives,
    ...repairs,
    ...(!project.inPlace && source.statements.every(ts.isEmptyStatement) ? [finding('no-code', {})] : []),
  ];
}
