import { pinOf } from '../packages/lockfile.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { isPopular } from '../packages/reputation.ts';
import { printSpec, splitAtVersion } from '../packages/spec.ts';
import { readPastedCode } from '../pasted/code.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { isMetBy } from '../workspace/open-source.ts';
import { packagesNamedIn } from './named-packages.ts';
import type { Reader } from './reader.ts';

const STATEMENT = /^[ \t>]*(import\b.*['"]|(const|let|var) .*=|console\.\w+\()/;

async function readAnswer(answer: string) {
  const pasted = readPastedCode(answer);
  const pieces = pasted.isMarkdown || STATEMENT.test(pasted.code.trimStart()) ? pasted.pieces : [];
  return { ...pasted, pieces, modules: [...new Set(pieces.flatMap(({ text }) => specifiersIn(text)))] };
}

export const typescriptReader: Reader = {
  readAnswer,

  async packagesNamedIn({ contents }, task) {
    const { installation } = contents.get();
    const named = await packagesNamedIn(
      task,
      installation.dependencies.map(({ name }) => name),
    );
    return named.map(({ name, range = '*' }) => {
      const spec = range === '*' ? name : printSpec({ alias: name, name, range });
      return { name, spec, isMet: Boolean(isMetBy(installation, spec)) };
    });
  },

  moduleInProject: async (workspace, { name, spec }) =>
    (await workspace.projectHas(spec)) ? name : undefined,

  async lackingFor(workspace, { specs, modules }) {
    const there = [
      ...workspace.contents.get().installation.dependencies.map(({ name }) => name),
      ...specs.map((spec) => splitAtVersion(spec)[0]),
    ];
    const lacking = [];
    for (const name of new Set(modules.map((specifier) => splitSpecifier(specifier).name)))
      if (
        !there.includes(name) &&
        !isBuiltin(name) &&
        (await isPopular(name)) &&
        !(await workspace.projectHas(name))
      )
        lacking.push(name);
    return lacking;
  },

  async placesOf({ contents }, { code, modules }, versions, path) {
    // A package that was borrowed at another version cannot be asked.
    const installed = contents
      .get()
      .installation.dependencies.filter((each) => versions.includes(pinOf(each)));
    // The first name may be the one that the code gave to the module.
    const [first, ...rest] = path.split('.');
    const isOwn =
      rest.length > 0 && new RegExp(`(import|as) ${first!.replaceAll('$', '\\$')} from`).test(code);
    const symbols = isOwn ? [rest.join('.'), `default.${rest.join('.')}`] : [path];
    return modules
      .filter((specifier) => installed.some(({ name }) => name === splitSpecifier(specifier).name))
      .flatMap((module) => symbols.map((symbol): [string, string] => [module, symbol]));
  },

  // An example that needs other packages too would lead a small model away from this one.
  showsUseOf: async (code, module) => specifiersIn(code).includes(module) && specifiersIn(code).length < 3,
};
