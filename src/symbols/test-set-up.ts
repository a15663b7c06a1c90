import type { Harness } from './harness.ts';
import type { Target } from './setting/target.ts';

/** What the sandbox must know to run a test file. */
export interface TestSetUp {
  runner: string;
}

/** The part of a harness that a test file decides. It is `undefined` for a runner that the sandbox lacks. */
export function harnessForTests(
  _target: Target,
): Pick<Harness, 'tests' | 'page' | 'resolvesFor' | 'companions'> | undefined {
  return undefined;
}
