import { readdirSync, readFileSync } from 'node:fs';
import fc from 'fast-check';
import { expect, test } from '../support/app.js';
import { runOnNode } from '../support/real-node.js';

const FOLDER = 'test/programs';
const FILES = Object.fromEntries(
  readdirSync(FOLDER, { recursive: true })
    .filter((path) => path.includes('.'))
    .map((path) => [path, readFileSync(`${FOLDER}/${path}`, 'utf8')]),
);

test('programs print and exit as they do on Node', async ({ warmWorkspace: workspace }) => {
  for (const [path, content] of Object.entries(FILES)) await workspace.value('write_file', { path, content });
  for (const path of Object.keys(FILES).filter((name) => !name.includes('/')))
    await test.step(path, async () => {
      const { stdout, exitCode } = runOnNode(FILES, path);
      const run = await workspace.value('run', { path });
      expect
        .soft(run, run.stderr)
        .toMatchObject({ exitCode, unsupported: [], ...(path !== 'test-runner.mjs' && { stdout }) });
    });
});

const text = fc.oneof(fc.string(), fc.string({ unit: 'binary' }));
const pathLike = fc
  .array(fc.constantFrom('/', '//', '.', '..', 'a', 'b.c', '.d', ' ', 'é'), { maxLength: 6 })
  .map((parts) => parts.join(''));
const encoding = fc.constantFrom('utf8', 'utf16le', 'latin1', 'ascii', 'hex', 'base64', 'base64url');

/** By name: generated arguments, and the source of a function of them. */
const PROPERTIES = {
  path: [
    [pathLike, pathLike],
    `(a, b) => [path.join(a, b), path.resolve('/', a, b), path.normalize(a), path.relative('/' + a, '/' + b), path.dirname(a), path.basename(a), path.extname(b), path.parse(a)]`,
  ],
  Buffer: [
    [text, encoding, encoding],
    `(text, from, to) => [Buffer.from(/hex|base64/.test(from) ? text.replace(/[^ -~]/g, '') : text, from).toString(to), Buffer.byteLength(text), Buffer.from(text).indexOf('a')]`,
  ],
  'decoding broken UTF-8': [[fc.array(fc.nat(255))], `(bytes) => Buffer.from(bytes).toString()`],
  inspect: [[fc.jsonValue({ maxDepth: 4 }), fc.nat(4)], `(value, depth) => util.inspect(value, { depth })`],
  hashes: [
    [fc.constantFrom('md5', 'sha1', 'sha256', 'sha512', 'sha3-256'), text, text],
    `(name, a, b) => [crypto.createHash(name).update(a).update(b).digest('hex'), crypto.createHmac(name, a).update(b).digest('base64')]`,
  ],
  'zlib round trips': [
    [text, fc.nat(50), fc.nat(9)],
    `(text, times, level) => [['gzip', 'gunzip'], ['deflate', 'inflate'], ['deflateRaw', 'inflateRaw']].map(([pack, unpack]) => String(zlib[unpack + 'Sync'](zlib[pack + 'Sync'](text.repeat(times), { level }))) === text.repeat(times))`,
  ],
};

test('built-ins agree with Node on generated input', async ({ warmWorkspace: workspace }) => {
  const imports = ['crypto', 'path', 'util', 'zlib']
    .map((name) => `import ${name} from 'node:${name}';`)
    .join('\n');
  for (const [name, [parts, source]] of Object.entries(PROPERTIES))
    await test.step(name, async () => {
      const inputs = JSON.stringify(fc.sample(fc.tuple(...parts), { seed: 7, numRuns: 150 }));
      const code = `${imports}\nfor (const input of JSON.parse(${JSON.stringify(inputs)})) console.log(JSON.stringify([(${source})(...input), input]));`;
      const expected = runOnNode({ 'main.js': code }, 'main.js').stdout.split('\n');
      expect(expected).toHaveLength(151);
      expect.soft((await workspace.value('run', { code })).stdout.split('\n')).toEqual(expected);
    });
});

test('what the sandbox lacks is named, and never blamed on the code', async ({
  warmWorkspace: workspace,
}) => {
  await workspace.value('install', { packages: ['grinder'] });
  const gaps = {
    'import { execSync } from "node:child_process"; execSync("ls");': /child_process/,
    'import dgram from "node:dgram"; try { dgram.createSocket("udp4"); } catch {}': /dgram/,
    'import "grinder";': /native addon \(grinder\)/,
  };
  for (const [code, gap] of Object.entries(gaps)) {
    const { verdict, run } = await workspace.value('verify', { code });
    expect([verdict, run.unsupported.join()]).toEqual(['unverified', expect.stringMatching(gap)]);
  }
  await workspace.value('write_file', { path: 'sum.js', content: `${'1 + '.repeat(20_000)}1;` });
  expect((await workspace.value('run', { path: 'sum.js' })).unsupported.join()).toContain('this long');
  const detection =
    'import child from "node:child_process"; console.log(typeof child.spawn, typeof globalThis.window);';
  expect(await workspace.value('run', { code: detection })).toMatchObject({
    stdout: 'function undefined\n',
    unsupported: [],
  });
});
