import { aborted } from '../../core/async.ts';
import { hasCode, throwIfCancelled } from '../../core/failure.ts';
import { createSpare } from '../../runtime/sandbox/spare.ts';
import { createBytecodeCache, type NamedLibrary } from './bytecode.ts';
import { createInterpreters, type InterpreterOptions } from './interpreters.ts';
import type { RunJob } from './job.ts';
import type { Answer, Observed, PythonRun } from './observed.ts';
import { perform } from './perform.ts';

/** Python in the sandbox. Each run gets a frame of its own, and the next one is opened ahead. */
export function createPythonRuntime(options: InterpreterOptions) {
  const interpreters = createInterpreters(options);
  const spare = createSpare(interpreters.open);

  async function takeFrame() {
    const frame = await spare.takeFrame();
    // The browser shares compiled WebAssembly between frames for as long as one of them lives.
    spare.warmUp();
    return frame;
  }

  const bytecode = createBytecodeCache(
    options.store,
    takeFrame,
    async () => (await options.load()).guest.version,
  );

  async function runOnce(request: PythonRun) {
    const { distributions, files, entry, questions = [], env = {}, routes = [], timeoutMs, signal } = request;
    const wheels = distributions.filter(({ stubsFor }) => !stubsFor);
    const libraries: NamedLibrary[] = [
      { id: 'stdlib' },
      ...wheels.map(({ sha256, archive }) => ({ id: sha256, archive })),
    ];
    const job: RunJob = {
      type: 'run',
      libraries: await bytecode.find(libraries),
      nativeModules: wheels.flatMap(({ nativeModules }) => nativeModules),
      files,
      entry,
      questions,
      env,
      routes,
    };

    let seen: Omit<Observed, 'answers'> | undefined;
    const answers = questions.map((): Answer => ({}));
    const uncompiled = new Map<NamedLibrary, string[]>();
    throwIfCancelled(signal);
    const result = await perform(await takeFrame(), job, {
      timeoutMs,
      signal,
      onMessage(message) {
        if (message.type === 'observed') seen = message.observed;
        if (message.type === 'answer' && message.question in answers)
          answers[message.question] = message.answer;
        if (message.type === 'uncompiled' && message.library in libraries)
          uncompiled.set(libraries[message.library]!, message.paths);
      },
    });
    bytecode.add([...uncompiled]);
    return seen && result.exitCode !== null ? { ...result, observed: { ...seen, answers } } : result;
  }

  async function runOrRestart(request: PythonRun) {
    try {
      return await runOnce(request);
    } catch (error) {
      if (!hasCode(error, 'RUNTIME_UNAVAILABLE')) throw error;
      interpreters.discardSnapshot();
      spare.discard();
      return runOnce(request);
    }
  }

  return {
    async run(request: PythonRun) {
      // The first start takes seconds and serves later runs too, so a cancelled run leaves it going.
      const result = await Promise.race([runOrRestart(request), aborted(request.signal)]);
      throwIfCancelled(request.signal);
      return result!;
    },
    warmUp: spare.warmUp,
    cached: bytecode.cached,
  };
}
