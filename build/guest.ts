import { readdirSync } from 'node:fs';
import { fileURLToPath } from 'node:url';
import { build, type BuildOptions } from 'rolldown';
import { isBuiltin } from '../src/packages/node/builtin-names.ts';
import type { GuestCode } from '../src/runtime/sandbox/job.ts';

const GUEST = fileURLToPath(new URL('../src/runtime/sandbox/guest/', import.meta.url));

async function bundle(input: Record<string, string>, format: 'iife' | 'cjs') {
  const options: BuildOptions = {
    input,
    write: false,
    platform: 'browser',
    logLevel: 'silent',
    plugins: [
      {
        name: 'builtins',
        // Libraries get the sandbox's own built-ins. A trailing slash asks for the npm package instead.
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
  return Object.fromEntries(output.flatMap((file) => (file.type === 'chunk' ? [[file.fileName, file.code]] : [])));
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
  return { boot: boot['boot.js']!, chunks };
}
