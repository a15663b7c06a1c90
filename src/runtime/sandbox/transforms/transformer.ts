import { openArchive, packArchive, type Archive, type ReadBlob } from '../../../packages/archive.ts';
import { transformModule } from './transform.ts';

/** This work is outside the sandbox, where running out of memory would take the tab. Runs do the rest. */
const MAX_FILE_BYTES = 2_000_000;
const MAX_PACKAGE_BYTES = 20_000_000;

function transformed(source: Uint8Array) {
  try {
    return new TextEncoder().encode(JSON.stringify(transformModule(new TextDecoder().decode(source), false)));
  } catch {
    // The run that imports it reports the error.
    return undefined;
  }
}

export const createTransformer = (readBlob: ReadBlob) => ({
  /** `known` with the package's modules at `paths` added, or `undefined` if that adds none. */
  extend(archive: Archive, paths: string[], known?: Archive) {
    const sources = openArchive(archive, readBlob);
    const earlier = known && openArchive(known, readBlob);
    const modules = new Map(earlier?.paths.map((path) => [path, earlier.read(path)!]));
    const count = modules.size;
    let room = MAX_PACKAGE_BYTES - (known?.blob.size ?? 0);
    for (const path of new Set(paths)) {
      const source = modules.has(path) ? undefined : sources.read(path);
      if (!source || source.length > Math.min(MAX_FILE_BYTES, room)) continue;
      const module = transformed(source);
      room -= (module ?? source).length;
      if (module) modules.set(path, module);
    }
    return modules.size > count ? packArchive(modules) : undefined;
  },
});

export type Transformer = ReturnType<typeof createTransformer>;
