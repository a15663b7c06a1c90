import { strToU8, zipSync } from 'fflate';
import { fromBase64 } from '../core/base64.ts';
import { manifestsIn, npmProject } from '../packages/lockfile.ts';
import { readPastedCode } from '../pasted/code.ts';
import { isSourceFile } from '../symbols/project.ts';
import { projectOf } from '../verify/subject.ts';
import { isMetBy } from '../workspace/open-source.ts';
import type { Services } from '../workspace/services.ts';
import type { Session } from './format.ts';

/** It runs TypeScript and TSX on every Node, where Node's own type stripping needs 22.18 and refuses enums. */
const RUNNER = 'tsx';

const REQUIRE =
  "import { createRequire } from 'node:module';\nconst require = createRequire(import.meta.url);\n";

/** The workspace takes a whole chat answer, and `require` beside `import`. Node takes neither. */
function forNode(path: string, text: string) {
  const { code } = readPastedCode(text);
  const needsRequire =
    !/\.c[jt]s$/.test(path) && /(?<![.\w])require\(/.test(code) && !/\bcreateRequire\b/.test(code);
  return (needsRequire ? REQUIRE : '') + code;
}

/** A zip of a project that runs with `npm ci && npm start`, on exactly the session's versions. */
export async function projectZip(session: Session, { packages, compiler }: Services) {
  const sources = Object.keys(session.files).filter(isSourceFile);
  const entry = sources.find((path) => path === session.open) ?? sources[0] ?? 'main.ts';
  const pasted = sources.map((path) => readPastedCode(session.files[path]!));
  const asked = pasted.flatMap(({ specs }) => specs);
  const own = await packages.install({ lockfile: session.lockfile, pins: session.pins });
  const add = [...asked, RUNNER].filter((spec) => !isMetBy(own, spec));
  const legacyPeerDeps = pasted.find(
    ({ specs, legacyPeerDeps }) => legacyPeerDeps !== undefined && specs.some((spec) => add.includes(spec)),
  )?.legacyPeerDeps;
  const installation = await packages.install({
    lockfile: own.lockfile,
    pins: session.pins,
    add,
    legacyPeerDeps,
  });
  const { manifest, lockfile, npmrc } = npmProject(installation.lockfile);
  const code = { [entry]: readPastedCode(session.files[entry] ?? '').code };
  const inferred = await compiler.inferredOptions(
    projectOf({ installation, files: { ...session.files, ...code } }),
    entry,
  );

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
  for (const [path, text] of Object.entries(session.files))
    files[path] = strToU8(isSourceFile(path) ? forNode(path, text) : text);
  // The name reaches a shell, so only a plain one is written there.
  const isPlain = /^\w[\w./-]*$/.test(entry);
  if (!isPlain) files['__start__.ts'] = strToU8(`import ${JSON.stringify(`./${entry}`)};\n`);
  const json = (value: object) => strToU8(`${JSON.stringify(value, null, 2)}\n`);
  const scripts = { start: `${RUNNER} ${isPlain ? entry : '__start__.ts'}` };
  return zipSync({
    'tsconfig.json': json({
      compilerOptions: {
        strict: true,
        module: 'nodenext',
        jsx: 'react-jsx',
        noEmit: true,
        allowImportingTsExtensions: true,
        ...inferred,
      },
    }),
    ...files,
    'package.json': json({ ...manifest, ...root, scripts }),
    'package-lock.json': json(lockfile),
    // As in the workspace, no install script runs.
    '.npmrc': strToU8(`ignore-scripts=true\n${npmrc}`),
  });
}
