import { z } from 'zod';
import { endOfRange } from '../../../pasted/python/poetry-range.ts';
import { releaseNumbers } from '../syntax/specifier.ts';

const table = z.looseObject({
  version: z.string().optional(),
  extras: z.array(z.string()).optional(),
  optional: z.boolean().optional(),
  python: z.string().optional(),
  platform: z.string().optional(),
  markers: z.string().optional(),
});
const dependencies = z.record(z.string(), z.union([z.string(), table, z.array(table)])).optional();

export const poetrySchema = z.object({
  name: z.string().optional(),
  dependencies,
  'dev-dependencies': dependencies,
  group: z.record(z.string(), z.object({ optional: z.boolean().optional(), dependencies })).optional(),
});

/** One of Poetry's terms, such as `^1.2`, as clauses of PEP 440. */
function clausesOf(operator = '', version = ''): [operator: string, version: string][] {
  if (version === '*') return [];
  if (operator !== '^' && operator !== '~') return [[operator.replace(/^=?$/, '=='), version]];
  const numbers = releaseNumbers(version.replace(/\.\*$/, ''));
  return [
    ['>=', version],
    ['<', endOfRange(operator, numbers)],
  ];
}

const alternativesIn = (constraint: string) =>
  constraint
    .split(/\|\|?/)
    .map((each) =>
      [...each.matchAll(/(\^|~=?|[<>=!]=?)?\s*([\w.*+!-]+)/g)].flatMap(([, operator, version]) =>
        clausesOf(operator, version),
      ),
    );

function requirementOf(name: string, given: z.infer<typeof table>) {
  if (['git', 'path', 'url', 'file'].some((key) => key in given)) return `${name} @ file:`;
  const { version = '*', extras, python, platform, markers } = given;
  const pythons = alternativesIn(python ?? '*').map((clauses) =>
    clauses
      .map(
        ([operator, bound]) =>
          `python_${bound.split('.').length > 2 ? 'full_' : ''}version ${operator} "${bound}"`,
      )
      .join(' and '),
  );
  const conditions = [
    pythons.every(Boolean) && pythons.join(' or '),
    platform && `sys_platform == "${platform}"`,
    markers,
  ].filter(Boolean);
  // PEP 440 has no "or". The last alternative is the newest as a rule, and the newest is what gets installed.
  const specifier = alternativesIn(version)
    .at(-1)!
    .map((clause) => clause.join(''));
  const marker = conditions.map((each) => (conditions.length > 1 ? `(${each})` : each)).join(' and ');
  return `${name}${extras?.length ? `[${extras.join(',')}]` : ''}${specifier.join(',')}${marker && `; ${marker}`}`;
}

/** What `poetry install` would take, as requirements of PEP 508. */
export function requirementsOfPoetry(poetry: z.infer<typeof poetrySchema>) {
  const groups = Object.values(poetry.group ?? {}).filter(({ optional }) => !optional);
  return [poetry.dependencies, poetry['dev-dependencies'], ...groups.map((group) => group.dependencies)]
    .flatMap((each) => Object.entries(each ?? {}))
    .filter(([name]) => name.toLowerCase() !== 'python')
    .flatMap(([name, given]) =>
      (typeof given === 'string' ? [{ version: given, optional: false }] : [given].flat())
        .filter(({ optional }) => !optional)
        .map((each) => requirementOf(name, each)),
    );
}
