import { Failure, onScreen } from '../../core/failure.ts';
import { isPythonFile } from '../../core/language.ts';
import { LIMITS, megabytes } from '../../core/limits.ts';
import { decodeProjectFile, isPythonProjectFile } from '../../python/packages/project-file-names.ts';
import { asForeign, newSession, parseJson, parseSession, type Session } from '../../session/format.ts';
import { sessionFromProject } from '../../session/from-project.ts';
import { languageOfPath } from '../../workspace/languages.ts';
import { readText } from '../host/read-file.ts';
import type { Sessions } from '../state/sessions.svelte.ts';

/** Browsers name a second download `package (1).json`. */
const PACKAGE_JSON = /^package( ?\(\d+\))?\.json$/i;
const PACKAGE_LOCK = /^(package-lock|npm-shrinkwrap)( ?\(\d+\))?\.json$/i;
/** Browsers drop the dot of a file that they download. */
const NPMRC = /^[._]?npmrc( ?\(\d+\))?(\.txt)?$/i;
const OTHER_LOCK = /^(yarn\.lock|pnpm-lock\.yaml|bun\.lockb?)$/i;
const TARBALL = /\.(tgz|tar\.gz)$/i;

function assertSize({ name, size }: File) {
  const limit = TARBALL.test(name) ? LIMITS.privateTarballBytes : LIMITS.sessionBytes;
  if (size > limit)
    throw new Failure('LIMIT_EXCEEDED', `${name} is larger than the limit of ${megabytes(limit)}.`);
}

const ownName = ({ name }: File) => name.replace(/ ?\(\d+\)(?=\.\w+$)/, '');

async function withPythonFrom(files: File[], before: { session: Session; note?: string }) {
  const { withPythonProject } = await import('../../session/python-project.ts');
  const texts = await Promise.all(
    files.map(async (file) => [ownName(file), decodeProjectFile(new Uint8Array(await file.arrayBuffer()))]),
  );
  const { session, note } = withPythonProject(before.session, Object.fromEntries(texts));
  return { session, note: [before.note, note].filter(Boolean).join(' ') || undefined };
}

/** Takes what was dropped or chosen: a session, the files that list a project's packages, tarballs, and code. */
export async function importFiles(sessions: Sessions, files: File[]) {
  files.forEach(assertSize);
  const named = (pattern: RegExp) => files.find(({ name }) => pattern.test(name));
  const [manifest, lockfile, otherLock, npmrc] = [PACKAGE_JSON, PACKAGE_LOCK, OTHER_LOCK, NPMRC].map(named);
  if (otherLock)
    throw new Failure(
      'INVALID_INPUT',
      `Only npm's lockfile can be imported here, and not ${otherLock.name}. Make one in the project with: npm install --package-lock-only`,
    );
  if (lockfile && !manifest)
    throw new Failure(
      'INVALID_INPUT',
      'A lockfile cannot be imported alone. Choose it together with its package.json.',
    );
  if (npmrc && !manifest)
    throw new Failure(
      'INVALID_INPUT',
      'An .npmrc cannot be imported alone. Choose it together with its package.json.',
    );
  const ofPython = files.filter((file) => isPythonProjectFile(ownName(file)));
  if (manifest || ofPython.length) {
    const ofNpm = manifest
      ? sessionFromProject(
          await readText(manifest),
          lockfile && (await readText(lockfile)),
          { 'main.ts': '' },
          npmrc && (await readText(npmrc)),
        )
      : {
          note: undefined,
          session: newSession(
            'Python project',
            files.some(({ name }) => isPythonFile(name)) ? {} : { 'main.py': '' },
          ),
        };
    const { session, note } = ofPython.length ? await withPythonFrom(ofPython, ofNpm) : ofNpm;
    if (!(await sessions.open(session, { note, keep: true }))) return;
  }

  const problems: string[] = [];
  for (const file of files.filter(
    (each) => ![manifest, lockfile, ...ofPython].includes(each) && !NPMRC.test(each.name),
  ))
    await importOne(sessions, file).catch((error: unknown) =>
      problems.push(`${file.name} was left out. ${onScreen(error)}`),
    );
  if (problems.length) throw new Failure('INVALID_INPUT', problems.join('\n'));
}

async function importOne(sessions: Sessions, file: File) {
  if (TARBALL.test(file.name))
    return sessions.playground!.packages.installTarball(new Uint8Array(await file.arrayBuffer()));
  const text = await readText(file);
  if (languageOfPath(file.name) || /\.md$/i.test(file.name))
    return sessions.playground!.show(text, file.name);
  await sessions.open(asForeign(parseSession(parseJson(file.name, text))), { keep: true });
}
