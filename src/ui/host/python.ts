import PythonCheckerWorker from '../../../workers/python-checker.ts?worker';
import PythonPackagesWorker from '../../../workers/python-packages.ts?worker';
import type { Caller } from '../../core/thread-pool.ts';
import type { PythonServices } from '../../python/services.ts';
import { pythonIndexAddress } from './registry-address.ts';
import { pooledService, workerService } from './worker-service.ts';

/** Python in a tab, as it serves a given caller. Each part is fetched by the first call to it. */
export function createPythonServices(runtime: PythonServices['runtime'], index?: string) {
  const packages = workerService<PythonServices['packages']>(
    'Python installer',
    async () => new PythonPackagesWorker({ name: JSON.stringify(await pythonIndexAddress(index)) }),
  );

  const startChecker = () =>
    pooledService<PythonServices['checker']>('Python checker', () => new PythonCheckerWorker());
  const [checkerFor, historianFor] = [startChecker(), startChecker()];

  return (caller?: Caller): PythonServices => ({
    packages,
    checker: checkerFor(caller),
    // A search in other versions goes on after the call that began it.
    historian: historianFor(caller && { ...caller, signal: caller.lifetime }),
    runtime,
  });
}
