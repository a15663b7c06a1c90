import type { Failure } from '../core/failure.ts';
import type { Archive } from '../packages/archive.ts';
import { indexFolders, mountArchives } from '../packages/file-view.ts';
import type { ProjectView } from '../symbols/project.ts';
import { readBlobOnNode } from './blobs.ts';
import type { DiskView } from './view.ts';

/** Packages from the cache, and links to them, that are seen in a project without being written to it. */
export interface Placement {
  mounts: { path: string; archive: Archive; integrity: string }[];
  /** From the link to its target. One without a target hides what is on disk. */
  links: [string, string | undefined][];
}

/** What a home is given beyond what is on disk. */
export interface Made {
  placement: Placement;
  /** The dependencies that have been seen to, whether or not they could be had. */
  covers: string[];
  /** What the user should know of where the packages came from. */
  notes: string[];
  failure?: Failure;
}

/** A later link takes the place of an earlier one. */
export const joinPlacements = (...all: Placement[]): Placement => ({
  mounts: all.flatMap(({ mounts }) => mounts),
  links: all.flatMap(({ links }) => links),
});

export const hiding = (links: string[]): Placement => ({
  mounts: [],
  links: links.map((link) => [link, undefined]),
});

/** The disk with a placement laid over it. */
export function placedOver(disk: DiskView, { mounts, links: linkList } = joinPlacements()): ProjectView {
  const mounted = mountArchives(mounts, readBlobOnNode);
  const integrities = new Map(mounts.map(({ path, integrity }) => [path, integrity]));
  const links = new Map(linkList);
  const linkFolders = indexFolders(links.keys());
  const reals = new Map<string, string | undefined>();

  function lookUp(path: string): string | undefined {
    if (links.has(path)) return links.get(path) && realOf(links.get(path)!);
    if (mounted.kind(path) === 'file') return path;
    const slash = path.lastIndexOf('/');
    if (slash < 0) return undefined;
    const parent = realOf(path.slice(0, slash));
    const direct = `${parent}${path.slice(slash)}`;
    if (parent === undefined) return undefined;
    if (direct !== path) return realOf(direct);
    // A folder that holds a link or a package of ours stays where it is, even if it is itself a link on disk.
    const isOurs = mounted.kind(path) ?? linkFolders.has(path);
    return isOurs ? path : disk.realPathOf(path);
  }

  function realOf(written: string) {
    const path = written.replace(/\/$/, '');
    if (!path || (!links.size && !mounts.length)) return path && disk.realPathOf(path);
    if (!reals.has(path)) reals.set(path, lookUp(path));
    return reals.get(path);
  }

  const kind = (path: string) => {
    const real = realOf(path);
    return real ? (mounted.kind(real) ?? (linkFolders.has(real) ? 'directory' : disk.kind(real))) : undefined;
  };
  const list = (path: string) => {
    const real = realOf(path);
    return real
      ? [...new Set([...disk.list(real), ...mounted.list(real), ...(linkFolders.get(real) ?? [])])]
      : [];
  };

  function filesBelow(folder: string): string[] {
    return disk.list(folder).flatMap((name) => {
      const path = `${folder}/${name}`;
      if (disk.kind(path) === 'file') return [name];
      const isOwnFolder = disk.realPathOf(path) === path && !/^(node_modules$|\.)/.test(name);
      return isOwnFolder ? filesBelow(path).map((inner) => `${name}/${inner}`) : [];
    });
  }

  return {
    kind,
    list,
    realPath: (path) => realOf(path) ?? path,
    read(path) {
      const real = realOf(path);
      return real ? (mounted.read(real) ?? disk.read(real)) : undefined;
    },
    filesOf(folder) {
      const real = realOf(folder) ?? folder;
      return integrities.has(real) ? mounted.filesOf(real) : filesBelow(real);
    },
    versionOf: (path) => integrities.get(path) ?? disk.versionOf(realOf(path) ?? path),
    generation: () => disk.counts.edits,
  };
}
