import type { ReadBlob } from '../packages/archive.ts';
import { mountArchives } from '../packages/file-view.ts';
import type { Project, ProjectData } from './project.ts';

export const tarballKeyOf = ({ packages, direct }: Pick<ProjectData, 'packages' | 'direct'>) =>
  [...direct, ...packages.map(({ path, integrity }) => `${path}#${integrity}`)].join() || 'empty';

/** A workspace's packages under `root`. They never change, and the files come with each request. */
export function tarballProject(data: ProjectData, root: string, readBlob: ReadBlob): Project {
  const mounts = data.packages.map(({ path, ...rest }) => ({ ...rest, path: `${root}/${path}` }));
  const byFolder = new Map(mounts.map(({ path, name, version }) => [path, { name, version, folder: path }]));
  return {
    key: tarballKeyOf(data),
    root,
    home: root,
    view: {
      ...mountArchives(mounts, readBlob),
      realPath: (path) => path,
      versionOf: () => '',
      generation: () => 0,
    },
    direct: data.direct,
    installed: (name) => byFolder.get(`${root}/node_modules/${name}`),
  };
}
