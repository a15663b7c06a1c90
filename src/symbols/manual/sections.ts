/** The text under one heading of a package's README, changelog or guide. */
export interface Section {
  /** Inside the package. */
  file: string;
  /** Its own heading last, without the marks. */
  headings: string[];
  lines: string[];
  /** The release that a changelog tells of here. */
  version?: string;
}

const VERSION = /(?<![\w.])v?(\d+\.\d+\.\d+(?:-[\w.]+)?)/;
const FENCE = /^\s*(```|~~~)/;

/** A changelog of a megabyte is common, and a full Markdown parser takes seconds over one. Headings are all that is needed. */
export function sectionsIn(file: string, text: string, isChangelog: boolean) {
  const sections: Section[] = [{ file, headings: [], lines: [] }];
  const above: { depth: number; title: string }[] = [];
  const lines = text.split(/\r?\n/);
  let isInCode = false;
  for (const [at, line] of lines.entries()) {
    if (FENCE.test(line)) isInCode = !isInCode;
    const underline = line.trim() && /^(={3,}|-{3,})\s*$/.exec(lines[at + 1] ?? '')?.[1];
    const [, marks, title = line] = /^(#{1,6})\s+(.*)/.exec(line) ?? [];
    const depth = isInCode ? 0 : (marks?.length ?? (underline ? (underline.startsWith('=') ? 1 : 2) : 0));
    if (!depth) {
      sections.at(-1)!.lines.push(line);
      continue;
    }
    while (above.length && above.at(-1)!.depth >= depth) above.pop();
    above.push({ depth, title: title.replace(/\]\([^)]*\)/g, ']').trim() });
    const headings = above.map((heading) => heading.title);
    // Some changelogs give a patch release and the parts of a release headings of the same depth.
    const version = isChangelog
      ? (VERSION.exec(headings.at(-1)!)?.[1] ?? sections.at(-1)!.version)
      : undefined;
    sections.push({ file, headings, lines: [], version });
  }
  return sections;
}

/** The blocks of code in a section. */
export const codeIn = ({ lines }: Section) =>
  [...lines.join('\n').matchAll(/^\s*```(\w*).*\n([^]*?)\n\s*```/gm)].map(([, language, code]) => ({
    language: language!,
    code: code!,
  }));
