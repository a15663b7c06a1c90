import { readPastedPython } from '../../pasted/python/python-code.ts';

/** The one program of an answer in Python under its install line, if that is all of its code. */
export function soleProgramOf(answer: string) {
  const { pieces, data, specs } = readPastedPython(answer);
  const [only, another] = pieces;
  if (
    !only ||
    another ||
    only.name ||
    only.language === 'diff' ||
    only.showsFailure ||
    Object.keys(data).length
  )
    return undefined;
  const words = specs.map((spec) => (/^[\w.=-]+$/.test(spec) ? spec : `"${spec.replaceAll('"', "'")}"`));
  return `${words.length ? `pip install ${words.join(' ')}\n\n` : ''}${only.text.trim()}\n`;
}
