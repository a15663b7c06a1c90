import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type BuildOptions, type OutputChunk } from 'rolldown';
import { isBuiltin } from '../src/packages/node/builtin-names.ts';
import type { Chunks, GuestCode, Pack } from '../src/runtime/sandbox/job.ts';
import { absentFromPage } from './absent-from-page.ts';
import { shortHash } from './short-hash.ts';

const ABSENT = 'virtual:absent-from-page';
const GUEST = fileURLToPath(new URL('../src/runtime/sandbox/guest/', import.meta.url));
export const BROTLI_FOLDER = join(dirname(createRequire(import.meta.url).resolve('brotli-wasm')), 'pkg.web');

export async function bundle(input: Record<string, string>, format: 'iife' | 'cjs') {
  const options: BuildOptions = {
    input,
    write: false,
    platform: 'browser',
    logLevel: 'silent',
    // The package's entry points all fetch their WebAssembly, which the sandbox cannot do.
    resolve: { alias: { 'brotli-wasm/web': join(BROTLI_FOLDER, 'brotli_wasm.js') } },
    plugins: [
      {
        name: ABSENT,
        resolveId: (id) => (id === ABSENT ? `\0${id}` : undefined),
        load: (id) =>
          id === `\0${ABSENT}` ? `export default ${JSON.stringify(absentFromPage())};` : undefined,
      },
      {
        name: 'builtins',
        // Libraries get the sandbox's own built-ins.
        resolveId(id, importer) {
          const name = importer?.includes('/node_modules/') ? id.replace(/\/$/, '') : id;
          if (isBuiltin(name)) return { id: name.replace(/^(node:)?/, 'node:'), external: true };
        },
      },
    ],
    // Names are kept, because programs print them: `<Buffer 00>`, `Readable {…}`.
    output: { format, exports: 'named', minify: { compress: false, mangle: false }, comments: false },
  };
  const { output } = await build(options);
  return new Map(output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file]] : [])));
}

/** What nearly every program asks for, and so is not worth a second download. */
const CORE_BUILTINS =
  'process console events util buffer path url timers timers.promises module tty os'.split(' ');

/** The chunks that `entries` load, other than the built-ins that they ask for by name. */
function reachedFrom(chunks: Map<string, OutputChunk>, entries: string[]) {
  const reached = new Set(entries.map((entry) => `${entry}.js`));
  for (const file of reached)
    for (const imported of chunks.get(file)!.imports) if (chunks.has(imported)) reached.add(imported);
  return reached;
}

/** The sandbox's inside, with a chunk for each built-in module. Every run has `core`, and gets the rest on need. */
export async function bundleGuest(): Promise<Record<'core' | 'view', GuestCode> & Record<Pack, Chunks>> {
  const builtins = Object.fromEntries(
    readdirSync(`${GUEST}node`)
      .filter((file) => file.endsWith('.ts'))
      .map((file) => [`node.${file.replace(/\.ts$/, '')}`, `${GUEST}node/${file}`]),
  );
  const parts = Object.fromEntries(
    ['main', 'harness', 'compilers', 'page'].map((name) => [name, `${GUEST}${name}.ts`]),
  );
  const [booting, viewing, chunks] = await Promise.all([
    bundle({ boot: `${GUEST}boot.ts` }, 'iife'),
    bundle({ view: `${GUEST}../../preview/view/main.ts` }, 'iife'),
    bundle({ ...parts, ...builtins }, 'cjs'),
  ]);

  const taken = new Set<string>();
  function pack(entries: string[]) {
    const files = [...reachedFrom(chunks, entries)].filter((file) => !taken.has(file) && taken.add(file));
    return Object.fromEntries(files.map((file) => [file, chunks.get(file)!.code]));
  }
  const boot = booting.get('boot.js')!.code;
  const core = pack(['main', ...CORE_BUILTINS.map((name) => `node.${name}`)]);
  const node = pack(Object.keys(builtins));
  const version = shortHash(JSON.stringify([boot, core]));
  return {
    core: { version, boot, chunks: core, elsewhere: Object.keys(node) },
    node,
    harness: pack(['harness', 'compilers']),
    page: pack(['page']),
    view: { version, boot: viewing.get('view.js')!.code, chunks: {}, elsewhere: [] },
  };
}
