// The command line on a project on disk, beside the JavaScript and the native tsc. It needs GNU time.
// npm run bench:project [-- FOLDER --tsconfig FILE --rounds N]
// Without a folder it makes a project, at its usual size and at ten times that. A folder's files are edited and put back.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { realProject } from '../support/real-node.js';
import { median } from './workloads.js';

const MAIN = resolve('dist/cli/main.js');
const JS_TSC = resolve('node_modules/typescript/bin/tsc');
const [EDITED_FILES, EDITS, USUAL_FILES] = [7, 5, 100];

const options = {
  tsconfig: { type: 'string', default: 'tsconfig.json' },
  rounds: { type: 'string', default: '3' },
};
const { values, positionals } = parseArgs({ options, allowPositionals: true });
const toolchain = realProject(['typescript@7']);
const NATIVE_TSC = join(toolchain.cwd, 'node_modules/.bin/tsc');
const TSC_FLAGS = ['-p', values.tsconfig, '--noEmit', '--incremental', 'false', '--tsBuildInfoFile', 'null'];

async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** The median time and peak memory of each command, run in turn. */
function cold(cwd, commands) {
  const runs = Array.from({ length: Number(values.rounds) }, () =>
    Object.values(commands).map((command) => {
      const { stderr } = spawnSync('/usr/bin/time', ['-f', '%e %M', ...command], { cwd, encoding: 'utf8' });
      return stderr.trim().split('\n').at(-1).split(' ').map(Number);
    }),
  );
  const of = (at, figure) => median(runs.map((round) => round[at][figure]));
  return Object.fromEntries(
    Object.keys(commands).map((name, at) => [name, { s: of(at, 0), MB: Math.round(of(at, 1) / 1024) }]),
  );
}

/** For each file, the median time of a check after an edit. Every other edit makes a mistake. */
async function afterEdits(files, isRefuted) {
  const all = [];
  for (const file of files) {
    const text = readFileSync(file, 'utf8');
    const times = [];
    try {
      await isRefuted(file);
      for (let edit = 0; edit < EDITS; edit++) {
        writeFileSync(file, `${text}\n;Math.${edit % 2 ? 'clamp2' : 'abs'}(${edit});\n`);
        times.push(
          await timed(async () => {
            if ((await isRefuted(file)) !== Boolean(edit % 2))
              throw new Error(`Edit ${edit} of ${file} got the wrong answer.`);
          }),
        );
      }
    } finally {
      writeFileSync(file, text);
    }
    all.push(median(times));
  }
  return all;
}

async function measure(cwd) {
  const listed = spawnSync(NATIVE_TSC, [...TSC_FLAGS, '--listFilesOnly'], {
    cwd,
    encoding: 'utf8',
  }).stdout.split('\n');
  const own = listed.filter(
    (file) => /(?<!\.d|\.gen)\.tsx?$/.test(file) && file.startsWith(cwd) && !file.includes('node_modules'),
  );
  const whole = cold(cwd, {
    'tsc 6': [process.execPath, JS_TSC, ...TSC_FLAGS],
    'tsc 7': [NATIVE_TSC, ...TSC_FLAGS],
    'check, the same files': [process.execPath, MAIN, 'check', '--no-drift', ...own],
    check: [process.execPath, MAIN, 'check', '--no-drift'],
  });
  const against = ({ s, MB }) => ({
    s,
    MB,
    time: +(s / whole['tsc 6'].s).toFixed(2),
    memory: +(MB / whole['tsc 6'].MB).toFixed(2),
  });
  console.log(`${cwd}: ${own.length} files`);
  console.table(Object.fromEntries(Object.entries(whole).map(([name, figures]) => [name, against(figures)])));

  // From the smallest file to the largest, in even steps.
  const bySize = own.toSorted((a, b) => readFileSync(a).length - readFileSync(b).length);
  const files = Array.from(
    { length: EDITED_FILES },
    (_, at) => bySize[Math.round((at * (own.length - 1)) / (EDITED_FILES - 1))],
  );
  const env = { ...process.env, TOUCHSTONE_IDLE_SECONDS: '5' };
  const hook = await afterEdits(files, (file_path) => {
    const input = JSON.stringify({ cwd, tool_input: { file_path } });
    return spawnSync(process.execPath, [MAIN, 'hook'], { cwd, env, input }).status === 2;
  });
  const client = new Client({ name: 'bench', version: '1' });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [MAIN, 'mcp', '--project', cwd], env }),
  );
  const mcp = await afterEdits(files, async (path) => {
    const { structuredContent } = await client.callTool({ name: 'check', arguments: { path } });
    return structuredContent.findings.some(({ severity }) => severity === 'error');
  });
  await client.close();
  const row = (times) => {
    const [middle, worst] = [median(times), Math.max(...times)];
    const ratio = (ms) => +(ms / 1000 / whole['tsc 7'].s).toFixed(2);
    return { 'median ms': Math.round(middle), 'of tsc 7': ratio(middle), 'slowest file': ratio(worst) };
  };
  console.table({ hook: row(hook), MCP: row(mcp) });
}

const moduleNumber = (at) => `import { addDays, format } from 'date-fns';
import { z } from 'zod';
${at ? `import { order as earlier } from './order-${at >> 1}';` : 'const earlier = z.null();'}

export const order = z.object({ id: z.uuid(), count${at}: z.number().int().min(1), due: z.coerce.date() });

export function describe(input: unknown) {
  const { id, count${at}: count, due } = order.parse(input);
  return [id, count.toFixed(0), format(addDays(due, ${at}), 'yyyy-MM-dd'), earlier.safeParse(input).success].join();
}
`;

if (positionals.length) await measure(resolve(positionals[0]));
else {
  const project = realProject(['zod@4', 'date-fns@4', '@types/node@24']);
  project.write({
    'tsconfig.json': '{ "compilerOptions": { "module": "preserve", "strict": true, "skipLibCheck": true } }',
  });
  for (const count of [USUAL_FILES, 10 * USUAL_FILES]) {
    project.write(
      Object.fromEntries(Array.from({ length: count }, (_, at) => [`src/order-${at}.ts`, moduleNumber(at)])),
    );
    await measure(project.cwd);
  }
  project.remove();
}
toolchain.remove();
