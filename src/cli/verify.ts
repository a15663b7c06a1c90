import { resolve } from 'node:path';
import { splitSpecifier } from '../packages/names.ts';
import { parseSpec } from '../packages/spec.ts';
import { specifiersIn } from '../remote/project-packages.ts';
import { isSourceFile } from '../symbols/project.ts';
import { verdictOf } from '../verify/finding.ts';
import { readPastedCode } from '../workspace/pasted-code.ts';
import { openCheckout, type Checkout } from './checkout.ts';
import { readText, withImports } from './disk.ts';
import { Problem } from './problem.ts';
import { report, type Outcome } from './report.ts';

const MARKDOWN = /\.(md|mdx|markdown)$/i;

export interface VerifyFlags {
  json?: boolean;
  'check-only'?: boolean;
}

async function judge(checkout: Checkout, file: string, code: string, flags: VerifyFlags): Promise<Outcome> {
  const entry = resolve(MARKDOWN.test(file) ? `${file}.ts` : file);
  const { pathOf, onDisk } = await checkout.load(withImports(entry, code), entry);
  const observation = await checkout.call(flags['check-only'] ? 'check' : 'verify', {
    path: pathOf(entry),
    maxChars: 200_000,
    // Long enough for the same input to give the same words.
    driftWaitMs: 30_000,
  });
  if (!observation.ok)
    return {
      file,
      verdict: 'unverified',
      findings: [{ file, kind: 'not-run', severity: 'warning', message: observation.message }],
    };
  const { value } = observation;
  const findings = value.findings.map(({ path, ...found }) => ({
    ...found,
    file: path ? onDisk(path) : file,
  }));
  if ('verdict' in value) return { file, verdict: value.verdict, findings, stdout: value.run?.stdout };
  const verdict = verdictOf(value.findings, 0);
  return { file, verdict: verdict === 'verified' ? 'checked' : verdict, findings };
}

/** Each block stands alone, unless it uses names from the blocks before it. */
async function* judgeBlocks(checkout: Checkout, file: string, text: string, flags: VerifyFlags) {
  const lines = text.replace(/^\uFEFF/, '').split(/\r\n?|\n/);
  const { spans, specs, passedOver } = readPastedCode(text);
  const declared = checkout.packages.map((spec) => parseSpec(spec).alias);
  const blocks = spans.filter(({ start }) => start > 0 && !/\signore(\s|$)/.test(lines[start - 1]!));

  /** Those blocks on their own lines, with the document's install line for what the project lacks. */
  function programOf(chosen: typeof blocks) {
    const code = lines
      .map((line, at) => (chosen.some(({ start, end }) => at >= start - 1 && at <= end) ? line : ''))
      .join('\n');
    const used = specifiersIn(code).map((specifier) => splitSpecifier(specifier).name);
    const borrowed = specs.filter((spec) =>
      used.some((name) => !declared.includes(name) && `${spec}@`.startsWith(`${name}@`)),
    );
    return borrowed.length ? `${code}\nnpm install ${borrowed.join(' ')}` : code;
  }

  for (const [at, block] of blocks.entries()) {
    let outcome = await judge(checkout, file, programOf([block]), flags);
    const lacksNames = ({ findings }: Outcome) => findings.some(({ kind }) => kind === 'unknown-name');
    for (let from = at - 1; from >= 0 && lacksNames(outcome); from--) {
      const joined = await judge(checkout, file, programOf(blocks.slice(from, at + 1)), flags);
      if (joined.findings.some(({ kind }) => kind === 'not-run')) break;
      if (lacksNames(joined)) continue;
      const findings = joined.findings.filter(({ line = Infinity }) => line > block.start);
      // An error in an earlier block has been reported there, and leaves this one in doubt.
      const isOwnFault = findings.some(({ severity }) => severity === 'error');
      outcome = {
        ...joined,
        findings,
        verdict: joined.verdict === 'refuted' && !isOwnFault ? 'unverified' : joined.verdict,
      };
    }
    yield { ...outcome, line: block.start + 1 };
  }
  for (const line of passedOver)
    console.error(`${file}:${line}: skipped, as it is not labelled as TypeScript or JavaScript.`);
  if (!blocks.length) console.error(`${file} has no TypeScript or JavaScript blocks.`);
}

export async function verify(files: string[], flags: VerifyFlags) {
  if (!files.length) throw new Problem('Name the files to verify: touchstone verify FILE...');
  const texts = files.map((file) => readText(file));
  const other = files.find((file) => !isSourceFile(file) && !MARKDOWN.test(file));
  if (other) throw new Problem(`${other} is not TypeScript, JavaScript or Markdown.`);
  const checkout = await openCheckout();
  async function* outcomes() {
    for (const [at, file] of files.entries()) {
      if (MARKDOWN.test(file)) yield* judgeBlocks(checkout, file, texts[at]!, flags);
      else yield judge(checkout, file, texts[at]!, flags);
    }
  }
  return report(outcomes(), flags.json).finally(checkout.dispose);
}
