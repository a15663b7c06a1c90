import { normalize } from 'pathe';
import type { Block } from './markdown.ts';

const PATH = String.raw`(?:[\w@$+~./[\]()-]*[\w\])]\.(?:[cm]?[jt]sx?|vue|svelte|json|s?css|prisma|ya?ml|sql|graphql)|\.env(?:\.\w+)?)`;
const COMMENT = new RegExp(
  String.raw`^\s*(?://|/\*+|<!--)[\s=#*-]*(?:(?:file(?: ?name|path)?|path|in):? +)?(${PATH})(?::| +[(—–-].*?)?[\s=*-]*(?:\*/|-->)?\s*$`,
  'i',
);
const ON_FENCE = new RegExp(String.raw`(?:^|[\s=:"'[])(${PATH})(?=$|[\s"'\]])`);
const QUOTED = new RegExp(String.raw`(?:\x60|\*\*)(${PATH}):?(?:\x60|\*\*)`, 'g');
const HEADING = new RegExp(String.raw`^[\s#>*\d.)-]*(?:file: *)?(${PATH})(?: +\(.*\))?[\s:*]*$`, 'i');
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

/** The file that a line such as `// app/page.tsx` names. */
export const nameInComment = (line: string) =>
  line.length > 200 ? undefined : asPath(COMMENT.exec(line)?.[1]);

/** The file that a block's fence names, or the heading or sentence that leads to it. */
export function nameOfBlock({ meta }: Block, lead: string) {
  const onFence = asPath(ON_FENCE.exec(meta.slice(0, 200))?.[1]);
  if (onFence || lead.length > 300) return onFence;
  const quoted = [...lead.matchAll(QUOTED)];
  // "Import it from `lib/db.ts`" names another file than the one that follows.
  const named =
    quoted.length === 1 && !/\b(from|imports?|like|than)\s*$/i.test(lead.slice(0, quoted[0]!.index));
  const written = named ? quoted[0]![1] : HEADING.exec(lead)?.[1];
  return PRODUCT_NAME.test(written ?? '') && !lead.includes('`') ? undefined : asPath(written);
}
