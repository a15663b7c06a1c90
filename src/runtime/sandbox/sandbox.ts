import { sleep } from '../../core/async.ts';
import { throwIfCancelled } from '../../core/failure.ts';
import { aliasAt } from '../../packages/lockfile.ts';
import type { RunRequest, RunResult, Runtime } from '../runtime.ts';
import { withSourcePositions } from '../stack-traces.ts';
import type { Frame } from './frame.ts';
import { WORKSPACE_FOLDER, type Chunks, type Extra, type Job, type Pack } from './job.ts';
import { createSpare } from './spare.ts';
import { supervise } from './supervise.ts';
import type { TransformCache } from './transforms/cache.ts';

export interface SandboxOptions {
  openFrame(): Promise<Frame>;
  loadPack(pack: Pack): Promise<Chunks>;
  loadBrotli(): Promise<ArrayBuffer>;
  transforms: TransformCache;
}

/** A run that follows another this closely will most likely have one after it. */
const BURST_MS = 1000;
/** What is done for the sake of later runs waits this long, since the compiler is often still checking the same code. */
const CHECK_MS = 250;

async function jobFor(
  {
    installation: { lockfile, packages },
    program,
    deniedBuiltins = [],
    env = {},
    routes = [],
    live,
  }: RunRequest,
  extras: Extra[],
  transforms: TransformCache,
): Promise<Omit<Job, 'chunks'>> {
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
    routes,
    harness: program.harness,
    isLive: live !== undefined,
    extras,
  };
}

/** Each run gets a new worker, so nothing is left from the run before. The next one is started ahead. */
export function createSandbox({
  openFrame,
  loadPack,
  loadBrotli,
  transforms,
}: SandboxOptions): Runtime & { warmUp(): void } {
  const { warmUp, warmUpBeside, takeFrame, discard } = createSpare(openFrame);
  let lastEnd = -Infinity;

  /** Once one run has needed the rarer built-ins, each has them, which spares it a second start. */
  let hasNodePack = false;

  async function chunksFor({ program: { harness } }: RunRequest) {
    const wanted = { node: hasNodePack, harness, page: harness?.page };
    const packs = (Object.keys(wanted) as Pack[]).filter((pack) => wanted[pack]);
    return Object.assign({}, ...(await Promise.all(packs.map(loadPack)))) as Chunks;
  }

  async function run(request: RunRequest, extras: Extra[] = []): Promise<RunResult> {
    hasNodePack ||= extras.includes('node') || request.program.harness !== undefined;
    const brotli = extras.includes('brotli') ? await loadBrotli() : undefined;
    const [prepared, chunks, view] = await Promise.all([
      jobFor(request, extras, transforms),
      chunksFor(request),
      request.live?.openView(),
    ]);
    const job = { ...prepared, chunks, brotli };
    const frame = await takeFrame();
    if (request.signal?.aborted) frame.close();
    throwIfCancelled(request.signal);
    // The next worker starts during this run, which takes about as long.
    const isInBurst = performance.now() - lastEnd < BURST_MS;
    if (isInBurst) warmUpBeside(frame);
    const { needs, transformed, mappings, ...result } = await supervise(frame, job, { ...request, view });
    lastEnd = performance.now();
    // A program that may be busy is stopped soonest by the removal of its frame. A preview that is replaced is idle.
    if (result.timedOut || result.crashed || (request.signal?.aborted && !request.live)) discard();
    const rested = sleep(isInBurst ? 0 : CHECK_MS);
    void rested.then(warmUp);
    const byOwner = Map.groupBy(transformed, ({ owner }) => owner);
    for (const placed of request.installation.packages) {
      const paths = byOwner.get(placed.path)?.map(({ path }) => path);
      if (paths) void transforms.add(placed, paths, rested);
    }
    throwIfCancelled(request.signal);
    // A program in the sandbox has no effect outside it, so starting again is safe.
    if (needs) return run(request, [...extras, needs]);
    return withSourcePositions(result, request.program, WORKSPACE_FOLDER, mappings);
  }

  return { run: (request) => run(request), warmUp };
}
