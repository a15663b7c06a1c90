import type { Environment } from './environment.ts';
import { componentNamedBy, isComponentFile, type ProjectData } from './project.ts';
import { swapsFor, uiFrameworkOf } from './setting/frameworks.ts';
import { pageUseOf, type Mount } from './setting/page.ts';
import type { Aliases } from './setting/specifiers.ts';
import { filesReachedFrom, type Target } from './setting/target.ts';
import { harnessForTests, type TestSetUp } from './test-set-up.ts';

/** What the sandbox sets up round a program that is written for a page or a test runner. */
export interface Harness {
  aliases: Aliases;
  /** By the path of a source, the JavaScript that it became. */
  compiledPaths: Record<string, string>;
  /** Which build of a package is taken. */
  resolvesFor: 'browser' | 'node';
  /** By specifier, another build of a package to take. */
  swaps?: Record<string, string>;
  /** The JSX was left as it is written, for this library's own compiler. */
  jsxFor?: string;
  /** Our own DOM is needed. */
  page?: { mount?: Mount };
  tests?: TestSetUp;
  /** Packages that the run needs and that nobody names, such as a renderer or a compiler. */
  companions: string[];
}

function companionsOf(env: Environment, framework: string | undefined) {
  const { names, companions } = uiFrameworkOf(framework) ?? {};
  const version = names && env.installed(names[0]!)?.version;
  return Object.entries((version && companions?.(version)) || {})
    .filter(([name]) => !env.installed(name))
    .map(([name, range]) => `${name}@${range}`);
}

/** `undefined` for a program that runs as it would under Node. */
export function harnessFor(
  env: Environment,
  files: ProjectData['files'],
  entry: string,
  target: Target,
): Omit<Harness, 'compiledPaths'> | undefined {
  const { aliases, jsxSource, testRunner } = target;
  const framework = uiFrameworkOf(jsxSource);
  const jsxFor = framework?.compilesJsx && framework.names[0];
  const forJsx = companionsOf(env, jsxFor);
  const tests = harnessForTests(env, files, entry, target);
  if (tests || testRunner)
    return tests && { ...tests, aliases, jsxFor, companions: [...tests.companions, ...forJsx] };

  const reached = filesReachedFrom(files, entry, aliases);
  const page = pageUseOf(env, files, entry, target);
  if (!page && !jsxFor && !reached.map(componentNamedBy).some(isComponentFile)) return undefined;
  return {
    aliases,
    jsxFor,
    swaps: swapsFor(reached.map((path) => files[path]!)),
    resolvesFor: page && (page.renders || !page.usesNode) ? 'browser' : 'node',
    page: page && { mount: page.mount },
    companions: [...new Set([...forJsx, ...companionsOf(env, page?.mount?.framework)])],
  };
}
