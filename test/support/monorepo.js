const json = (value) => JSON.stringify(value, null, 2);

/**
 * Two packages that need different versions of kettle, with a third version beneath apron. The lockfiles in
 * test/fixtures/lockfiles were written for it by each package manager, when kettle had only 1.0.0 and 2.0.0.
 */
export function monorepo({ local = 'workspace:*', catalog = false } = {}) {
  return {
    'package.json': json({ name: 'kitchen', private: true, workspaces: ['apps/*', 'packages/*'] }),
    ...(catalog && {
      'pnpm-workspace.yaml': 'packages:\n  - apps/*\n  - packages/*\ncatalog:\n  kettle: ^2.0.0\n',
    }),
    '.gitignore': 'node_modules\ndist\n',
    'packages/base/package.json': json({ name: '@kitchen/base', version: '1.0.0' }),
    'packages/base/tsconfig.json': json({
      compilerOptions: { module: 'preserve', strict: true, allowJs: true },
    }),
    'packages/tea/package.json': json({
      name: '@kitchen/tea',
      version: '1.0.0',
      type: 'module',
      exports: { '.': { types: './dist/index.d.ts', default: './dist/index.js' } },
      dependencies: { kettle: catalog ? 'catalog:' : '^2.0.0' },
    }),
    'packages/tea/src/index.ts': `import { boil } from 'kettle';
export const brew = (options: { minutes?: number } = {}) => boil(options.minutes ?? 1);`,
    'apps/cafe/package.json': json({
      name: 'cafe',
      version: '1.0.0',
      dependencies: {
        '@kitchen/base': local,
        '@kitchen/tea': local,
        apron: '^1',
        kettle: '^1.0.0',
        urn: 'npm:kettle@^2.0.0',
      },
    }),
    'apps/cafe/tsconfig.json': json({
      extends: '@kitchen/base/tsconfig.json',
      compilerOptions: { paths: { '~/*': ['./src/*'] } },
    }),
    'apps/cafe/src/size.ts': 'export const litres = 3;',
    'apps/cafe/src/main.ts': `import { brew } from '@kitchen/tea';
import { boil } from 'apron';
import { heat } from 'kettle';
import { litres } from '~/size';
console.log(heat(litres), boil(2), brew());`,
  };
}
