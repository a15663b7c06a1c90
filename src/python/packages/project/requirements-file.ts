import { dirname, join } from 'pathe';
import { clip } from '../../../core/text.ts';
import { exactVersionIn } from '../syntax/specifier.ts';
import { notFromIndex, requirementAt, withMarker, type PythonProjectNeeds } from './found.ts';

const OPTION = /^(--[\w-]+|-\w)[\s=]*(.*)$/;
const INDEX_OPTION = /^(-i|-f|--(extra-)?index-url|--find-links|--no-index)$/;
/** These change how pip fetches, and not what is asked for. */
const IDLE_OPTION = /^--(trusted-host|pre|prefer-binary|(no|only)-binary|require-hashes|use-feature|hash)$/;

/** The lines that say something, with their numbers. One that ends in a backslash goes on in the next. */
function linesOf(text: string) {
  const lines: { number: number; text: string }[] = [];
  let goesOn = false;
  for (const [at, whole] of text.split(/\r\n?|\n/).entries()) {
    const line = whole.replace(/(^|\s)#.*/, '').trimEnd();
    if (!goesOn) lines.push({ number: at + 1, text: '' });
    goesOn = line.endsWith('\\');
    lines.at(-1)!.text += goesOn ? line.slice(0, -1) : line;
  }
  return lines.map((line) => ({ ...line, text: line.text.trim() })).filter((line) => line.text);
}

/** Adds what a file in pip's format asks for, and the files that it names. `seen` holds those that were read. */
export function readRequirementsFile(
  files: Map<string, string>,
  path: string,
  found: PythonProjectNeeds,
  seen: Set<string>,
  areConstraints = false,
) {
  if (seen.has(path)) return;
  seen.add(path);
  for (const { number, text } of linesOf(files.get(path)!)) {
    const where = `${path}:${number}`;
    const [, option, given = ''] = OPTION.exec(text) ?? [];
    const value = given.replace(/^(["'])(.*)\1$/, '$2');
    if (!option) {
      const requirement = requirementAt(where, text.split(/\s--[a-z]/)[0]!, found.warnings);
      const isKept = requirement && (!areConstraints || exactVersionIn(requirement.specifier));
      if (isKept) found[areConstraints ? 'pins' : 'requirements'].push(withMarker(requirement));
      else if (requirement?.specifier.length)
        found.warnings.push(
          `${where}: the constraint on ${requirement.name} is passed over, since it is not an exact version.`,
        );
    } else if (/^(-r|-c|--requirement|--constraint)$/.test(option)) {
      const other = join(dirname(path), value);
      if (files.has(other))
        readRequirementsFile(files, other, found, seen, areConstraints || /^--?c/.test(option));
      else
        found.warnings.push(
          `${where}: ${value.includes('://') ? 'an address is not fetched' : `${clip(value, 80)} is not among the files`}, so what it lists is left out.`,
        );
    } else if (/^(-e|--editable)$/.test(option)) {
      // `-e .` is the project itself.
      if (!/^\.\/?(\[.*\])?$/.test(value))
        found.warnings.push(notFromIndex(where, /[#&]egg=([\w.-]+)/.exec(value)?.[1]));
    } else if (INDEX_OPTION.test(option))
      found.warnings.push(
        `${where}: ${option} is passed over. Packages come from the index that Touchstone is set up with.`,
      );
    else if (!IDLE_OPTION.test(option))
      found.warnings.push(`${where}: the option ${option} is not known, and is passed over.`);
  }
}
