import { parse, stringify, TomlError } from 'smol-toml';
import { Problem } from '../problem.ts';
import { isPresent, nested, type Addition } from './addition.ts';

function read(text: string, fault: (line: number) => string) {
  try {
    return parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    throw error instanceof TomlError ? new Problem(fault(error.line)) : error;
  }
}

/** Adds a table at the end, because printing the whole file again would lose its comments. */
export function addToToml(text: string, eol: string, addition: Addition) {
  const config = read(text, (line) => `it is not valid TOML at line ${line}`);
  if (isPresent(config, addition)) return text;
  const { keys, value } = addition;
  const gap = text && (text.endsWith('\n') ? '\n' : '\n\n');
  const added = text + `${gap}${stringify(nested(keys, value)).trim()}\n`.replaceAll('\n', eol);
  read(added, () => `"${keys[0]}" is an inline table, which a later table cannot add to`);
  return added;
}
