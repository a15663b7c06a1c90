import { spawnSync } from 'node:child_process';
import { join, relative } from 'pathe';
import { Failure } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { toDisk } from './paths.ts';

function git(folder: string, ...args: string[]) {
  const { status, stdout } = spawnSync('git', args, { cwd: toDisk(folder), maxBuffer: LIMITS.sessionBytes });
  return status === 0 ? new TextDecoder().decode(stdout) : undefined;
}

const commitAt = (folder: string, ref: string) =>
  git(folder, 'rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`)?.trim();

/** The commit that `ref` names. `main...` names the one where the current branch left main, as it does for `git diff`. */
export function commitNamed(folder: string, ref: string) {
  if (git(folder, 'rev-parse', '--git-dir') === undefined)
    throw new Failure('INVALID_INPUT', '--diff needs Git and a repository of it, and there is none here.');
  const [, name, fork] = /^(.*?)(\.\.\.(?:HEAD)?)?$/s.exec(ref)!;
  const commit = commitAt(folder, name!);
  const found = commit && fork ? git(folder, 'merge-base', commit, 'HEAD')?.trim() : commit;
  if (found) return found;
  throw new Failure(
    'INVALID_INPUT',
    `Git has no commit for "${ref}". Check the name, and in a shallow clone fetch its history.`,
  );
}

/** The files in a folder that differ from a commit or are untracked, each with the path that it had there. */
export function changedSince(folder: string, commit: string) {
  const changed = new Map<string, string>();
  const fields = git(
    folder,
    'diff',
    '--name-status',
    '--relative',
    '--find-renames',
    '--diff-filter=d',
    '-z',
    commit,
    '--',
  )!.split('\0');
  while (fields.length > 1) {
    const [status, before] = fields.splice(0, 2) as [string, string];
    changed.set(join(folder, /^[RC]/.test(status) ? fields.shift()! : before), join(folder, before));
  }
  for (const name of git(folder, 'ls-files', '--others', '--exclude-standard', '-z')!
    .split('\0')
    .filter(Boolean))
    changed.set(join(folder, name), join(folder, name));
  return changed;
}

/** What a file said in a commit: an empty text if it was not there, and `undefined` if there is no such commit. */
export function textAt(folder: string, ref: string, file: string) {
  return (
    git(folder, 'cat-file', 'blob', `${ref}:./${relative(folder, file)}`) ?? (commitAt(folder, ref) && '')
  );
}
