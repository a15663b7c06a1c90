import { basename, dirname, join } from 'pathe';
import { isRelative } from '../../packages/node/resolve.ts';
import { localFileOf } from '../setting/specifiers.ts';
import { runnerConfigFor, setUpPathOf, type TextAt } from './runner-config.ts';

/** What a runner loads though no file imports it. */
const DOM_PACKAGES = ['jsdom', 'happy-dom', 'jest-environment-jsdom'];

/** What a test in a project on disk needs besides its imports. Paths start at the project's root. */
export function surroundingsOfTest(textAt: TextAt, entry: string) {
  const find = (path: string) => localFileOf((file) => textAt(file) !== undefined, '', `./${path}`, {})?.path;
  const configs = (['vitest', 'jest'] as const).flatMap(
    (runner) => runnerConfigFor(runner, textAt, entry) ?? [],
  );
  const setUps = configs.flatMap(({ root, options: { setupFiles = [], setupFilesAfterEnv = [] } }) =>
    [...setupFiles, ...setupFilesAfterEnv].map((name) => ({ name, path: find(setUpPathOf(root, name)) })),
  );
  const roots = [...configs.map(({ root }) => root), '.'];
  return {
    /** These are only read. */
    data: [
      ...configs.map(({ path }) => path),
      ...[find(join(dirname(entry), '__snapshots__', `${basename(entry)}.snap`)) ?? []].flat(),
    ],
    scripts: setUps.flatMap(({ path }) => path ?? []),
    packages: [
      ...DOM_PACKAGES,
      ...setUps.filter(({ name, path }) => !path && !isRelative(name)).map(({ name }) => name),
    ],
    /** The file in a `__mocks__` folder for one of the project's files, or else for a package. */
    manualMockOf: (specifier: string, file?: string) =>
      file
        ? find(join(dirname(file), '__mocks__', basename(file).replace(/\.\w+$/, '')))
        : roots.map((root) => find(join(root, '__mocks__', specifier.replace(/^node:/, '')))).find(Boolean),
  };
}
