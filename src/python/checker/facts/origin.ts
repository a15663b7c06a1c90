import { dirname, relative } from 'pathe';
import { pinOf } from '../../environment.ts';
import { isWithinModule } from '../../names.ts';
import type { Installed } from '../../project.ts';
import { STANDARD_LIBRARY } from '../engine/file-system.ts';
import { leftOutOfStubs } from '../engine/pyright.ts';
import type { Session } from '../engine/session.ts';

export const isStandard = (path: string) => path.startsWith(`${STANDARD_LIBRARY}/`);
export const isStub = (path: string) => path.endsWith('.pyi');
export const isInPackage = (session: Session, path: string) => session.siteOf(path) !== undefined;
export const isOwn = (session: Session, path: string) => !isStandard(path) && !isInPackage(session, path);

/** A path as an answer gives it: from `site-packages`, or from the project's root. */
export const shownPath = (session: Session, path: string) =>
  relative(isStandard(path) ? '/' : (session.siteOf(path) ?? session.root), path);

export function moduleNameOf(session: Session, path: string) {
  const roots = [
    STANDARD_LIBRARY,
    ...session.sites,
    ...session.importRoots.toSorted((a, b) => b.length - a.length),
  ];
  const root = roots.find((each) => path.startsWith(`${each}/`)) ?? dirname(path);
  return relative(root, path)
    .replace(/(\/__init__)?\.pyi?$/, '')
    .replace(/-stubs\b/, '')
    .replaceAll('/', '.');
}

/** The installed distribution that supplies a module. For a namespace package it is one of those that share it. */
export function supplierOf({ installed }: Session, module: string): Installed | undefined {
  const real = installed.filter(({ stubsFor }) => !stubsFor);
  const among = (isMatch: (own: string) => boolean) => real.find(({ modules }) => modules.some(isMatch));
  return among((own) => isWithinModule(module, own)) ?? among((own) => isWithinModule(own, module));
}

export const distributionAt = (session: Session, path: string) =>
  isInPackage(session, path) ? supplierOf(session, moduleNameOf(session, path)) : undefined;

/** What a message calls the supplier of a file. */
export function supplierName(session: Session, path: string) {
  const distribution = distributionAt(session, path);
  return distribution
    ? pinOf(distribution)
    : isStandard(path)
      ? `Python ${session.pythonVersion}`
      : undefined;
}

/** Whether a file's makers say that its declarations are complete: it is a stub, or lies beneath a `py.typed`. */
export function isTyped(session: Session, path: string) {
  const site = session.siteOf(path);
  if (isStub(path) || !site) return isStub(path);
  for (let folder = dirname(path); folder !== site; folder = dirname(folder))
    if (session.files.kindOf(`${folder}/py.typed`)) return true;
  return false;
}

/** The source that a stub describes, or the file itself if it is no stub. */
export function sourcePathOf(session: Session, path: string) {
  if (!isStub(path)) return path;
  const source = path.replace('-stubs/', '/').slice(0, -1);
  return [source, source.replace('/__init__.py', '.py')].find((each) => session.files.kindOf(each));
}

/** Whether CPython's source of a module defines a name that its stub leaves out, as stubs do with what is undocumented. */
export const isLeftOutOfStub = (session: Session, path: string, name: string) =>
  isStandard(path) && leftOutOfStubs[moduleNameOf(session, path)]?.includes(name) === true;
