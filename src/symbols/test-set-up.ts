import type { Environment } from './environment.ts';
import type { ProjectData } from './project.ts';
import { DOM_MATCHERS } from './setting/frameworks.ts';
import { localFileOf } from './setting/specifiers.ts';
import { filesReachedFrom, type Target } from './setting/target.ts';
import { runnerConfigFor, setUpPathOf, type RunnerConfig } from './tests/runner-config.ts';

/** What the sandbox must know to run a test file. */
export interface TestSetUp extends RunnerConfig {
  runner: 'vitest' | 'jest';
  /** Whether `describe`, `expect` and the rest are globals. Testing Library cleans up by itself only then. */
  hasGlobals: boolean;
  /** The package that gives the DOM, or `bundled` for the sandbox's own. */
  dom?: 'jsdom' | 'happy-dom' | 'bundled';
  /** A package of matchers that a set-up file which is not shown would load. */
  matchers?: string;
  /** The workspace's files or packages, to be loaded before the runner's globals are there, and after. */
  setUpFiles: { early: string[]; late: string[] };
}

/** The part of a harness that a test file decides. */
export interface TestHarness {
  tests: TestSetUp;
  /** Given when the tests get the sandbox's own DOM. Nothing is mounted in it. */
  page?: { mount?: undefined };
  resolvesFor: 'node';
  companions: string[];
}

type Files = ProjectData['files'];

/** With one of these, a workspace is meant for Jest even if it lacks Jest itself. */
const SIGNS_OF_JEST = ['@jest/globals', '@types/jest', 'ts-jest', 'jest-environment-jsdom'];
const JEST_MAJORS = { oldest: 27, newest: 30 };

const DOM_LIBRARY =
  /['"](@testing-library\/(?!react-native)|@vue\/test-utils|@solidjs\/testing-library|react-dom\/(client|test-utils)|enzyme|lit['"/])/;
const DOM_GLOBAL =
  /(?<![.\w'"`/-])(?<!typeof )(document\.\w|window\.\w|localStorage\b|sessionStorage\b|customElements\.|new DOMParser)/;
/** Code that does one of these brings its own DOM, or is meant to work with none. */
const OWN_DOM =
  /new (JSDOM|Window)\b|\b(global|globalThis)\b[^=;\n]{0,12}\.(window|document) =|stubGlobal\(['"](window|document)|typeof (window|document)\b/;

const majorOf = (env: Environment, name: string) => Number.parseInt(env.installed(name)?.version ?? '');

function runnerOf(env: Environment, { testRunner }: Target) {
  const isForJest = env.installed('jest') || SIGNS_OF_JEST.some(env.installed);
  if (testRunner?.name === 'vitest') return majorOf(env, 'vitest') >= 1 ? 'vitest' : undefined;
  const isJest = testRunner?.name === 'jest';
  return isJest && isForJest && !(majorOf(env, 'jest') < JEST_MAJORS.oldest) ? 'jest' : undefined;
}

/** Jest's own runner, where the workspace has only its types or one of its parts. */
function companionsOfJest(env: Environment) {
  if (env.installed('jest')) return [];
  const major = SIGNS_OF_JEST.map((name) => majorOf(env, name)).find(Boolean)!;
  return [`jest-circus@${Math.min(Math.max(major, JEST_MAJORS.oldest), JEST_MAJORS.newest)}`];
}

function domFor(env: Environment, named: string | undefined, texts: string[]): TestSetUp['dom'] {
  const has = (sign: RegExp) => texts.some((text) => sign.test(text));
  const isWanted = named ? /dom/.test(named) : has(DOM_LIBRARY) || (has(DOM_GLOBAL) && !has(OWN_DOM));
  const choices = named?.includes('happy') ? (['happy-dom'] as const) : (['jsdom', 'happy-dom'] as const);
  return isWanted ? (choices.find(env.installed) ?? 'bundled') : undefined;
}

/** `undefined` for a runner that the sandbox lacks. */
export function harnessForTests(
  env: Environment,
  files: Files,
  entry: string,
  target: Target,
): TestHarness | undefined {
  const code = files[entry] ?? '';
  const runner = runnerOf(env, target);
  if (!runner) return undefined;
  const isOwn = (path: string) => Object.hasOwn(files, path);
  const config = runnerConfigFor(runner, (path) => (isOwn(path) ? files[path] : undefined), entry);
  const { root = '.', options = {}, unread = [] } = config ?? {};

  const lacking: string[] = [];
  const locate = (names: string[] = []) =>
    names.flatMap((name) => {
      const path = `./${setUpPathOf(root, name)}`;
      const found = localFileOf(isOwn, '', path, {})?.path ?? (env.bundledFileOf(name) && name);
      if (!found) lacking.push(name);
      return found || [];
    });
  const [early, late] =
    runner === 'jest'
      ? [locate(options.setupFiles), locate(options.setupFilesAfterEnv)]
      : [[], locate(options.setupFiles)];

  const texts = [entry, ...early, ...late]
    .filter(isOwn)
    .flatMap((path) => filesReachedFrom(files, path, target.aliases))
    .map((path) => files[path]!);
  const environment =
    /@(?:vitest|jest)-environment\s+([\w@/.-]+)/.exec(code)?.[1] ??
    options.environment ??
    options.testEnvironment;
  const dom = domFor(env, environment, texts);
  const isKnownEnvironment = !environment || /(^|-)(node|jsdom)$|happy-dom/.test(environment);
  return {
    tests: {
      runner,
      root,
      options,
      unread: [
        ...unread.map(
          (name) => `the test runner's ${name === '...' ? 'options from another file' : `option ${name}`}`,
        ),
        ...lacking.map((name) => `the set-up file ${name}`),
        ...(isKnownEnvironment ? [] : [`the test environment ${environment}`]),
      ],
      hasGlobals: !config || Boolean(options.globals) || !/['"]vitest['"]/.test(code),
      dom,
      matchers: dom && env.installed(DOM_MATCHERS.name) ? `${DOM_MATCHERS.name}/matchers` : undefined,
      setUpFiles: { early, late },
    },
    page: dom === 'bundled' ? {} : undefined,
    resolvesFor: 'node',
    companions: runner === 'jest' ? companionsOfJest(env) : [],
  };
}
