import { jsonIfValid } from '../core/json.ts';
import { clip, oneLine } from '../core/text.ts';
import { splitAtVersion } from '../packages/spec.ts';
import type { PastedCode } from '../pasted/code.ts';
import { specsInCommand } from '../pasted/package-specs.ts';
import { stretchesIn, type Stretch } from '../pasted/stretches.ts';
import type { Verdict } from '../verify/finding.ts';
import { z } from 'zod';
import type { AnswerBlock } from './events.ts';

/** What is known once the code in an answer has been verified. */
export interface Checked {
  pasted: PastedCode;
  verdictAt(line: number): Verdict;
  stdout: string;
  versions: string[];
  /** Whether a package that the code uses has this export or member. */
  isReal(path: string): Promise<boolean>;
}

const STARTS_A_PROGRAM =
  /^\s*(?:[$%>]\s*)?(?:(?:npx )?(?:node|tsx|ts-node|tsc|bun|deno run)(?: --[\w-]+)*(?: [\w./-]+)?|(?:npm|pnpm|yarn) (?:start|test|init(?: -y)?|run [\w:-]+)|(?:cd|mkdir) [\w./-]+)\s*$/;
const CALL_OR_STATEMENT = /[\w$\])]\(|=>|\b(import|export|require|const|let|var|await)\b/;
const DATA_LANGUAGE = /^(|te?xt|plain(text)?|output|console|log|json[c5l]?|csv)$/;
const LITERAL = /^(-?[\d.,_]+n?|(['"])[^'"]*\2|\[[\d\s,.-]*\])$/;
const FILE_OR_ADDRESS = /^(https?:\/\/\S+|[\w@./-]*\.([cm]?[jt]sx?|json|md|ya?ml|env|css|html|txt))$/;
/** A name or a dotted path, with at most an empty call after it. */
const MENTION = /^\.?([\w$]+(?:\.[\w$]+)*)(?:\(\)|\(\.\.\.\))?$/;
/** One word that has nothing of an API's spelling about it, such as `string` or `UTC`. */
const PLAIN_WORD = /^([A-Z]?[a-z\d-]+|[A-Z\d:/ -]+)$/;
const MOST_LOOKUPS = 12;

const isCommand = (line: string) =>
  line.split('&&').every((part) => specsInCommand(part) ?? STARTS_A_PROGRAM.test(part));

function occursIn(text: string, part: string) {
  const pattern = part
    .trim()
    .replace(/[^\w\s]/g, '\\$&')
    .replace(/\s+/g, '\\s*');
  return new RegExp(
    `${/^\w/.test(part) ? '(?<![\\w$])' : ''}${pattern}${/\w$/.test(part) ? '(?![\\w$])' : ''}`,
  ).test(text);
}

/** `told` is nothing to check, and `harmless` is not checked but can hide no use of an API. */
type Standing = Verdict | 'told' | 'harmless' | 'unchecked';

function standingOfBlock(stretch: Stretch, { pasted, stdout, verdictAt }: Checked): Standing {
  const { line, text, language = '' } = stretch;
  const read = new Map(
    pasted.pieces.flatMap((piece) =>
      piece.text.split('\n').map((each, at) => [piece.start + at + 1, each] as const),
    ),
  );
  const lines = text.split('\n');
  const isRead = (at: number) => Boolean(read.get(line + at)?.trim());
  const isTold = (each: string) =>
    !each.trim() ||
    isCommand(each) ||
    stdout.includes(each.trim()) ||
    (language === 'diff' && /^(-|\+\+\+|@@|diff |index )/.test(each));
  const left = lines.filter((each, at) => !isRead(at) && !isTold(each)).join('\n');
  const isShown = Object.values(pasted.data).some((file) => oneLine(file).includes(oneLine(left)));
  const isData = DATA_LANGUAGE.test(language) && !/[a-z]\.[a-z]/i.test(left);
  const isHarmless =
    jsonIfValid(z.unknown(), left) !== undefined ||
    (!CALL_OR_STATEMENT.test(left) && (isShown || isData || /^(\s*#.*\n?)+$/.test(left)));
  if (left && !isHarmless) return 'unchecked';
  const first = lines.findIndex((_each, at) => isRead(at));
  return first >= 0 ? verdictAt(line + first) : left ? 'harmless' : 'told';
}

async function standingOfSpan({ text }: Stretch, checked: Checked, mayLookUp: boolean): Promise<Standing> {
  const { pasted, stdout, versions } = checked;
  const code = pasted.pieces.map((piece) => piece.text.replace(/(^|\s)\/\/.*/g, '')).join('\n');
  const path = MENTION.exec(text)?.[1];
  if (
    isCommand(text) ||
    versions.some((pin) => splitAtVersion(pin)[0] === splitAtVersion(text)[0]) ||
    occursIn(code, path ?? text) ||
    occursIn(stdout, text) ||
    LITERAL.test(text) ||
    FILE_OR_ADDRESS.test(text) ||
    (path && mayLookUp && (await checked.isReal(path)))
  )
    return 'told';
  return PLAIN_WORD.test(text) ? 'harmless' : 'unchecked';
}

/**
 * What became of each stretch of an answer that may be code. A stretch is `unchecked`, and withholds the answer's
 * verdict, unless it was verified or there is a reason why it cannot hold an invented API.
 */
export async function coverageOf(answer: string, checked: Checked) {
  const blocks: AnswerBlock[] = [];
  const unchecked: AnswerBlock[] = [];
  // An answer without fences that is read as code is code from end to end.
  const stretches: Stretch[] =
    checked.pasted.isMarkdown || !checked.pasted.pieces.length
      ? stretchesIn(answer)
      : [{ line: 1, endLine: answer.split('\n').length, text: answer, form: 'fenced' }];
  for (const stretch of stretches) {
    const { line, endLine, form, text } = stretch;
    const standing =
      form === 'fenced' || form === 'indented'
        ? standingOfBlock(stretch, checked)
        : await standingOfSpan(stretch, checked, unchecked.length < MOST_LOOKUPS);
    if (standing === 'told') continue;
    const verdict = standing === 'harmless' || standing === 'unchecked' ? 'not-checked' : standing;
    blocks.push({ line, endLine, text: clip(oneLine(text), 120), verdict });
    if (standing === 'unchecked') unchecked.push(blocks.at(-1)!);
  }
  return { blocks, unchecked };
}
