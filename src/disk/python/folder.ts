import { dirname, join } from 'pathe';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { readText } from '../../packages/file-view.ts';
import { PYTHON_MINOR_VERSION } from '../../python/environment.ts';
import type { PythonDisk, PythonFolder } from '../../python/project.ts';
import type { Disk } from '../disk.ts';
import { environmentFor } from './environments.ts';
import { pythonHomeOf } from './homes.ts';
import { foldersAddedBy, residentsOf } from './site-packages.ts';

const paths = z
  .union([z.array(z.string()), z.string().transform((text) => text.split(/[\s,:]+/))])
  .optional()
  .catch(undefined);
const pytest = z.object({ pythonpath: paths });
const pyright = z.object({ extraPaths: paths }).optional();
const pyproject = z.object({
  tool: z.object({
    pytest: pytest.extend({ ini_options: pytest.optional() }).optional(),
    mypy: z.object({ mypy_path: paths }).optional(),
    pyright,
    basedpyright: pyright,
  }),
});

/** The folders that a project tells its other tools to import from. */
function configuredIn({ view }: Disk, home: string) {
  view.versionOf(`${home}/pyproject.toml`);
  try {
    const { tool } = pyproject.parse(parse(readText(view, `${home}/pyproject.toml`) ?? ''));
    const { pytest: tests, mypy } = tool;
    return [
      tests?.pythonpath,
      tests?.ini_options?.pythonpath,
      mypy?.mypy_path,
      tool.pyright?.extraPaths,
      tool.basedpyright?.extraPaths,
    ].flatMap((each) => each ?? []);
  } catch {
    // They only add to the usual places, so a file that says nothing readable of them costs little.
    return [];
  }
}

/**
 * The Python project that a file is in, with its environment. Without one, `sitePackages` is empty. `root` is a folder
 * as the view has it, and `path` is relative to it. The same object comes back until something on disk changes it.
 */
export function pythonFolderAt(disk: Disk, root: string, path = ''): PythonFolder {
  const folder = dirname(join(root, path || 'main.py'));
  const home = pythonHomeOf(disk, folder) ?? root;
  const { sitePackages = [], pythonVersion } =
    disk.memo(`python-environment-for:${folder}`, () => environmentFor(disk, folder)) ?? {};
  return disk.memo(`python-folder:${[root, home, ...sitePackages].join('\0')}`, () => {
    const own = ['', 'src', ...configuredIn(disk, home)].map((each) => join(home, each).replace(/\/$/, ''));
    const added = sitePackages.flatMap((site) => foldersAddedBy(disk, site));
    return {
      root,
      importRoots: [...new Set([...own.filter((each) => disk.view.kind(each) === 'directory'), ...added])],
      sitePackages,
      pythonVersion: pythonVersion ?? PYTHON_MINOR_VERSION,
      installed: sitePackages.flatMap((site) => residentsOf(disk, site)).map(({ installed }) => installed),
    };
  });
}

/** The view, as the checker reads it. It shows nothing beyond the view's boundary but installed packages. */
export const pythonDiskOf = ({ view }: Disk): PythonDisk => ({
  read: (path) => readText(view, path),
  list: (path) =>
    view.kind(path) === 'directory'
      ? view.list(path).flatMap((name) => {
          const kind = view.kind(`${path}/${name}`);
          return kind ? { name, isFolder: kind === 'directory' } : [];
        })
      : undefined,
  versionOf: view.versionOf,
});
