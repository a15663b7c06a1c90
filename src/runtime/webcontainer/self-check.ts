import type { Container } from './container.ts';
import { runProgram } from './run-program.ts';

const PROGRAM = `console.log('é', await Promise.resolve(6 * 7)); console.error(process.version); process.exitCode = 3;`;

/** A known program must give known output on each stream, and its own exit code. Returns Node's version. */
export async function selfCheck(container: Container) {
  const program = { entry: 'main.mjs', files: { 'main.mjs': PROGRAM }, sourceMaps: {} };
  const { result } = await runProgram(container, 'self-check', { program, timeoutMs: 20_000 });
  const version = /^v\d+\.\d+\.\d+$/m.exec(result.stderr)?.[0];
  if (result.stdout === 'é 42\n' && result.exitCode === 3 && version) return version;
  const { stdout, stderr, exitCode } = result;
  throw new Error(`its self-check gave ${JSON.stringify({ stdout, stderr, exitCode })}`);
}
