/** The part of a package's own package.json that decides what an import resolves to. */
export interface PackageJson {
  name?: string;
  version?: string;
  type?: string;
  main?: string;
  /** The entry that bundlers take where there is no other. */
  bundled?: string;
  /** By the `browser` field: its entry, or the files and modules that others take the place of. */
  browser?: unknown;
  sideEffects?: unknown;
  hasCommand?: boolean;
  types?: string;
  dependencies?: string[];
  /** Those that are not optional. */
  peers?: string[];
  optionalPeers?: string[];
  exports?: unknown;
  imports?: unknown;
}

const text = (value: unknown) => (typeof value === 'string' ? value : undefined);

/** Read without zod, because this is also in the start-up path of every sandbox run. */
export function readPackageJson(bytes: Uint8Array | undefined): PackageJson | undefined {
  if (!bytes) return undefined;
  try {
    const json = JSON.parse(new TextDecoder().decode(bytes)) as Record<string, unknown>;
    const peers = Object.keys(json.peerDependencies ?? {});
    const isOptional = (name: string) => Boolean(Object(json.peerDependenciesMeta)[name]?.optional);
    return {
      name: text(json.name),
      version: text(json.version),
      type: text(json.type),
      main: text(json.main),
      bundled: text(json.module) ?? text(json.svelte) ?? text(json.browser),
      browser: json.browser,
      sideEffects: json.sideEffects,
      hasCommand: json.bin !== undefined,
      types: text(json.types) ?? text(json.typings),
      dependencies: Object.keys(json.dependencies ?? {}),
      peers: peers.filter((name) => !isOptional(name)),
      optionalPeers: peers.filter(isOptional),
      exports: json.exports ?? undefined,
      imports: json.imports ?? undefined,
    };
  } catch {
    return {};
  }
}

/** Every file name in an `exports` value, whatever its conditions. */
export const targetsOf = (exports: unknown): string[] =>
  typeof exports === 'string' ? [exports] : Object.values(exports ?? {}).flatMap(targetsOf);

/** An `exports` field as subpath to target, whichever shorthand it was written in. */
export function exportsMap(exports: unknown): Record<string, unknown> {
  const isMap = typeof exports === 'object' && Object.keys(exports ?? {}).some((key) => key.startsWith('.'));
  return isMap ? (exports as Record<string, unknown>) : { '.': exports };
}
