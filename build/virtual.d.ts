declare module 'virtual:standard-library' {
  const urls: { types: string };
  export default urls;
}

declare module 'virtual:guest' {
  const urls: Record<'core' | 'view' | import('../src/runtime/sandbox/job.ts').Pack, string>;
  export default urls;
}

declare module 'virtual:pyodide' {
  const urls: Record<import('../src/python/runtime/job.ts').EngineFile | 'guest', string>;
  export default urls;
}

declare module 'virtual:absent-from-page' {
  const names: string[];
  export default names;
}

declare module 'virtual:python-names' {
  const urls: { known: string };
  export default urls;
}

declare module 'virtual:pyright' {
  /** The stubs of the standard library, by their paths. */
  export const typeshed: Record<string, string>;
  /** By module, the public names that CPython's source imports, or defines without its stub saying so. */
  export const leftOutOfStubs: Record<string, string[] | undefined>;
  const parts: unknown;
  export default parts;
}
