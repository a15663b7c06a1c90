import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { add, confine, paste, press, previewIn, selectCode } from '../support/page.js';
import { realProject } from '../support/real-node.js';
import { median } from './workloads.js';

const PACKAGES = ['react@19.1.0', 'react-dom@19.1.0'];

const component = (edit) => `import { useState } from 'react';
export default function App() {
  const [items, setItems] = useState(['tea', 'milk']);
  return (
    <main>
      <h1>Edit ${edit}</h1>
      <ul>{items.map((item) => <li key={item}>{item}</li>)}</ul>
      <button onClick={() => setItems([...items, String(items.length)])}>Add</button>
    </main>
  );
}`;

const AROUND_IT = {
  'index.html': '<div id="root"></div><script type="module" src="/main.tsx"></script>',
  'main.tsx': `import { createRoot } from 'react-dom/client';
import App from './App';
createRoot(document.getElementById('root')!).render(<App />);`,
};

/** From an edit of a React component to the new text on screen, the pause for typing included, beside `vite build`. */
export async function preview(browser, url, { rounds }) {
  const local = realProject([...PACKAGES, 'vite@8']);
  const context = await browser.newContext();
  await confine(context, new Set([url]));
  const page = await context.newPage();
  await page.goto(url);
  await add(page, PACKAGES.join(' '));
  await page.getByLabel('Version of react-dom').waitFor();
  await press(page, 'Preview');

  async function timed(work) {
    const started = performance.now();
    await work();
    return Math.round(performance.now() - started);
  }
  const runs = [];
  // The first edit is each side's first, and is shown apart.
  for (let edit = 0; edit <= rounds; edit++) {
    local.write({ ...AROUND_IT, 'App.tsx': component(edit) });
    await selectCode(page);
    runs.push({
      vite: await timed(() =>
        execFileSync(join(local.cwd, 'node_modules/.bin/vite'), ['build'], { cwd: local.cwd }),
      ),
      preview: await timed(async () => {
        await paste(page, component(edit));
        // Playwright's own waiting backs off to half a second.
        while (
          !(await previewIn(page)
            .getByText(`Edit ${edit}`)
            .isVisible()
            .catch(() => false))
        );
      }),
    });
    await page.waitForTimeout(1000);
  }
  const [first, ...later] = runs;
  const middle = (side) => median(later.map((run) => run[side]));
  console.table({ first, later: { vite: middle('vite'), preview: middle('preview') } });
  local.remove();
  await context.close();
}
