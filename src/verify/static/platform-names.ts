import type { Environment } from '../../symbols/environment.ts';

const membersIn = (env: Environment, files: RegExp) =>
  env.memo(`members:${files.source}`, () => {
    const texts = [...env.library].filter(([path]) => files.test(path)).map(([, text]) => text);
    return new Set(texts.flatMap((text) => text.match(/(?<=^ +(readonly |get )?)\w+(?=\??[(<:])/gm) ?? []));
  });

/** Whether arrays, strings, maps or another of the language's own values have a member of this name. */
export const isLanguageMember = (env: Environment, name: string) =>
  membersIn(env, /^\/lib\/lib\.es/).has(name);

export const isPageMember = (env: Environment, name: string) => membersIn(env, /^\/lib\/lib\.dom/).has(name);

export const isPageGlobal = (env: Environment, name: string) =>
  env
    .memo(
      'page-globals',
      () => new Set(env.library.get('/lib/lib.dom.d.ts')!.match(/(?<=^declare (var|function|const) )\w+/gm)),
    )
    .has(name);
