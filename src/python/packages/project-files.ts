import { parse, TomlError } from 'smol-toml';
import type { z } from 'zod';
import { Failure } from '../../core/failure.ts';
import { isPythonProjectFile, isRequirementsFile } from './project-file-names.ts';
import { nothingFound, type PythonProjectNeeds } from './project/found.ts';
import { lockSchema, pinsIn, readMembers } from './project/lock-file.ts';
import { pyprojectSchema, readPyproject } from './project/pyproject.ts';
import { readRequirementsFile } from './project/requirements-file.ts';

/** Without a byte order mark. UTF-16 that was read as UTF-8 has a zero beside each letter, and requirements are ASCII. */
const cleaned = (text: string) => text.replace(/^[\uFEFF\uFFFD]+/, '').replaceAll('\0', '');

function readToml<T>(path: string, text: string, schema: z.ZodType<T>) {
  const broken = (why: string) =>
    new Failure('INVALID_INPUT', `${path} cannot be read: ${why}. Mend it and try again.`);
  try {
    const { data, error } = schema.safeParse(parse(text.replace(/\r\n?/g, '\n')));
    if (!error) return data;
    throw broken(`"${error.issues[0]!.path.join('.')}" is not of the expected kind`);
  } catch (error) {
    throw error instanceof TomlError ? broken(`it is not valid TOML at line ${error.line}`) : error;
  }
}

/** A folder named `requirements` counts as a part of the one that it is in. */
const depthOf = (path: string) => path.replace(/(^|\/)requirements\//i, '$1').split('/').length;

/**
 * What a project asks for, from the outermost of its pyproject.toml, uv.lock, poetry.lock and requirements files. `files`
 * is text by path, and may hold any others. A file that cannot be read at all fails with INVALID_INPUT.
 */
export function readPythonProject(files: Record<string, string>): PythonProjectNeeds {
  const known = Object.keys(files).filter(isPythonProjectFile);
  const depth = Math.min(...known.map(depthOf));
  // A lone file may have any name.
  const lone = Object.keys(files).filter((path, _at, all) => all.length === 1 && /\.(txt|in)$/i.test(path));
  const outermost = known.length ? known.filter((path) => depthOf(path) === depth).sort() : lone;
  const named = (pattern: RegExp) => outermost.filter((path) => pattern.test(path));
  const texts = new Map(Object.entries(files).map(([path, text]) => [path, cleaned(text)]));
  const found = nothingFound();

  for (const path of named(/pyproject\.toml$/i))
    readPyproject(path, readToml(path, texts.get(path)!, pyprojectSchema), found);
  for (const path of named(/\.lock$/i)) {
    const { package: packages } = readToml(path, texts.get(path)!, lockSchema);
    found.pins.push(...pinsIn(packages));
    if (!found.requirements.length) readMembers(path, packages, found);
  }

  // A project's other lists, for its docs or for old versions, need not agree with its main one.
  const lists = known.length ? outermost.filter(isRequirementsFile) : lone;
  const plain = lists.filter((path) =>
    /(^|\/)(requirements|requirements\/(base|common|main))\.(txt|in)$/i.test(path),
  );
  const isConstraints = (path: string) => lists.length > 1 && /constraints[^/]*$/i.test(path);
  const seen = new Set<string>();
  const isCovered = found.requirements.length > 0 || plain.length > 0;
  for (const path of isCovered ? plain : lists.filter((each) => !isConstraints(each)))
    readRequirementsFile(texts, path, found, seen);
  const unread = lists.filter((path) => !seen.has(path));
  if (unread.length)
    found.warnings.push(`Left out ${unread.join(', ')}. Import one by itself to install what it lists.`);

  const { requirements, pins, warnings } = found;
  return {
    requirements: [...new Set(requirements)],
    pins: [...new Set(pins)],
    warnings: [...new Set(warnings)],
  };
}
