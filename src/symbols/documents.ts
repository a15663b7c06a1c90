import ts from 'typescript';
import { isDeclarationFile } from '../packages/archive.ts';
import { parseDeferring } from './deferred.ts';
import type { StandardLibrary } from './project.ts';

/** The version of a library file that is itself being read, and so must have all of its statements. */
export const WHOLE = 'whole';

/**
 * Parsed files, shared by every language service. TypeScript's own registry drops a file as soon as no
 * program holds it, which would parse a package again each time a lookup and a check take turns.
 */
export function createDocuments(deferrals: StandardLibrary['deferrals']) {
  const parsed = new Map<string, { version: string; source: WeakRef<ts.SourceFile> }>();
  /** What was used since an environment last went. The rest lives for as long as some program holds it. */
  let held = new Set<ts.SourceFile>();

  const acquire: ts.DocumentRegistry['acquireDocumentWithKey'] = (
    name,
    _path,
    _settings,
    settingsKey,
    snapshot,
    version,
    kind,
    options,
  ) => {
    // A file carries its module format, which depends on how the program resolves modules.
    const format = (options as ts.CreateSourceFileOptions | undefined)?.impliedNodeFormat;
    // Whether a script is a module depends on more of the settings.
    const key = `${name}\0${format}\0${isDeclarationFile(name) ? version === WHOLE : settingsKey}`;
    const parse = (text: ts.IScriptSnapshot) =>
      ts.createLanguageServiceSourceFile(name, text, options ?? ts.ScriptTarget.ESNext, version, false, kind);
    const known = parsed.get(key);
    const source =
      (known?.version === version && known.source.deref()) ||
      (deferrals[name] && version !== WHOLE
        ? parseDeferring(snapshot.getText(0, snapshot.getLength()), deferrals[name], (rest) =>
            parse(ts.ScriptSnapshot.fromString(rest)),
          )
        : parse(snapshot));
    const before = known?.source.deref();
    if (before !== source) parsed.set(key, { version, source: new WeakRef(source) });
    if (before) held.delete(before);
    held.add(source);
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
    release() {
      held = new Set([...held].filter(({ fileName }) => /^\/(lib|node_modules)\//.test(fileName)));
      for (const [key, { source }] of parsed) if (!source.deref()) parsed.delete(key);
    },
  };
}

export type Documents = ReturnType<typeof createDocuments>;
