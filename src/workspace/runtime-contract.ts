import { messageOf } from '../core/failure.ts';
import { LIMITS } from '../core/limits.ts';
import type { RunResult } from '../runtime/runtime.ts';
import type { Workspace } from './workspace.ts';

interface Case {
  name: string;
  code: string;
  files?: Record<string, string>;
  packages?: string[];
  timeoutMs?: number;
  /** Beyond an exit code of 0, which is expected unless this says otherwise. */
  expected: { [Key in keyof RunResult]?: RunResult[Key] | RegExp };
}

/** What every runtime owes. It ships with the app, so that anyone can run it on the live WebContainers. */
export const CONTRACT: Case[] = [
  {
    name: 'keeps stdout, stderr and the exit code apart',
    code: `console.log('out'); console.error('err'); process.exitCode = 7;`,
    expected: { stdout: 'out\n', stderr: 'err\n', exitCode: 7 },
  },
  {
    name: 'runs TypeScript with top-level await',
    code: `const n: number = await Promise.resolve(2); console.log({ n }, [new Map([[1, 'a']])]);`,
    expected: { stdout: "{ n: 2 } [ Map(1) { 1 => 'a' } ]\n" },
  },
  {
    name: 'keeps line ends and multi-byte text as written',
    code: `process.stdout.write('a\\r\\nb\\n' + '€😀'.repeat(20000));`,
    expected: { stdout: `a\r\nb\n${'€😀'.repeat(20000)}` },
  },
  {
    name: "reports an uncaught error at the user's line",
    code: `type A = 1;\n\nthrow new RangeError('boom');`,
    expected: { exitCode: 1, stderr: /RangeError: boom[^]*main\.ts:3/, error: /"message":"boom"/ },
  },
  {
    name: 'fails on an unhandled rejection',
    code: `void Promise.reject(new Error('late'));`,
    expected: { exitCode: 1, stderr: /late/ },
  },
  {
    name: 'refuses a syntax error',
    code: `console.log('ran'); const = 1;`,
    expected: { exitCode: 1, stdout: '', stderr: /SyntaxError/ },
  },
  {
    name: 'waits for timers, and stops at process.exit',
    code: `setTimeout(() => { console.log('last'); process.exit(3); }, 50); setInterval(() => {}, 1000);`,
    expected: { stdout: 'last\n', exitCode: 3 },
  },
  {
    name: 'imports other files, as ESM and as CommonJS',
    files: { 'lib/a.ts': 'export const a: number = 1;', 'lib/b.cjs': 'exports.b = 2;' },
    code: `import { a } from './lib/a.ts'; import { b } from './lib/b.cjs'; console.log(a + b);`,
    expected: { stdout: '3\n' },
  },
  {
    name: 'gives an empty standard input',
    code: `let size = 0; for await (const chunk of process.stdin) size += chunk.length; console.log(size);`,
    expected: { stdout: '0\n' },
  },
  {
    name: 'writes files',
    code: `import fs from 'node:fs'; fs.writeFileSync('left.txt', 'x'); console.log(fs.readFileSync('left.txt', 'utf8'));`,
    expected: { stdout: 'x\n' },
  },
  {
    name: 'leaves no file for the next run',
    code: `import fs from 'node:fs'; console.log(fs.existsSync('left.txt'));`,
    expected: { stdout: 'false\n' },
  },
  {
    name: 'stops a busy loop and keeps its output',
    code: `console.log('before'); await new Promise((go) => setTimeout(go, 50)); for (;;);`,
    timeoutMs: 2000,
    expected: { stdout: 'before\n', timedOut: true, exitCode: null },
  },
  {
    name: 'caps the output',
    code: `for (let i = 0; i < 300; i++) console.log('x'.repeat(999));`,
    expected: { truncated: true, stdout: `${'x'.repeat(999)}\n`.repeat(LIMITS.outputChars / 1000) },
  },
  {
    name: 'runs exactly the locked versions',
    packages: ['is-odd@3.0.1'],
    code: `const require = process.getBuiltinModule('module').createRequire(import.meta.url);\nconsole.log(require('is-odd')(3), require('is-number/package.json').version);`,
    expected: { stdout: 'true 6.0.0\n' },
  },
];

/** Runs the cases in order in an empty workspace, and gives what was wrong in each. */
export async function* runContract({ contents, open, verifier }: Workspace) {
  for (const { name, code, files = {}, packages, timeoutMs = 20_000, expected } of CONTRACT) {
    try {
      for (const [path, text] of Object.entries(files)) contents.write(path, text);
      if (packages) await contents.changePackages({ add: packages });
      const result = await verifier.run((await open({ code })).subject, { timeoutMs });
      const problems = Object.entries({ exitCode: 0, timedOut: false, ...expected }).flatMap(
        ([key, wanted]) => {
          const got = result[key as keyof RunResult];
          const text = typeof got === 'string' ? got : String(JSON.stringify(got));
          return (wanted instanceof RegExp ? wanted.test(text) : got === wanted)
            ? []
            : `${key} was ${JSON.stringify(text.slice(0, 200))}`;
        },
      );
      yield { name, problems };
    } catch (error) {
      yield { name, problems: [messageOf(error)] };
    }
  }
}
