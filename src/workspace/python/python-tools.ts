import { isPythonFile } from '../../core/language.ts';
import { requirementsIn } from '../../pasted/python/requirements.ts';
import { emptyEnvironment, nameInRequirement } from '../../python/environment.ts';
import { diffPythonVersions } from '../../python/lookup/diff-versions.ts';
import { pythonProjectOf } from '../../python/verify/subject.ts';
import type { Holdings } from '../contents.ts';
import type { Bench, LanguageTools } from '../language-tools.ts';
import { REQUIREMENTS_FILE, workspacePath } from '../paths.ts';
import { importEdits } from './add-import.ts';
import { openPython } from './open.ts';
import { queriesOn } from './program.ts';
import { checkPythonUpgrade } from './upgrade.ts';

const marked = async <Value extends object>(answer: Value | Promise<Value>) => ({
  ...(await answer),
  language: 'python' as const,
});

const settingOf = async ({ services }: Bench, { python = emptyEnvironment(), files }: Holdings) => ({
  environment: python,
  files,
  folder: await services.pythonFolder?.(''),
});

const projectIn = async (bench: Bench) =>
  pythonProjectOf(await settingOf(bench, await bench.contents.settled()));

/** A file of the workspace may be named by its path, as one of TypeScript is. */
const asImported = (module: string) =>
  isPythonFile(module) && module.includes('/')
    ? workspacePath(module)
        .replace(/(\/__init__)?\.pyi?$/, '')
        .replaceAll('/', '.')
    : module;

export const pythonTools: LanguageTools = {
  open: openPython,

  queriesOn: async (bench, path) =>
    queriesOn(bench.python, { ...(await settingOf(bench, bench.contents.get())), path }),

  async install({ contents }, texts, options) {
    const add = texts.flatMap(requirementsIn);
    const { dependencies, warnings } = await contents.changePython({ add }, options);
    const installed = dependencies.filter(({ name }) => add.map(nameInRequirement).includes(name));
    return marked({ installed, warnings, listedIn: REQUIREMENTS_FILE });
  },

  async uninstall({ contents }, names, options) {
    const had = (await contents.settled()).python?.lock.requirements.map(nameInRequirement) ?? [];
    const removed = names.map(nameInRequirement).filter((name) => had.includes(name));
    if (removed.length) await contents.changePython({ remove: removed }, options);
    return marked({ removed });
  },

  packageInfo: async ({ python }, name) => marked(python.packages.info(requirementsIn(name)[0]!)),

  versions: ({ python }, name) => python.packages.versions(name),

  listSymbols: async (bench, request) =>
    marked(
      bench.python.checker.list(await projectIn(bench), { ...request, module: asImported(request.module) }),
    ),

  describeSymbol: async (bench, { module, symbol, maxChars }) =>
    marked(bench.python.checker.describe(await projectIn(bench), asImported(module), symbol, maxChars)),

  importEdits,

  outline: async (bench, module, topic) =>
    bench.python.checker.outline(await projectIn(bench), module, topic),

  diffVersions: ({ python, installPython }, name, ranges, signal) =>
    marked(diffPythonVersions(python, installPython, name, ranges, signal)),

  checkUpgrade: (...given) => marked(checkPythonUpgrade(...given)),
};
