import semver from 'semver';
import { clip } from '../../core/text.ts';
import type { Environment } from '../environment.ts';
import { manualOf } from './manual.ts';
import { plainly } from './passages.ts';

export interface ChangelogLine {
  version: string;
  text: string;
  breaking?: true;
}

const BREAKS = /breaking|major changes|⚠|💥|^\w+(\(.*?\))?!:/i;
const MAY_BREAK = /\b(remov|renam|replac|drop|deprecat|no longer|now (throws|requires|returns))/i;
const SAYS_NOTHING = /^(updated dependencies|bump|chore|ci|docs?|tests?|build)\b|^\S+@\d\S*$|^\W*$/i;

/** What the installed version's changelog says of the releases after `from`, what breaks code first. */
export function changelogBetween(env: Environment, name: string, from: string, to: string): ChangelogLine[] {
  const isBetween = (version = '') =>
    semver.valid(version) && semver.gt(version, from) && semver.lte(version, to);
  const lines = new Map<string, ChangelogLine>();
  for (const { version, headings, lines: written } of manualOf(env, name).changelog) {
    if (!isBetween(version)) continue;
    for (const item of written
      .join('\n')
      .split(/\n(?=[-*+] )/)
      .filter((each) => /^[-*+] /.test(each))) {
      const text = clip(plainly(item.split(/\n\s*(\n|[-*+] )/)[0]!.slice(0, 1000)), 160);
      const breaking = BREAKS.test(headings.at(-1) ?? '') || BREAKS.test(text);
      // A release repeats what its prereleases said.
      if (!SAYS_NOTHING.test(text) && !lines.has(text))
        lines.set(text, { version: version!, text, ...(breaking && { breaking }) });
    }
  }
  const rank = ({ breaking, text }: ChangelogLine) =>
    2 * Number(breaking ?? false) + Number(MAY_BREAK.test(text));
  return [...lines.values()].sort((a, b) => rank(b) - rank(a));
}
