import { groupBy } from '../../core/group-by.ts';
import { isDeclarationFile } from '../../packages/archive.ts';
import { readText } from '../../packages/file-view.ts';
import type { Environment } from '../environment.ts';

const [MOST_FILES, MOST_CHARS] = [4, 2_000_000];
const DECLARED =
  /^\s*(?:export\s+)?(?:default\s+)?(?:async\s+)?(?:function\*?|class|const|let|var)\s+([\w$]+)/;

const stemOf = (path: string) => path.slice(path.lastIndexOf('/') + 1).replace(/\..*/, '');

/** By name, the text of the doc comment before each declaration in a script, up to its first tag. */
function commentsIn(source: string) {
  const comments = new Map<string, string>();
  for (const piece of source.split('/**').slice(1)) {
    const end = piece.indexOf('*/');
    const name = DECLARED.exec(piece.slice(end + 2, end + 200))?.[1];
    const [text] = piece
      .slice(0, end)
      .replace(/^[ \t]*\* ?/gm, '')
      .split(/^[ \t]*@/m);
    if (name && text!.trim()) comments.set(name, text!.replace(/\{@link\s+([^}]{0,200})\}/g, '$1'));
  }
  return comments;
}

/**
 * Finds a name's comment in the package's scripts. The comment on an overloaded function's body never reaches its
 * declarations, and types that are written apart often have none. Only files that are called like the name or like
 * its declaration file are read.
 */
export function sourceCommentsOf(env: Environment, packageName: string) {
  const folder = env.folderOf(packageName);
  const files = env.installed(packageName) ? env.packages.filesOf(folder) : [];
  const isTypeScript = (file: string) => Number(file.endsWith('ts'));
  const scripts = files
    .filter((file) => /(?<!\.min)\.[cm]?[jt]s$/.test(file) && !isDeclarationFile(file))
    .sort((a, b) => isTypeScript(b) - isTypeScript(a) || a.length - b.length);
  const byStem = groupBy(scripts, stemOf);
  const read = new Map<string, Map<string, string>>();

  return (name: string, declaredIn = '') => {
    for (const stem of [name, stemOf(declaredIn)])
      for (const file of byStem.get(stem)?.slice(0, MOST_FILES) ?? []) {
        if (!read.has(file))
          read.set(
            file,
            commentsIn((readText(env.packages, `${folder}/${file}`) ?? '').slice(0, MOST_CHARS)),
          );
        const comment = read.get(file)!.get(name);
        if (comment) return comment;
      }
    return '';
  };
}
