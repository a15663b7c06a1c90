import type { Environment } from './environment.ts';
import type { ProjectData } from './project.ts';
import type { Aliases } from './setting/specifiers.ts';
import type { Target } from './setting/target.ts';
import { harnessForTests, type TestSetUp } from './test-set-up.ts';

/** Where the packages lie that a run borrows. From there they find the workspace's own. */
export const COMPANIONS_FOLDER = '__bundled__';

/** What the sandbox sets up round a program that is written for a page or a test runner. */
export interface Harness {
  aliases: Aliases;
  /** By the path of a source, the JavaScript that it became. */
  compiledPaths: Record<string, string>;
  /** Which build of a package is taken. */
  resolvesFor: 'browser' | 'node';
  /** The JSX was left as it is written, for this library's own compiler. */
  jsxFor?: string;
  /** Our own DOM is needed. `mountsWith` is the framework of a default export that may be a component. */
  page?: { mountsWith?: string };
  tests?: TestSetUp;
  /** Packages that the run needs and that nobody names, such as a renderer or a compiler. */
  companions: string[];
}

/** `undefined` for a program that runs as it would under Node. */
export function harnessFor(
  _env: Environment,
  _files: ProjectData['files'],
  _entry: string,
  target: Target,
): Omit<Harness, 'compiledPaths'> | undefined {
  const tests = harnessForTests(target);
  return tests && { ...tests, aliases: target.aliases };
}
