import { dirname, join } from 'pathe';
import semver from 'semver';
import { Failure, hasCode } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import type { Installation } from '../packages/installer.ts';
import { isWithheld } from '../packages/lockfile.ts';
import { splitSpecifier } from '../packages/names.ts';
import type { Packages } from '../packages/service.ts';
import { parseSpec, splitAtVersion } from '../packages/spec.ts';
import { readPastedCode } from '../pasted/code.ts';
import { isDataFile } from '../pasted/file-names.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { isSourceFile } from '../symbols/project.ts';
import { localFileOf, usualAliases } from '../symbols/setting/specifiers.ts';
import type { Compiler } from '../verify/compiler.ts';
import { finding } from '../verify/finding.ts';
import type { JudgedPart, PastedPart } from '../verify/judgement.ts';
import { projectOf, type Setting } from '../verify/subject.ts';
import { assertFits, fileNotFound } from './contents.ts';
import type { Folder } from './folder.ts';
import { nameBesideFiles, openInPlace, readiedOnDisk } from './open-on-disk.ts';
import { workspacePath } from './paths.ts';
import type { Opened, Source } from './source.ts';
import { surroundingsOfRun } from './surroundings.ts';

export const partAt = <Part extends JudgedPart>(parts: Part[], line = 1) =>
  parts.findLast(({ spans }) => spans.some(([first, last]) => line >= first && line <= last)) ?? parts[0]!;

export function assertOneProgram(parts: { redeclares?: string }[]) {
  const twice = parts.find(({ redeclares }) => redeclares)?.redeclares;
  if (twice)
    throw new Failure(
      'INVALID_INPUT',
      `The text has ${parts.length} code blocks, and more than one declares "${twice}", so they are not one program. Give one block at a time.`,
    );
}

export function assertFewPrograms({ length }: unknown[]) {
  if (length > LIMITS.pastedParts)
    throw Failure.advising(
      'LIMIT_EXCEEDED',
      `The text has ${length} separate programs, and the limit is ${LIMITS.pastedParts}.`,
      { tools: 'Give fewer, or name one with block.', screen: 'Split it into several files.' },
    );
}

/** The text that a source stands for, and the workspace's files, with that one among them if it is on disk. */
export function textOf({ files: own }: Setting, { code, path }: Source, disk?: Folder) {
  const named = path === undefined ? undefined : workspacePath(path);
  const isOnDisk = named !== undefined && !Object.hasOwn(own, named) && disk?.has(named) === true;
  const files = isOnDisk ? { ...own, [named]: disk!.read(named) } : own;
  if (named && !Object.hasOwn(files, named)) throw fileNotFound(named);
  if (named && isDataFile(named))
    throw new Failure('INVALID_INPUT', `${named} is not a file of code. Choose the code that uses it.`);
  const text = named ? files[named]! : code!;
  assertFits('The code', text);
  return { named, text, files, isOnDisk };
}

/** The one program to run, for a tool that cannot give an answer for each. */
export function soleSubjectOf({ parts }: Opened) {
  assertOneProgram(parts);
  return (parts.findLast((part) => !isImported(part, parts)) ?? parts.at(-1)!).subject;
}

/** Whether another of the files in a text imports this one. */
export function isImported({ subject: { path, files } }: PastedPart, parts: PastedPart[]) {
  const has = (file: string) => Object.hasOwn(files, file);
  return parts.some(({ subject: other }) =>
    specifiersIn(other.files[other.path]!).some(
      (each) => localFileOf(has, other.path, each, usualAliases(''))?.path === path,
    ),
  );
}

export function isMetBy({ dependencies }: Installation, spec: string) {
  const { alias, range } = parseSpec(spec);
  const installed = dependencies.find(({ name }) => name === alias);
  return installed && (range === '*' || semver.satisfies(installed.version, range));
}

/** Turns a tool's input into what the verifier judges, with `notes` on what that took. */
export function createSourceOpener(
  install: Packages['install'],
  compiler: Compiler,
  disk?: Folder,
  byAgent = false,
) {
  /** The files of one answer are of one project, so a helper has the target of the page that imports it. */
  async function shareTarget(parts: PastedPart[]) {
    for (const helper of parts.filter(({ name, subject }) => name && (subject.target ?? 'auto') === 'auto'))
      for (const { subject } of parts.filter((other) => isImported(helper, [other]))) {
        const target = await compiler.targetName(projectOf(subject), subject.path);
        if (target !== 'node') helper.subject.target = 'bundler';
      }
  }

  /** The packages that the code itself asks for serve this call only: checking code never changes a workspace. */
  async function borrow(own: Installation, specs: string[], legacyPeerDeps?: boolean, signal?: AbortSignal) {
    const add = specs.filter(
      (spec) => !isMetBy(own, spec) && !isWithheld(own.lockfile, parseSpec(spec).name),
    );
    if (!add.length) return { installation: own, notes: [] };
    try {
      const installation = await install({ lockfile: own.lockfile, add, legacyPeerDeps }, undefined, signal);
      const taken = installation.dependencies.filter(({ name }) =>
        add.some((spec) => parseSpec(spec).alias === name),
      );
      const notes = taken.map(({ name, version, warnings = [] }) => {
        const owner = `${name}@${version}`;
        return finding('borrowed-package', { owner, detail: warnings.join(' ') }, { install: owner });
      });
      return { installation, notes };
    } catch (error) {
      if (!hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND')) throw error;
      return { installation: own, notes: [finding('cannot-install', { detail: error.message })] };
    }
  }

  return async function open(
    setting: Setting,
    given: Source,
    { signal, mayBorrow = true }: { signal?: AbortSignal; mayBorrow?: boolean },
  ): Promise<Opened> {
    const { installation, surroundings } = setting;
    const source = { ...given, ...surroundingsOfRun(surroundings, given, byAgent) };
    const { target, fragment, env, routes, block } = source;
    const { named, text, files, isOnDisk } = textOf(setting, source, disk);
    const inPlace = isOnDisk && (await openInPlace(disk!, { installation, files }, named!, source));
    if (inPlace) return inPlace;

    const { pieces, data, specs, isMarkdown, legacyPeerDeps } = readPastedCode(text);
    const holder = named && isSourceFile(named) ? named : undefined;
    const folder = named ? disk?.root : disk?.folderFor(pieces.flatMap((piece) => specifiersIn(piece.text)));
    const usual = join(dirname(named ?? ''), 'main.ts');
    const host = holder ?? (disk ? nameBesideFiles(disk, folder!, usual, pieces) : usual);
    const { [holder ?? '']: _pasted, ...others } = files;
    const installed = installation.dependencies.map(({ name }) => name);
    const isFile = Boolean(holder) && !isMarkdown;
    const arranged = await compiler.arrange(
      pieces,
      { path: host, isFile, paths: Object.keys(others), installed },
      block,
    );
    if (!arranged.length)
      throw new Failure(
        'INVALID_INPUT',
        block
          ? `Line ${block} is in no block of code.`
          : 'The text has fenced blocks, but none of TypeScript or JavaScript.',
      );
    const chosen = arranged.filter(({ isChosen }) => isChosen);
    assertFewPrograms(chosen);

    // A document's install lines are for all of it, and one block takes only what it imports and the workspace lacks.
    const lacking = chosen
      .flatMap(({ code }) => specifiersIn(code))
      .map((each) => splitSpecifier(each).name)
      .filter((name) => !installed.includes(name));
    const wanted = block
      ? specs.filter((spec) => lacking.some((name) => `${spec}@`.startsWith(`${name}@`)))
      : specs;
    const unmet = [];
    for (const spec of mayBorrow ? wanted : [])
      if (parseSpec(spec).alias !== source.holds && !(await disk?.provides(spec, folder!, host)))
        unmet.push(spec);
    const borrowed = await borrow(installation, unmet, legacyPeerDeps, signal);
    const shown = Object.entries(data).map(([name, content]) => [join(dirname(host), name), content]);

    const parts = chosen.map((part) => {
      // Of two versions of a file, a part sees the nearest one before it.
      const at = arranged.indexOf(part);
      const beside = [...arranged.slice(at + 1).reverse(), ...arranged.slice(0, at)].filter(
        ({ isNamed }) => isNamed,
      );
      const pasted = [...beside, part].map(({ path, code }) => [path, code]);
      const { path, spans, isExcerpt, redeclares, isNamed } = part;
      const all = { ...others, ...Object.fromEntries([...shown, ...pasted]) };
      const subject = {
        installation: borrowed.installation,
        files: all,
        path,
        target,
        fragment,
        env,
        routes,
        // A manual's block may be a signature or a sketch, and how it parses is no matter of an API.
        isExcerpt: isExcerpt || (source.apisOnly && isMarkdown),
        folder,
      };
      return {
        subject,
        spans,
        redeclares,
        name: isNamed ? path : undefined,
        pasted: pasted.map(([name]) => name!),
      };
    });
    const opened = disk
      ? await readiedOnDisk(disk, { parts, notes: borrowed.notes }, source)
      : { parts, notes: borrowed.notes };
    await shareTarget(parts);
    const isOtherVersion = (spec: string) =>
      installed.includes(splitAtVersion(spec)[0]) && !isMetBy(installation, spec);
    return { ...opened, wantsOtherVersion: !mayBorrow && specs.some(isOtherVersion) };
  };
}
