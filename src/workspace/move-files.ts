import { isPythonFile } from '../core/language.ts';
import { offsetsIn } from '../core/text.ts';
import { readPastedCode } from '../pasted/code.ts';
import { isDataFile } from '../pasted/file-names.ts';
import { specifiersAt } from '../pasted/imports.ts';
import type { Compiler } from '../verify/compiler.ts';
import { projectOf, type Setting } from '../verify/subject.ts';
import { CONTRACTS_FILE, contractsIn, printContracts } from './contracts.ts';
import { storedFixturePath } from './fixtures.ts';

// Imports are found with the lexer, because the language service renames only within one program. It would also miss a
// `require` in TypeScript, a style sheet and the blocks of a pasted answer.

/** The modules that a file names, at their offsets in its own text. */
function specifiersOf(text: string) {
  const offsetOf = offsetsIn(text);
  return readPastedCode(text).pieces.flatMap((piece) =>
    [...specifiersAt(piece.text)].map((specifier) => {
      const above = piece.text.slice(0, specifier.start).split('\n');
      return { ...specifier, start: offsetOf(piece.start + above.length, above.at(-1)!.length + 1) };
    }),
  );
}

/** By its new path, each file that names one of the `moved` files, with those names brought up to date. */
export async function referencesAfterMove(
  compiler: Compiler,
  setting: Setting,
  moved: Record<string, string>,
) {
  const code = Object.entries(setting.files).filter(([path]) => !isDataFile(path) && !isPythonFile(path));
  const named = Object.fromEntries(code.map(([path, text]) => [path, specifiersOf(text)]));
  const changes = await compiler.importsAfterMove(projectOf(setting), named, moved);
  const placeOf = (path: string) => (Object.hasOwn(moved, path) ? moved[path] : undefined);
  const exists = (path: string) => Object.hasOwn(setting.files, path);
  const contracts = placeOf(CONTRACTS_FILE) ? [] : contractsIn(setting);
  const followed = contracts.map((contract) => ({
    ...contract,
    path: placeOf(contract.path) ?? contract.path,
    // Without a slash, a name would be looked for in the folder of fixtures.
    fixtures: contract.fixtures.map(
      (name) => placeOf(storedFixturePath(name, exists))?.replace(/^(?!.*\/)/, './') ?? name,
    ),
  }));
  if (printContracts(followed) !== printContracts(contracts))
    changes[CONTRACTS_FILE] = printContracts(followed);
  return changes;
}
