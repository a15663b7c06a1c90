import { expect, test } from '../support/app.js';
import { add, press, region, typeCode } from '../support/page.js';

// Real frameworks at pinned versions. Each wrong twin is its right one with `real` changed to `invented`.

test.use({ realPackages: true });

const COUNTER = (imports, mount) => `${imports}
function Counter() {
  const [count, setCount] = useState(0);
  return <button onClick={() => setCount(count + 1)}>{count}</button>;
}
${mount}`;

const TWINS = [
  {
    packages: ['react@16.8.6', 'react-dom@16.8.6'],
    path: 'main.jsx',
    code: COUNTER(
      "import React, { useState } from 'react';\nimport { renderToString } from 'react-dom/server';",
      'console.log(renderToString(<Counter />));',
    ),
    real: 'useState',
    invented: 'useId',
    stdout: '<button data-reactroot="">0</button>\n',
  },
  {
    packages: ['react@19.1.0', 'react-dom@19.1.0'],
    path: 'src/main.tsx',
    code: COUNTER(
      "import { Suspense, useState } from 'react';\nimport { createRoot } from 'react-dom/client';\nimport './index.css';",
      "createRoot(document.getElementById('root')!).render(<Suspense fallback={null}><Counter /></Suspense>);",
    ),
    real: 'fallback',
    invented: 'placeholder',
    text: '0',
  },
  {
    packages: ['preact@10.26.4'],
    path: 'main.jsx',
    code: COUNTER(
      "import { render } from 'preact';\nimport { useState } from 'preact/hooks';",
      'render(<Counter />, document.body);',
    ),
    real: 'useState',
    invented: 'useSignal',
    text: '0',
  },
  {
    packages: ['solid-js@1.9.5'],
    path: 'App.tsx',
    code: 'import { For } from \'solid-js\';\nexport default () => <ul class="a"><For each={[1]} fallback="">{(n) => <li>{n}</li>}</For></ul>;',
    real: 'fallback',
    invented: 'empty',
    text: '1',
  },
  {
    packages: ['lit@3.2.1'],
    path: 'card.ts',
    code: `import { LitElement, html } from 'lit';\nimport { customElement, property } from 'lit/decorators.js';
@customElement('a-card') export class Card extends LitElement {
  @property({ type: Number }) size = 1;
  render() { return html\`<p @click=\${() => this.requestUpdate()}>\${this.size}</p>\`; }
}`,
    real: 'requestUpdate',
    invented: 'forceUpdate',
    text: '1',
  },
  {
    packages: ['vue@3.5.13'],
    path: 'Counter.vue',
    code: `<script setup>\nimport { effectScope, ref } from 'vue';\nconst count = ref(0);\nconst scope = effectScope();\n</script>
<template><button @click="scope.stop()">{{ count }} {{ $route.path }}</button></template>`,
    real: 'stop',
    invented: 'halt',
  },
  {
    packages: ['svelte@5.25.3'],
    path: 'Fade.svelte',
    code: `<script lang="ts">\n  import { fade } from 'svelte/transition';\n  let shown = $state(true);\n</script>
{#if shown}<p transition:fade={{ duration: 200 }}>Hello</p>{/if}`,
    real: 'duration',
    invented: 'speed',
    text: 'Hello',
  },
  {
    packages: ['vitest@3.1.1'],
    path: 'sum.test.ts',
    code: "it('adds', () => {\n  const spy = vi.fn();\n  spy();\n  expect(spy).toHaveBeenCalledOnce();\n});",
    real: 'toHaveBeenCalledOnce',
    invented: 'toHaveRunOnce',
  },
  {
    packages: ['@jest/globals@29.7.0', 'jest@29.7.0'],
    path: 'sum.test.js',
    code: "test('waits', () => {\n  jest.useFakeTimers();\n  jest.fn().mockResolvedValue(1);\n  jest.advanceTimersByTime(5);\n});",
    real: 'advanceTimersByTime',
    invented: 'runTimersToTime',
  },
];

for (const { packages, path, code, real, invented, stdout, text } of TWINS)
  test(
    `${packages.at(-1)}: right code is not refuted, and ${invented} is`,
    { tag: '@slow' },
    async ({ warmWorkspace: workspace }) => {
      await workspace.value('install', { packages });
      async function errorsIn(content, tool = 'verify') {
        await workspace.value('write_file', { path, content });
        const { verdict, findings, run } = await workspace.value(tool, { path, driftWaitMs: 0 });
        return { verdict, errors: findings.filter(({ severity }) => severity === 'error'), run };
      }
      expect(await errorsIn(code)).toMatchObject({
        errors: [],
        ...(stdout && { run: { stdout } }),
        ...(text && { verdict: 'verified', run: { text } }),
      });
      const wrong = code.replaceAll(real, invented);
      const { errors } = await errorsIn(wrong, 'check');
      expect(errors.map(({ symbol }) => symbol)).toEqual([invented]);
      expect(wrong.split('\n')[errors[0].line - 1].slice(errors[0].column - 1)).toMatch(
        new RegExp(`^${invented}`),
      );
    },
  );

test.describe('in the sandbox', () => {
  test.use({ realPackages: false });

  test('a test that never ends fails the run', async ({ warmWorkspace: workspace }) => {
    const code = "import test from 'node:test';\ntest('a', (t, done) => {});\ntest('b', () => {});";
    expect((await workspace.value('run', { code })).exitCode).toBe(1);
  });

  test('a key that is not set is named, and env gives it', async ({ warmWorkspace: workspace }) => {
    const code =
      "const read = (name) => globalThis.process['e' + 'nv'][name];\nconsole.log(read('SHOP_TOKEN').length);";
    expect((await workspace.value('verify', { code })).findings[0]).toMatchObject({
      kind: 'needs-input',
      message: expect.stringContaining('SHOP_TOKEN'),
    });
    expect((await workspace.value('verify', { code, env: { SHOP_TOKEN: 'abc' } })).run.stdout).toBe('3\n');
  });

  test(
    'the playground shows the target, and keeps the one that the user chose',
    { tag: '@slow' },
    async ({ app, page }) => {
      await app.openWith('kettle@2.0.0');
      await add(page, 'whisk');
      await page.getByLabel('Version of whisk').waitFor();
      await typeCode(page, 'import { fold } from "whisk";\nconsole.log(fold());');
      await expect(page.getByLabel('Target')).toContainText('auto: node');
      await press(page, 'Verify');
      await expect(region(page, 'Result')).toContainText('Refuted');

      await page.getByLabel('Target').selectOption('bundler');
      await expect(region(page, 'Result')).toContainText('The target has changed');
      await press(page, 'Verify');
      await expect(region(page, 'Result')).toContainText('checks and runs with whisk@1.0.0.');
      await expect(region(page, 'Result')).toContainText(
        'Checked for the target bundler. Of 1 use of packages, the types confirm 1.',
      );
      await page.reload();
      await expect(page.getByLabel('Target')).toHaveValue('bundler');
    },
  );
});
