import { clip } from '../../core/text.ts';
import { plainly } from './passages.ts';
import type { Section } from './sections.ts';

export interface ChangelogLine {
  version: string;
  text: string;
  breaking?: true;
}

const BREAKS = /breaking|major changes|⚠|💥|^\w+(\(.*?\))?!:/i;
const MAY_BREAK = /\b(remov|renam|replac|drop|deprecat|no longer|now (throws|requires|returns))/i;
const SAYS_NOTHING = /^(updated dependencies|bump|chore|ci|docs?|tests?|build)\b|^\S+@\d\S*$|^\W*$/i;

/** The items of some releases in a changelog, what breaks code first. */
export function changesIn(releases: Section[]): ChangelogLine[] {
  const lines = new Map<string, ChangelogLine>();
  for (const { version, headings, lines: written } of releases) {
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
