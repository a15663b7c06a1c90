import ts from 'typescript';

/**
 * Parsed files, shared by every language service. TypeScript's own registry drops a file as soon as no
 * program holds it, which would parse a package again each time a lookup and a check take turns.
 */
export function createDocuments() {
  const parsed = new Map<string, { version: string; source: ts.SourceFile }>();

  const acquire: ts.DocumentRegistry['acquireDocumentWithKey'] = (
    name,
    _path,
    _settings,
    _key,
    snapshot,
    version,
    kind,
    options,
  ) => {
    // A file carries its module format, which depends on how the program resolves modules.
    const key = `${name}\0${(options as ts.CreateSourceFileOptions | undefined)?.impliedNodeFormat}`;
    const known = parsed.get(key);
    if (known?.version === version) return known.source;
    const source = ts.createLanguageServiceSourceFile(
      name,
      snapshot,
      options ?? ts.ScriptTarget.ESNext,
      version,
      false,
      kind,
    );
    parsed.set(key, { version, source });
    return source;
  };

  const registry: ts.DocumentRegistry = {
    ...ts.createDocumentRegistry(true),
    acquireDocumentWithKey: acquire,
    updateDocumentWithKey: acquire,
    releaseDocumentWithKey() {},
  };

  return {
    registry,
    forget(folder: string) {
      for (const name of parsed.keys()) if (name.startsWith(`${folder}/`)) parsed.delete(name);
    },
  };
}

export type Documents = ReturnType<typeof createDocuments>;
