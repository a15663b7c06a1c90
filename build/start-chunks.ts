import type { Rolldown } from 'vite';

/** The modules that a page cannot start without, by a name for each. */
const STARTS = {
  entry: '/src/ui/main.ts',
  playground: '/src/ui/open-playground.ts',
  embed: '/src/ui/embed/main.ts',
  headless: '/src/ui/remote/headless.ts',
};

/**
 * Left alone, the bundler cuts what the pages start with into sixty files, for the sake of the parts that load later,
 * and the compiler's download waits behind them. This makes one file of all that the same starts import.
 */
export const startChunks: Rolldown.CodeSplittingOptions = {
  includeDependenciesRecursively: false,
  groups: [
    {
      name(id, graph) {
        const above = new Set([id]);
        for (const each of above)
          for (const importer of graph.getModuleInfo(each)?.importers ?? []) above.add(importer);
        const starts = Object.entries(STARTS).filter(([, path]) =>
          [...above].some((each) => each.endsWith(path)),
        );
        const isStart = Object.values(STARTS).some((path) => id.endsWith(path));
        return starts.length && !isStart ? `for-${starts.map(([name]) => name).join('-')}` : null;
      },
    },
  ],
};
