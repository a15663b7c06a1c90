import { join, relative } from 'pathe';
import semver from 'semver';
import { isDeclarationFile } from '../packages/archive.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isRelative } from '../packages/node/resolve.ts';
import { parseSpec } from '../packages/spec.ts';
import { isSourceFile, type OpenFolder } from '../symbols/project.ts';
import { loadToolsFor } from '../symbols/renditions/components.ts';
import { projectOf } from '../verify/subject.ts';
import type { Folder } from '../workspace/folder.ts';
import type { Disk } from './disk.ts';
import { textAt } from './git.ts';
import { filesOfHome } from './home-files.ts';
import { reachedFrom } from './imports.ts';
import { installedFrom } from './installed.ts';
import { isInside, toDisk } from './paths.ts';
import { isForeign } from './program.ts';
import { readSource } from './read-source.ts';
import { homeAt, repositoryOf, type Home } from './repository.ts';
import { homeFor, seenFrom, standingOf } from './standing.ts';
import type { Supplies } from './supplies.ts';
import { ownFilesIn } from './walk.ts';

export interface FolderOptions {
  /** The text that a file had before the work that is being judged. By default it is that of Git's HEAD. */
  textBefore?(file: string): string | undefined;
  /** Without its packages a file is still checked as far as it can be, and a note says why. */
  goesOnWithout?: boolean;
}

/** Whether a check of a whole folder takes the file. Declarations are nobody's use of an API. */
export const isCheckable = (file: string) =>
  isSourceFile(file) && !isDeclarationFile(file) && !isForeign(file);

/** A folder on disk, as a workspace uses it. */
export function createFolder(
  disk: Disk,
  supplies: Supplies,
  openFolder: OpenFolder,
  root: string,
  options: FolderOptions = {},
): Folder {
  const { textBefore = (file) => textAt(root, 'HEAD', file), goesOnWithout = false } = options;
  const homeOfPath = (path: string, folder = root) => homeFor(disk, folder, join(folder, path));
  const homes = () => {
    const own = homeOfPath('main.ts');
    return [
      own,
      ...repositoryOf(disk, own).members.filter(
        ({ folder }) => folder !== own.folder && isInside(root, folder),
      ),
    ];
  };

  async function preparePackages(home: Home, text: string) {
    const { failure, notes } = await supplies.prepare('packages', home, text, !goesOnWithout);
    if (failure && !goesOnWithout) throw failure;
    return notes;
  }

  async function standing(path: string, text = '', folder = root) {
    const home = homeOfPath(path, folder);
    const notes = await preparePackages(home, text);
    return { home, notes, ...standingOf(seenFrom(disk, supplies, home), home, join(folder, path)) };
  }

  async function prepare(folder: string, path: string, text: string, inPlace?: boolean) {
    const { home, notes, config, isTypeChecked } = await standing(path, text, folder);
    const types = inPlace && isTypeChecked ? undefined : await supplies.prepare('types', home, text);
    // The compiler meets components as it follows imports, and cannot then wait for their tooling.
    await disk.memo(`tools:${home.folder}:${config?.path}`, () =>
      loadToolsFor([...filesOfHome(disk, home), ...(config?.files ?? [])]),
    );
    const problems = [home.problem, repositoryOf(disk, home).problem, config?.problem];
    return [...problems.filter((each) => each !== undefined), ...notes, ...(types?.notes ?? [])];
  }

  /** In a monorepo, code that belongs to no file is given the package that has most of what it imports. */
  function folderFor(specifiers: string[]) {
    const names = specifiers.map((specifier) => splitSpecifier(specifier).name);
    const count = ({ declared }: Home) => names.filter((name) => Object.hasOwn(declared, name)).length;
    const [own, ...members] = homes() as [Home, ...Home[]];
    const best = members.reduce((leader, each) => (count(each) > count(leader) ? each : leader), own);
    return best === own || specifiers.some(isRelative) ? root : best.folder;
  }

  const installedFor = (path: string, name: string, folder = root) => {
    const data = { packages: [], direct: [], files: {}, folder };
    return openFolder(data, path).installed(name);
  };

  return {
    root,
    folderFor,
    has: (path, folder = root) => disk.view.kind(join(folder, path)) === 'file',
    read: (path) => readSource(toDisk(join(root, path)), path),
    list: () =>
      ownFilesIn(disk, root)
        .filter(disk.view.kind)
        .map((file) => relative(root, file)),
    isListed: async (path) => (await standing(path)).isListed,
    prepare,

    async provides(spec, folder, path) {
      const { alias, range } = parseSpec(spec);
      await preparePackages(homeOfPath(path, folder), JSON.stringify(alias));
      const installed = installedFor(path, alias, folder);
      return Boolean(
        installed && (installed.isLocal || range === '*' || semver.satisfies(installed.version, range)),
      );
    },

    async importsOf(subject) {
      const { folder = root, files, path } = subject;
      const reach = () =>
        reachedFrom(disk, supplies, openFolder({ ...projectOf(subject), inPlace: false }, path), files, path);
      const own = [...reach().files].filter(([file, { isOwn }]) => isOwn && !file.endsWith('/package.json'));
      const imported = own.map(([file, { text }]) => [relative(folder, file), text] as const);
      for (const [name, text] of imported) await prepare(folder, name, text, subject.inPlace);
      return Object.fromEntries(imported);
    },

    textBefore: (path, text) => (text.includes('@ts-') ? textBefore(join(root, path)) : undefined),

    async inOrderOfPrograms(paths) {
      const keyed = [];
      for (const path of paths) {
        const { home, config, isTypeChecked } = await standing(path);
        keyed.push({
          path,
          key: [home.folder, config?.path, !isTypeChecked, !isSourceFile(path)].join('\0'),
        });
      }
      return keyed.sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? -1 : 1)).map(({ path }) => path);
    },

    async usersOf(name) {
      const users = new Map<string, string>();
      const peerRanges = new Map<string, string>();
      const files = ownFilesIn(disk, root).filter(isCheckable);
      const homeOfFile = (file: string) => homeFor(disk, root, file);
      const repository = repositoryOf(disk, homeOfPath('main.ts'));
      for (const home of homes()) {
        const declaring = [
          home,
          repository.root,
          ...repository.members.filter(({ manifest }) => Object.hasOwn(home.declared, manifest?.name ?? '')),
        ];
        const from = declaring.find(({ declared }) => Object.hasOwn(declared, name));
        if (!from) continue;
        await preparePackages(home, JSON.stringify(name));
        const { view } = seenFrom(disk, supplies, home);
        const installed = installedFrom(view, from.folder, name);
        if (installed) users.set(home.folder, installed.version);
        for (const other of Object.keys(home.declared).flatMap(
          (alias) => installedFrom(view, home.folder, alias) ?? [],
        )) {
          const range = homeAt(disk, other.folder).manifest?.peerDependencies?.[name];
          if (range && !other.isLocal) peerRanges.set(`${other.name}@${other.version}`, range);
        }
      }
      return {
        paths: files.filter((file) => users.has(homeOfFile(file).folder)).map((file) => relative(root, file)),
        versions: [...new Set(users.values())],
        peerRanges,
      };
    },
  };
}
