import { createRequire } from 'node:module';
import { readPastedCode } from '../../src/pasted/code.ts';

const TSC = createRequire(import.meta.url).resolve('typescript/bin/tsc');
const TSC_FLAGS = '--noEmit --module nodenext --skipLibCheck --types node --noImplicitAny false'.split(' ');
/** No such module, export, member or option, or a call of what cannot be called. */
const INVENTED_BY_TSC = /error TS(1192|2305|2307|2339|2349|2351|2353|2551|2554|2561|2613|2614|2724):/;
const INVENTED_BY_NODE =
  /is not a (function|constructor)|export named|Named export|MODULE_NOT_FOUND|PATH_NOT_EXPORTED/;

/** What real Node and tsc say of an answer. `errors` is their own text, less Node's internal frames. */
export async function judge({ project, workspace, expected }, answer = '') {
  const pasted = readPastedCode(answer);
  const code = pasted.isMarkdown || /^(import|const) /.test(answer) ? pasted.code.trim() : '';
  if (!code) return { right: false, invented: false, errors: 'There is no program in a ```ts block.' };
  const entry = /\brequire\(/.test(code) && !/^import /m.test(code) ? 'main.cts' : 'main.ts';
  project.write({ [entry]: code });
  // A model wrote this, so it runs on this machine only if it asked for nothing in the sandbox, and with no right to write.
  const trial = await workspace.call('run', { code });
  const isSafe = trial.ok && !trial.value.unsupported.length;
  const run = isSafe
    ? project.node('--permission', `--allow-fs-read=${project.cwd}`, entry)
    : { stdout: '', stderr: '' };
  const right = run.exitCode === 0 && run.stdout.trim() === expected;
  if (right) return { right, invented: false, errors: '' };
  const types = project.node(TSC, ...TSC_FLAGS, entry).stdout;
  const stderr = run.exitCode ? run.stderr.replace(/^\s+at .*node:internal.*\n/gm, '') : '';
  return {
    right,
    invented: INVENTED_BY_TSC.test(types) || INVENTED_BY_NODE.test(run.stderr),
    errors: `${types.slice(0, 1000)}\n${stderr.replaceAll(project.cwd, '').slice(0, 1000)}`.trim(),
    stdout: run.stdout,
  };
}
