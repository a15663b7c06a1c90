import { packBytes } from '../../../packages/archive.ts';
import type { CompileJob } from '../job.ts';
import type { Python } from './engine.ts';
import { archivedFiles, SITE_PACKAGES, STANDARD_LIBRARY } from './files.ts';
import { tell } from './link.ts';

/** Nothing is imported or mounted here, so no package's code can run. */
export function compile({ pyodide, standardLibrary }: Python, { libraries }: CompileJob) {
  const { bytecode_of: bytecodeOf } = pyodide.pyimport('_touchstone.bytecode');
  for (const [library, { archive, bytecode, paths }] of libraries.entries()) {
    const sources = archive ? archivedFiles(archive) : standardLibrary;
    const earlier = bytecode && archivedFiles(bytecode);
    const compiled = new Map(earlier?.paths.map((path) => [path, earlier.read(path)]));
    const wanted = new Set(paths);
    for (const path of sources.paths) {
      if (!wanted.has(path) || compiled.has(path) || !path.endsWith('.py')) continue;
      const whole = `${archive ? SITE_PACKAGES : STANDARD_LIBRARY}/${path}`;
      const made = bytecodeOf(sources.read(path), whole);
      compiled.set(path, made.toJs());
      made.destroy();
    }
    tell({ type: 'bytecode', library, ...packBytes(compiled) });
  }
}
