import { relative, resolve } from 'pathe';
import { version } from '../../package.json';
import { plural } from '../core/text.ts';
import { createDisk } from '../disk/disk.ts';
import { realFolder } from '../disk/paths.ts';
import { checkoutOf } from '../disk/projects.ts';
import { withholds, type Finding } from '../verify/finding.ts';
import { isSuspected, type Outcome, type PlacedFinding } from './outcome.ts';
import { Problem } from './problem.ts';
import { linesOfFixes, documentOf, linesOf, plain } from './report.ts';

const FORMATS = ['text', 'json', 'sarif', 'github'] as const;
type Format = (typeof FORMATS)[number];

export interface FormatFlags {
  json?: boolean;
  format?: string;
  warnings?: boolean;
}

export function formatOf({ json, format = json ? 'json' : 'text' }: FormatFlags) {
  const chosen = FORMATS.find((each) => each === format);
  if (!chosen) throw new Problem(`The format must be one of ${FORMATS.join(', ')}, not "${format}".`);
  if (json && chosen !== 'json') throw new Problem('Give either --json or --format.');
  return chosen;
}

/** Code hosts place a finding by its path from the top of the checkout, wherever the command was run. */
function fromCheckout() {
  const here = realFolder('.');
  const top = checkoutOf(createDisk(), here) ?? here;
  return (file: string) => relative(top, resolve(here, file));
}

const withRealNames = (found: PlacedFinding) => [found.message, ...linesOfFixes(found)].map(plain).join('\n');

function sarifOf(findings: PlacedFinding[], notes: string[]) {
  const pathOf = fromCheckout();
  const results = findings.map((found) => {
    const { kind, severity, file, line = 1, column = 1, endLine, endColumn } = found;
    const uri = pathOf(file).split('/').map(encodeURIComponent).join('/');
    return {
      ruleId: kind,
      level: severity === 'info' ? 'note' : severity,
      // Braces stand for arguments in SARIF, and brackets for links.
      message: {
        text: withRealNames(found)
          .replace(/[{}]/g, '$&$&')
          .replace(/\[(?=[^\]]*\]\()|\](?=\()/g, '\\$&'),
      },
      locations: [
        {
          physicalLocation: {
            artifactLocation: { uri },
            region: { startLine: line, startColumn: column, endLine, endColumn },
          },
        },
      ],
    };
  });
  const rules = [...new Set(findings.map(({ kind }) => kind))].sort().map((id) => ({ id }));
  const toolExecutionNotifications = notes.map((text) => ({ level: 'warning', message: { text } }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [
      {
        tool: { driver: { name: 'touchstone', version, rules } },
        columnKind: 'utf16CodeUnits',
        invocations: [{ executionSuccessful: true, toolExecutionNotifications }],
        results,
      },
    ],
  };
}

/** Workflow commands of GitHub Actions, in which a name or a message must not be able to start another. */
function annotationsOf(findings: PlacedFinding[]) {
  const pathOf = fromCheckout();
  const escaped = (text: string, special: RegExp) => text.replace(special, encodeURIComponent);
  return findings.map((found) => {
    const { kind, severity, file, line = 1, column: col = 1, endLine, endColumn } = found;
    // Columns may be given only within one line.
    const span = (endLine ?? line) === line ? { col, endColumn } : { endLine };
    const properties = Object.entries({ file: pathOf(file), line, ...span, title: `touchstone ${kind}` })
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${key}=${escaped(String(value), /[%\r\n:,]/g)}`);
    return `::${severity === 'info' ? 'notice' : severity} ${properties.join(',')}::${escaped(withRealNames(found), /[%\r\n]/g)}`;
  });
}

/** A remark, such as a deprecation, that changes no verdict. */
const isRemark = (found: PlacedFinding) =>
  found.severity !== 'error' &&
  found.kind !== 'package-warning' &&
  !isSuspected(found) &&
  !withholds(found as Finding);

function summaryOf(outcomes: Outcome[], hidden: number) {
  const blocks = outcomes.filter(({ line }) => line).length;
  const what = [
    outcomes.length > blocks && plural(outcomes.length - blocks, 'file'),
    blocks && plural(blocks, 'block'),
  ];
  const counts = ['refuted', 'unverified', 'checked'].flatMap((verdict) => {
    const { length } = outcomes.filter((each) => each.verdict === verdict);
    return length ? `${length} ${verdict}` : [];
  });
  const more = hidden ? ` --warnings shows ${plural(hidden, 'warning')} more.` : '';
  return outcomes.length
    ? `${what.filter(Boolean).join(' and ')}: ${counts.join(', ')}.${more}`
    : 'There is nothing to check.';
}

export interface Printing {
  format: Format;
  /** About the project as a whole. */
  notes: string[];
  /** The files of which all is told. Of the others, only what keeps a file from being checked is. */
  named?: Set<string>;
  warnings?: boolean;
}

/** Prints the outcomes of a command that runs nothing, and gives its exit code. */
export function printChecked(given: Outcome[], { format, notes, named, warnings }: Printing) {
  const outcomes = given.toSorted(
    (a, b) => a.file.localeCompare(b.file, 'en') || (a.line ?? 0) - (b.line ?? 0),
  );
  // A block of a manual is a fragment, so it is no news that it leans on what it does not show.
  const isTold = ({ file, line }: Outcome, found: PlacedFinding) =>
    warnings ||
    found.severity === 'error' ||
    (line ? found.kind === 'not-checked' : named?.has(file) || !isRemark(found));
  const told = outcomes.map((outcome) => ({
    ...outcome,
    findings: outcome.findings
      .filter((found) => isTold(outcome, found))
      .map((found) => ({ line: outcome.line, ...found })),
  }));
  const findings = told.flatMap((outcome) => outcome.findings);
  const summary = summaryOf(
    outcomes,
    outcomes.flatMap((outcome) => outcome.findings).length - findings.length,
  );
  for (const note of notes) console.error(plain(note));

  const lines = {
    json: () => [
      JSON.stringify({ ...documentOf(outcomes, 'checked'), ...(notes.length > 0 && { notes }) }, null, 2),
    ],
    sarif: () => [JSON.stringify(sarifOf(findings, notes), null, 2)],
    github: () => [...annotationsOf(findings), summary],
    text: () => [
      ...told.filter(({ file, findings: own }) => own.length || named?.has(file)).flatMap(linesOf),
      ...(outcomes.length === 1 && named?.size ? [] : [summary]),
    ],
  }[format]();
  console.log(lines.join('\n'));
  return outcomes.some(({ verdict }) => verdict === 'refuted') ? 1 : 0;
}
