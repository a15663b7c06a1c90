// Model-written tasks in the form of tasks.js. They are held out: do not read them while changing the agent's prompts.
export const UNREAD = [
  [
    'semver@7.7.2',
    'the highest of the versions "1.2.3", "1.4.0" and "2.0.0" that is in the range "^1.2.0"',
    `import semver from 'semver'; console.log(semver.maxSatisfying(['1.2.3', '1.4.0', '2.0.0'], '^1.2.0'));`,
  ],
  [
    'escape-string-regexp@5.0.0',
    'the text "1+1=2?" with its regular expression special characters escaped',
    `import escapeRegExp from 'escape-string-regexp'; console.log(escapeRegExp('1+1=2?'));`,
  ],
  [
    'string-width@7.2.0',
    'the number of terminal columns that "古池abc" takes up',
    `import stringWidth from 'string-width'; console.log(stringWidth('古池abc'));`,
  ],
  [
    'filesize@10.1.6',
    '265318 bytes in human-readable form, with the default options',
    `import { filesize } from 'filesize'; console.log(filesize(265318));`,
  ],
  [
    'jwt-decode@4.0.0',
    'the sub claim of the token "eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ."',
    `import { jwtDecode } from 'jwt-decode'; console.log(jwtDecode('eyJhbGciOiJub25lIn0.eyJzdWIiOiJhZGEifQ.').sub);`,
  ],
  [
    'immer@10.1.1',
    'the JSON of the next state of { count: 1 } after adding 1 to count in a draft',
    `import { produce } from 'immer'; console.log(JSON.stringify(produce({ count: 1 }, (draft) => { draft.count += 1; })));`,
  ],
  [
    'path-to-regexp@8.2.0',
    'the value of id in the path "/users/abc" for the route "/users/:id"',
    `import { match } from 'path-to-regexp'; const found = match('/users/:id')('/users/abc'); console.log(found && found.params.id);`,
  ],
  [
    'dot-prop@9.0.0',
    'the value at the path "a.b.c" in { a: { b: { c: "deep" } } }',
    `import { getProperty } from 'dot-prop'; console.log(getProperty({ a: { b: { c: 'deep' } } }, 'a.b.c'));`,
  ],
  [
    'pluralize@8.0.0',
    'the plural of "person"',
    `import pluralize from 'pluralize'; console.log(pluralize('person'));`,
  ],
  [
    'papaparse@5.5.3',
    'the JSON of the array of fields in the CSV line "red,green,blue"',
    `import Papa from 'papaparse'; console.log(JSON.stringify(Papa.parse('red,green,blue').data[0]));`,
  ],
  [
    'luxon@3.7.1',
    'the ISO week number of the date 2024-07-04',
    `import { DateTime } from 'luxon'; console.log(DateTime.fromISO('2024-07-04').weekNumber);`,
  ],
  [
    'ajv@8.17.1',
    'true or false: whether 3 is valid against the JSON Schema { type: "integer", minimum: 5 }',
    `import { Ajv } from 'ajv'; console.log(new Ajv().validate({ type: 'integer', minimum: 5 }, 3));`,
  ],
  [
    'mustache@4.2.0',
    'the template "Hello {{name}}!" filled in with { name: "Ada" }',
    `import Mustache from 'mustache'; console.log(Mustache.render('Hello {{name}}!', { name: 'Ada' }));`,
  ],
  [
    'entities@6.0.1',
    'the text "caf&eacute; &amp; tea" with its HTML entities turned into characters',
    `import { decodeHTML } from 'entities'; console.log(decodeHTML('caf&eacute; &amp; tea'));`,
  ],
  [
    'mathjs@14.6.0',
    'the value of the expression "2 ^ 5 + sqrt(81)"',
    `import { evaluate } from 'mathjs'; console.log(evaluate('2 ^ 5 + sqrt(81)'));`,
  ],
  [
    'json5@2.2.3',
    'the standard JSON, without spaces, of the JSON5 text "{a: 0x10, b: [1, 2,],}"',
    `import JSON5 from 'json5'; console.log(JSON.stringify(JSON5.parse('{a: 0x10, b: [1, 2,],}')));`,
  ],
  [
    'tldts@7.0.12',
    'the registrable domain of the host name "www.shop.example.co.uk"',
    `import { getDomain } from 'tldts'; console.log(getDomain('www.shop.example.co.uk'));`,
  ],
  [
    'color@5.0.0',
    'the colour "rgb(255, 136, 0)" as # and six upper-case hexadecimal digits',
    `import Color from 'color'; console.log(Color('rgb(255, 136, 0)').hex());`,
  ],
  [
    'flat@6.0.1',
    'the JSON of { a: { b: 1, c: { d: 2 } } } as a one-level object whose keys are joined by dots',
    `import { flatten } from 'flat'; console.log(JSON.stringify(flatten({ a: { b: 1, c: { d: 2 } } })));`,
  ],
  [
    'fast-deep-equal@3.1.3',
    'true or false: whether two separate objects { a: [1, 2] } and { a: [1, 2] } have the same contents',
    `import equal from 'fast-deep-equal'; console.log(equal({ a: [1, 2] }, { a: [1, 2] }));`,
  ],
];
