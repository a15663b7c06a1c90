import { existsSync, readFileSync } from 'node:fs';
import { dirname, resolve } from 'pathe';
import { globSync } from 'tinyglobby';
import type { Disk } from '../disk.ts';
import { isInside, realFolder, toDisk } from '../paths.ts';
import { environmentIn, foldersOfProject, isPythonProject } from './homes.ts';

// An environment may lie outside the view's boundary, so it is looked for on the disk itself.

export interface VirtualEnvironment {
  sitePackages: string[];
  /** Such as `3.12`. */
  pythonVersion?: string;
}

/** Where an installation of Python keeps its packages, on any system. */
const sitePackagesUnder = (prefix: string, version = '3.*') =>
  globSync(
    [
      `{lib,lib64,local/lib}/{python,pypy}{${version},${version}t,3}/{site,dist}-packages`,
      '{L,l}ib/site-packages',
    ],
    {
      cwd: prefix,
      absolute: true,
      onlyDirectories: true,
      expandDirectories: false,
    },
  )
    .sort()
    .map(realFolder);

function environmentAt(prefix: string): VirtualEnvironment | undefined {
  if (!existsSync(prefix)) return undefined;
  const text = existsSync(`${prefix}/pyvenv.cfg`) ? readFileSync(`${prefix}/pyvenv.cfg`, 'utf8') : '';
  const setting = (key: string) => new RegExp(`^\\W*${key}\\s*=\\s*(.*?)\\s*$`, 'im').exec(text)?.[1];
  const stated = /^3\.\d+/.exec(setting('version(?:_info)?') ?? '')?.[0];
  const own = sitePackagesUnder(prefix, stated);
  if (!own.length) return undefined;
  const pythonVersion = stated ?? /(3\.\d+)t?\/\w+-packages$/.exec(own[0]!)?.[1];
  // `home` is the folder of the program, which on Windows is the installation's own.
  const home = /^true$/i.test(setting('include-system-site-packages') ?? '') && setting('home');
  const system = home ? sitePackagesUnder(home.replace(/\/bin\/?$/, ''), pythonVersion) : [];
  return { sitePackages: [...new Set([...own, ...system])], pythonVersion };
}

/** The environment that the code in a folder runs in. The view is opened to its packages. */
export function environmentFor(disk: Disk, folder: string, env = process.env) {
  const folders = foldersOfProject(disk, folder);
  const own = folders.map((each) => environmentIn(disk, each)).find(Boolean);
  const active = env.VIRTUAL_ENV && existsSync(env.VIRTUAL_ENV) ? realFolder(env.VIRTUAL_ENV) : undefined;
  // In a monorepo, the one that is active may be a neighbour's.
  const isNeighbours =
    active && own && isPythonProject(disk, dirname(active)) && !isInside(dirname(own), active);
  const ofUv = env.UV_PROJECT_ENVIRONMENT
    ? folders.map((each) => resolve(toDisk(each), env.UV_PROJECT_ENVIRONMENT!))
    : [];
  for (const prefix of [
    active && !isNeighbours && toDisk(active),
    ...ofUv,
    own && toDisk(own),
    env.CONDA_PREFIX,
  ]) {
    const found = prefix && environmentAt(prefix);
    if (!found) continue;
    found.sitePackages.forEach(disk.view.admit);
    return found;
  }
}
