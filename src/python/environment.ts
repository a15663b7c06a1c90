import type { Archive } from '../packages/archive.ts';
import type { Dependency, InstallProgress } from '../packages/installer.ts';

/** The Python that Pyodide is, and so the one that markers, `Requires-Python` and the checker are held to. */
export const PYTHON_VERSION = '3.14.2';
/** Such as `3.14`. */
export const PYTHON_MINOR_VERSION = PYTHON_VERSION.replace(/\.\d+$/, '');

/** One wheel, as a session stores it. It names no index, so it installs from whichever one the reader has. */
export interface LockedWheel {
  /** Normalized, as PEP 503 says. */
  name: string;
  version: string;
  filename: string;
  sha256: string;
  /** It holds only stubs for this other distribution, and is there for the checker. */
  stubsFor?: string;
}

export interface PythonLock {
  /** What the user asked for, such as `requests[socks]==2.31.0`. */
  requirements: string[];
  wheels: LockedWheel[];
}

/** A wheel, unpacked. Its archive holds paths as they lie in `site-packages`, without any code that cannot load here. */
export interface Distribution extends LockedWheel {
  archive: Archive;
  /** The names that it can be imported by. Inside a namespace package they are dotted, such as `google.protobuf`. */
  modules: string[];
  /** Its compiled modules that were left out, by their dotted names. They exist, but a run cannot load them. */
  nativeModules: string[];
}

/** The Python packages of a workspace. */
export interface Environment {
  lock: PythonLock;
  /** `types` is `bundled` with a `py.typed`, `none`, or the stubs that were taken, such as `types-name==1.2.3`. */
  dependencies: (Dependency & { modules: string[] })[];
  distributions: Distribution[];
  warnings: string[];
}

export const emptyEnvironment = (): Environment => ({
  lock: { requirements: [], wheels: [] },
  dependencies: [],
  distributions: [],
  warnings: [],
});

export interface EnvironmentRequest {
  /** Its wheels are kept wherever they still fit. With nothing to add or remove, exactly those are installed. */
  lock: PythonLock;
  /** Requirement specifiers. Each replaces the one of the same name. */
  add?: string[];
  remove?: string[];
  /** Exact versions to prefer wherever they fit, as `name==version`. */
  pins?: string[];
  /** Those of `add` that are left out with a warning if they have no wheel that can be used. */
  dispensable?: string[];
}

/** The package index and the installer. Installing changes nothing, so a failure loses nothing. */
export interface PythonPackages {
  install(
    request: EnvironmentRequest,
    onProgress?: (progress: InstallProgress) => void,
    signal?: AbortSignal,
  ): Promise<Environment>;
  /** The final releases that have a wheel and are not yanked, newest first. Fails with PACKAGE_NOT_FOUND. */
  versions(name: string): Promise<string[]>;
  /** The distribution that is known to supply a top-level import name, else the one of that name, if the index has it. */
  distributionOf(module: string): Promise<string | undefined>;
  /** Whether the name is on the list of well-known distributions. It asks no index. */
  isPopular(name: string): Promise<boolean>;
  info(requirement: string): Promise<object>;
}

export const normalizedName = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

/** The distribution that a requirement specifier is about. */
export const nameInRequirement = (requirement: string) =>
  normalizedName(/^\s*([\w.-]*)/.exec(requirement)![1]!);

export const pinOf = ({ name, version }: Pick<LockedWheel, 'name' | 'version'>) => `${name}==${version}`;
