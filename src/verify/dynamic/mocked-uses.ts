import { splitSpecifier } from '../../packages/names.ts';
import type { Use } from '../static/uses/use.ts';

const MOCK_OF_PACKAGE =
  /\b(?:(?:vi|jest)\s*\.(?:mock|doMock|setMock|unstable_mockModule)|mock\.module)\s*(?:<[^(]*>)?\(\s*(?:import\()?['"`]([\w@][^'"`]*)/g;
const MANUAL_MOCK = /(?:^|\/)__mocks__\/(.+)\.\w+$/;
/** What a mock offers to its tests, such as `__setFiles` and `mockReturnValue`. */
const OF_THE_MOCK = /^_|mock/i;

/**
 * A mock has whatever its author believed the package to have, so a run with one is no evidence about that package.
 * Its uses are left to the types, and to a look at the real module.
 */
export function withoutMocks(uses: Use[], files: Record<string, string>): Use[] {
  const specifiers = Object.entries(files).flatMap(([path, text]) => [
    ...[...text.matchAll(MOCK_OF_PACKAGE)].map(([, specifier]) => specifier!),
    ...(MANUAL_MOCK.exec(path)?.slice(1) ?? []),
  ]);
  const mocked = new Set(specifiers.map((specifier) => splitSpecifier(specifier).name));
  const isMocked = ({ fromModule, owner }: Use) =>
    [fromModule?.specifier ?? '', ...(owner.match(/@?[\w.-]+(\/[\w.-]+)?/g) ?? [])].some((word) =>
      mocked.has(splitSpecifier(word).name),
    );
  return uses.map((use) =>
    mocked.size && isMocked(use) && !OF_THE_MOCK.test(use.name)
      ? { ...use, receiver: undefined, path: undefined, unconditional: false }
      : use,
  );
}
