import { readdirSync } from 'node:fs';
import { once } from 'node:events';
import { WebSocket } from 'ws';
import { expect } from '../support/app.js';
import { test } from '../support/cli.js';
import { confine, press, region } from '../support/page.js';

const CODE =
  'import { boil } from "kettle";\nimport { litres } from "./size.ts";\nconsole.log(boil(litres));';

test("an MCP client gets the tools on the project's versions, through a browser's death", async ({
  project,
}) => {
  const { client, transport, call } = await project.mcp();
  expect((await client.listTools()).tools.find(({ name }) => name === 'verify')).toMatchObject({
    inputSchema: { additionalProperties: false },
    annotations: { readOnlyHint: true },
  });
  expect(project.browsers()).toEqual([]);
  const listed = await call('list_symbols', { module: 'kettle' });
  expect([listed.isError, listed.structuredContent.version, JSON.parse(listed.content[0].text)]).toEqual([
    false,
    '2.0.0',
    listed.structuredContent,
  ]);
  expect(await call('install', { package: 'x' })).toMatchObject({
    isError: true,
    structuredContent: { code: 'INVALID_INPUT' },
  });
  expect(await call('install', { packages: ['colander'] })).toMatchObject({
    isError: true,
    structuredContent: { code: 'APPROVAL_DENIED', message: expect.stringContaining('--open') },
  });
  await expect(call('browse', {})).rejects.toThrow('There is no tool');

  await call('write_file', { path: 'size.ts', content: 'export const litres = 4;' });
  await call('run', { code: '1' });
  const underWay = call('verify', { code: `${CODE}\nawait new Promise((go) => setTimeout(go, 1500));` });
  await new Promise((go) => setTimeout(go, 500));
  for (const pid of project.browsers()) process.kill(pid, 'SIGKILL');
  expect((await underWay).structuredContent).toMatchObject({
    verdict: 'verified',
    run: { stdout: '4l at 100\n' },
  });

  process.kill(transport.pid, 'SIGKILL');
  await expect.poll(project.browsers).toEqual([]);

  // The next process removes the profile that this one left, and its own when its terminal closes.
  const profiles = () =>
    readdirSync(project.env.TMPDIR).filter((name) => name.startsWith('touchstone-browser'));
  expect(profiles()).toHaveLength(1);
  const next = await project.mcp();
  await next.call('run', { code: '1' });
  process.kill(next.transport.pid, 'SIGHUP');
  await expect.poll(profiles).toEqual([]);
});

test('the browser starts for a run, and ends with the client', async ({ project }) => {
  const { client, call } = await project.mcp();
  await call('check', { code: CODE });
  expect(project.browsers()).toEqual([]);
  await call('run', { code: '1' });
  expect(project.browsers()).not.toEqual([]);
  await client.close();
  await expect.poll(project.browsers).toEqual([]);
});

test(
  'with --open, the user watches and approves in a tab that pairs once',
  { tag: '@slow' },
  async ({ project, page, context }) => {
    const { transport, call } = await project.mcp('--open');
    const installing = call('install', { packages: ['colander'] });
    const address = new URL(
      await new Promise((found) =>
        transport.stderr.on('data', (text) => /http\S+/.test(text) && found(/http\S+/.exec(text)[0])),
      ),
    );
    async function refusal(origin) {
      const socket = new WebSocket(`ws://${address.host}/pair/${address.hash.slice('#pair='.length)}`, {
        origin,
      });
      return (await once(socket, 'error'))[0].message;
    }
    expect(await refusal('https://elsewhere.test')).toContain('403');
    await confine(context, new Set([address.origin]));
    await page.goto(address.href);
    await expect(page.getByRole('form', { name: 'Approval' })).toContainText('deprecated');
    await press(page, 'Allow');
    expect((await installing).isError).toBe(false);
    await call('verify', { code: 'import { steep } from "kettle";\nsteep(1);' });
    await expect(region(page, 'Agent')).toContainText(/install[^]*verify\s+refuted[^]*no export "steep"/);
    await expect(page.getByLabel('Version of kettle')).toHaveValue('2.0.0');
    await page.screenshot({ path: test.info().outputPath('paired.png') });
    expect([page.url(), await refusal(address.origin)]).toEqual([
      `${address.origin}/`,
      expect.stringContaining('403'),
    ]);
  },
);

// Here and not among the other guards, because Playwright gives up on a whole page when one of its frames dies.
test('runaway memory ends the run, not the page', { tag: '@slow' }, async ({ project }) => {
  const { call } = await project.mcp();
  const code = 'const kept = []; for (;;) kept.push(new Array(1e6).fill(0.5));';
  const runaway = await call('verify', { code, timeoutMs: 50_000 });
  expect(runaway.structuredContent).toMatchObject({ verdict: 'unverified', findings: [{ kind: 'crashed' }] });
  expect((await call('run', { code: 'console.log(1)' })).structuredContent.stdout).toBe('1\n');
});
