import validRange from 'semver/ranges/valid.js';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { isPopular } from '../packages/reputation.ts';
import { isPackageName, splitAtVersion } from '../packages/spec.ts';
import { readPastedCode } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { codeSpansIn } from '../pasted/markdown.ts';
import { specsInCommand } from '../pasted/package-specs.ts';

const NAME = String.raw`(?:@[\w-][\w.-]*/)?[a-z\d][\w.-]*[a-z\d]`;
/** A name and its version. A bare number, or one such as `v4`, is `doubtful`: it may be a count, or a part of an API. */
const MENTION = new RegExp(
  String.raw`(?<![\w@./-])(?<name>${NAME})(?![\w/(-])(?:@(?<pinned>[\^~]?\d[\w.+-]*\w|[\^~]?\d|latest|next)\b|[\x60'"]? (?:version (?=\d)|v?(?=\d+\.\d))(?<spoken>\d+(?:\.\d+)*)\b|[\x60'"]? (?<doubtful>v?\d+)\b)?`,
  'g',
);
/** A version that the task speaks of, and does not ask for. */
const PAST_BEFORE = /\b(from|was|than|since|worked (in|on|with)) [`'"]?$/i;
const SURE_BEFORE = /\bnpm (package|module|library) [`'"]?$/i;
const LIKELY_BEFORE = /\b(package|library|module|us(e|es|ing)) (the )?[`'"]?$/i;
const LIKELY_AFTER = /^[`'"]? (package|library|module)\b/i;
/** These follow "use" and "package" in any sentence, and each is also the name of a package. */
const FUNCTION_WORD =
  /^(an?|the|it|is|to|of|for|in|on|as|at|and|or|with|so|that|this|my|only|any|some|node|npm|typescript|javascript)$/;

/** What is known of a registry's names, and the packages, with any range, that a task's code and commands name. */
interface Known {
  installed: string[];
  isPopular(name: string): Promise<boolean>;
  isBuiltin(name: string): boolean;
  inCode: [name: string, range?: string][];
}

/**
 * The packages that a task names, with the range that it gives for each. A plain word counts only if it is a
 * well-known package's name and stands where a name would. Where it is unclear which version is wanted,
 * the one that is installed stays, and none is added.
 */
export async function packagesMentionedIn(task: string, { installed, isPopular, isBuiltin, inCode }: Known) {
  const named = new Map<string, Set<string>>();
  const add = (name: string, range?: string) =>
    isPackageName(name) && named.set(name, new Set([...(named.get(name) ?? []), ...(range ? [range] : [])]));
  for (const each of inCode) add(...each);
  const unclear = new Set<string>();
  for (const { groups, index, 0: whole } of task.matchAll(MENTION)) {
    const { name = '', pinned, spoken, doubtful } = groups!;
    if (pinned && !/^[a-z]/.test(pinned) && validRange(pinned) === null) continue;
    if (FUNCTION_WORD.test(name) || (isBuiltin(name) && !pinned)) continue;
    const before = task.slice(Math.max(0, index - 30), index);
    const after = task.slice(index + whole.length, index + whole.length + 14);
    // In "use color output", the name is only the start of a longer phrase.
    const next = /^ ([a-z]+)/i.exec(after)?.[1];
    const isCued =
      LIKELY_AFTER.test(after) || (LIKELY_BEFORE.test(before) && (!next || FUNCTION_WORD.test(next)));
    const isLikely = isCued || spoken || /^@/.test(name) || (/[.-]/.test(name) && /\bwith $/i.test(before));
    const range = pinned ?? spoken ?? (isCued && /^\d/.test(doubtful ?? '') ? doubtful : undefined);
    if (range ? PAST_BEFORE.test(before) : doubtful) unclear.add(name);
    if (pinned || SURE_BEFORE.test(before) || (isLikely && (await isPopular(name)))) add(name, range);
    else if (installed.includes(name)) add(name);
  }
  return [...named].flatMap(([name, ranges]) => {
    if (ranges.size < 2 && !unclear.has(name)) return { name, range: [...ranges][0] };
    return installed.includes(name) ? { name, range: undefined } : [];
  });
}

/** The npm packages that a task names in its words, its code or its commands. */
export async function packagesNamedIn(task: string, installed: string[]) {
  const pasted = readPastedCode(task);
  // A task without fences is read as code, in which a span is no command.
  const inSpans = codeSpansIn(task).flatMap((span) => specsInCommand(span) ?? []);
  const inCode: Known['inCode'] = [...pasted.specs, ...inSpans].map(splitAtVersion);
  for (const specifier of pasted.pieces.flatMap(({ text }) => specifiersIn(text))) {
    const { name } = splitSpecifier(specifier);
    if (!isBuiltin(name) && (installed.includes(name) || (await isPopular(name)))) inCode.push([name]);
  }
  return packagesMentionedIn(task, { installed, isPopular, isBuiltin, inCode });
}
