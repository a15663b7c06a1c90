import { readPastedCode } from '../../pasted/code.ts';
import { languagesIn } from '../../pasted/language.ts';

/** An answer as a file that gets the same verdict: its one program under its install line, or else all of it. */
export function forEditor(answer: string) {
  const { pieces, data, specs, legacyPeerDeps } = readPastedCode(answer);
  const [only, another] = pieces;
  if (
    !only ||
    languagesIn(answer).includes('python') ||
    another ||
    only.name ||
    only.language === 'diff' ||
    Object.keys(data).length
  )
    return `${answer}\n`;
  const command = `npm install ${specs.map((spec) => (/\s/.test(spec) ? `"${spec}"` : spec)).join(' ')}${legacyPeerDeps ? ' --legacy-peer-deps' : ''}`;
  return `${specs.length ? `${command}\n\n` : ''}${only.text.trim()}\n`;
}
