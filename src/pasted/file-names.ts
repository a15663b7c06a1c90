import { normalize } from 'pathe';
import type { Block } from './markdown.ts';

/** Such as Node.js or Chart.js. */
const PRODUCT_NAME = /^[A-Z]\w*\.js$/;

export const isDataFile = (path: string) =>
  /\.(json[c5l]?|ndjson|har|[ct]sv|xml|svg|toml|s?css|prisma|ya?ml|sql|graphql|env(\.(?![cm]?[jt]sx?$)\w+)?)$/.test(
    path,
  );

function asPath(written: string | undefined) {
  const path = written && normalize(written).replace(/^([@~]?\/)+/, '');
  return path && !/^\.\.|(^|\/)node_modules\/|^package(-lock)?\.json$/.test(path) ? path : undefined;
}

/** How a text names the files of a language, given the patterns of their paths and of the start of a comment. */
export function fileNames(path: string, opensComment: string) {
  const comment = new RegExp(
    String.raw`^\s*(?:${opensComment})[\s=#*-]*(?:(?:file(?: ?name|path)?|path|in):? +)?(${path})(?::| +[(—–-].*?)?[\s=*-]*(?:\*/|-->)?\s*$`,
    'i',
  );
  const onFence = new RegExp(String.raw`(?:^|[\s=:"'[])(${path})(?=$|[\s"'\]])`);
  const inQuotes = new RegExp(String.raw`(?:\x60|\*\*)(${path}):?(?:\x60|\*\*)`, 'g');
  const heading = new RegExp(String.raw`^[\s#>*\d.)-]*(?:file: *)?(${path})(?: +\(.*\))?[\s:*]*$`, 'i');
  return {
    /** The file that a line such as `// app/page.tsx` names. */
    inComment: (line: string) => (line.length > 200 ? undefined : asPath(comment.exec(line)?.[1])),

    /** The file that a block's fence names, or the heading or sentence that leads to it. */
    ofBlock({ meta }: Block, lead: string) {
      const fenced = asPath(onFence.exec(meta.slice(0, 200))?.[1]);
      if (fenced || lead.length > 300) return fenced;
      const quoted = [...lead.matchAll(inQuotes)];
      // "Import it from `lib/db.ts`" names another file than the one that follows.
      const named =
        quoted.length === 1 && !/\b(from|imports?|like|than)\s*$/i.test(lead.slice(0, quoted[0]!.index));
      const written = named ? quoted[0]![1] : heading.exec(lead)?.[1];
      return PRODUCT_NAME.test(written ?? '') && !lead.includes('`') ? undefined : asPath(written);
    },
  };
}

export type FileNames = ReturnType<typeof fileNames>;

export const TYPESCRIPT_NAMES = fileNames(
  String.raw`(?:[\w@$+~./[\]()-]*[\w\])]\.(?:[cm]?[jt]sx?|vue|svelte|json|s?css|prisma|ya?ml|sql|graphql)|\.env(?:\.\w+)?)`,
  String.raw`//|/\*+|<!--`,
);

export const nameInComment = TYPESCRIPT_NAMES.inComment;
