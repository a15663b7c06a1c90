import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { unzipSync } from 'fflate';
import { afterAll, expect, onTestFinished, test } from 'vitest';
import { registriesFor } from '../../src/disk/registries.ts';
import { newSession } from '../../src/session/format.ts';
import { loadInto, restorePackages } from '../../src/session/restore.ts';
import { projectZip } from '../../src/session/to-project.ts';
import { realProject } from '../support/real-node.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const services = servicesOn((await registriesFor()).url);
afterAll(() => services.boot.stop());

const REACT = ['react@19.1.0', 'react-dom@19.1.0'];
const RENDER = 'import { renderToString } from "react-dom/server";\n';
const block = (language, code) => `\`\`\`${language}\n${code}\n\`\`\`\n`;

test.each([
  ['JSX in a .ts file', { 'main.ts': `${RENDER}console.log(renderToString(<b>hi</b>));` }, REACT],
  [
    'JSX in .js files, with a style sheet',
    {
      'main.js': `${RENDER}import { Card } from "./card.js";\nconsole.log(renderToString(<Card />));`,
      'card.js':
        'import styles from "./card.module.css";\nexport const Card = () => <p className={styles.wide} />;',
      'card.module.css': '.wide {}',
    },
    REACT,
  ],
  [
    'CommonJS',
    {
      'main.js':
        'const { odd } = require("./util");\nif (require.main === module) console.log(odd, typeof __dirname);',
      'util.js': 'module.exports = { odd: require("is-odd")(3) };',
    },
    ['is-odd@3.0.1'],
  ],
  [
    'require beside import',
    {
      'main.ts':
        '#!/usr/bin/env node\nimport { sep } from "node:path";\nconsole.log(sep, await require("is-odd")(3));',
    },
    ['is-odd@3.0.1'],
  ],
  [
    'a chat answer of several files',
    {
      'main.ts': `Install it:\n${block('sh', 'npm install is-odd@3')}In \`util.ts\`:\n${block('ts', 'import isOdd from "is-odd";\nexport const odd: boolean = isOdd(5);')}And use it:\n${block('ts', 'import { odd } from "./util";\nconsole.log({ odd });')}`,
    },
  ],
  ['a versioned import', { 'main.ts': 'import isOdd from "npm:is-odd@3";\nconsole.log(isOdd(1));' }],
])('a verified session with %s prints the same under npm and Node', async (_name, files, packages) => {
  const { workspace, value } = openWorkspace(services);
  const [open] = Object.keys(files);
  const session = { ...newSession('', files, packages), open };
  loadInto(workspace, session);
  await restorePackages(workspace, session);
  const { verdict, run } = await value('verify', { path: open });
  expect([verdict, run.stdout]).toEqual(['verified', expect.stringMatching(/\w/)]);

  const project = realProject();
  onTestFinished(project.remove);
  const { lockfile } = workspace.contents.get().installation;
  project.write(unzipSync(await projectZip({ ...session, lockfile }, services)));
  const commands = 'npm ci --no-audit --prefer-offline --silent && npm start --silent';
  const options = { cwd: project.cwd, env: { ...process.env, FORCE_COLOR: '0' } };
  expect((await promisify(execFile)('sh', ['-c', commands], options)).stdout).toBe(run.stdout);
});
