// Model-written tasks: a pinned package, what to print with it, and a solution whose output on real Node is the truth.
// The agent's prompts were tuned on these. unread-tasks.js has the other half.
export const TUNED = [
  [
    'camelcase@8.0.0',
    'the camel case of "foo-bar_baz"',
    `import camelCase from 'camelcase'; console.log(camelCase('foo-bar_baz'));`,
  ],
  [
    'change-case@5.4.4',
    '"Hello Big World" in lower case, joined by hyphens',
    `import { kebabCase } from 'change-case'; console.log(kebabCase('Hello Big World'));`,
  ],
  [
    'pretty-bytes@6.1.1',
    '1337 bytes in human-readable form',
    `import prettyBytes from 'pretty-bytes'; console.log(prettyBytes(1337));`,
  ],
  [
    'pretty-ms@9.2.0',
    '1337000 milliseconds in human-readable form',
    `import prettyMs from 'pretty-ms'; console.log(prettyMs(1337000));`,
  ],
  [
    'uuid@11.1.0',
    'the version 5 UUID of "example.com" in the DNS namespace',
    `import { v5 } from 'uuid'; console.log(v5('example.com', v5.DNS));`,
  ],
  [
    'yaml@2.8.1',
    'the value of port after parsing the YAML text "port: 8080"',
    `import { parse } from 'yaml'; console.log(parse('port: 8080').port);`,
  ],
  [
    'marked@16.2.1',
    'the HTML of the Markdown text "# Hi"',
    `import { marked } from 'marked'; console.log(marked.parse('# Hi'));`,
  ],
  [
    'lru-cache@11.1.0',
    'whether a cache of at most 2 entries still has "a" after setting "a", "b" and "c"',
    `import { LRUCache } from 'lru-cache'; console.log(new LRUCache({ max: 2 }).set('a', 1).set('b', 2).set('c', 3).has('a'));`,
  ],
  [
    'query-string@9.2.2',
    'the query string of { a: 1, b: "x y" }',
    `import qs from 'query-string'; console.log(qs.stringify({ a: 1, b: 'x y' }));`,
  ],
  [
    'bignumber.js@9.3.1',
    'the exact sum of 0.1 and 0.2, as a string',
    `import BigNumber from 'bignumber.js'; console.log(new BigNumber(0.1).plus(0.2).toString());`,
  ],
  [
    'date-fns@4.1.0',
    'the number of days from 2024-01-01 to 2024-03-01',
    `import { differenceInDays } from 'date-fns'; console.log(differenceInDays('2024-03-01', '2024-01-01'));`,
  ],
  [
    'dayjs@1.11.13',
    'the date one month after 2024-01-31, as YYYY-MM-DD',
    `import dayjs from 'dayjs'; console.log(dayjs('2024-01-31').add(1, 'month').format('YYYY-MM-DD'));`,
  ],
  [
    'zod@3.23.8',
    'true or false: whether "a@b.co" is a valid email address',
    `import { z } from 'zod'; console.log(z.string().email().safeParse('a@b.co').success);`,
  ],
  [
    'fast-xml-parser@5.2.5',
    'the text of the element b in "<a><b>hi</b></a>"',
    `import { XMLParser } from 'fast-xml-parser'; console.log(new XMLParser().parse('<a><b>hi</b></a>').a.b);`,
  ],
  [
    'cheerio@1.1.2',
    'the text of the h1 in "<h1>Hello</h1>"',
    `import { load } from 'cheerio'; console.log(load('<h1>Hello</h1>')('h1').text());`,
  ],
  [
    'minimatch@10.0.3',
    'true or false: whether "src/a.ts" matches the pattern "**/*.ts"',
    `import { minimatch } from 'minimatch'; console.log(minimatch('src/a.ts', '**/*.ts'));`,
  ],
  [
    'mime@4.0.7',
    'the media type of the extension "png"',
    `import mime from 'mime'; console.log(mime.getType('png'));`,
  ],
  [
    'es-toolkit@1.39.10',
    'the JSON of [1,2,3,4,5] split into chunks of 2',
    `import { chunk } from 'es-toolkit'; console.log(JSON.stringify(chunk([1, 2, 3, 4, 5], 2)));`,
  ],
  [
    'cookie@1.0.2',
    'the value of b in the Cookie header "a=1; b=two"',
    `import { parse } from 'cookie'; console.log(parse('a=1; b=two').b);`,
  ],
  [
    'fastest-levenshtein@1.0.16',
    'the edit distance between "kitten" and "sitting"',
    `import { distance } from 'fastest-levenshtein'; console.log(distance('kitten', 'sitting'));`,
  ],
];
