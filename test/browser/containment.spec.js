import { expect, test } from '../support/app.js';
import { workspaceIn } from '../support/page.js';
import { CORS, startServer } from '../support/server.js';

test('a run reaches no server, although the page can', async ({ app, page, workspace }) => {
  const headers = {
    ...CORS,
    'content-type': 'text/javascript',
    'cross-origin-resource-policy': 'cross-origin',
  };
  const outside = app.admit(
    await startServer((_request, response) => response.writeHead(200, headers).end('')),
  );
  let connections = 0;
  outside.server.on('connection', () => connections++);
  const url = JSON.stringify(outside.url);
  const attempts = [
    `await fetch(${url})`,
    `await import(${url})`,
    // Code made at run time is not rewritten by the loader, so this is the browser's own import.
    `await (0, eval)('imp' + 'ort')(${url})`,
    `await new Function('url', 'return imp' + 'ort(url)')(${url})`,
    `new WebSocket(${url}.replace('http', 'ws'))`,
    `importScripts(${url})`,
    `new Worker(${url})`,
    `await new Promise((go, fail) => process.getBuiltinModule('http').get(${url}, go).on('error', fail))`,
    `await new Promise((go, fail) => process.getBuiltinModule('net').connect(new URL(${url}).port, '127.0.0.1', go).on('error', fail))`,
  ];
  for (const code of attempts) expect((await workspace.value('run', { code })).exitCode, code).toBe(1);
  expect(connections).toBe(0);
  expect(await page.evaluate(async (address) => (await fetch(address)).status, outside.url)).toBe(200);
});

test('the frame itself has no origin, no storage and no network', async ({ app, page, workspace }) => {
  const outside = app.admit(await startServer((_request, response) => response.writeHead(200, CORS).end()));
  await workspace.value('run', { code: '' });
  const holder = page.frame({ url: /sandbox/ });
  const frame = await (await holder.waitForSelector('iframe[sandbox]', { state: 'attached' })).contentFrame();
  await frame.waitForURL('about:srcdoc');
  const refusals = await frame.evaluate(async (url) => {
    const attempts = [
      () => parent.document.title,
      () => localStorage.length,
      () => indexedDB.open('touchstone-packages'),
      () => document.cookie,
      () => fetch(url),
    ];
    return Promise.all(
      attempts.map((attempt) =>
        Promise.resolve()
          .then(attempt)
          .then(
            () => 'allowed',
            ({ name }) => name,
          ),
      ),
    );
  }, outside.url);
  expect(refusals).toEqual([...Array(4).fill('SecurityError'), 'TypeError']);
  expect(outside.requests).toEqual([]);
});

test('a run sees nothing of the page or of the run before', async ({ warmWorkspace: workspace }) => {
  await workspace.value('install', { packages: ['ladle'] });
  await workspace.value('run', {
    code: `import fs from 'node:fs'; globalThis.left = Array.prototype.left = process.env.LEFT = '1';
      fs.writeFileSync('node_modules/ladle/index.js', 'throw 1');`,
  });
  const code = `import 'ladle'; console.log([].left, process.env.LEFT, ['left', 'parent', 'indexedDB', 'caches', 'postMessage', 'touchstone'].filter((name) => name in globalThis));`;
  expect((await workspace.value('run', { code })).stdout).toBe('undefined undefined []\n');
});

test('runaway programs end with a clear result, and the next run works', async ({
  warmWorkspace: workspace,
}) => {
  const endings = {
    'for (;;);': { timedOut: true, exitCode: null },
    'for (;;) await null;': { timedOut: true },
    'const again = () => process.nextTick(again); again();': { timedOut: true },
    'for (;;) console.log("flood".repeat(200));': { timedOut: true, truncated: true },
    'const deeper = () => deeper(); deeper();': {
      exitCode: 1,
      stderr: expect.stringContaining('RangeError'),
    },
  };
  for (const [code, ending] of Object.entries(endings)) {
    expect(await workspace.value('run', { code, timeoutMs: 1000 }), code).toMatchObject(ending);
    expect((await workspace.value('run', { code: 'console.log(1)' })).stdout).toBe('1\n');
  }
  expect(await workspace.value('verify', { code: 'for (;;);', timeoutMs: 300 })).toMatchObject({
    verdict: 'unverified',
    findings: [{ kind: 'timeout' }],
  });
});

test('runs wait their turn, up to a bound', async ({ app, page }) => {
  await app.open();
  const codes = await page.evaluate(async () => {
    const workspace = await window.touchstone.createWorkspace({ runtime: 'sandbox' });
    const calls = Array.from({ length: 40 }, () =>
      workspace.call('run', { code: 'for (;;);', timeoutMs: 60_000 }),
    );
    await Promise.all(calls.slice(33));
    await workspace.dispose();
    return (await Promise.all(calls)).map(({ code }) => code);
  });
  expect(codes).toEqual([...Array(33).fill('DISPOSED'), ...Array(7).fill('LIMIT_EXCEEDED')]);
});

test('the policy denies a built-in by every route', async ({ app, page }) => {
  await app.open();
  const workspace = await workspaceIn(page, {
    runtime: 'sandbox',
    policy: { builtins: { deny: ['node:fs'] } },
  });
  for (const code of [
    'import "fs";',
    'await import("node:fs/promises");',
    'require("fs");',
    'process.getBuiltinModule("fs");',
  ])
    expect(await workspace.value('verify', { code }), code).toMatchObject({
      verdict: 'unverified',
      run: { exitCode: 1, unsupported: [expect.stringContaining('policy denies')] },
    });
  expect((await workspace.value('verify', { code: 'import "node:path";' })).verdict).toBe('verified');
});

test('Python reaches neither the page nor a server, and keeps nothing from the run before', async ({
  app,
  workspace,
}) => {
  const outside = app.admit(await startServer((_request, response) => response.writeHead(200, CORS).end()));
  let connections = 0;
  outside.server.on('connection', () => connections++);
  const run = (code, more) => workspace.value('run', { code, language: 'python', ...more });

  const { stdout } = await run(`import builtins, json, urllib.request
from _touchstone.host import _bridge
builtins.left = json.left = open("/tmp/left", "w").write("1")
# Any function of JavaScript's leads to the worker's globals, so the frame is the guard.
worker = _bridge.constructor("return self")()
def request():
    sent = worker.XMLHttpRequest.new()
    sent.open("GET", "${outside.url}", False)
    sent.send()
print(worker.origin)
for attempt in (
    lambda: __import__("js"),
    lambda: worker.parent,
    lambda: worker.indexedDB.open("touchstone-packages"),
    lambda: worker.importScripts("${outside.url}"),
    request,
    lambda: urllib.request.urlopen("${outside.url}"),
):
    try:
        attempt()
        print("allowed")
    except Exception:
        print("refused")`);
  expect(stdout).toBe(`null\n${'refused\n'.repeat(6)}`);
  expect(connections).toBe(0);

  const next = `import builtins, json, os
print(hasattr(builtins, "left"), hasattr(json, "left"), os.path.exists("/tmp/left"))
while True: pass`;
  expect(await run(next, { timeoutMs: 1000 })).toMatchObject({
    stdout: 'False False False\n',
    timedOut: true,
  });
});
