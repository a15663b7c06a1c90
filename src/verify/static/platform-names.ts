import { wholeWord } from '../../core/text.ts';
import type { Analysis, Environment } from '../../symbols/environment.ts';
import { originOfFile } from '../../symbols/symbol-facts.ts';

const membersIn = (env: Environment, files: RegExp) =>
  env.memo(`members:${files.source}`, () => {
    const texts = [...env.library].filter(([path]) => files.test(path)).map(([, text]) => text);
    return new Set(texts.flatMap((text) => text.match(/(?<=^ +(readonly |get )?)\w+(?=\??[(<:])/gm) ?? []));
  });

/** Whether arrays, strings, maps or another of the language's own values have a member of this name. */
export const isLanguageMember = (env: Environment, name: string) =>
  membersIn(env, /^\/lib\/lib\.es/).has(name);

export const isPageMember = (env: Environment, name: string) => membersIn(env, /^\/lib\/lib\.dom/).has(name);

/** Whether a request, a response or an event of the platform's, or anything in the code's packages, has such a member. */
export function isKnownMember({ env, program }: Analysis, name: string) {
  const declares = new RegExp(`^\\s+${wholeWord(name).source}\\??[(<:]`, 'm');
  return (
    isPageMember(env, name) ||
    membersIn(env, /\/node\/(http|stream)\.d\.ts$/).has(name) ||
    program
      .getSourceFiles()
      .some(
        (file) => originOfFile(file) === 'package' && file.text.includes(name) && declares.test(file.text),
      )
  );
}

export const isPageGlobal = (env: Environment, name: string) =>
  env
    .memo(
      'page-globals',
      () => new Set(env.library.get('/lib/lib.dom.d.ts')!.match(/(?<=^declare (var|function|const) )\w+/gm)),
    )
    .has(name);
