import { basename, dirname, join } from 'pathe';
import { Failure } from '../../core/failure.ts';
import { isPythonFile } from '../../core/language.ts';
import { readPastedPython } from '../../pasted/python/python-code.ts';
import { programsOf, type PythonProgram } from '../../pasted/python/python-programs.ts';
import { modulesIn } from '../../pasted/python/statements.ts';
import { emptyEnvironment, nameInRequirement } from '../../python/environment.ts';
import type { Holdings } from '../contents.ts';
import type { Bench, OpenOptions, Programs } from '../language-tools.ts';
import { assertFewPrograms, textOf } from '../open-source.ts';
import type { Source } from '../source.ts';
import { surroundingsOfRun } from '../surroundings.ts';
import { borrow, isMetBy } from './borrow.ts';
import { programOf } from './program.ts';

const stemOf = (path: string) => basename(path.replace(/(\/__init__)?\.pyi?$/, ''));

/** Whether code names the module of that file in an import. */
const imports = (code: string, path: string) =>
  code.match(/^[ \t]*(from|import) .*/gm)?.some((line) => line.split(/\W+/).includes(stemOf(path))) === true;

/** A name for code that is no file's own, which must not hide a module that it imports. */
function freeName(wanted: string, code: string) {
  const modules = modulesIn(code).map((module) => module.split('.')[0]);
  let name = wanted;
  while (modules.includes(stemOf(name)) && !name.endsWith('__init__.py'))
    name = name.replace(/\.pyi?$/, '_$&');
  return name;
}

/** Turns a tool's input into Python programs, with `notes` on what that took. */
export async function openPython(
  bench: Bench,
  setting: Holdings,
  source: Source,
  { signal, mayBorrow = true }: OpenOptions,
): Promise<Programs> {
  const { folder: disk, pythonFolder } = bench.services;
  const { named, text, files, isOnDisk } = textOf(setting, source, disk);
  const own = setting.python ?? emptyEnvironment();
  const folder = await pythonFolder?.(named ?? '');
  const { fragment, block } = source;
  const shared = {
    ...surroundingsOfRun(setting.surroundings, source, bench.byAgent ?? false),
    fragment,
    folder,
  };
  const holder = named && isPythonFile(named) ? named : undefined;

  const { pieces, data, specs, isMarkdown, margins } = readPastedPython(text);
  // A project's file is judged as it stands, and so is a file whose comments merely mention other files.
  const isWhole = holder && (isOnDisk || (!isMarkdown && (pieces.length === 1 || !pieces[0]!.name)));
  const whole: PythonProgram = {
    code: isOnDisk ? text : pieces.map((piece) => piece.text).join('\n'),
    spans: [[1, pieces.at(-1)?.end ?? 1]],
    isExcerpt: !isOnDisk && pieces.some(({ showsFailure }) => showsFailure),
    isChosen: true,
  };
  const usual = holder ?? join(dirname(named ?? ''), 'main.py');
  const arranged = (isWhole ? [whole] : programsOf(pieces, block)).map((program, _at, all) => {
    const name = program.name && join(dirname(usual), all.length > 1 ? program.name : basename(program.name));
    const isNameTaken = !name && all.some((other) => other.name === basename(usual));
    const wanted = name ?? (isNameTaken ? usual.replace(/\.pyi?$/, '_$&') : usual);
    return {
      ...program,
      path: isWhole || (name && all.length > 1) ? wanted : freeName(wanted, program.code),
    };
  });
  if (!arranged.length)
    throw new Failure(
      'INVALID_INPUT',
      block ? `Line ${block} is in no block of code.` : 'The text has fenced blocks, but none of Python.',
    );
  const chosen = arranged.filter(({ isChosen }) => isChosen);
  assertFewPrograms(chosen);

  const installed = [...own.distributions, ...(folder?.installed ?? [])];
  const isInstalled = (spec: string) => installed.some(({ name }) => name === nameInRequirement(spec));
  const asked = specs.filter((spec) => nameInRequirement(spec) !== source.holds);
  const unmet = asked.filter((spec) => !isMetBy(installed, spec));
  const withExtras = asked.filter(
    (spec) => !folder && spec.includes('[') && !unmet.includes(spec) && !own.lock.requirements.includes(spec),
  );
  // An extra is added to the version that the workspace has, which the installer keeps wherever it fits.
  const { environment, notes, unobtained } = await borrow(
    bench,
    own,
    mayBorrow ? [...unmet, ...withExtras] : [],
    signal,
  );

  const { [holder ?? '']: _pasted, ...others } = files;
  const shown = Object.entries(data).map(([name, content]) => [join(dirname(usual), name), content]);
  const programs = chosen.map((program) => {
    const { path, spans, isExcerpt, redeclares, name } = program;
    // Of two versions of a file, a program sees the nearest one before it.
    const at = arranged.indexOf(program);
    const beside = [...arranged.slice(at + 1).reverse(), ...arranged.slice(0, at)].filter(
      (each) => each.name,
    );
    const pasted = [...beside, program].map((each) => [each.path, each.code] as const);
    const all = { ...others, ...Object.fromEntries([...shown, ...pasted]) };
    const part = {
      subject: { ...shared, environment, unobtained, files: all, path, isExcerpt },
      spans,
      redeclares,
      name: name && path,
      pasted: pasted.map(([each]) => each),
      isHelper: Boolean(name) && chosen.some((other) => other.path !== path && imports(other.code, path)),
    };
    return programOf(bench, part, isWhole && isOnDisk ? [] : margins);
  });
  return { programs, notes, wantsOtherVersion: !mayBorrow && unmet.some(isInstalled) };
}
