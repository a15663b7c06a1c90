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
write('constants', {
  os: load('os').constants,
  fs: load('fs').constants,
  crypto,
  zlib: load('zlib').constants,
  http2: load('http2').constants,
  errors: Object.fromEntries(
    [...load('util').getSystemErrorMap()].map(([errno, [code, text]]) => [code, `${errno} ${text}`]),
  ),
  methods: load('http').METHODS,
  statusCodes: load('http').STATUS_CODES,
  hashes: load('crypto').getHashes().join(' '),
  ciphers: load('crypto').getCiphers().join(' '),
});
