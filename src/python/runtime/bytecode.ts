import { keptArchive } from '../../packages/archive-schema.ts';
import type { Archive } from '../../packages/archive.ts';
import type { Store } from '../../packages/store.ts';
import type { Frame } from '../../runtime/sandbox/frame.ts';
import type { Library } from './job.ts';
import { perform } from './perform.ts';

/** A library, and what names its exact content, such as its wheel's hash. */
export type NamedLibrary = Pick<Library, 'archive'> & { id: string };

/**
 * Compiling is most of the time that an import takes, so `.pyc` files are kept. A run only names the sources that it
 * had to compile. A frame that runs none of them compiles them again, so nothing that a program does reaches the cache.
 */
export function createBytecodeCache(
  store: Store,
  takeFrame: () => Promise<Frame>,
  version: () => Promise<string>,
) {
  let compiling = Promise.resolve();
  /** By the id of a wheel, the last job that compiles some of it. */
  const jobs = new Map<string, Promise<void>>();

  const keyOf = async ({ id }: NamedLibrary) => `python-bytecode ${await version()} ${id}`;

  async function withBytecode(library: NamedLibrary): Promise<Library> {
    const kept = keptArchive.safeParse(await store.get(await keyOf(library))).data;
    return { archive: library.archive, bytecode: kept?.archive };
  }

  async function compile(wanted: [NamedLibrary, string[]][]) {
    const libraries = await Promise.all(
      wanted.map(async ([library, paths]) => ({ ...(await withBytecode(library)), paths })),
    );
    const writes: Promise<unknown>[] = [];
    // Each is kept as it comes, since a command may not wait for the last.
    const keep = async (library: NamedLibrary, archive: Archive) =>
      store.set(await keyOf(library), { archive });
    await perform(
      await takeFrame(),
      { type: 'compile', libraries },
      {
        onMessage(message) {
          if (message.type === 'bytecode')
            writes.push(
              keep(wanted[message.library]![0], { blob: new Blob([message.bytes]), ends: message.ends }),
            );
        },
      },
    );
    await Promise.all(writes);
  }

  return {
    /** Waits for the wheels that are being compiled, since the run would otherwise spend as long compiling them itself. */
    async find(libraries: NamedLibrary[]) {
      await Promise.all(libraries.map(({ id }) => jobs.get(id)));
      return Promise.all(libraries.map(withBytecode));
    },
    cached: () => compiling,
    add(wanted: [NamedLibrary, string[]][]) {
      // Without the cache a run is only slower.
      if (wanted.length) compiling = compiling.then(() => compile(wanted)).catch(() => {});
      for (const [{ id, archive }] of wanted) if (archive) jobs.set(id, compiling);
    },
  };
}
