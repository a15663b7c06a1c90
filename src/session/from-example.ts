import type { Language } from '../core/language.ts';
import { languageOfPackages } from '../pasted/language.ts';
import { languageOfPath, pathFitting } from '../workspace/languages.ts';
import { newSession, withPython, type Session } from './format.ts';

/** A session for code and packages of either language. A package whose spelling does not tell goes with the code. */
export function sessionFromExample(
  name: string,
  given: Session['files'],
  packages: string[],
  language?: Language,
) {
  const fitting = !language && !given['main.py'] && pathFitting('main.ts', given['main.ts'] ?? '');
  const files = Object.fromEntries(
    Object.entries(given).map(([path, text]) => [(path === 'main.ts' && fitting) || path, text]),
  );
  const usual = language ?? Object.keys(files).map(languageOfPath).find(Boolean) ?? 'typescript';
  const of = (wanted: Language) => packages.filter((spec) => (languageOfPackages(spec) ?? usual) === wanted);
  return withPython(newSession(name, files, of('typescript')), of('python'));
}
