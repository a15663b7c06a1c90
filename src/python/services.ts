import type { PythonChecker } from './checker/service.ts';
import type { PythonPackages } from './environment.ts';
import type { PythonRuntime } from './runtime/observed.ts';

/** Python's side of what all the workspaces of a page share. Nothing of it is loaded before it is first asked for. */
export interface PythonServices {
  packages: PythonPackages;
  checker: PythonChecker;
  /** The checker that is asked about other versions. In a tab it is a second one, so that no verdict waits for it. */
  historian: PythonChecker;
  runtime: PythonRuntime & { warmUp?(): void };
}
