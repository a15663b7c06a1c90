import ts from 'typescript';
import { analyse } from './analyse.ts';
import { commonJsNamesUsedBy, commonJsPrelude, isWhollyCommonJs, parse } from './commonjs-style.ts';
import { LEGACY_DECORATORS, needsLegacyDecorators } from './decorators.ts';
import type { Environments } from './environment.ts';
import { IMPORT_META_ENV } from './link.ts';
import { nodesIn } from './positions.ts';
import type { ProjectData } from './project.ts';
import { isJsx } from './setting/target.ts';

/** A script as other tools must have it to run it as we do: under the ending that tells what it is, with what it takes for granted. */
export function scriptForNode(path: string, text: string, isEntry: boolean) {
  const source = parse(path, text);
  const hasJsx = [...nodesIn(source)].some(isJsx);
  const isPlain = /\.[jt]s$/.test(path);
  if (isPlain && !hasJsx && (!isEntry || path.endsWith('.js')) && isWhollyCommonJs(source))
    return { path: path.replace(/\.([jt]s)$/, '.c$1'), prelude: '' };
  const names = commonJsNamesUsedBy(source);
  const readsEnv = [...nodesIn(source)].some(
    (node) =>
      ts.isPropertyAccessExpression(node) && ts.isMetaProperty(node.expression) && node.name.text === 'env',
  );
  return {
    path: isPlain && hasJsx ? `${path}x` : path,
    prelude:
      (names.length ? commonJsPrelude(names) : '') +
      (readsEnv ? `import.meta.env ??= ${IMPORT_META_ENV};\n` : ''),
  };
}

/** What a tsconfig.json must say for other tools to compile the file as we do. */
export function inferredOptions(environments: Environments, project: ProjectData, path: string) {
  const analysis = analyse(environments, project, path);
  const { name, jsxSource, aliases } = analysis.target;
  const paths = Object.entries(aliases).map(([pattern, places]) => [
    pattern,
    places.map((place) => `./${place}`),
  ]);
  // React has no jsx-runtime before 16.14.
  const isClassic = jsxSource && !analysis.env.bundledFileOf(`${jsxSource}/jsx-runtime`);
  return {
    ...(name !== 'node' && { module: 'preserve', paths: Object.fromEntries(paths) }),
    ...(isClassic ? { jsx: 'react' } : { jsx: 'react-jsx', jsxImportSource: jsxSource }),
    ...(needsLegacyDecorators(analysis) && LEGACY_DECORATORS),
  };
}
