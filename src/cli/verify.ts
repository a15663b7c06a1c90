import { resolve } from 'node:path';
import { readPastedCode } from '../pasted/code.ts';
import { isSourceFile, TARGET_CHOICES } from '../symbols/project.ts';
import { verdictOf } from '../verify/finding.ts';
import { openCheckout, type Checkout } from './checkout.ts';
import { readText, withImports } from './disk.ts';
import { Problem } from './problem.ts';
import { report, type Outcome } from './report.ts';

const MARKDOWN = /\.(md|mdx|markdown)$/i;

export interface VerifyFlags {
  json?: boolean;
  'check-only'?: boolean;
  target?: string;
  fragment?: boolean;
  'no-fragment'?: boolean;
}

/** The input that the flags give to the tools. */
function settingOf({ target = 'auto', fragment, 'no-fragment': whole }: VerifyFlags) {
  const chosen = TARGET_CHOICES.find((choice) => choice === target);
  if (!chosen) throw new Problem(`The target must be one of ${TARGET_CHOICES.join(', ')}, not "${target}".`);
  return { target: chosen, fragment: whole ? false : fragment };
}

type Loaded = Awaited<ReturnType<Checkout['load']>>;

async function judge(
  checkout: Checkout,
  { pathOf, onDisk }: Loaded,
  file: string,
  flags: VerifyFlags,
  block?: number,
): Promise<Outcome> {
  const observation = await checkout.call(flags['check-only'] ? 'check' : 'verify', {
    path: pathOf(resolve(file)),
    block,
    ...settingOf(flags),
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
  const { target, versions } = value;
  if ('verdict' in value)
    return {
      file,
      verdict: value.verdict,
      findings,
      target,
      versions,
      cover: value.cover,
      stdout: value.run?.stdout,
    };
  const verdict = verdictOf(value.findings, 0);
  return { file, verdict: verdict === 'verified' ? 'checked' : verdict, findings, target, versions };
}

/** Each block stands alone, unless it uses names from the blocks before it. */
async function* judgeBlocks(
  checkout: Checkout,
  loaded: Loaded,
  file: string,
  text: string,
  flags: VerifyFlags,
) {
  const { pieces, isMarkdown, passedOver } = readPastedCode(text);
  const blocks = pieces.filter(
    ({ meta, text: code }) => isMarkdown && code.trim() && !/(^|\s)ignore(\s|$)/.test(meta),
  );
  for (const { start } of blocks)
    yield { ...(await judge(checkout, loaded, file, flags, start + 1)), line: start + 1 };
  for (const line of passedOver)
    console.error(`${file}:${line}: skipped, as it is not labelled as TypeScript or JavaScript.`);
  if (!blocks.length) console.error(`${file} has no TypeScript or JavaScript blocks.`);
}

export async function verify(files: string[], flags: VerifyFlags) {
  if (!files.length) throw new Problem('Name the files to verify: touchstone verify FILE...');
  const texts = files.map((file) => readText(file));
  const other = files.find((file) => !isSourceFile(file) && !MARKDOWN.test(file));
  if (other) throw new Problem(`${other} is not TypeScript, JavaScript, Vue, Svelte or Markdown.`);
  settingOf(flags);
  const checkout = await openCheckout();
  async function* outcomes() {
    for (const [at, file] of files.entries()) {
      const loaded = await checkout.load(withImports(resolve(file), texts[at]!), resolve(file));
      if (MARKDOWN.test(file)) yield* judgeBlocks(checkout, loaded, file, texts[at]!, flags);
      else yield judge(checkout, loaded, file, flags);
    }
  }
  return report(outcomes(), flags.json).finally(checkout.dispose);
}
