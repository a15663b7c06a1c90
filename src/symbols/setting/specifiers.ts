import { dirname, join } from 'pathe';
import { splitSpecifier } from '../../packages/names.ts';
import { isRelative } from '../../packages/node/resolve.ts';
import { isPackageName } from '../../packages/spec.ts';

/** As in tsconfig.json, with places relative to the workspace. */
export type Aliases = Record<string, string[]>;

export const ASSET =
  /\.(s?css|sass|less|styl|svg|png|jpe?g|gif|webp|avif|ico|bmp|woff2?|[ot]tf|eot|mp[34]|webm|wav|ogg|pdf|txt|mdx?|html|ya?ml|graphql|gql|glsl|glb|gltf|wasm)$/;
const ENDINGS = ['.ts', '.tsx', '.js', '.jsx', '.mjs', '.json', '.d.ts', '.vue'];
/** Folders that projects import from as if they were packages, and the names that examples make up. */
const OWN_FOLDER =
  /^(@?(src|app|apps|lib|libs|components|utils|helpers|hooks|services|stores?|config|constants|models|pages|features|shared|assets|styles|api|contexts?|modules|layouts|repo|workspace|types)\/|@?(my|your|our)([-_/]|app|org|lib|company)|path\/to\/)/;

export const withoutQuery = (specifier: string) => specifier.replace(/\?.*/, '');

/** A file that a bundler turns into a module: styles, an image, or anything with a query such as `?raw`. */
export const isAsset = (specifier: string) => ASSET.test(specifier) || /\?\w/.test(specifier);

/** Whether no package could have this name, as with `@/lib/db`, `$app/stores` and `astro:content`. */
export const isNoPackage = (specifier: string) =>
  !isRelative(specifier) && (/^[~$#]|:/.test(specifier) || !isPackageName(splitSpecifier(specifier).name));

export const looksLikeOwnFolder = (specifier: string) => OWN_FOLDER.test(specifier);

/** What the common project templates set up. */
export function usualAliases(root: string): Aliases {
  const inside = (...folders: string[]) => folders.map((folder) => join(root, folder, '*'));
  return {
    '@/*': inside('src', '', 'app'),
    '~/*': inside('src', 'app', ''),
    '$lib/*': inside('src/lib'),
    $lib: [join(root, 'src/lib')],
  };
}

/** The places that an alias stands for, or none if it is no alias. */
export const placesOfAlias = (aliases: Aliases, specifier: string) =>
  Object.entries(aliases).flatMap(([pattern, places]) => {
    const [before = '', after] = pattern.split('*');
    if (after === undefined) return specifier === pattern ? places : [];
    if (!specifier.startsWith(before) || !specifier.endsWith(after)) return [];
    const matched = specifier.slice(before.length, specifier.length - after.length);
    return places.map((place) => place.replace('*', () => matched));
  });

/** The project's own file that a specifier in `from` names. It is `exact` if Node would find it too. */
export function localFileOf(has: (path: string) => boolean, from: string, written: string, aliases: Aliases) {
  const specifier = withoutQuery(written);
  const places = isRelative(specifier) ? [join(dirname(from), specifier)] : placesOfAlias(aliases, specifier);
  for (const place of places) {
    const named = [place, place.replace(/\.([cm]?)js(x?)$/, '.$1ts$2'), place.replace(/\.js$/, '.tsx')].find(
      has,
    );
    if (named) return { path: named, exact: isRelative(specifier) };
    const completed = [place, join(place, 'index')]
      .flatMap((stem) => ENDINGS.map((ending) => stem + ending))
      .find(has);
    if (completed) return { path: completed, exact: false };
  }
}
