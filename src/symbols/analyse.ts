import { join } from 'pathe';
import ts from 'typescript';
import { Failure } from '../core/failure.ts';
import { readText } from '../packages/file-view.ts';
import type { Analysis, Environment, Environments, Purpose } from './environment.ts';
import { isComponentFile, isSourceFile, type ProjectData } from './project.ts';
import { asNamed, render, renderedPath } from './renditions/render.ts';
import { Rendition } from './renditions/rendition.ts';
import { ambientFilesFor } from './setting/ambient.ts';
import { TEST_RUNNERS } from './setting/frameworks.ts';
import { compilerOptionsFor, targetInPlace, targetOf, type Target } from './setting/target.ts';

/** One of the user's files, in the program that its target calls for. */
export interface FileAnalysis extends Analysis {
  project: ProjectData;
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
  /**
   * After an edit, the last program may serve with the file's new text. Only diagnostics and the checker can then be asked,
   * and in a project the files that import it go on seeing its old text.
   */
  mayRecheck?: boolean;
}

const helpersOf = (env: Environment, rendition: Rendition | undefined) =>
  Object.fromEntries(
    Object.entries(rendition?.helpers ?? {}).map(([name, text]) => [env.atHome(name), text]),
  );

/** What we add to a project's own program. It is the same for each file, so that they all share that program. */
const additionsTo = (env: Environment) =>
  env.memo('additions', () => {
    const { roots, isTypeChecked } = env.project.program!;
    const components = ['vue', 'svelte'].filter((name) => roots.some((root) => root.endsWith(`.${name}.ts`)));
    const testRunner = TEST_RUNNERS.find(({ name, globals }) => globals.length && env.installed(name));
    return Object.assign(
      isTypeChecked ? {} : ambientFilesFor(env, { name: 'bundler', testRunner }, ''),
      ...components.map((name) => helpersOf(env, render(env, `empty.${name}`, '', true))),
    ) as Record<string, string>;
  });

/** A project's own file is whole, so nothing is guessed or repaired. */
function analyseInPlace(
  env: Environment,
  project: ProjectData,
  path: string,
  given: AnalyseOptions,
): FileAnalysis {
  const renditions = new Map<string, Rendition>();
  const texts = { ...additionsTo(env) };
  for (const [name, text] of Object.entries(project.files)) {
    const amended = name === path ? given.rendition : undefined;
    const rendition =
      amended ?? (isComponentFile(name) ? render(env, name, text, true) : asNamed(name, text));
    if (!rendition) continue;
    renditions.set(renderedPath(name), rendition);
    if (amended || text !== readText(env.packages, join(env.root, name)))
      texts[renderedPath(name)] = rendition.text;
  }
  const kinds = [...renditions].filter(([name]) => name in texts && name !== renditions.get(name)!.path);
  const analysis = env.open(
    given.purpose!,
    texts,
    renderedPath(path),
    {
      options: given.purpose === 'loose' ? { strict: false } : {},
      kinds: Object.fromEntries(kinds.map(([name, { kind }]) => [name, kind])),
    },
    given.mayRecheck,
  );
  const target = targetInPlace(env, path, project.files[path]!);
  return { ...analysis, project, target, rendition: renditions.get(renderedPath(path))!, renditions };
}

export function analyse(
  environments: Environments,
  project: ProjectData,
  path: string,
  { purpose = 'code', asWritten = false, ...given }: AnalyseOptions = {},
): FileAnalysis {
  const env = environments(project, path);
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

  if (env.project.program) return analyseInPlace(env, project, path, { purpose, ...given });

  const target = given.target ?? targetOf(env, project, path);
  const renditions = new Map<string, Rendition>();
  const texts = { ...files, ...ambientFilesFor(env, target, files[path]) };
  for (const [name, text] of Object.entries(files).filter(([name]) => isSourceFile(name))) {
    const rendition = (name === path && given.rendition) || render(env, name, text, asWritten);
    if (!rendition) continue;
    renditions.set(renderedPath(name), rendition);
    Object.assign(texts, helpersOf(env, rendition), { [renderedPath(name)]: rendition.text });
  }
  const analysis = env.open(
    purpose,
    texts,
    renderedPath(path),
    {
      options: { ...compilerOptionsFor(target, env.root), ...(purpose === 'loose' && { strict: false }) },
      kinds: Object.fromEntries([...renditions].map(([name, { kind }]) => [name, kind])),
    },
    given.mayRecheck,
  );
  return { ...analysis, project, target, rendition: renditions.get(renderedPath(path))!, renditions };
}
