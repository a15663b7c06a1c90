import { codeSpansIn } from '../pasted/markdown.ts';
import { readPastedPython } from '../pasted/python/python-code.ts';
import { modulesIn } from '../pasted/python/statements.ts';
import { nameInRequirement, normalizedName, pinOf } from '../python/environment.ts';
import { isWithinModule } from '../python/names.ts';
import { moduleOf } from '../workspace/packages.ts';
import { isMetBy } from '../workspace/python/borrow.ts';
import type { Workspace } from '../workspace/workspace.ts';
import { packagesMentionedIn } from './named-packages.ts';
import type { Reader } from './reader.ts';

const STATEMENT =
  /^(import \w[\w.]*(,| as |\s*$)|from [\w.]+ import |(async )?def \w+\(|class \w+[:(]|print\(|\w+ = )/m;
const PIN = /(?<![\w.-])[a-z\d][\w.-]*(\[[\w,-]+\])?==\d+\.([\w.*]*[\w*])/gi;

async function readAnswer(answer: string) {
  const pasted = readPastedPython(answer);
  const isCode = pasted.isMarkdown || pasted.code.replace(/^#.*/gm, '').trimStart().search(STATEMENT) === 0;
  const pieces = isCode ? pasted.pieces.map((piece) => ({ ...piece, language: 'python' })) : [];
  return { ...pasted, pieces, modules: modulesIn(pieces.map(({ text }) => text).join('\n')) };
}

/** In the workspace, and in the virtual environment of the project beneath it. */
const installedIn = async ({ contents, services }: Workspace) => [
  ...(contents.get().python?.distributions ?? []),
  ...((await services.pythonFolder?.(''))?.installed ?? []),
];

/** The installed or well-known distribution for each of `modules` that has one. */
async function suppliersOf(workspace: Workspace, modules: string[]) {
  const { packages } = workspace.services.python;
  const installed = await installedIn(workspace);
  const names = new Set<string>();
  for (const module of modules) {
    const had = installed.find(
      (each) => !each.stubsFor && each.modules.some((top) => isWithinModule(module, top)),
    );
    const name = had?.name ?? (await packages.distributionOf(module).catch(() => undefined));
    if (name && (had || (await packages.isPopular(name)))) names.add(name);
  }
  return [...names];
}

export const pythonReader: Reader = {
  readAnswer,

  async packagesNamedIn(workspace, task) {
    const { dependencies = [] } = workspace.contents.get().python ?? {};
    const { packages } = workspace.services.python;
    const { specs, code } = readPastedPython(task);
    const inSpans = codeSpansIn(task).flatMap((span) => readPastedPython(span).specs);
    const mentioned = await packagesMentionedIn(task.toLowerCase(), {
      installed: dependencies.map(({ name }) => name),
      isPopular: packages.isPopular,
      isBuiltin: (name) => /^(python3?|pip)$/.test(name),
      inCode: (await suppliersOf(workspace, modulesIn(code))).map((name) => [name]),
    });
    // "Version 2" means any 2.x, as it does to npm.
    const spoken = mentioned.map(({ name, range = '' }) =>
      /^\d+(\.\d+)?$/.test(range) ? `${name}==${range}.*` : /^\d/.test(range) ? `${name}==${range}` : name,
    );
    const all = [...spoken, ...specs, ...inSpans, ...(task.match(PIN) ?? [])];
    return [...new Map(all.map((spec) => [nameInRequirement(spec), spec]))].map(([name, spec]) => ({
      name,
      spec,
      isMet: isMetBy(dependencies, spec),
    }));
  },

  async moduleInProject({ services }, { name, spec }) {
    const { installed = [] } = (await services.pythonFolder?.('')) ?? {};
    const found = installed.find((each) => each.name === normalizedName(name));
    return found && isMetBy(installed, spec) ? moduleOf(found) : undefined;
  },

  async lackingFor(workspace, { specs, modules, pieces }) {
    const paths = [
      ...Object.keys(workspace.contents.get().files),
      ...pieces.flatMap(({ name }) => name ?? []),
    ];
    const isOwn = (module: string) =>
      paths.some((path) => path.split(/[./]/).includes(module.split('.')[0]!));
    const there = [
      ...(await installedIn(workspace)).map(({ name }) => name),
      ...specs.map(nameInRequirement),
    ];
    const foreign = modules.filter((module) => !isOwn(module));
    return (await suppliersOf(workspace, foreign)).filter((name) => !there.includes(name));
  },

  async placesOf(workspace, { code, modules }, versions, path) {
    // A package that was borrowed at another version cannot be asked.
    const stale = (await installedIn(workspace)).filter((each) => !versions.includes(pinOf(each)));
    const asked = modules.filter(
      (module) => !stale.some((each) => each.modules.some((top) => isWithinModule(module, top))),
    );
    const [first, ...rest] = path.split('.');
    const [, aliased] =
      new RegExp(`^import ([\\w.]+) as ${first!.replaceAll('$', '\\$')}\\b`, 'm').exec(code) ?? [];
    const whole = aliased ? [aliased, ...rest].join('.') : path;
    return [...asked, 'builtins'].map((module) => [
      module,
      whole.startsWith(`${module}.`) ? whole.slice(module.length + 1) : whole,
    ]);
  },

  async showsUseOf(code, module) {
    const modules = modulesIn(readPastedPython(code).code);
    return modules.some((each) => isWithinModule(each, module)) && modules.length < 4;
  },
};
