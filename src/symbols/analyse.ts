import ts from 'typescript';
import { Failure } from '../core/failure.ts';
import type { Analysis, Environments, Purpose } from './environment.ts';
import { isSourceFile, type Project } from './project.ts';
import { render, renderedPath } from './renditions/render.ts';
import { Rendition } from './renditions/rendition.ts';
import { ambientFilesFor } from './setting/ambient.ts';
import { compilerOptionsFor, targetOf, type Target } from './setting/target.ts';

/** One of the user's files, in the program that its target calls for. */
export interface FileAnalysis extends Analysis {
  project: Project;
  target: Target;
  rendition: Rendition;
  /** Every source file of the workspace, by the path that the compiler knows it under. */
  renditions: Map<string, Rendition>;
}

export interface AnalyseOptions {
  purpose?: Purpose;
  /** Leaves a piece that does not parse as it is. */
  asWritten?: boolean;
  /** A file that is imported has the target of the one that imports it. */
  target?: Target;
  /** Takes the place of the file's own. */
  rendition?: Rendition;
}

export function analyse(
  environments: Environments,
  project: Project,
  path: string,
  { purpose = 'code', asWritten = false, ...given }: AnalyseOptions = {},
): FileAnalysis {
  const env = environments(project);
  const { files } = project;
  if (!isSourceFile(path)) throw new Failure('INVALID_INPUT', `${path} is not TypeScript or JavaScript.`);
  if (files[path] === undefined) {
    // A package's own file, opened by going to a definition.
    const analysis = env.open('lookup', {}, env.absolute(path));
    const rendition = new Rendition(path, analysis.source.text, ts.ScriptKind.TS);
    return {
      ...analysis,
      project,
      target: { name: 'node', certain: false, aliases: {} },
      rendition,
      renditions: new Map(),
    };
  }

  const target = given.target ?? targetOf(env, project, path);
  const renditions = new Map<string, Rendition>();
  const texts = { ...files, ...ambientFilesFor(env, target, files[path]) };
  for (const [name, text] of Object.entries(files).filter(([name]) => isSourceFile(name))) {
    const rendition = (name === path && given.rendition) || render(env, name, text, asWritten);
    if (!rendition) continue;
    renditions.set(renderedPath(name), rendition);
    Object.assign(texts, rendition.helpers, { [renderedPath(name)]: rendition.text });
  }
  const analysis = env.open(purpose, texts, renderedPath(path), {
    options: { ...compilerOptionsFor(target, env.root), ...(purpose === 'loose' && { strict: false }) },
    kinds: Object.fromEntries([...renditions].map(([name, { kind }]) => [name, kind])),
  });
  return { ...analysis, project, target, rendition: renditions.get(renderedPath(path))!, renditions };
}
