import PythonCheckerWorker from '../../../workers/python-checker.ts?worker';
import PythonPackagesWorker from '../../../workers/python-packages.ts?worker';
import { lazily, lazyService } from '../../core/async.ts';
import type { PythonServices } from '../../python/services.ts';
import { pythonIndexAddress } from './registry-address.ts';
import { workerService } from './worker-service.ts';

/** Python in a tab. Each part is fetched by the first call to it. */
export function createPythonServices(holder: () => Promise<Document>, index?: string): PythonServices {
  const packages = workerService<PythonServices['packages']>(
    'Python installer',
    async () => new PythonPackagesWorker({ name: JSON.stringify(await pythonIndexAddress(index)) }),
  );

  const startChecker = () =>
    workerService<PythonServices['checker']>('Python checker', () => new PythonCheckerWorker());

  const runtime = lazyService(
    lazily(async () => (await import('./python-runtime.ts')).openPythonRuntime(holder)),
  );

  return { packages, checker: startChecker(), historian: startChecker(), runtime };
}
