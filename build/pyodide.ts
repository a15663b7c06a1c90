import { readdirSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { fileURLToPath } from 'node:url';
import type { EngineFile } from '../src/python/runtime/job.ts';
import type { GuestCode } from '../src/runtime/sandbox/job.ts';
import { bundle } from './guest.ts';
import { shortHash } from './short-hash.ts';

const GUEST = fileURLToPath(new URL('../src/python/runtime/guest/', import.meta.url));

const fromPyodide = (file: string) => readFileSync(createRequire(import.meta.url).resolve(`pyodide/${file}`));

const notice = (
  version: string,
) => `The files named pyodide-loader, pyodide-glue, pyodide-engine and pyodide-stdlib are those of
Pyodide ${version}, unchanged. Its source is at https://github.com/pyodide/pyodide.

Pyodide is subject to the terms of the Mozilla Public License, v. 2.0. If a copy of the MPL was not
distributed with this file, You can obtain one at https://mozilla.org/MPL/2.0/.

It contains CPython, which is copyright of the Python Software Foundation and is used under the
PSF License Agreement: https://docs.python.org/3/license.html.
`;

/** Pyodide's files, and our own code that runs on it: the worker's script, with the Python files as its chunks. */
export async function pyodideAssets() {
  const { version: release } = JSON.parse(fromPyodide('package.json').toString()) as { version: string };
  const boot = (await bundle({ boot: `${GUEST}boot.ts` }, 'iife')).get('boot.js')!.code;
  const chunks = Object.fromEntries(
    readdirSync(`${GUEST}python`)
      .filter((file) => /\.(py|json)$/.test(file))
      .map((file) => [file, readFileSync(`${GUEST}python/${file}`, 'utf8')]),
  );
  // Pyodide checks this part of its lock file. The rest lists packages that it would fetch from elsewhere.
  const { info } = JSON.parse(fromPyodide('pyodide-lock.json').toString()) as { info: object };
  chunks['lock.json'] = JSON.stringify({ info, packages: {} });
  const guest: GuestCode = {
    version: `${release}+${shortHash(JSON.stringify([boot, chunks]))}`,
    boot,
    chunks,
    elsewhere: [],
  };
  const engine: Record<EngineFile, Uint8Array> = {
    'loader.js': fromPyodide('pyodide.mjs'),
    'glue.js': fromPyodide('pyodide.asm.mjs'),
    'engine.wasm': fromPyodide('pyodide.asm.wasm'),
    'stdlib.zip': fromPyodide('python_stdlib.zip'),
  };
  return { guest, ...engine, 'NOTICE.txt': Buffer.from(notice(release)) };
}
