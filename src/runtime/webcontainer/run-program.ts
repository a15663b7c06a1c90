import { z } from 'zod';
import { aborted, within } from '../../core/async.ts';
import { Failure } from '../../core/failure.ts';
import { jsonIfValid } from '../../core/json.ts';
import { LIMITS } from '../../core/limits.ts';
import { createOutput } from '../output.ts';
import { gap, toldGaps, uncaughtError, type RunRequest, type RunResult } from '../runtime.ts';
import { SETTING_NAME } from '../settings.ts';
import { withSourcePositions } from '../stack-traces.ts';
import { readIfThere, writeFiles, type Container } from './container.ts';
import supervisor from './supervisor-program.js?raw';
import witness from './witness-program.cjs?raw';

const RECORDS = 'records';
const DYING_MS = 2000;
/** The supervisor's own start is not the program's time. */
const START_MS = 500;

const ending = z.object({ exitCode: z.int().nullable() });

/** Runs `program` in `folder`, whose packages are installed. `stuck` means that a process may still be running. */
export async function runProgram(
  container: Container,
  folder: string,
  { program, timeoutMs, signal, env = {} }: Omit<RunRequest, 'installation'>,
): Promise<{ result: RunResult; stuck: boolean }> {
  const { fs, workdir } = container;
  await fs.mkdir(folder, { recursive: true });
  const leftOver = (await fs.readdir(folder)).filter((name) => name !== 'node_modules');
  const stale = [RECORDS, ...leftOver.map((name) => `${folder}/${name}`)];
  await Promise.all(stale.map((path) => fs.rm(path, { recursive: true, force: true })));
  await writeFiles(container, RECORDS, {
    'supervisor.mjs': supervisor,
    'witness.cjs': witness,
    'settings.json': JSON.stringify({ env, names: SETTING_NAME.source }),
  });
  await writeFiles(container, folder, program.files);

  const absolute = `${workdir}/${folder}`;
  const args = [`${RECORDS}/supervisor.mjs`, `./${program.entry}`, absolute, String(LIMITS.outputChars)];
  const process = await container.spawn('node', args, { output: false });
  const exited = process.exit.then(() => true);
  const cancelled = aborted(signal).then(() => false);
  const endedInTime = await within(timeoutMs + START_MS, Promise.race([exited, cancelled]));
  if (!endedInTime) await fs.writeFile(`${RECORDS}/stop`, '');
  const stuck = !(await within(DYING_MS, exited));
  if (stuck) process.kill();

  const [stdout, stderr, end, error, gaps] = await Promise.all(
    ['stdout', 'stderr', 'ending.json', 'error.json', 'gaps'].map((name) =>
      readIfThere(container, `${RECORDS}/${name}`),
    ),
  );
  const recorded = jsonIfValid(ending, end);
  if (endedInTime && !recorded)
    throw new Failure('RUNTIME_UNAVAILABLE', 'Node in WebContainers ended without running the program.');
  const { output, write } = createOutput();
  write('stdout', stdout ?? '');
  write('stderr', stderr ?? '');
  const result: RunResult = {
    ...output,
    exitCode: endedInTime ? recorded!.exitCode : null,
    timedOut: endedInTime === undefined,
    runtime: 'webcontainer',
    ...toldGaps([...new Set(gaps?.split('\n'))].flatMap((line) => jsonIfValid(gap, line) ?? [])),
    error: jsonIfValid(uncaughtError, error),
    ...(endedInTime && recorded!.exitCode === null && { crashed: true }),
  };
  return { result: withSourcePositions(result, program, absolute), stuck };
}
