import type { Installation } from '../../packages/installer.ts';
import type { RuntimeChoice } from '../../runtime/runtime.ts';
import type { TargetChoice } from '../../symbols/project.ts';
import type { Holdings } from '../../workspace/contents.ts';
import type { Policy } from '../../workspace/policy.ts';

/** All that a result is about. Each result carries its own, which is how the page tells that it is out of date. */
export interface Basis extends Holdings {
  target: TargetChoice;
  runtime: RuntimeChoice;
  policy: Policy;
  /** The file whose text in the editor is over the limit, so that `files` has an older one. */
  oversized?: string;
}

export type Based<T> = T & { basis: Basis };

export const isSameFiles = (a: Holdings['files'], b: Holdings['files']) =>
  a === b ||
  (Object.keys(a).length === Object.keys(b).length &&
    Object.entries(a).every(([path, text]) => b[path] === text));

const treeOf = ({ packages }: Installation) =>
  packages
    .map(({ path, integrity }) => path + integrity)
    .sort()
    .join();

const wheelsOf = ({ python }: Holdings) =>
  String(python?.distributions.map(({ sha256 }) => sha256).sort() ?? '');

/** What differs between a result's basis and the present, in words. It is `undefined` while the result holds. */
export function changeSince(then: Basis, now: Basis) {
  if (now.oversized || !isSameFiles(then.files, now.files)) return 'The files have changed';
  if (then.installation !== now.installation && treeOf(then.installation) !== treeOf(now.installation))
    return 'The packages have changed';
  if (wheelsOf(then) !== wheelsOf(now)) return 'The packages have changed';
  if (then.surroundings !== now.surroundings) return 'The variables or replies have changed';
  if (then.target !== now.target) return 'The target has changed';
  if (then.runtime !== now.runtime) return 'The runtime has changed';
  if (JSON.stringify(then.policy) !== JSON.stringify(now.policy)) return 'The policy has changed';
}

/** The basis of work that wrote some files itself, which must not make its own result look out of date. */
export const withWritten = (before: Basis, { files }: Holdings, written: string[]): Basis => ({
  ...before,
  files: {
    ...before.files,
    ...Object.fromEntries(Object.entries(files).filter(([path]) => written.includes(path))),
  },
});
