export async function loadWebContainers(apiKey: string) {
  const { configureAPIKey, WebContainer } = await import('@webcontainer/api');
  if (apiKey) configureAPIKey(apiKey);
  // Tearing a container down leaks this rejection from inside the library.
  addEventListener(
    'unhandledrejection',
    (event) => event.reason?.message === 'Process aborted' && event.preventDefault(),
  );
  // It must match the page's header, and this value is the one that every browser knows.
  return { boot: () => WebContainer.boot({ coep: 'require-corp', workdirName: 'touchstone' }) };
}
