import { Failure, messageOf, throwIfCancelled } from '../../core/failure.ts';
import { npmFiles } from '../../packages/lockfile.ts';
import { createRunQueue } from '../queue.ts';
import type { RunRequest, RunResult, Runtime } from '../runtime.ts';
import type { Boot } from './boot.ts';
import { npmCi, readIfThere, writeFiles, type Container } from './container.ts';
import { runProgram } from './run-program.ts';

/** Apart from the terminal's folder, so that nothing typed there can change a verdict. */
const FOLDER = 'run';

export function createWebContainerRuntime(boot: Boot): Runtime {
  const lockfileIn = new WeakMap<Container, string>();

  async function install(container: Container, { installation, signal }: RunRequest) {
    const files = npmFiles(installation.lockfile);
    if (lockfileIn.get(container) === files['package-lock.json']) return;
    lockfileIn.delete(container);
    await container.fs.rm(FOLDER, { recursive: true, force: true });
    const [first] = installation.packages;
    if (first) {
      await writeFiles(container, FOLDER, files);
      await npmCi(container, FOLDER, signal);
      // npm has exited with 0 there after doing nothing.
      if (!(await readIfThere(container, `${FOLDER}/${first.path}/package.json`)))
        throw new Failure('RUNTIME_UNAVAILABLE', `npm ci in WebContainers did not install ${first.name}.`);
    }
    lockfileIn.set(container, files['package-lock.json']);
  }

  return createRunQueue()<RunRequest, RunResult>({
    async run(request) {
      const container = await boot.container();
      try {
        await install(container, request);
        const { result, stuck } = await runProgram(container, FOLDER, request);
        if (stuck) boot.restart();
        throwIfCancelled(request.signal);
        return result;
      } catch (error) {
        if (error instanceof Failure) throw error;
        throw new Failure('RUNTIME_UNAVAILABLE', `WebContainers failed during the run: ${messageOf(error)}`);
      }
    },
  });
}
