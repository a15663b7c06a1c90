/** What any lockfile says, as a graph. An id means something only within its lockfile. */
export interface Locked {
  /** The id of what a package of the repository gets for a dependency. `folder` is relative to the lockfile. */
  idFor(dependent: { folder: string; name?: string }, alias: string, range: string): string | undefined;
  /** Only those from a registry. */
  packages: Map<string, LockedPackage>;
}

export interface LockedPackage {
  name: string;
  version: string;
  integrity?: string;
  /** Ids by folder name. */
  dependencies: Record<string, string | undefined>;
  /** A binary for one operating system or processor. */
  isForOnePlatform?: boolean;
}

/** `@scope/name@1.2.3` gives `@scope/name` and `1.2.3`. */
export function splitId(id: string) {
  const at = id.indexOf('@', 1);
  return { name: id.slice(0, at), version: id.slice(at + 1) };
}

export const idsOf = (
  ranges: Record<string, string>,
  idFor: (alias: string, range: string) => string | undefined,
) => Object.fromEntries(Object.entries(ranges).map(([alias, range]) => [alias, idFor(alias, range)]));
