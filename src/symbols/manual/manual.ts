import { readText } from '../../packages/file-view.ts';
import type { Environment } from '../environment.ts';
import { sectionsIn, type Section } from './sections.ts';

const MAX_CHARS = 4_000_000;
const PAGE = /\.(mdx?|markdown)$|^(readme|changelog|changes|history)(\.txt)?$/i;
const NOT_ABOUT_THE_API =
  /licen[cs]e|notice|conduct|contribut|security|authors|(^|\/)(node_modules|\.github|tests?|benchmarks?)\/|[._-](zh|ja|ko|ru|es|fr|de|pt|cn)([_-]\w+)?\.\w+$/i;
const CHANGELOG = /change|history|release|news/i;
const GUIDE = /migrat|upgrad|breaking|deprecat/i;

/** What a package says of itself in prose. Any of it may be written to mislead, so it is only ever quoted or searched. */
export interface Manual {
  changelog: Section[];
  /** On moving from one version to another. */
  guides: Section[];
  /** The README first, then the other pages. */
  reference: Section[];
}

/** The pages that come with an installed package. */
export const manualOf = (env: Environment, name: string) =>
  env.memo(`manual:${name}`, () => {
    const manual: Manual = { changelog: [], guides: [], reference: [] };
    const folder = env.folderOf(name);
    const urgency = (file: string) =>
      file.split('/').length - Number(/^readme/i.test(file)) - Number(GUIDE.test(file)) * 9;
    const files = env.installed(name) ? env.packages.filesOf(folder) : [];
    let room = MAX_CHARS;
    for (const file of files
      .filter((each) => PAGE.test(each) && !NOT_ABOUT_THE_API.test(each))
      .sort((a, b) => urgency(a) - urgency(b))) {
      if (room <= 0) break;
      const text = (readText(env.packages, `${folder}/${file}`) ?? '').slice(
        0,
        Math.min(room, MAX_CHARS / 3),
      );
      room -= text.length;
      const isChangelog =
        CHANGELOG.test(file.split('/').at(-1)!) && !GUIDE.test(file) && !file.includes('/api/');
      for (const section of sectionsIn(file, text, isChangelog)) {
        const isGuide = GUIDE.test(`${file} ${section.headings.join(' ')}`);
        manual[isChangelog ? 'changelog' : isGuide ? 'guides' : 'reference'].push(section);
      }
    }
    return manual;
  });
