/** The headers of a path, for our server and for the files that tell static hosts the same. */
export const headersFor = (path: string): Record<string, string> => ({
  // WebContainers boots only in a cross-origin isolated page. knock.js says why it differs.
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': path === '/knock.js' ? 'credentialless' : 'require-corp',
  'X-Content-Type-Options': 'nosniff',
  // A host page that is isolated itself loads only what allows that.
  ...(/^\/embed(\.html|\.js)?$/.test(path) && { 'Cross-Origin-Resource-Policy': 'cross-origin' }),
  'Cache-Control': path.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-cache',
});
