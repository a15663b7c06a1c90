import { readPastedCode } from '../../pasted/code.ts';
import { languagesIn } from '../../pasted/language.ts';

/** An answer as a file that gets the same verdict: its one program under its install line, or else all of it. */
export async function forEditor(answer: string) {
  const languages = languagesIn(answer);
  if (languages.includes('python')) {
    const program = languages.length === 1 && (await import('./python-for-editor.ts')).soleProgramOf(answer);
    // Without its fence, code such as `print(1)` would not be known for Python.
    return program && languagesIn(program).includes('python') ? program : `${answer}\n`;
  }
  const { pieces, data, specs, legacyPeerDeps } = readPastedCode(answer);
  const [only, another] = pieces;
  if (!only || another || only.name || only.language === 'diff' || Object.keys(data).length)
    return `${answer}\n`;
  const command = `npm install ${specs.map((spec) => (/\s/.test(spec) ? `"${spec}"` : spec)).join(' ')}${legacyPeerDeps ? ' --legacy-peer-deps' : ''}`;
  return `${specs.length ? `${command}\n\n` : ''}${only.text.trim()}\n`;
}
