/** WebContainers boots only in a cross-origin isolated page. public/_headers says the same to static hosts. */
export const isolationHeaders = (path = '') => ({
  'Cross-Origin-Opener-Policy': 'same-origin',
  'Cross-Origin-Embedder-Policy': path === '/knock.js' ? 'credentialless' : 'require-corp',
});
