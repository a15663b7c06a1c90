import { expect, test } from '../support/app.js';

// Each row is a file, and then the verdict, a kind of finding or the page's text that it must get.

async function expectRows(workspace, path, rows) {
  for (const [content, verdict, wanted] of rows) {
    await workspace.value('write_file', { path, content });
    const answer = await workspace.value('verify', { path, driftWaitMs: 0 });
    expect.soft(answer.verdict, `${content}\n${JSON.stringify(answer.findings)}`).toBe(verdict);
    if (verdict === 'verified') expect.soft(answer.run.text, content).toBe(wanted);
    else expect.soft(answer.findings, content).toContainEqual(expect.objectContaining(wanted));
  }
}

test('a page with no framework', { tag: '@slow' }, async ({ warmWorkspace: workspace }) => {
  const show = (text) => `document.querySelector('#app').innerHTML = ${text};`;
  await workspace.value('write_file', {
    path: 'index.html',
    content: '<body><h1 id="title">Shop</h1></body>',
  });
  await workspace.value('write_file', {
    path: 'cups.ts',
    content: 'export type Cups = number;\nexport const cups = 2;',
  });
  await workspace.value('write_file', { path: 'index.ts', content: "export { Cups, cups } from './cups';" });
  await expectRows(workspace, 'main.js', [
    [show(`'<p>a <b>b</b></p><p hidden>c</p><style>p{}</style><p>d</p>'`), 'verified', 'Shop\na b\nd'],
    [
      `customElements.define('a-b', class extends HTMLElement {
        connectedCallback() { this.attachShadow({ mode: 'closed' }).innerHTML = '(<slot></slot>)'; }
      });
      ${show(`'<a-b>in</a-b>'`)}`,
      'verified',
      'Shop\n(in)',
    ],
    [
      `setInterval(() => {}, 10); setTimeout(() => {}, 60_000);
      (function frame() { requestAnimationFrame(frame); })();
      setTimeout(() => { ${show("'late'")} }, 300);`,
      'verified',
      'Shop\nlate',
    ],
    [
      `const title = document.getElementById('title');
      title.onclick = function () { this.textContent = 'Clicked'; };
      title.click();`,
      'verified',
      'Clicked',
    ],
    [
      "document.body.onclick = () => JSON.parse('{');\ndocument.body.click();",
      'refuted',
      { kind: 'runtime-error', line: 1 },
    ],
    [`import { cups } from './index.ts';\n${show('cups')}`, 'verified', 'Shop\n2'],
    [`await new Promise((go) => setInterval(go, 50));\n${show("'woke'")}`, 'verified', 'Shop\nwoke'],
    [
      `${show("'<form><input name=cups value=3></form>'")}\ndocument.body.append(document.querySelector('form').elements.cups.value);`,
      'verified',
      'Shop\n3',
    ],
    ["document.title = JSON.parse(localStorage.getItem('user')).name;", 'unverified', { kind: 'needs-page' }],
    ["document.getElementById('cart').remove();", 'unverified', { kind: 'needs-page' }],
    ['window.navigator.geolocation.getCurrentPosition(() => {});', 'unverified', { kind: 'runtime-gap' }],
    [
      "document.createElement('canvas').getContext('2d').lineWidth = 2;",
      'unverified',
      { kind: 'runtime-gap' },
    ],
  ]);
  const stuck = await workspace.value('run', {
    code: 'for (;;) document.body.className += "";',
    timeoutMs: 1000,
  });
  expect(stuck.timedOut).toBe(true);
});

test.describe('with real frameworks', () => {
  test.use({ realPackages: true });

  test('React, whose renderer is lent', async ({ warmWorkspace: workspace }) => {
    await workspace.value('install', { packages: ['react@18.3.1'] });
    const card =
      "import { memo } from 'react';\nexport default memo(function Card({ title }) { return title; });";
    await workspace.value('write_file', { path: 'Card.jsx', content: card });
    const app = (body, props = '') =>
      `import React from 'react';\nexport default function App(${props}) {\n${body}\n}`;
    await expectRows(workspace, 'App.jsx', [
      [
        app(
          'const [n, set] = React.useState(0); React.useEffect(() => set(2), []); return <p>{label} {n}</p>;',
          "{ label = 'Cups' }",
        ),
        'verified',
        'Cups 2',
      ],
      [
        app('const [user] = React.useState(); return <p>{user.name}</p>;'),
        'refuted',
        { kind: 'runtime-error', line: 3 },
      ],
      [app('const cart = { cups: 1 }; return <p>{cart}</p>;'), 'refuted', { kind: 'runtime-error' }],
      [app('return <p>{user.name}</p>;', '{ user }'), 'unverified', { kind: 'needs-props', symbol: 'user' }],
      [app('return <p>{[].at(0).name}</p>;').replace(' default', ''), 'refuted', { kind: 'runtime-error' }],
      [app('return <p>{props.name}</p>;', 'props'), 'unverified', { kind: 'needs-props', symbol: 'name' }],
      [
        `${app('return <p>{React.useContext(Cart).size}</p>;')}\nconst Cart = React.createContext();`,
        'unverified',
        { kind: 'needs-provider' },
      ],
      [
        `import Card from './Card.jsx';\n${app('return <div onFocus={(event) => event.target.name}><Card title="Tea" /></div>;')}`,
        'verified',
        'Tea',
      ],
      [
        app('return <p isActive="yes" />;'),
        'unverified',
        { kind: 'unknown-prop', symbol: 'isActive', line: 3 },
      ],
    ]);
    const file = (name, code) => `\`\`\`jsx\n// ${name}\n${code}\n\`\`\`\n`;
    const answer =
      file('Cup.jsx', 'export function Cup({ size }) { return <p>{size.length}</p>; }') +
      file('Tray.jsx', 'import { Cup } from "./Cup.jsx";\nexport default () => <Cup size="big" />;');
    expect(await workspace.value('verify', { code: answer })).toMatchObject({
      verdict: 'verified',
      run: { text: '3' },
    });
    expect(await workspace.call('list_symbols', { module: 'react-dom' })).toMatchObject({
      code: 'NOT_INSTALLED',
    });
  });

  test('Vue', { tag: '@slow' }, async ({ warmWorkspace: workspace }) => {
    await workspace.value('install', { packages: ['vue@3.5.13'] });
    await workspace.value('write_file', {
      path: 'src/types.ts',
      content: 'export interface Props { cups: number }',
    });
    const sfc = (script, template) =>
      `<script setup lang="ts">\n${script}\n</script>\n<template>${template}</template>`;
    const child = sfc(
      "import type { Props } from '@/types';\ndefineProps<Props>();",
      '<b>{{ cups }} cups</b>',
    );
    await workspace.value('write_file', {
      path: 'src/Cups.vue',
      content: `${child}\n<style scoped>b { color: red }</style>`,
    });
    await expectRows(workspace, 'src/App.vue', [
      [sfc("import Cups from './Cups.vue';", '<Cups :cups="2" />'), 'verified', '2 cups'],
      [sfc("const cart = JSON.parse('null');", '{{ cart.size }}'), 'refuted', { kind: 'runtime-error' }],
      [child, 'unverified', { kind: 'needs-props', symbol: 'cups' }],
      [
        sfc('const a = 1;', '<router-link to="/">{{ a }}</router-link>'),
        'unverified',
        { kind: 'needs-provider' },
      ],
    ]);
  });

  test('Svelte', { tag: '@slow' }, async ({ warmWorkspace: workspace }) => {
    await workspace.value('install', { packages: ['svelte@5.25.3'] });
    await workspace.value('write_file', {
      path: 'cart.svelte.ts',
      content: 'export const cart = $state<number[]>([1]);',
    });
    await expectRows(workspace, 'App.svelte', [
      [
        "<script>import { cart } from './cart.svelte'; cart.push(2);</script>{cart.length} cups",
        'verified',
        '2 cups',
      ],
      [
        '<script>\nlet a = $state(1);\n$: b = a * 2;\n</script>{b}',
        'refuted',
        { kind: 'runtime-error', line: 3 },
      ],
      [
        '<script>let { user } = $props();</script>{user.name}',
        'unverified',
        { kind: 'needs-props', symbol: 'user' },
      ],
    ]);
  });
});
