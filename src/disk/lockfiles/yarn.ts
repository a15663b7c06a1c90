import semver from 'semver';
import { parse } from 'yaml';
import { z } from 'zod';
import { idsOf, splitId, type Locked } from './locked.ts';

const ranges = z.record(z.string(), z.string()).optional();
const entry = z.object({
  version: z.string(),
  resolution: z.string().optional(),
  resolved: z.string().optional(),
  integrity: z.string().optional(),
  conditions: z.string().optional(),
  dependencies: ranges,
});

/** Yarn 1 writes `key "value"`, and several quoted keys before one colon. The rest of its format is YAML. */
const classicAsYaml = (text: string) =>
  text
    .replace(
      /^(?=[^\s#])(.*):\r?$/gm,
      (_line, keys: string) => `? ${JSON.stringify(keys.replaceAll('"', ''))}\n:`,
    )
    .replace(
      /^( +)("[^"]*"|[^\s"]*[^\s":]) +(.*?)\r?$/gm,
      (_line, indent: string, key: string, value: string) =>
        `${indent}${key}: ${value.startsWith('"') ? value : JSON.stringify(value)}`,
    );

/** Yarn 1, and Yarn 2 and later. */
export function readYarn(text: string): Locked {
  const yaml = /^__metadata:/m.test(text) ? text : classicAsYaml(text);
  const entries = z
    .record(z.string(), entry)
    .parse(parse(yaml, { schema: 'failsafe', uniqueKeys: false }) ?? {});
  const ids = new Map(Object.keys(entries).flatMap((id) => id.split(/, */).map((asked) => [asked, id])));
  // `resolutions` and catalogs lock a package under another range than the one that asks for it.
  const byName = new Map(Object.keys(entries).map((id) => [splitId(id).name, id]));
  const idOf = (alias: string, range: string) =>
    ids.get(`${alias}@${range}`) ?? ids.get(`${alias}@npm:${range}`) ?? byName.get(alias);

  const packages: Locked['packages'] = new Map();
  for (const [
    id,
    { version, resolution, resolved = '', integrity, conditions, dependencies = {} },
  ] of Object.entries(entries)) {
    const asked = splitId(resolution ?? id.split(',')[0]!);
    const name = (!resolution && /^npm:(@?[^@]+)/.exec(asked.version)?.[1]) || asked.name;
    const isFromRegistry = resolution
      ? /^(npm|patch):/.test(asked.version)
      : /^(npm:|[^:/]*$)/.test(asked.version) && !/^git/.test(resolved);
    if (isFromRegistry && semver.valid(version))
      packages.set(id, {
        name,
        version,
        integrity,
        dependencies: idsOf(dependencies, idOf),
        isForOnePlatform: Boolean(conditions),
      });
  }
  return { packages, idFor: (_dependent, alias, range) => idOf(alias, range) };
}
