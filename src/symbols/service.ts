import { readText } from '../packages/file-view.ts';
import { addImport } from './add-import.ts';
import { analyse } from './analyse.ts';
import { arrange } from './arrange.ts';
import { completionsForModel } from './complete.ts';
import { describeSymbol } from './describe.ts';
import * as editor from './editor.ts';
import { emit } from './emit.ts';
import type { Environments } from './environment.ts';
import { inferredOptions, scriptForNode } from './for-node.ts';
import { listSymbols } from './list.ts';
import type { ListRequest } from './listing.ts';
import { openModule } from './module.ts';
import { importsAfterMove, type NamedModules } from './move-files.ts';
import { outlineOf, readmeOf } from './outline.ts';
import type { Position, ProjectData } from './project.ts';
import { loadComponentTools } from './renditions/components.ts';
import { candidatesIn, createFinder, loadLexical } from './search/finder.ts';
import { rankByWords } from './search/ranking.ts';
import { pageUseOf } from './setting/page.ts';
import { targetOf } from './setting/target.ts';
import { surfaceOf } from './surface.ts';

/** The compiler's answers. `list` and `describe` give `untyped` for a module that only a run can tell about. */
export function createSymbols(environments: Environments) {
  const at =
    <A extends unknown[], R>(
      query: (analysis: ReturnType<typeof analyse>, position: Position, ...rest: A) => R,
    ) =>
    async (project: ProjectData, path: string, position: Position, ...rest: A) => {
      await loadComponentTools(project);
      // Half-typed code is what these are asked about, and a repair would change what it says.
      return query(analyse(environments, project, path, { asWritten: true }), position, ...rest);
    };

  return {
    list(project: ProjectData, request: ListRequest) {
      const module = openModule(environments(project), project.files, request.module, {
        plugins: Boolean(request.query),
      });
      return module.exports
        ? listSymbols(module, module.exports, request)
        : { untyped: true as const, version: module.version };
    },
    ...createFinder(environments),
    describe(project: ProjectData, specifier: string, path: string, maxChars?: number) {
      const module = openModule(environments(project), project.files, specifier, { plugins: true });
      return module.exports
        ? describeSymbol(module, module.exports, path, maxChars)
        : { untyped: true as const, version: module.version };
    },
    /** For briefing a model. A module without types has no `entries`. */
    async outline(project: ProjectData, specifier: string, task: string) {
      const lexical = await loadLexical();
      const module = openModule(environments(project), {}, specifier);
      const readme = readmeOf(module);
      // By words alone, so that no task waits for the model's download.
      const found = lexical && module.exports ? rankByWords(candidatesIn(module, task, lexical)) : [];
      return {
        ...(module.exports &&
          outlineOf(
            module,
            module.exports,
            task,
            readme,
            found.map(({ name }) => name),
          )),
        version: module.version,
        readme,
      };
    },
    /** For comparing versions. `undefined` for a module without types. */
    surface(project: ProjectData, specifier: string) {
      const module = openModule(environments(project), {}, specifier);
      return module.exports && surfaceOf(module.checker, module.exports);
    },
    complete: at((analysis, position: Position) =>
      completionsForModel(
        editor.completions(analysis, position),
        (name) => editor.completionDetails(analysis, position, name),
        editor.signatureHelp(analysis, position),
      ),
    ),
    hover: at(editor.hover),
    completions: at(editor.completions),
    completionDetails: at(editor.completionDetails),
    signatureHelp: at(editor.signatureHelp),
    definitions: at(editor.definitions),
    emit: (project: ProjectData, entry: string) => emit(environments, project, entry),
    async inferredOptions(project: ProjectData, path: string) {
      await loadComponentTools(project);
      return inferredOptions(environments, project, path);
    },
    scriptForNode,
    async addImport(project: ProjectData, path: string, specifier: string, exportName: string) {
      await loadComponentTools(project);
      return addImport(environments, project, path, specifier, exportName);
    },
    importsAfterMove: (project: ProjectData, named: NamedModules, moved: Record<string, string>) =>
      importsAfterMove(environments(project), project.files, named, moved),
    targetName: (project: ProjectData, path: string) =>
      targetOf(environments({ ...project, inPlace: false }, path), project, path).name,
    hasPage(project: ProjectData, path: string) {
      const env = environments({ ...project, inPlace: false }, path);
      const target = targetOf(env, project, path);
      return !target.testRunner && pageUseOf(env, project.files, path, target) !== undefined;
    },
    entryPoints: (project: ProjectData, name: string) => environments(project).entryPointsOf(name),
    readInstalledFile(project: ProjectData, path: string) {
      const env = environments(project);
      return readText(env.view, env.absolute(path));
    },
    arrange,
    /** Parses the standard library before anyone waits for it. */
    warmUp() {
      const { service, source } = analyse(
        environments,
        { packages: [], direct: [], files: { 'main.ts': 'console.log(process.argv);' } },
        'main.ts',
      );
      service.getSemanticDiagnostics(source.fileName);
    },
  };
}
