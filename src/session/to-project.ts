import { strToU8, zipSync } from 'fflate';
import { fromBase64 } from '../core/base64.ts';
import { emptyInstallation } from '../packages/installer.ts';
import { declaredIn, isWithheld, manifestsIn, npmProject } from '../packages/lockfile.ts';
import { parseSpec } from '../packages/spec.ts';
import { readPastedCode } from '../pasted/code.ts';
import { isDataFile } from '../pasted/file-names.ts';
import { specifiersIn } from '../pasted/imports.ts';
import { isSourceFile } from '../symbols/project.ts';
import { ASSET, isAsset } from '../symbols/setting/specifiers.ts';
import { projectOf } from '../verify/subject.ts';
import { languageOfPath, languagesOf } from '../workspace/languages.ts';
import { isMetBy } from '../workspace/open-source.ts';
import type { Services } from '../workspace/services.ts';
import { createWorkspace } from '../workspace/workspace.ts';
import type { Session } from './format.ts';
import { runnableFiles } from './runnable-files.ts';

/** It runs TypeScript and TSX on every Node, where Node's own type stripping needs 22.18 and refuses enums. */
const RUNNER = 'tsx';

const ASSET_HOOKS = `// Node cannot import styles and images. These hooks give each the value that a bundler would.
import { readFileSync } from 'node:fs';
import { register } from 'node:module';
import { isMainThread } from 'node:worker_threads';

if (isMainThread) register(import.meta.url);

export function resolve(specifier, context, nextResolve) {
  const [path, query] = specifier.split('?');
  if (!${ASSET}.test(path) && query !== 'raw') return nextResolve(specifier, context);
  const value = /\\.module\\.\\w+$/.test(path)
    ? 'new Proxy({}, { get: (_styles, name) => String(name) })'
    : JSON.stringify(query === 'raw' ? readFileSync(new URL(path, context.parentURL), 'utf8') : path);
  return { url: \`data:text/javascript,export default \${encodeURIComponent(value)}\`, shortCircuit: true };
}
`;

/** The session's packages, with the runner and with what the install lines in `paths` ask for. */
async function installFor({ lockfile, files }: Session, paths: string[], { install }: Services['packages']) {
  const pasted = paths.map((path) => readPastedCode(files[path]!));
  const own = await install({ lockfile });
  const add = [...pasted.flatMap(({ specs }) => specs), RUNNER].filter(
    (spec) => !isMetBy(own, spec) && !isWithheld(lockfile, parseSpec(spec).name),
  );
  const legacyPeerDeps = pasted.find(
    ({ specs, legacyPeerDeps }) => legacyPeerDeps !== undefined && specs.some((spec) => add.includes(spec)),
  )?.legacyPeerDeps;
  return install({ lockfile: own.lockfile, add, legacyPeerDeps });
}

/** A project that runs with `npm ci && npm start`, on exactly the session's versions. */
async function npmProjectFiles(session: Session, services: Services) {
  const sources = Object.keys(session.files).filter(isSourceFile);
  const mayStart = [session.open, session.recorded?.path, ...sources, ...Object.keys(session.files)];
  const hasCode = (path = '') =>
    Object.hasOwn(session.files, path) &&
    !isDataFile(path) &&
    readPastedCode(session.files[path]!).pieces.length > 0;
  const opened = mayStart.find(hasCode) ?? 'main.ts';
  const given = { [opened]: '', ...session.files };
  // Of two install lines for one package, the later one holds.
  const installation = await installFor(
    { ...session, files: given },
    [...sources, opened],
    services.packages,
  );
  const workspace = createWorkspace(services, { runtime: 'sandbox' });
  workspace.contents.replace({ files: given, installation });
  const { files: texts, entry } = await runnableFiles(workspace, opened);
  const inferred = await services.compiler.inferredOptions(
    projectOf({ installation, files: texts, target: session.target }),
    entry,
  );
  const { manifest, lockfile, npmrc } = npmProject(installation.lockfile);

  const root = lockfile.packages[''];
  const files: Record<string, Uint8Array> = {};
  for (const [path, { name, version, integrity }] of manifestsIn(lockfile)) {
    const tarball = session.tarballs[integrity];
    if (!tarball) continue;
    const file = `vendor/${name.replace(/\W/g, '-')}-${version}.tgz`;
    files[file] = fromBase64(tarball);
    root.dependencies![name] = `file:${file}`;
    Object.assign(installation.lockfile.packages[path]!, { resolved: `file:${file}` });
  }
  for (const [path, text] of Object.entries(texts)) files[path] = strToU8(text);
  const json = (value: object) => strToU8(`${JSON.stringify(value, null, 2)}\n`);
  const command = [RUNNER];
  // The session's own tsconfig.json may leave JSX to a bundler, or may not cover the code.
  const config = 'tsconfig.json' in texts ? 'tsconfig.start.json' : 'tsconfig.json';
  if (config !== 'tsconfig.json') command.push('--tsconfig', config);
  const usual = {
    strict: true,
    module: 'nodenext',
    allowJs: true,
    noEmit: true,
    allowImportingTsExtensions: true,
  };
  files[config] = json({ compilerOptions: { ...usual, ...inferred } });
  if (Object.entries(texts).some(([path, text]) => isSourceFile(path) && specifiersIn(text).some(isAsset))) {
    files['__assets__.mjs'] = strToU8(ASSET_HOOKS);
    command.push('--import', './__assets__.mjs');
  }
  // The name reaches a shell, so only a plain one is written there.
  const isPlain = /^\w[\w./-]*$/.test(entry);
  if (!isPlain) files['__start__.ts'] = strToU8(`import ${JSON.stringify(`./${entry}`)};\n`);
  const scripts = { start: [...command, isPlain ? entry : '__start__.ts'].join(' ') };
  return {
    ...files,
    'package.json': json({ ...manifest, ...root, scripts }),
    'package-lock.json': json(lockfile),
    // As in the workspace, no install script runs.
    '.npmrc': strToU8(`ignore-scripts=true\n${npmrc}`),
  };
}

/** A zip of the session as a project of npm's, of pip's or of both. */
export async function projectZip(session: Session, services: Services) {
  const { files, python, lockfile } = session;
  const setting = { files, installation: emptyInstallation() };
  const code = Object.keys(files).filter(
    (path) => languageOfPath(path) || (path === session.open && !isDataFile(path)),
  );
  const inPython = code.filter((path) => languagesOf(setting, { path }).includes('python'));
  if (!python && !inPython.length) return zipSync(await npmProjectFiles(session, services));

  const inTypeScript = code.filter(
    (path) => files[path]!.trim() && languagesOf(setting, { path }).includes('typescript'),
  );
  const rest = Object.entries(files).filter(
    ([path]) => !inPython.includes(path) || inTypeScript.includes(path),
  );
  const { pythonProjectFiles } = await import('./python-project.ts');
  const encoded = (texts: [string, string][]) =>
    Object.fromEntries(texts.map(([path, text]) => [path, strToU8(text)]));
  return zipSync({
    ...(inTypeScript.length || declaredIn(lockfile).length
      ? await npmProjectFiles({ ...session, files: Object.fromEntries(rest) }, services)
      : encoded(rest)),
    ...encoded(Object.entries(await pythonProjectFiles(session, inPython, services))),
  });
}
