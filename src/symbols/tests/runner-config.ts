import { dirname, join } from 'pathe';
import ts from 'typescript';
import { z } from 'zod';
import { jsonIfValid } from '../../core/json.ts';
import { parse } from '../commonjs-style.ts';
import { nodesIn } from '../positions.ts';
import { nearestFile } from '../setting/tsconfig.ts';

// A configuration is read and never run, because running it would load a bundler and its plugins.

const paths = z.union([z.string().transform((path) => [path]), z.array(z.string())]);
const flags = <Name extends string>(...names: Name[]) =>
  Object.fromEntries(names.map((name) => [name, z.boolean()])) as Record<Name, z.ZodBoolean>;

/** The options that a run follows, under the names that Vitest and Jest have for them. */
const OPTIONS = {
  ...flags('clearMocks', 'mockReset', 'resetMocks', 'restoreMocks', 'resetModules'),
  ...flags('unstubEnvs', 'unstubGlobals'),
  // Jest has an option of this name too, which holds values.
  globals: z.union([z.boolean(), z.record(z.string(), z.json())]),
  environment: z.string(),
  testEnvironment: z.string(),
  environmentOptions: z.record(z.string(), z.json()),
  testEnvironmentOptions: z.record(z.string(), z.json()),
  setupFiles: paths,
  setupFilesAfterEnv: paths,
  testTimeout: z.number(),
  hookTimeout: z.number(),
  retry: z.number(),
  env: z.record(z.string(), z.string()),
  fakeTimers: z.record(z.string(), z.json()),
  timers: z.string(),
  snapshotFormat: z.record(z.string(), z.json()),
  moduleNameMapper: z.record(z.string(), paths),
  rootDir: z.string(),
};
export type RunnerOptions = { [Name in keyof typeof OPTIONS]?: z.infer<(typeof OPTIONS)[Name]> };

/** Options that we do not follow, and that can decide whether a test passes. */
const CHANGES_OUTCOME =
  /^(automock|browser|chaiConfig|define|deps|expect|globalSetup|modulePaths|moduleDirectories|projects|provide|resolver|runner|sequence|server|snapshotSerializers|snapshotResolver|tags|testRunner|workspace)$/;

export interface RunnerConfig {
  /** The folder that its paths start from. */
  root: string;
  options: RunnerOptions;
  /** The names of the options that are set and not followed. */
  unread: string[];
}

const NOT_LITERAL = Symbol('not a literal');

function propertiesOf(node: ts.ObjectLiteralExpression): [string, unknown][] {
  return node.properties.map((property) =>
    property.name && 'text' in property.name
      ? [
          property.name.text,
          ts.isPropertyAssignment(property) ? literalOf(property.initializer) : NOT_LITERAL,
        ]
      : ['...', NOT_LITERAL],
  );
}

function literalOf(node: ts.Expression): unknown {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (node.kind === ts.SyntaxKind.TrueKeyword) return true;
  if (node.kind === ts.SyntaxKind.FalseKeyword) return false;
  if (ts.isArrayLiteralExpression(node)) return node.elements.map(literalOf);
  if (ts.isObjectLiteralExpression(node)) return Object.fromEntries(propertiesOf(node));
  // `resolve(__dirname, 'setup.ts')` names a file beside the configuration.
  if (ts.isCallExpression(node) && /\b(resolve|join)$/.test(node.expression.getText())) {
    const parts = node.arguments.filter((part) => !/dirname$/.test(part.getText())).map(literalOf);
    if (parts.every((part) => typeof part === 'string')) return join(...parts);
  }
  return NOT_LITERAL;
}

const objectsIn = (path: string, text: string) =>
  [...nodesIn(parse(path, text))].filter(ts.isObjectLiteralExpression);

function vitestEntries(path: string, text: string) {
  const holder = objectsIn(path, text)
    .map((object) => Object.fromEntries(propertiesOf(object)))
    .find(({ test }) => typeof test === 'object');
  return (
    holder && Object.entries({ ...('define' in holder && { define: true }), ...(holder.test as object) })
  );
}

function jestEntries(path: string, text: string) {
  if (!path.endsWith('.json'))
    return objectsIn(path, text)
      .map(propertiesOf)
      .find((entries) =>
        entries.some(([name]) => Object.hasOwn(OPTIONS, name) || CHANGES_OUTCOME.test(name)),
      );
  const object = z.record(z.string(), z.unknown());
  const schema = path.endsWith('package.json')
    ? z.object({ jest: object }).transform(({ jest }) => jest)
    : object;
  const found = jsonIfValid(schema, text);
  return found && Object.entries(found);
}

const scripts = (stem: string) =>
  ['ts', 'mts', 'cts', 'js', 'mjs', 'cjs'].map((end) => `${stem}.config.${end}`);

const SOURCES = {
  vitest: { names: [...scripts('vitest'), ...scripts('vite')], entriesOf: vitestEntries },
  jest: { names: [...scripts('jest'), 'jest.config.json', 'package.json'], entriesOf: jestEntries },
};

export type TextAt = (path: string) => string | undefined;

/** Where a set-up file is, if `name` is a file's and not a package's. */
export const setUpPathOf = (root: string, name: string) => join(root, name.replace('<rootDir>', '.'));

/** What the nearest configuration of `runner` says, if there is one. */
export function runnerConfigFor(
  runner: keyof typeof SOURCES,
  textAt: TextAt,
  entry: string,
): (RunnerConfig & { path: string }) | undefined {
  const { names, entriesOf } = SOURCES[runner];
  const entriesAt = (path: string) => (textAt(path) ? entriesOf(path, textAt(path)!) : undefined);
  const path = nearestFile((file) => entriesAt(file) !== undefined, entry, names);
  if (!path) return undefined;
  const options: Record<string, unknown> = {};
  const unread: string[] = [];
  for (const [name, value] of entriesAt(path)!) {
    const parsed = Object.hasOwn(OPTIONS, name) && OPTIONS[name as keyof typeof OPTIONS].safeParse(value);
    if (parsed && parsed.success) options[name] = parsed.data;
    else if (parsed || name === '...' || CHANGES_OUTCOME.test(name)) unread.push(name);
  }
  return { path, root: join(dirname(path), (options as RunnerOptions).rootDir ?? '.'), options, unread };
}
