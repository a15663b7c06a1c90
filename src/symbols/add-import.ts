import ts from 'typescript';
import { Failure } from '../core/failure.ts';
import { analyse } from './analyse.ts';
import type { Environments } from './environment.ts';
import { importLine, localNameFor } from './import-line.ts';
import { isComponentFile, type ProjectData, type Range } from './project.ts';
import { asNamed } from './renditions/render.ts';
import { isValue } from './symbol-facts.ts';

/** The service imports only from a module that is in its program. */
const LOADER = '__import__.d.ts';

export interface AddedImport {
  /** An edit has no range where it would fall in code that a component's tooling wrote. */
  edits: { range?: Range; text: string }[];
  /** How the file can already name it, if it can. */
  writtenAs?: string;
}

/** The language service's own edit for importing one export of a module into a file. */
export function addImport(
  environments: Environments,
  project: ProjectData,
  path: string,
  specifier: string,
  exportName: string,
): AddedImport {
  const files = { ...project.files, [LOADER]: `import * as loaded from ${JSON.stringify(specifier)};` };
  const { service, program, checker, source, rendition, env } = analyse(
    environments,
    { ...project, files },
    path,
    {
      purpose: 'lookup',
      asWritten: true,
      // Code without types is otherwise read as JavaScript, which cannot import one.
      rendition: isComponentFile(path) ? undefined : asNamed(path, project.files[path]!),
    },
  );
  const loader = program.getSourceFile(`${env.root}/${LOADER}`)!.statements[0] as ts.ImportDeclaration;
  const module = checker.getSymbolAtLocation(loader.moduleSpecifier);
  const name = exportName === 'default' ? localNameFor(specifier) : exportName;
  const inScope = source.statements.length && checker.resolveName(name, source, ts.SymbolFlags.All, true);
  if (inScope) {
    const from = ts.findAncestor(inScope.declarations?.[0], ts.isImportDeclaration)?.moduleSpecifier;
    const isRequired = inScope.declarations?.some((each) =>
      /\brequire\(/.test(ts.findAncestor(each, ts.isStatement)?.getText() ?? ''),
    );
    if (isRequired || (from && checker.getSymbolAtLocation(from) === module))
      return { edits: [], writtenAs: name };
    throw new Failure('INVALID_INPUT', `${path} already has another "${name}". Rename that one first.`);
  }

  const declaration = module?.declarations?.[0];
  const isAssigned = exportName === 'default' && module?.exports?.has(ts.InternalSymbolName.ExportEquals);
  const exported = module && checker.tryGetMemberInModuleExports(exportName, module);
  if (exported && !rendition.hasTypes && !isValue(checker, exported))
    throw new Failure(
      'INVALID_INPUT',
      `"${name}" is a type, and JavaScript cannot import a type. Use it in a TypeScript file.`,
    );
  const data = declaration && {
    exportName: isAssigned ? ts.InternalSymbolName.ExportEquals : exportName,
    moduleSpecifier: specifier,
    ...(ts.isSourceFile(declaration)
      ? { fileName: declaration.fileName }
      : { ambientModuleName: JSON.parse(module.name) as string }),
  };
  const format = ts.getDefaultFormatCodeSettings('\n');
  const preferences = {
    includeCompletionsForModuleExports: true,
    preferTypeOnlyAutoImports: exported && !isValue(checker, exported),
  };
  const changes =
    data &&
    service.getCompletionEntryDetails(source.fileName, source.end, name, format, specifier, preferences, data)
      ?.codeActions?.[0]?.changes[0]?.textChanges;
  // A package without types has no exports that the service knows of.
  if (!changes) return { edits: [{ text: `${importLine(specifier, exportName)}\n` }] };
  const qualifier = changes.find(({ newText }) => newText.endsWith('.'));
  if (qualifier) return { edits: [], writtenAs: qualifier.newText + name };
  return {
    edits: changes.map(({ span: { start, length }, newText }) => ({
      range: rendition.rangeOf(start, start + length),
      // It names the module by its file, and may take another of the entry points that lead there.
      text: newText.replace(/(?<=(['"])).+(?=\1)/, () => specifier),
    })),
  };
}
