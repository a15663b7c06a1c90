import { readdirSync, readFileSync } from 'node:fs';
import { createStandIn } from './stand-in.ts';

/** Runs in the page in place of the library, and forwards each call to the stand-in. */
function library() {
  const listeners = new Map();
  globalThis.standInEvent = (id, ...args) => listeners.get(id)(...args);
  const listen = (listener) => (listeners.set(listeners.size, listener), listeners.size - 1);
  const call = globalThis.standInCall;
  const forward =
    (method) =>
    (...args) =>
      call('fs', method, args);
  async function boot() {
    return {
      workdir: await call('boot'),
      teardown: () => void call('teardown'),
      on: (event, listener) => (call('on', event, listen(listener)), () => {}),
      fs: {
        ...Object.fromEntries(
          ['readFile', 'writeFile', 'mkdir', 'rm'].map((method) => [method, forward(method)]),
        ),
        readdir: async (path, options) =>
          (await call('readdir', path)).map(({ name, isFile }) =>
            options?.withFileTypes ? { name, isFile: () => isFile, isDirectory: () => !isFile } : name,
          ),
        watch: (path, _options, listener) => (call('watch', path, listen(listener)), { close() {} }),
      },
      async spawn(command, args, options) {
        let id;
        const output = new ReadableStream({
          start: (stream) => (id = listen((text) => (text ? stream.enqueue(text) : stream.close()))),
        });
        await call('spawn', id, command, args, options);
        const input = new WritableStream({ write: (keys) => call('type', id, keys) });
        return { output, input, exit: call('exit', id), kill: () => void call('kill', id), resize() {} };
      },
    };
  }
  return { boot };
}

/** Makes the page boot the stand-in where it would boot WebContainers. Returns what ends it. */
export async function bridgeStandIn(page, quirks) {
  const chunk = readdirSync('dist/app/assets').find(
    (name) =>
      name.endsWith('.js') &&
      readFileSync(`dist/app/assets/${name}`, 'utf8').includes('WEBCONTAINER_API_IFRAME_URL'),
  );
  const body = `export const WebContainer = (${library})(); export const configureAPIKey = () => {};`;
  await page.route(`**/assets/${chunk}`, (route) => route.fulfill({ contentType: 'text/javascript', body }));

  let container;
  const processes = new Map();
  const watchers = [];
  const tell =
    (id) =>
    (...args) =>
      page.evaluate((all) => globalThis.standInEvent(...all), [id, ...args]).catch(() => {});
  const calls = {
    boot: () => (container = createStandIn(quirks)).workdir,
    teardown: () => (
      watchers.splice(0).forEach((watcher) => watcher.close()),
      container?.isTornDown || container?.teardown()
    ),
    on: (event, id) => void container.on(event, tell(id)),
    watch: (path, id) => void watchers.push(container.fs.watch(path, tell(id))),
    fs: (method, args) => container.fs[method](...args),
    readdir: async (path) =>
      (await container.fs.readdir(path, { withFileTypes: true })).map((entry) => ({
        name: entry.name,
        isFile: entry.isFile(),
      })),
    async spawn(id, ...args) {
      const started = await container.spawn(...args);
      processes.set(id, { ...started, writer: started.input.getWriter() });
      void started.output.pipeTo(new WritableStream({ write: (text) => tell(id)(text), close: tell(id) }));
    },
    exit: (id) => processes.get(id).exit,
    kill: (id) => processes.get(id).kill(),
    type: (id, keys) => processes.get(id).writer.write(keys),
  };
  await page.exposeFunction('standInCall', (name, ...args) => calls[name](...args));
  return calls.teardown;
}
