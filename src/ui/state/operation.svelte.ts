import { messageOf } from '../../core/failure.ts';

/** The state of some work that the page waits for. The newest start wins, and cancels the one before. */
export class Operation<T> {
  value = $state.raw<T>();
  error = $state<string>();
  busy = $state(false);
  #current?: AbortController;

  async start(work: (signal: AbortSignal) => Promise<T>) {
    this.cancel();
    const { signal } = (this.#current = new AbortController());
    this.busy = true;
    this.error = undefined;
    try {
      const value = await work(signal);
      if (!signal.aborted) return (this.value = value);
    } catch (error) {
      if (!signal.aborted) [this.value, this.error] = [undefined, messageOf(error)];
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
  }
}
