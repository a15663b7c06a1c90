import { onScreen } from '../../core/failure.ts';

/** The state of some work that the page waits for. The newest start wins, and cancels the one before. */
export class Operation<T> {
  value = $state.raw<T>();
  error = $state<string>();
  busy = $state(false);
  wasStopped = $state(false);
  #current?: AbortController;

  async start(work: (signal: AbortSignal) => Promise<T>) {
    this.cancel();
    const { signal } = (this.#current = new AbortController());
    this.busy = true;
    this.error = undefined;
    this.wasStopped = false;
    try {
      const value = await work(signal);
      if (!signal.aborted) return (this.value = value);
    } catch (error) {
      if (!signal.aborted) [this.value, this.error] = [undefined, onScreen(error)];
    } finally {
      if (!signal.aborted) this.busy = false;
    }
  }

  cancel() {
    this.#current?.abort();
    this.busy = false;
  }

  reset() {
    this.cancel();
    this.value = this.error = undefined;
    this.wasStopped = false;
  }

  /** At the user's word. The earlier value goes too, or it would pass for the outcome of this start. */
  stop() {
    this.reset();
    this.wasStopped = true;
  }
}
