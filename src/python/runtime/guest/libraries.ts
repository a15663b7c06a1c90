import { batched, readBlobInWorker } from '../../../packages/archive.ts';
import type { Library } from '../job.ts';
import type { Python } from './engine.ts';
import { archivedFiles, bytecodePathOf, SITE_PACKAGES, STANDARD_LIBRARY } from './files.ts';
import { tell } from './link.ts';

/** Lays out the packages and the kept bytecode. Gives a function that tells the page which sources had none. */
export function mountLibraries({ disk, standardLibrary }: Python, libraries: Library[]) {
  const archives = libraries.flatMap(({ archive, bytecode }) => [archive ?? [], bytecode ?? []].flat());
  const readBlob = batched(readBlobInWorker, archives);
  const mounted = libraries.map(({ archive, bytecode }) => {
    const folder = archive ? SITE_PACKAGES : STANDARD_LIBRARY;
    const sources = archive ? archivedFiles(archive, readBlob) : standardLibrary;
    const compiled = bytecode && archivedFiles(bytecode, readBlob);
    if (archive) disk.mount(folder, sources);
    if (compiled) disk.mount(folder, compiled, bytecodePathOf);
    return { folder, sources, compiled: new Set(compiled?.paths) };
  });

  return () =>
    mounted.forEach(({ folder, sources, compiled }, library) => {
      const paths = sources.paths.filter(
        (path) => path.endsWith('.py') && !compiled.has(path) && disk.wasRead(`${folder}/${path}`),
      );
      if (paths.length) tell({ type: 'uncompiled', library, paths });
    });
}
