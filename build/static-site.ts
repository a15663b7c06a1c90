import { readFileSync } from 'node:fs';
import { build } from 'rolldown';
import type { Plugin, Rolldown } from 'vite';
import { headersFor } from '../src/cli/headers.ts';
import { shortHash } from './short-hash.ts';

/** Models, registries and captured URLs are the user's to name, so connections cannot be listed. Scripts can. */
const POLICY = [
  "default-src 'none'",
  "script-src 'self' 'wasm-unsafe-eval'",
  "worker-src 'self' blob:",
  // Monaco and xterm write their styles into the page.
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "font-src 'self' data:",
  'connect-src * blob: data:',
  "frame-src 'self' https:",
  "base-uri 'none'",
  "form-action 'none'",
].join('; ');

/** Named one by one, because some hosts join the values of rules that overlap. Some also drop `.html`. */
const PATHS =
  '/ /index.html /embed /embed.html /sandbox /sandbox.html /preview /preview.html /embed.js /knock.js /sw.js /config.json /assets/*'.split(
    ' ',
  );

/** Vercel reads its file from the root of what is deployed, and never from a build's output. */
export const vercelHeaders = () =>
  PATHS.map((path) => ({
    source: path.replace('*', '(.*)'),
    headers: Object.entries(headersFor(path)).map(([key, value]) => ({ key, value })),
  }));

function headerFiles() {
  const lines = (path: string) =>
    Object.entries(headersFor(path))
      .map(([name, value]) => `  ${name}: ${value}\n`)
      .join('');
  return {
    _headers: PATHS.map((path) => `${path}\n${lines(path)}`).join(''),
    // For deploying the built folder by itself. A deployment from Git reads the one at the repository's root.
    'vercel.json': JSON.stringify({ headers: vercelHeaders() }, null, 2),
  };
}

async function embedScript() {
  const { output } = await build({
    input: 'src/embed/script.ts',
    write: false,
    output: { format: 'iife', minify: true },
  });
  return output[0].code;
}

/** The built files, less the chunks that only Python's lead to. The bundler names those after any module in them. */
function withoutPythonsChunks(bundle: Rolldown.OutputBundle) {
  const chunks = Object.values(bundle).filter((file) => file.type === 'chunk');
  const reached = new Set(chunks.filter(({ isEntry }) => isEntry).map(({ fileName }) => fileName));
  for (const name of reached) {
    const { imports = [], dynamicImports = [] } = chunks.find(({ fileName }) => fileName === name) ?? {};
    for (const next of [...imports, ...dynamicImports]) if (!next.includes('/python-')) reached.add(next);
  }
  return Object.keys(bundle).filter((name) => bundle[name]!.type === 'asset' || reached.has(name));
}

/** Few need the models' engines, the search library, the tooling of Vue and Svelte, the sandbox's page or Python, so each is kept only once it has been used. */
function serviceWorker(built: string[]) {
  const files = [
    './',
    'embed.html',
    'sandbox.html',
    'preview.html',
    'config.json',
    'knock.js',
    'icon.svg',
    ...built.filter((name) =>
      /^assets\/(?!wllama.*wasm|ort[-.]|embedder-|lexical-|python-|pyodide|pyright|(vue|svelte)-tooling|guest-(harness|page|view))/.test(
        name,
      ),
    ),
  ];
  const version = shortHash(files.join());
  return `const BUILD = ${JSON.stringify({ version, files })};\n${readFileSync('workers/offline.js', 'utf8')}`;
}

/** What makes the built folder a whole site: its policy, its headers, the embed client and the offline worker. */
export const staticSite = (): Plugin => ({
  name: 'touchstone:static-site',
  enforce: 'post',
  configureServer: (server) =>
    void server.middlewares.use((request, response, next) => {
      response.setHeaders(new Headers(headersFor(request.url!.split('?')[0]!)));
      if (request.url !== '/embed.js') return next();
      embedScript().then((code) => response.setHeader('content-type', 'text/javascript').end(code), next);
    }),
  // The policy forbids the code that zod would generate, and zod must know before any chunk makes a schema.
  banner: ({ moduleIds }) =>
    moduleIds.some((id) => id.includes('/zod/v4/core/'))
      ? 'globalThis.__zod_globalConfig ??= { jitless: true };'
      : '',
  // In the page itself, so that it holds on a host that sends no headers.
  transformIndexHtml: (_html, { server }) =>
    server ? [] : [{ tag: 'meta', attrs: { 'http-equiv': 'Content-Security-Policy', content: POLICY } }],
  async generateBundle(_options, bundle) {
    const files = {
      ...headerFiles(),
      'embed.js': await embedScript(),
      'sw.js': serviceWorker(withoutPythonsChunks(bundle)),
    };
    for (const [fileName, source] of Object.entries(files))
      this.emitFile({ type: 'asset', fileName, source });
  },
});
