/**
 * What any module may ask of the loader of ES modules. That loader is built on the one for CommonJS, so it is not
 * imported from there: esm.ts fills this in, before a program starts.
 */
export const esLoader = {} as {
  importModule(specifier: unknown, parent: string, options?: ImportCallOptions): Promise<unknown>;
  requireModule(path: string): unknown;
};

/** `import()`, as the module at `parent` has it. */
export const dynamicImportIn = (parent: string) => (specifier: unknown, options?: ImportCallOptions) =>
  esLoader.importModule(specifier, parent, options);
