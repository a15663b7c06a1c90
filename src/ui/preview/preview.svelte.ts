import { onScreen } from '../../core/failure.ts';
import type { RunResult } from '../../runtime/runtime.ts';
import type { Frame } from '../../runtime/sandbox/frame.ts';
import type { Playground } from '../state/playground.svelte.ts';
import type { Stage } from './stage.ts';

const SILENCE_MS = 5000;

function whyEnded({ timedOut, crashed, unsupported }: RunResult) {
  if (timedOut)
    return `The preview was stopped, because its code did not pause for ${SILENCE_MS / 1000} s. It may have a loop that never ends.`;
  if (crashed) return 'The preview died, most likely because memory ran out.';
  return unsupported.length ? `The preview needed ${unsupported.join(', ')}.` : 'The program ended.';
}

/** One file's page, kept running while it is shown. */
export class Preview {
  phase = $state<'off' | 'starting' | 'live'>('off');
  /** Why it is off, unless the user stopped it. */
  problem = $state<string>();
  stdout = $state('');
  stderr = $state('');
  #running?: AbortController;

  constructor(
    readonly playground: Playground,
    readonly stage: Stage,
  ) {}

  async show(path: string) {
    this.#running?.abort();
    const running = (this.#running = new AbortController());
    const { signal } = running;
    const end = (problem: string) => void (signal.aborted || (this.stop(), (this.problem = problem)));
    this.phase = 'starting';
    this.problem = undefined;
    let frame: Frame | undefined;
    const live = {
      openView: async () => {
        frame = await this.stage.open(() =>
          end('The preview was stopped, because it took too long to draw.'),
        );
        return frame.guest;
      },
      onOutput: (output: { stdout: string; stderr: string }) => {
        if (signal.aborted) return;
        this.stage.closeAllBut(frame);
        Object.assign(this, output, { phase: 'live' });
      },
    };
    try {
      const { workspace } = this.playground;
      const { target } = await this.playground.settledBasis();
      const { subject } = await workspace.open({ path, target }, signal);
      const result = await workspace.verifier.run(subject, { timeoutMs: SILENCE_MS, signal }, live);
      [this.stdout, this.stderr] = [result.stdout, result.stderr];
      end(whyEnded(result));
    } catch (error) {
      if (!signal.aborted) this.stdout = this.stderr = '';
      end(onScreen(error));
    }
  }

  stop() {
    this.#running?.abort();
    this.stage.closeAllBut();
    this.phase = 'off';
  }
}
