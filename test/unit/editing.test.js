import { afterAll, describe, expect, test } from 'vitest';
import { importEdits } from '../../src/workspace/add-import.ts';
import { referencesAfterMove } from '../../src/workspace/move-files.ts';
import { startRegistry } from '../support/registry.js';
import { RELEASES } from '../support/releases.js';
import { openWorkspace, servicesOn } from '../support/services.js';

const registry = await startRegistry(RELEASES);
const services = servicesOn(registry.url);
afterAll(registry.close);

function applied(text, edits) {
  const lines = text.split('\n');
  const offsetOf = (line, column) => lines.slice(0, line - 1).join('\n').length + (line > 1) + column - 1;
  return edits
    .map((edit) => [offsetOf(edit.line, edit.column), offsetOf(edit.endLine, edit.endColumn), edit.text])
    .sort(([a], [b]) => b - a)
    .reduce((result, [start, end, inserted]) => result.slice(0, start) + inserted + result.slice(end), text);
}

describe('inserting an import', async () => {
  const { workspace, value } = openWorkspace(services);
  await value('install', { packages: ['kettle@2.0.0', 'ladle', 'whisk', 'tongs'] });
  async function insert(text, { path = 'main.ts', line = 1, module = 'kettle', symbol = 'boil' } = {}) {
    workspace.contents.replace({ ...workspace.contents.get(), files: { [path]: text } });
    const { edits, writtenAs } = await importEdits(workspace, { path }, line, module, symbol);
    return writtenAs ? { writtenAs } : applied(text, edits).replace(/\n\n+/g, '\n');
  }
  const BOIL = 'import { boil } from "kettle";\n';
  const fenced = (...blocks) => blocks.map((code) => `Try this:\n\`\`\`ts\n${code}\`\`\`\n`).join('');

  test.each([
    ['an empty file', '', BOIL],
    [
      'an import of the same module',
      "import { pour } from 'kettle';\n",
      "import { boil, pour } from 'kettle';\n",
    ],
    ['other imports', "import 'ladle';\nrun();", "import { boil } from 'kettle';\nimport 'ladle';\nrun();"],
    ['a hashbang', '#!/usr/bin/env node\nrun();', `#!/usr/bin/env node\n${BOIL}run();`],
    ['a directive', '"use client";\nrun();', `"use client";\n${BOIL}run();`],
    ['a fence', fenced('run();\n'), fenced(`${BOIL}run();\n`)],
    [
      'a fence with an import',
      fenced('import { pour } from "kettle";\n'),
      fenced('import { boil, pour } from "kettle";\n'),
    ],
    ['an install line', 'npm i kettle\nrun();', `npm i kettle\n${BOIL}run();`],
    [
      'CommonJS',
      'const os = require("os");\n',
      'const { boil } = require("kettle");\nconst os = require("os");\n',
      { path: 'main.cjs' },
    ],
    [
      'a subpath',
      '',
      'import { descale } from "kettle/extras";\n',
      { module: 'kettle/extras', symbol: 'descale' },
    ],
    ['a member', '', 'import { Kettle } from "kettle";\n', { symbol: 'Kettle.fill' }],
    ['a type', '', 'import type { BoilOptions } from "kettle";\n', { symbol: 'BoilOptions' }],
    ['a default export', '', 'import tongs from "tongs";\n', { module: 'tongs', symbol: 'default' }],
    ['an assigned export', '', 'import whisk from "whisk";\n', { module: 'whisk', symbol: 'default' }],
    ['a package without types', '', 'import { stir } from "ladle";\n', { module: 'ladle', symbol: 'stir' }],
    [
      'a Vue component',
      '<script setup lang="ts">\nrun();\n</script>\n<template><p /></template>',
      `<script setup lang="ts">\n${BOIL.replaceAll('"', "'")}run();\n</script>\n<template><p /></template>`,
      { path: 'App.vue' },
    ],
    [
      'a Svelte component',
      '<script>\n  run();\n</script>\n<p></p>',
      `<script>\n  ${BOIL}  run();\n</script>\n<p></p>`,
      { path: 'App.svelte' },
    ],
  ])('with %s', async (_name, text, expected, options) => expect(await insert(text, options)).toBe(expected));

  test('goes to the program that has the cursor', async () => {
    const [first, second] = ['// a.ts\nconst a = 1;\n', '// b.ts\nconst b = 1;\n'];
    expect(await insert(fenced(first, second), { line: 9 })).toBe(
      fenced(first, second.replace('const', `${BOIL}const`)),
    );
  });

  test.each([
    [BOIL, 'boil'],
    ['const { boil } = require("kettle");', 'boil'],
    ['import * as kitchen from "kettle";', 'kitchen.boil'],
  ])('is not done twice: %s', async (text, writtenAs) => expect(await insert(text)).toEqual({ writtenAs }));

  test('never hides a name of the file', () =>
    expect(insert('const boil = 1;')).rejects.toThrow('another "boil"'));
});

describe('renaming a file', () => {
  async function rename(files, from, to) {
    const { contents } = openWorkspace(services).workspace;
    return referencesAfterMove(services.compiler, { ...contents.get(), files }, { [from]: to });
  }

  test.each([
    ['import { a } from "./util";', 'import { a } from "./lib/tools";'],
    ["export * from './util.js';", "export * from './lib/tools.js';"],
    ['await import("./util.ts");', 'await import("./lib/tools.ts");'],
    ['const { a } = require("./util");', 'const { a } = require("./lib/tools");'],
    ['import type { A } from "@/util";', 'import type { A } from "@/lib/tools";'],
    ['\uFEFF// ./util\r\nimport "./util";\r\n', '\uFEFF// ./util\r\nimport "./lib/tools";\r\n'],
    [
      'Use "./util":\n> ```ts\n> import "./util";\n> ```',
      'Use "./util":\n> ```ts\n> import "./lib/tools";\n> ```',
    ],
  ])('updates %j', async (before, after) => {
    const files = { 'main.ts': before, 'util.ts': '', 'other.ts': 'import "./utility";' };
    expect(await rename(files, 'util.ts', 'lib/tools.ts')).toEqual({ 'main.ts': after });
  });

  test('updates its own imports, and those of components', async () => {
    const files = {
      'util.ts': 'import "./style.css";\nimport data from "./data.json";',
      'App.vue': '<script setup>\nimport "./util";\n</script>',
      'style.css': '',
      'data.json': '1',
    };
    expect(await rename(files, 'util.ts', 'lib/index.ts')).toEqual({
      'lib/index.ts': 'import "../style.css";\nimport data from "../data.json";',
      'App.vue': '<script setup>\nimport "./lib";\n</script>',
    });
  });

  test('keeps a saved contract with its type and its fixture', async () => {
    const { workspace, value } = openWorkspace(services);
    const { contents } = workspace;
    await value('write_file', { path: 'types.ts', content: 'export type T = { id: number };' });
    await value('save_fixture', { name: 'users', samples: [{ id: 1 }] });
    await value('check_contract', { path: 'types.ts', type: 'T', fixtures: ['users'], save: true });
    for (const [from, to] of [
      ['types.ts', 'api.ts'],
      ['fixtures/users.json', 'people.json'],
    ]) {
      const { files } = contents.get();
      contents.changeFiles({ [to]: files[from], ...(await rename(files, from, to)) }, { [from]: to });
    }
    expect((await value('doctor')).contracts).toMatchObject([{ path: 'api.ts', verdict: 'verified' }]);
  });
});
