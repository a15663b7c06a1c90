import type { Plugin } from 'vite';

const sourceOf = (value: unknown) => (value instanceof Uint8Array ? value : JSON.stringify(value));

/**
 * `import urls from 'virtual:<name>'` gives the addresses, by key, of files that are made at build time.
 * Bytes are kept as they are, and their key ends in the file's extension. Any other value becomes JSON.
 */
export function generatedAssets(name: string, generate: () => Promise<Record<string, unknown>>): Plugin {
  const id = `virtual:${name}`;
  const devPath = `/@generated/${name}`;
  return {
    name: `touchstone:${name}`,
    resolveId: (source) => (source === id ? `\0${id}` : undefined),
    async load(source) {
      if (source !== `\0${id}`) return;
      const addressOf = (key: string, value: unknown) => {
        if (this.environment.mode === 'dev') return JSON.stringify(`${devPath}/${key}`);
        const reference = this.emitFile({
          type: 'asset',
          name: value instanceof Uint8Array ? `${name}-${key}` : `${name}-${key}.json`,
          source: sourceOf(value),
        });
        // A build for Node has no site for an address to start from, and keeps its scripts in one folder.
        if (this.environment.config.consumer === 'server')
          return `new URL(${JSON.stringify(this.getFileName(reference))}, import.meta.url).href`;
        return `import.meta.ROLLUP_FILE_URL_${reference}`;
      };
      const entries = Object.entries(await generate()).map(
        ([key, value]) => `${JSON.stringify(key)}: ${addressOf(key, value)}`,
      );
      return `export default { ${entries.join(', ')} };`;
    },
    configureServer(server) {
      server.middlewares.use(devPath, (request, response, next) => {
        generate().then(
          (all) =>
            response.setHeader('content-type', 'application/json').end(sourceOf(all[request.url!.slice(1)])),
          next,
        );
      });
    },
  };
}
