import semver from 'semver';
import { Failure, hasCode } from '../core/failure.ts';
import type { Installation } from '../packages/installer.ts';
import type { Packages } from '../packages/service.ts';
import { parseSpec } from '../packages/spec.ts';
import { isSourceFile } from '../symbols/project.ts';
import type { Compiler } from '../verify/compiler.ts';
import { finding, type Finding } from '../verify/finding.ts';
import type { Setting, Subject } from '../verify/subject.ts';
import { assertFits, fileNotFound } from './contents.ts';
import { readPastedCode } from './pasted-code.ts';
import { workspacePath } from './paths.ts';

/** Code given in the call, or a file of the workspace. */
export interface Source {
  code?: string;
  path?: string;
}

export function isMetBy({ dependencies }: Installation, spec: string) {
  const { alias, range } = parseSpec(spec);
  const installed = dependencies.find(({ name }) => name === alias);
  return installed && (range === '*' || semver.satisfies(installed.version, range));
}

/** Turns a tool's input into what the verifier judges, with `notes` on what that took. */
export function createSourceOpener(install: Packages['install'], compiler: Compiler) {
  async function assertOneProgram(blocks: string[]) {
    if (blocks.length < 2) return;
    const names = (await Promise.all(blocks.map((block) => compiler.topLevelNames(block)))).flat();
    const twice = names.find((name, at) => names.indexOf(name) !== at);
    if (twice)
      throw new Failure(
        'INVALID_INPUT',
        `The text has ${blocks.length} code blocks, and more than one declares "${twice}", so they are not one program. Give one block at a time.`,
      );
  }

  /** The packages that the code itself asks for serve this call only: checking code never changes a workspace. */
  async function borrow(own: Installation, specs: string[], signal?: AbortSignal) {
    const add = specs.filter((spec) => !isMetBy(own, spec));
    if (!add.length) return { installation: own, notes: [] };
    try {
      const installation = await install({ lockfile: own.lockfile, add }, undefined, signal);
      const taken = installation.dependencies.filter(({ name }) =>
        add.some((spec) => parseSpec(spec).alias === name),
      );
      const notes = taken.map(({ name, version, warnings = [] }) => {
        const note = finding(
          'borrowed-package',
          { detail: `${name}@${version}` },
          { install: `${name}@${version}` },
        );
        return { ...note, message: [note.message, ...warnings].join(' ') };
      });
      return { installation, notes };
    } catch (error) {
      if (!hasCode(error, 'PACKAGE_NOT_FOUND', 'VERSION_NOT_FOUND')) throw error;
      return { installation: own, notes: [finding('cannot-install', { detail: error.message })] };
    }
  }

  return async function open(
    { installation, files }: Setting,
    source: Source,
    { signal, mayBorrow = true }: { signal?: AbortSignal; mayBorrow?: boolean },
  ): Promise<{ subject: Subject; notes: Finding[] }> {
    const named = source.path === undefined ? undefined : workspacePath(source.path);
    if (named && !Object.hasOwn(files, named)) throw fileNotFound(named);
    const text = named ? files[named]! : source.code!;
    assertFits('The code', text);

    const { code, blocks, specs } = readPastedCode(text);
    if (!blocks.length)
      throw new Failure('INVALID_INPUT', 'The text has fenced blocks, but none of TypeScript or JavaScript.');
    await assertOneProgram(blocks);
    const path = await pathFor(named, code);
    const borrowed = await borrow(installation, mayBorrow ? specs : [], signal);
    return {
      subject: { installation: borrowed.installation, files: { ...files, [path]: code }, path },
      notes: borrowed.notes,
    };
  };

  async function pathFor(named: string | undefined, code: string) {
    const path = named && isSourceFile(named) ? named : 'main.ts';
    const needsJsx = path.endsWith('.ts') && /<\/|\/>/.test(code) && (await compiler.needsJsx(code));
    return needsJsx ? `${path}x` : path;
  }
}
