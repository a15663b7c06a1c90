import { createPythonChecker } from '../../src/python/checker/service.ts';
import { pythonRuntime } from './python-runtime.js';
import { asService } from './services.js';
import { pythonPackagesFrom, readWheelBlob } from './wheels.js';

/** Python's real installer, checker and runtime on Node, with the index whose simple API is at `url`. */
export function pythonServicesOn(url) {
  const checker = asService(createPythonChecker({ readBlob: readWheelBlob }));
  return { packages: pythonPackagesFrom(url), checker, historian: checker, runtime: pythonRuntime() };
}
