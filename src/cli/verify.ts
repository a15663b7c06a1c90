import { Failure } from '../core/failure.ts';
import { isPythonFile } from '../core/language.ts';
import { readSource } from '../disk/read-source.ts';
import { isSourceFile, TARGET_CHOICES } from '../symbols/project.ts';
import { attempt, openCheckout, type Checkout } from './checkout.ts';
import { blocksIn, isMarkdownFile, type Block } from './markdown.ts';
import { placed, verdictWithoutRun, withheld, type Outcome } from './outcome.ts';
import { Problem } from './problem.ts';
import { plain, report } from './report.ts';
import { surroundingsFrom, type SurroundingFlags } from './surroundings.ts';

/** Long enough for the same input to give the same words. */
const DRIFT_WAIT_MS = 30_000;

export interface VerifyFlags extends SurroundingFlags {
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

export async function verify(files: string[], flags: VerifyFlags) {
  if (!files.length) throw new Problem('Name the files to verify: touchstone verify FILE...');
  const texts = files.map((file) => readSource(file));
  const other = files.find(
    (file) => !isSourceFile(file.toLowerCase()) && !isPythonFile(file) && !isMarkdownFile(file),
  );
  if (other) throw new Problem(`${other} is not TypeScript, JavaScript, Vue, Svelte, Python or Markdown.`);
  const setting = { ...settingOf(flags), ...surroundingsFrom(flags) };
  const runs = !flags['check-only'];
  const notes = new Set<string>();

  async function judge(
    { workspace, path, fileOf }: Awaited<ReturnType<Checkout['open']>>,
    file: string,
    { line: block, language }: Partial<Block> = {},
  ): Promise<Outcome> {
    const judged = await attempt(() =>
      workspace[runs ? 'verify' : 'check'](
        { path, block, language, ...setting },
        { driftWaitMs: DRIFT_WAIT_MS },
      ),
    );
    if (judged instanceof Failure) return withheld(file, 'not-run', judged.message);
    const { verdict, target, versions, cover, repliesBy, run } = judged;
    for (const note of judged.notes ?? []) {
      if (!notes.has(note)) console.error(plain(note));
      notes.add(note);
    }
    const findings = placed(judged.findings, file, fileOf);
    return {
      file,
      verdict: runs ? verdict : verdictWithoutRun(findings),
      findings,
      target,
      versions,
      cover,
      repliesBy,
      stdout: run?.stdout,
      requests: run?.requests?.map(({ route: _route, ...request }) => request),
    };
  }

  const checkout = await openCheckout({ runs });
  async function* outcomes() {
    for (const [at, file] of files.entries()) {
      const opened = await checkout.open(file);
      if (!isMarkdownFile(file)) {
        yield judge(opened, file);
        continue;
      }
      // Each block stands alone, unless it uses names from the blocks before it.
      const { blocks, passedOver } = blocksIn(
        texts[at]!,
        opened.hasPython || !blocksIn(texts[at]!).blocks.length,
      );
      for (const block of blocks) yield { ...(await judge(opened, file, block)), line: block.line };
      for (const line of passedOver)
        console.error(`${file}:${line}: skipped, as it is not labelled as TypeScript or JavaScript.`);
      if (!blocks.length) console.error(`${file} has no TypeScript, JavaScript or Python blocks.`);
    }
  }
  return report(outcomes(), flags.json).finally(checkout.dispose);
}
