import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { lazily } from '../../core/async.ts';
import { messageOf } from '../../core/failure.ts';
import { isPythonFile } from '../../core/language.ts';
import { plural } from '../../core/text.ts';
import { isSourceFile } from '../../symbols/project.ts';
import { readHookEvent, type Answer } from './events.ts';

const isOwnSource = (path: string) =>
  (isSourceFile(path) || isPythonFile(path)) &&
  !/[\\/](node_modules|site-packages)[\\/]/.test(path) &&
  existsSync(path);

/** Gives a function that answers an agent's event, and never rejects. The compiler is loaded for the first source file. */
export function createAnswerer() {
  const start = lazily(async () => (await import('./findings.ts')).createFindingsTeller());
  return async (text: string): Promise<Answer> => {
    try {
      const { cwd = '.', files, answer } = readHookEvent(text);
      const edited = files.map((file) => resolve(cwd, file)).filter(isOwnSource);
      if (!edited.length) return answer(undefined);
      const { lines, errors, notes } = await (await start())(edited, resolve(cwd));
      if (!errors) return { ...answer(undefined), stderr: notes.join('\n') };
      // Some agents show this in place of the tool's own result.
      const opening = `The edit was saved, but Touchstone found ${plural(errors, 'mistake')} against the installed packages:`;
      return answer([opening, ...lines, ...notes].join('\n'));
    } catch (error) {
      // What is wrong with the hook is not the model's to mend.
      return { code: 0, stderr: `touchstone hook checked nothing. ${messageOf(error)}` };
    }
  };
}
