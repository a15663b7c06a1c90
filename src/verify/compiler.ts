import type { Service } from '../core/rpc.ts';
import type { ReadBlob } from '../packages/archive.ts';
import { createEnvironments, type EnvironmentOptions } from '../symbols/environment.ts';
import type { StandardLibrary } from '../symbols/project.ts';
import { createSymbols } from '../symbols/service.ts';
import { createSampleComparer } from './contracts/declared-type.ts';
import { createChecker } from './static/check.ts';

/** All that the compiler worker offers, over one set of language services. */
export function createCompiler(library: StandardLibrary, readBlob: ReadBlob, options?: EnvironmentOptions) {
  const environments = createEnvironments(library, readBlob, options);
  return {
    ...createSymbols(environments),
    ...createChecker(environments),
    compareSamples: createSampleComparer(environments),
  };
}

export type Compiler = Service<ReturnType<typeof createCompiler>>;
