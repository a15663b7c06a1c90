// Records what real Node's built-in modules export, for the sandbox to compare itself with.
// Run it with the Node version that src/core/limits.ts names: node scripts/record-node.js
import { writeFileSync } from 'node:fs';
import { builtinModules, createRequire } from 'node:module';

const require = createRequire(import.meta.url);
const load = (name) => require(name.replace(/^(node:)?/, 'node:'));

const exported = {};
for (const name of builtinModules.filter((name) => !name.startsWith('_'))) {
  const module = load(name);
  const names = Object.keys(module).filter((key) => !key.startsWith('_'));
  const isFunction = (key) => typeof module[key] === 'function';
  exported[name.replace('node:', '')] = {
    functions: names.filter(isFunction).join(' '),
    values: names.filter((key) => !isFunction(key)).join(' '),
  };
}

const { defaultCoreCipherList: _list, ...crypto } = load('crypto').constants;
const write = (name, value) =>
  writeFileSync(
    new URL(`../src/runtime/sandbox/guest/recorded/${name}.json`, import.meta.url),
    `${JSON.stringify(value, null, 2)}\n`,
  );
write('exports', exported);
write('globals', Object.getOwnPropertyNames(globalThis).sort().join(' '));
write('versions', process.versions);
// Every run downloads this file, and only some the next.
write('system', {
  os: load('os').constants,
  errors: Object.fromEntries(
    [...load('util').getSystemErrorMap()].map(([errno, [code, text]]) => [code, `${errno} ${text}`]),
  ),
});
write('constants', {
  fs: load('fs').constants,
  crypto,
  zlib: load('zlib').constants,
  http2: load('http2').constants,
  methods: load('http').METHODS,
  statusCodes: load('http').STATUS_CODES,
  hashes: load('crypto').getHashes().join(' '),
  ciphers: load('crypto').getCiphers().join(' '),
  curves: load('crypto').getCurves().join(' '),
  groups: Object.fromEntries(
    [1, 2, 5, 14, 15, 16, 17, 18].map((number) => [
      `modp${number}`,
      load('crypto').getDiffieHellman(`modp${number}`).getPrime('base64'),
    ]),
  ),
});
