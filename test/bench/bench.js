// The production build in Chromium, beside the local toolchain:
// npm run bench [-- speed preview python download memory growth limits] [--rounds N] [--only PART-OF-A-NAME]
import { parseArgs } from 'node:util';
import { download, memory } from './footprint.js';
import { growth } from './growth.js';
import { limits } from './limits.js';
import { openApp } from './open-app.js';
import { preview } from './preview.js';
import { python } from './python.js';
import { speed } from './speed.js';

const PARTS = { speed, preview, python, download, memory, growth, limits };
const options = { rounds: { type: 'string', default: '3' }, only: { type: 'string', default: '' } };
const { values, positionals } = parseArgs({ options, allowPositionals: true });

const { browser, url, page, close } = await openApp();
await page.context().close();
for (const part of positionals.length ? positionals : Object.keys(PARTS))
  await PARTS[part](browser, url, values);
await close();
