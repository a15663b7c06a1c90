import { Failure } from '../core/failure.ts';
import { lazily, lazyService } from '../core/async.ts';
import type { PythonServices } from '../python/services.ts';

const absent = () =>
  lazyService(() =>
    Promise.reject(new Failure('RUNTIME_UNAVAILABLE', 'Python is not in this build.')),
  ) as never;

/** Python on Node. Each part is loaded by the first call to it. */
export function createPythonServices(): PythonServices {
  const packages = lazyService(
    lazily(async () => (await import('./python-packages.ts')).startPythonPackages()),
  );

  const checker = absent();
  const historian = checker;

  const runtime = absent();

  return { packages, checker, historian, runtime };
}
