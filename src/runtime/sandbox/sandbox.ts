import { sleep } from '../../core/async.ts';
import { throwIfCancelled } from '../../core/failure.ts';
import { aliasAt } from '../../packages/lockfile.ts';
import { createOutput } from '../output.ts';
import { toldGaps, type Gap, type RunRequest, type RunResult, type Runtime } from '../runtime.ts';
import { withSourcePositions } from '../stack-traces.ts';
import type { Frame } from './frame.ts';
import { WORKSPACE_FOLDER, type Extra, type Job } from './job.ts';
import { guestMessage } from './protocol.ts';
import type { TransformCache } from './transforms/cache.ts';

const PULSE_MS = 500;
const SILENCE_MS = 3000;
const MAX_GAPS = 20;
const MAX_TRANSFORMED = 20_000;

export interface SandboxOptions {
  openFrame(): Promise<Frame>;
  loadBrotli(): Promise<ArrayBuffer>;
  transforms: TransformCache;
}

async function jobFor(
  { installation: { lockfile, packages }, program, deniedBuiltins = [], env = {} }: RunRequest,
  extras: Extra[],
  transforms: TransformCache,
): Promise<Job> {
  const fetched = new Set(packages.map(({ path }) => path));
  return {
    entry: program.entry,
    files: program.files,
    packages: await Promise.all(
      packages.map(async (placed) => ({
        ...placed,
        transforms: await transforms.find(placed),
        optional: 'optional' in lockfile.packages[placed.path]!,
      })),
    ),
    skipped: Object.keys(lockfile.packages)
      .filter((path) => path && !fetched.has(path))
      .map(aliasAt),
    deniedBuiltins,
    env,
    extras,
  };
}

type Ending = Pick<RunResult, 'exitCode' | 'error' | 'crashed'> & { timedOut?: true; needs?: Extra };

async function supervise(frame: Frame, job: Job, { timeoutMs, signal }: RunRequest) {
  const { output, write } = createOutput();
  const gaps = new Map<string, Gap>();
  const transformed: { owner: string; path: string }[] = [];
  const { promise: ended, resolve: end } = Promise.withResolvers<Ending>();
  frame.guest.onmessage = ({ data }) => {
    const message = guestMessage.safeParse(data).data;
    if (message?.type === 'write') write(message.stream, message.text);
    if (message?.type === 'gap' && gaps.size < MAX_GAPS) gaps.set(message.gap.what, message.gap);
    if (message?.type === 'transformed' && transformed.length < MAX_TRANSFORMED) transformed.push(message);
    if (message?.type === 'needs' && !job.extras.includes(message.extra))
      end({ exitCode: null, needs: message.extra });
    if (message?.type === 'exit') end({ exitCode: message.code, error: message.error });
  };
  frame.guest.postMessage(job);

  let running = true;
  void (async () => {
    while (running && (await frame.isAlive(SILENCE_MS))) await sleep(PULSE_MS);
    end({ exitCode: null, crashed: true });
  })();
  const timer = setTimeout(() => end({ exitCode: null, timedOut: true }), timeoutMs);
  const cancel = () => end({ exitCode: null });
  signal?.addEventListener('abort', cancel);

  const ending = await ended;
  running = false;
  clearTimeout(timer);
  signal?.removeEventListener('abort', cancel);
  frame.close();
  return {
    ...output,
    timedOut: false,
    ...ending,
    runtime: 'sandbox' as const,
    ...toldGaps([...gaps.values()]),
    transformed,
  };
}

/** Each run gets a frame of its own, so nothing is left from the run before. The next one is opened ahead. */
export function createSandbox({
  openFrame,
  loadBrotli,
  transforms,
}: SandboxOptions): Runtime & { warmUp(): void } {
  let spare: Promise<Frame | undefined> | undefined;
  const warmUp = () => void (spare ??= openFrame().catch(() => undefined));

  async function takeFrame() {
    const waiting = spare;
    spare = undefined;
    const frame = await waiting;
    // Frames may share a process, and so may have died with the one before.
    if (await frame?.isAlive(SILENCE_MS)) return frame!;
    frame?.close();
    return openFrame();
  }

  async function run(request: RunRequest, extras: Extra[] = []): Promise<RunResult> {
    const brotli = extras.includes('brotli') ? await loadBrotli() : undefined;
    const job = { ...(await jobFor(request, extras, transforms)), brotli };
    const frame = await takeFrame();
    if (request.signal?.aborted) frame.close();
    throwIfCancelled(request.signal);
    const { needs, transformed, ...result } = await supervise(frame, job, request);
    warmUp();
    const byOwner = Map.groupBy(transformed, ({ owner }) => owner);
    for (const placed of request.installation.packages) {
      const paths = byOwner.get(placed.path)?.map(({ path }) => path);
      if (paths) void transforms.add(placed, paths);
    }
    throwIfCancelled(request.signal);
    // A program in the sandbox has no effect outside it, so starting again is safe.
    if (needs) return run(request, [...extras, needs]);
    return withSourcePositions(result, request.program, WORKSPACE_FOLDER);
  }

  return { run: (request) => run(request), warmUp };
}
