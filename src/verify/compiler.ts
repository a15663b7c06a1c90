import type { Service } from '../core/rpc.ts';
import type { ReadBlob } from '../packages/archive.ts';
import { createEnvironments, type EnvironmentOptions } from '../symbols/environment.ts';
import { changelogBetween } from '../symbols/manual/between.ts';
import type { ProjectData, StandardLibrary } from '../symbols/project.ts';
import { createSymbols } from '../symbols/service.ts';
import type { Surface } from '../symbols/surface.ts';
import { createSampleComparer } from './contracts/declared-type.ts';
import { successorsInManual } from './fixes/clues.ts';
import { diffSurfaces } from './fixes/migration.ts';
import { createChecker } from './static/check.ts';

/** All that the compiler worker offers, over one set of language services. */
export function createCompiler(library: StandardLibrary, readBlob: ReadBlob, options?: EnvironmentOptions) {
  const { environments, forgetLarge } = createEnvironments(library, readBlob, options);
  return {
    ...createSymbols(environments),
    ...createChecker(environments),
    /** `project` has the version `to`. A changelog tells only of what came before it. */
    migration(
      project: ProjectData,
      name: string,
      [from, to]: [string, string],
      before: Surface,
      after: Surface,
    ) {
      const env = environments(project);
      const successorsOf = (old: string) =>
        env.memo(`successors:${name}:${old}`, () => successorsInManual(env, name, old));
      return {
        diff: diffSurfaces(successorsOf, before, after),
        changelog: changelogBetween(env, name, from, to),
      };
    },
    forgetLarge,
    compareSamples: createSampleComparer(environments),
  };
}

export type Compiler = Service<ReturnType<typeof createCompiler>>;
