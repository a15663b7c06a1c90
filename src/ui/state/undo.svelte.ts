import { Operation } from './operation.svelte.ts';

interface Undoable {
  /** What was done, as a sentence. */
  text: string;
  undo(): unknown;
}

/** What the user has deleted, renamed or removed in a session. The latest is offered first. */
export class UndoStack {
  #done = $state.raw<Undoable[]>([]);
  readonly undoing = new Operation();

  get latest() {
    return this.#done.at(-1);
  }

  offer(text: string, undo: Undoable['undo']) {
    this.undoing.reset();
    this.#done = [...this.#done, { text, undo }];
  }

  /** One that fails stays on offer. */
  undo() {
    const { latest } = this;
    if (!latest || this.undoing.busy) return;
    void this.undoing.start(async () => {
      await latest.undo();
      this.#done = this.#done.filter((each) => each !== latest);
    });
  }

  dismiss() {
    this.#done = [];
  }
}
