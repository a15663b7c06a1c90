import { createHash } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build, type BuildOptions } from 'rolldown';
import { isBuiltin } from '../src/packages/node/builtin-names.ts';
import type { GuestCode } from '../src/runtime/sandbox/job.ts';

const GUEST = fileURLToPath(new URL('../src/runtime/sandbox/guest/', import.meta.url));
export const BROTLI_FOLDER = join(dirname(createRequire(import.meta.url).resolve('brotli-wasm')), 'pkg.web');

async function bundle(input: Record<string, string>, format: 'iife' | 'cjs') {
  const options: BuildOptions = {
    input,
    write: false,
    platform: 'browser',
    logLevel: 'silent',
    // The package's entry points all fetch their WebAssembly, which the sandbox cannot do.
    resolve: { alias: { 'brotli-wasm/web': join(BROTLI_FOLDER, 'brotli_wasm.js') } },
    plugins: [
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
  return Object.fromEntries(
    output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.code]] : [])),
  );
}

/** The sandbox's inside, with a chunk for each built-in module. */
export async function bundleGuest(): Promise<GuestCode> {
  const builtins = readdirSync(`${GUEST}node`)
    .filter((file) => file.endsWith('.ts'))
    .map((file) => [`node.${file.replace(/\.ts$/, '')}`, `${GUEST}node/${file}`]);
  const [boot, chunks] = await Promise.all([
    bundle({ boot: `${GUEST}boot.ts` }, 'iife'),
    bundle({ main: `${GUEST}main.ts`, ...Object.fromEntries(builtins) }, 'cjs'),
  ]);
  const version = createHash('sha256')
    .update(JSON.stringify([boot, chunks]))
    .digest('hex')
    .slice(0, 12);
  return { version, boot: boot['boot.js']!, chunks };
}
