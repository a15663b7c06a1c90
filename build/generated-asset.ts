import type { Plugin } from 'vite';

/** `import url from 'virtual:<name>'` gives the address of a JSON file that is made at build time. */
export function generatedAsset(name: string, generate: () => Promise<unknown>): Plugin {
  const id = `virtual:${name}`;
  const devPath = `/@generated/${name}.json`;
  const json = async () => JSON.stringify(await generate());
  return {
    name: `touchstone:${name}`,
    resolveId: (source) => (source === id ? `\0${id}` : undefined),
    async load(source) {
      if (source !== `\0${id}`) return;
      if (this.environment.mode === 'dev') return `export default ${JSON.stringify(devPath)};`;
      const reference = this.emitFile({ type: 'asset', name: `${name}.json`, source: await json() });
      // A build for Node has no site for an address to start from, and keeps its scripts in one folder.
      if (this.environment.config.consumer === 'server')
        return `export default new URL(${JSON.stringify(this.getFileName(reference))}, import.meta.url).href;`;
      return `export default import.meta.ROLLUP_FILE_URL_${reference};`;
    },
    configureServer(server) {
      server.middlewares.use(devPath, (_request, response, next) => {
        json().then((body) => response.setHeader('content-type', 'application/json').end(body), next);
      });
    },
  };
}
