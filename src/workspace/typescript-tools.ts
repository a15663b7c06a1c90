import { parseSpec } from '../packages/spec.ts';
import { legacyFlagIn, specsIn } from '../pasted/package-specs.ts';
import { isPlainWords } from '../symbols/listing.ts';
import type { Compiler } from '../verify/compiler.ts';
import { describeUntyped, listUntyped } from '../verify/dynamic/real-exports.ts';
import { projectOf, type Setting, type Subject } from '../verify/subject.ts';
import { importEdits } from './add-import.ts';
import { diffVersions } from './diff-versions.ts';
import { findSymbols } from './find-symbols.ts';
import { QUERIES, type Bench, type LanguageTools, type Program, type Queries } from './language-tools.ts';
import { isImported } from './open-source.ts';
import type { Opened } from './source.ts';
import { checkUpgrade } from './upgrade.ts';

const queriesOn = (compiler: Compiler, subject: Subject) =>
  Object.fromEntries(
    QUERIES.map((name) => [
      name,
      (...rest: Parameters<Queries['completionDetails']>) =>
        compiler[name](projectOf(subject), subject.path, ...rest),
    ]),
  ) as Queries;

function programOf(bench: Bench, part: Opened['parts'][number], parts: Opened['parts']): Program {
  const [{ verifier }, { compiler }, { subject }] = [bench, bench.services, part];
  const isHelper = parts.length > 1 && isImported(part, parts);
  return {
    ...part,
    isHelper,
    check: (options) => verifier.check({ ...subject, isImported: isHelper }, options),
    verify: (options) => verifier.verify({ ...subject, isImported: isHelper }, options),
    async marks(quick) {
      const { path, isExcerpt } = subject;
      const { findings, target } = await compiler.check(projectOf(subject), path, { quick, isExcerpt });
      return { findings, target: target.name, versions: [] };
    },
    run: async (options) => ({
      result: await verifier.run(subject, options),
      target: await compiler.targetName(projectOf(subject), subject.path),
    }),
    queries: queriesOn(compiler, subject),
  };
}

/** The contents, over the part of a project on disk that has the module. */
async function settingFor({ contents, services: { folder } }: Bench, module: string): Promise<Setting> {
  const setting = await contents.settled();
  const chosen = folder?.folderFor([module]);
  await folder?.prepare(chosen!, 'main.ts', JSON.stringify(module));
  return { ...setting, folder: chosen };
}

export const typescriptTools: LanguageTools = {
  async open(bench, ...what) {
    const { parts, ...rest } = await bench.openTypeScript(...what);
    return { ...rest, programs: parts.map((part) => programOf(bench, part, parts)) };
  },

  queriesOn: async ({ contents, services }, path) =>
    queriesOn(services.compiler, { ...contents.get(), path }),

  async install({ contents }, texts, { legacyPeerDeps = legacyFlagIn(texts.join('\n')), ...options }) {
    const add = texts.flatMap(specsIn);
    const asked = add.map((spec) => parseSpec(spec).alias);
    const { dependencies, warnings } = await contents.changePackages({ add, legacyPeerDeps }, options);
    const installed = dependencies.filter(({ name }) => asked.includes(name));
    return { installed, warnings, listedIn: 'package.json' };
  },

  async uninstall({ contents }, names, options) {
    const { installation } = await contents.settled();
    const removed = names.filter((alias) => installation.dependencies.some(({ name }) => name === alias));
    await contents.changePackages({ remove: removed }, options);
    return { removed };
  },

  packageInfo: ({ services }, name) => services.packages.info(name),

  versions: ({ services }, name) => services.packages.versions(name),

  async listSymbols(bench, request, signal) {
    const { services, verifier } = bench;
    const setting = await settingFor(bench, request.module);
    const [project, run, { query = '' }] = [
      projectOf(setting),
      verifier.sandboxFor(setting, signal),
      request,
    ];
    const found =
      isPlainWords(query) && (await findSymbols(services, project, { ...request, query }, run, signal));
    if (found) return found;
    const listing = await services.compiler.list(project, request);
    return {
      ...('untyped' in listing ? await listUntyped(run, request, listing.version) : listing),
      ...(isPlainWords(query) && { searchedBy: 'names' }),
    };
  },

  async describeSymbol(bench, { module, symbol, maxChars }, signal) {
    const setting = await settingFor(bench, module);
    const description = await bench.services.compiler.describe(projectOf(setting), module, symbol, maxChars);
    if (!('untyped' in description)) return description;
    const run = bench.verifier.sandboxFor(setting, signal);
    return describeUntyped(run, module, symbol, description.version, maxChars);
  },

  importEdits: (bench, source, line, { module, name }) => importEdits(bench, source, line, module, name),

  outline: async (bench, module, topic) =>
    bench.services.compiler.outline(projectOf(await settingFor(bench, module)), module, topic),

  diffVersions,
  checkUpgrade,
};
