import validRange from 'semver/ranges/valid.js';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { isPopular } from '../packages/reputation.ts';
import { isPackageName, splitAtVersion } from '../packages/spec.ts';
import { readPastedCode } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { specsInCommand } from '../pasted/package-specs.ts';

const NAME = String.raw`(?:@[\w-][\w.-]*/)?[a-z\d][\w.-]*[a-z\d]`;
/** A name, with the words before and after it that tell whether it is a package's. */
const MENTION = new RegExp(
  String.raw`(?<![\w@./-])(?<name>${NAME})(?![\w/(-])(?:@(?<pinned>[\^~]?\d[\w.+-]*\w|[\^~]?\d|latest|next)\b|[\x60'"]? (?:version |v)(?<spoken>\d+(?:\.\d+)*)\b|[\x60'"]? (?<bare>\d+(?:\.\d+){0,2})(?=[,.;:?]?(?:\s|$)))?`,
  'g',
);
const SURE_BEFORE = /\bnpm (package|module|library) [`'"]?$/i;
const LIKELY_BEFORE = /\b(package|library|module|us(e|es|ing)) (the )?[`'"]?$/i;
const LIKELY_AFTER = /^[`'"]? (package|library|module)\b/i;
/** These follow "use" and "package" in any sentence, and each is also the name of a package. */
const FUNCTION_WORD =
  /^(an?|the|it|is|to|of|for|in|on|as|at|and|or|that|this|my|only|any|some|node|npm|typescript|javascript)$/;

/**
 * The packages that a task names, with the range that it gives for each. A plain word counts only if it is a
 * well-known package's name and stands where a name would. A package that is named at two versions is left out.
 */
export async function packagesNamedIn(task: string, installed: string[]) {
  const named = new Map<string, Set<string>>();
  const add = (name: string, range?: string) =>
    isPackageName(name) && named.set(name, new Set([...(named.get(name) ?? []), ...(range ? [range] : [])]));
  const pasted = readPastedCode(task);
  const inSpans = (task.match(/(?<=`)[^`\n]+(?=`)/g) ?? []).flatMap((span) => specsInCommand(span) ?? []);
  for (const spec of [...pasted.specs, ...inSpans]) add(...splitAtVersion(spec));
  for (const specifier of pasted.pieces.flatMap(({ text }) => specifiersIn(text))) {
    const { name } = splitSpecifier(specifier);
    if (!isBuiltin(name) && (installed.includes(name) || (await isPopular(name)))) add(name);
  }
  for (const { groups, index } of task.matchAll(MENTION)) {
    const { name = '', pinned, spoken, bare } = groups!;
    if (pinned && !/^[a-z]/.test(pinned) && validRange(pinned) === null) continue;
    if (FUNCTION_WORD.test(name) || (isBuiltin(name) && !pinned)) continue;
    const [before, after] = [
      task.slice(Math.max(0, index - 30), index),
      task.slice(index + name.length, index + name.length + 12),
    ];
    const isCued = LIKELY_BEFORE.test(before) || LIKELY_AFTER.test(after);
    const isLikely = isCued || spoken || /^@/.test(name) || (/[.-]/.test(name) && /\bwith $/i.test(before));
    // A bare number is a version only where the word before it is surely a package.
    if (pinned || SURE_BEFORE.test(before) || (isLikely && (await isPopular(name))))
      add(name, pinned ?? spoken ?? (isCued ? bare : undefined));
    else if (installed.includes(name)) add(name);
  }
  return [...named].filter(([, ranges]) => ranges.size < 2).map(([name, [range]]) => ({ name, range }));
}
