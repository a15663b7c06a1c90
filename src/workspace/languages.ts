import { lazyService } from '../core/async.ts';
import { Failure } from '../core/failure.ts';
import { isPythonFile, type Language } from '../core/language.ts';
import { LIMITS } from '../core/limits.ts';
import { splitSpecifier } from '../packages/names.ts';
import { isBuiltin } from '../packages/node/builtin-names.ts';
import { isMarkdown, languageOfPackages, languagesIn } from '../pasted/language.ts';
import { normalizedName } from '../python/environment.ts';
import { isSourceFile } from '../symbols/project.ts';
import type { Holdings } from './contents.ts';
import type { Folder } from './folder.ts';
import type { Bench, LanguageTools } from './language-tools.ts';
import { workspacePath } from './paths.ts';
import type { Source } from './source.ts';
import { typescriptTools } from './typescript-tools.ts';

export const TOOLS_OF: Record<Language, LanguageTools> = {
  typescript: typescriptTools,
  python: lazyService(async () => (await import('./python/python-tools.ts')).pythonTools),
};

export const languageOfPath = (path = ''): Language | undefined =>
  isPythonFile(path) ? 'python' : isSourceFile(path) ? 'typescript' : undefined;

/** The caller's word comes first, then fences, then the path, and then what the code can only be. */
export function languagesOf({ files }: Holdings, source: Source, disk?: Folder): Language[] {
  if (source.language) return [source.language];
  const path = source.path === undefined ? undefined : workspacePath(source.path);
  const named = languageOfPath(path);
  const onDisk = () => (!named && disk?.has(path!) ? disk.read(path!) : '');
  const text = path === undefined ? source.code! : Object.hasOwn(files, path) ? files[path]! : onDisk();
  const shown = text.length > LIMITS.fileChars || (named && !isMarkdown(text)) ? [] : languagesIn(text);
  return shown.length ? shown : [named ?? source.usualLanguage ?? 'typescript'];
}

/** The language of the packages in one call to install. */
export function languageOfSpecs(texts: string[]) {
  const [language, other] = new Set(texts.flatMap((text) => languageOfPackages(text) ?? []));
  if (other)
    throw new Failure(
      'INVALID_INPUT',
      'That names both npm and Python packages. Install each kind by itself.',
    );
  return language;
}

export async function holdsPython({ contents, services }: Bench) {
  const { python, files } = await contents.settled();
  return Boolean(python || Object.keys(files).some(isPythonFile) || (await services.pythonFolder?.('')));
}

/** The language of a module or a package, where its spelling tells or only one language has it here. */
export async function languageOfName({ contents, services }: Bench, name: string) {
  const spelled = isPythonFile(name) ? 'python' : languageOfPackages(name);
  if (spelled) return spelled;
  const { installation, python, files } = await contents.settled();
  const { folder, pythonFolder } = services;
  const { name: own } = splitSpecifier(name);
  const distributions = [...(python?.distributions ?? []), ...((await pythonFolder?.(''))?.installed ?? [])];
  const isPython =
    Object.hasOwn(files, `${name.replaceAll('.', '/')}.py`) ||
    distributions.some(
      (each) =>
        each.name === normalizedName(name) ||
        each.modules.some((module) => `${name}.`.startsWith(`${module}.`)),
    );
  const isInNpm = installation.packages.some(({ path }) => path === `node_modules/${own}`);
  if (
    isPython &&
    !isInNpm &&
    !isBuiltin(name) &&
    !(await folder?.provides(own, folder.folderFor([own]), 'main.ts'))
  )
    return 'python';
  return isInNpm && !isPython ? 'typescript' : undefined;
}

/** `path` with the ending of the language that its text is in, where that is not the one that it has. */
export function pathFitting(path: string, text: string) {
  const [shown, another] = text.length > LIMITS.fileChars ? [] : languagesIn(text);
  if (!shown || another || [shown, undefined].includes(languageOfPath(path))) return undefined;
  return path.replace(/\.\w+$/, shown === 'python' ? '.py' : '.ts');
}
