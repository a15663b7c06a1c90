import { existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { messageOf } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import { declaredIn } from '../packages/lockfile.ts';
import { printSpec } from '../packages/spec.ts';
import { parseJson } from '../session/format.ts';
import { sessionFromProject } from '../session/from-project.ts';
import { findUp, readText } from './disk.ts';
import { Problem } from './problem.ts';

/** Under pnpm, Yarn or a monorepo there is no lockfile of npm's here, but what is installed says the same. */
function lockfileFromDisk(root: string, packageJson: string) {
  const entries = declaredIn(sessionFromProject(packageJson).session.lockfile).flatMap(({ alias }) => {
    const path = findUp(root, `node_modules/${alias}/package.json`);
    return path ? [[`node_modules/${alias}`, parseJson(path, readText(path))]] : [];
  });
  return entries.length ? JSON.stringify({ packages: Object.fromEntries(entries) }) : undefined;
}

/** The versions of the project that `folder` is in, if it is in one. */
export function readProject(folder: string) {
  const path = findUp(resolve(folder), 'package.json');
  if (!path) return undefined;
  const root = dirname(path);
  const lockPath = ['npm-shrinkwrap.json', 'package-lock.json']
    .map((name) => join(root, name))
    .find(existsSync);
  try {
    const packageJson = readText(path);
    const lockfile = lockPath ? readText(lockPath, LIMITS.sessionBytes) : lockfileFromDisk(root, packageJson);
    const { session, note } = sessionFromProject(packageJson, lockfile);
    const manifest = parseJson(path, packageJson) as object;
    return {
      root,
      manifest,
      note,
      packages: declaredIn(session.lockfile).map(printSpec),
      pins: session.pins,
    };
  } catch (error) {
    throw new Problem(`In ${root}: ${messageOf(error)}`);
  }
}
