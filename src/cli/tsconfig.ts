import { createFilesMatcher, getTsconfig, parseTsconfig, type TsConfigResult } from 'get-tsconfig';
import { dirname, relative, resolve } from 'pathe';
import type { Aliases } from '../symbols/setting/specifiers.ts';

function covering(entry: string): TsConfigResult | null {
  const nearest = getTsconfig(entry) ?? getTsconfig(entry, 'jsconfig.json');
  const referenced = (nearest?.config.references ?? []).map(({ path: named }) => {
    const path = resolve(dirname(nearest!.path), named, named.endsWith('.json') ? '' : 'tsconfig.json');
    return { path, config: parseTsconfig(path) };
  });
  return referenced.find((each) => createFilesMatcher(each)(entry)) ?? nearest;
}

/** The settings that a project gives a file, as one tsconfig.json that extends no other. */
export function tsconfigOf(entry: string) {
  let found;
  try {
    found = covering(entry);
  } catch {
    // It extends a package that is not installed. The target is then decided from the code.
    return undefined;
  }
  if (!found) return undefined;
  const folder = dirname(found.path);
  const {
    module,
    moduleResolution,
    jsxImportSource,
    baseUrl,
    paths = {},
  } = found.config.compilerOptions ?? {};
  const patterns = Object.entries({ ...paths, ...(baseUrl && { '*': ['*'] }) });
  const placed = (place: (absolute: string) => string): Aliases =>
    Object.fromEntries(
      patterns.map(([pattern, places]) => [
        pattern,
        places.map((each) => place(resolve(folder, baseUrl ?? '', each))),
      ]),
    );
  const compilerOptions = {
    module,
    moduleResolution,
    jsxImportSource,
    paths: placed((path) => `./${relative(folder, path)}`),
  };
  return {
    path: resolve(folder, 'tsconfig.json'),
    aliases: placed((path) => path),
    text: JSON.stringify({ compilerOptions }),
  };
}
