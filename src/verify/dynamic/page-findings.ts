import { clip, oneLine, wholeWord } from '../../core/text.ts';
import type { PageWarning, RunResult } from '../../runtime/runtime.ts';
import { finding, type RawFinding } from '../finding.ts';
import { warningOfLack } from './page-failures.ts';
import type { RunContext } from './run-context.ts';
import { placeOf, placeOfWord } from './stack-frames.ts';

const MAX_WARNINGS = 5;
/** As React, Vue, Svelte 4 and styled-components word it. */
const UNKNOWN_PROP =
  /(?:does not recognize the|Invalid DOM property|Unknown event handler property|non-boolean attribute|unknown prop|Extraneous non-props attributes) [`'"(]([\w-]+)/;

const brief = (message: string) =>
  clip(oneLine(message.replace(/%c|^(Warning: |\[Vue warn\]: )/g, '').split(/\n\s*(at |\n)/)[0]!), 300);

function findingOfWarning(warning: PageWarning, { subject: { path, files } }: RunContext) {
  const detail = brief(warning.message);
  if (/mount target selector/.test(detail))
    return finding('needs-page', { symbol: `an element ${/"(.*?)"/.exec(detail)?.[1]}` });
  const symbol = UNKNOWN_PROP.exec(warning.message)?.[1];
  const code = files[path]!;
  const place = symbol && placeOfWord(code, symbol);
  if (!place) return finding('framework-warning', { detail }, placeOf(warning, path, files));
  // A prop that the code also reads is its own, and only leaks to the element.
  const mentions = [...code.matchAll(new RegExp(wholeWord(symbol), 'g'))];
  const isOnlyGiven = mentions.every(({ index }) =>
    /<[\w.-]+\s([^<>]|=>)*$/.test(code.slice(0, index).slice(-500)),
  );
  return finding(isOnlyGiven ? 'unknown-prop' : 'framework-warning', { symbol, detail }, place);
}

/** What a page that rendered leaves in doubt, and what its framework warned of. */
export function findingsOfPage(result: RunResult, context: RunContext): RawFinding[] {
  if (result.text === undefined || result.exitCode !== 0) return [];
  const { requiredProps } = context.doubts.page;
  if (result.mounted && requiredProps.length)
    return [finding('needs-props', { symbol: requiredProps.join(', ') })];
  const lack = warningOfLack(result);
  if (lack) return [finding('needs-provider', { detail: brief(lack.message) })];
  // That one only adds a place to an error which is told of anyway.
  return (result.warnings ?? [])
    .filter(({ message }) => !message.startsWith('The above error'))
    .slice(0, MAX_WARNINGS)
    .map((warning) => findingOfWarning(warning, context));
}
