import type { WebContainer, WebContainerProcess } from '@webcontainer/api';
import { dirname } from 'pathe';
import stripAnsi from 'strip-ansi';
import { aborted, within } from '../../core/async.ts';
import { Failure, throwIfCancelled } from '../../core/failure.ts';

const NPM_MS = 180_000;
/** Output travels apart from the exit code, and may come after it. */
const LATE_OUTPUT_MS = 300;

/** The part of the library that Touchstone uses. */
export type Container = Pick<WebContainer, 'fs' | 'spawn' | 'on' | 'teardown' | 'workdir'>;

export async function writeFiles({ fs }: Container, folder: string, files: Record<string, string>) {
  await Promise.all(
    Object.entries(files).map(async ([path, text]) => {
      await fs.mkdir(dirname(`${folder}/${path}`), { recursive: true });
      await fs.writeFile(`${folder}/${path}`, text);
    }),
  );
}

/** There is no `stat`, so reading is the only way to ask whether a file exists. */
export const readIfThere = ({ fs }: Container, path: string) =>
  fs.readFile(path, 'utf8').catch(() => undefined);

async function endOfOutput({ output, exit }: WebContainerProcess) {
  let text = '';
  const read = output.pipeTo(
    new WritableStream({ write: (chunk) => void (text = (text + chunk).slice(-4000)) }),
  );
  await exit;
  await within(LATE_OUTPUT_MS, read);
  return stripAnsi(text).replace(/\r/g, '').trim().slice(-600);
}

/** Installs exactly what the lockfile in `folder` says. */
export async function npmCi(container: Container, folder: string, signal?: AbortSignal) {
  const args = ['ci', '--ignore-scripts', '--no-audit', '--no-fund'];
  const npm = await container.spawn('npm', args, { cwd: folder });
  const said = await within(NPM_MS, Promise.race([endOfOutput(npm), aborted(signal)]));
  if (said === undefined) npm.kill();
  throwIfCancelled(signal);
  if (said === undefined || (await npm.exit) !== 0)
    throw new Failure(
      'RUNTIME_UNAVAILABLE',
      `npm ci failed in WebContainers, which installs from StackBlitz's own registry: ${said ?? 'it did not end'}`,
    );
}
