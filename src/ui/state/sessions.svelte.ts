import { within } from '../../core/async.ts';
import { messageOf } from '../../core/failure.ts';
import { newSession, type Session } from '../../session/format.ts';
import { readFragment } from '../../session/link.ts';
import { createSessionStore, type Listed } from '../../session/store.ts';
import type { Services } from '../../workspace/services.ts';
import { createWorkspace } from '../../workspace/workspace.ts';
import { EXAMPLES, sessionOf } from '../examples.ts';
import { loadSettings } from '../host/settings.ts';
import { createAutosave, storageProblem, type Place } from './autosave.ts';
import { Playground } from './playground.svelte.ts';

const STORAGE_WAIT_MS = 3000;

/** The history entry remembers which session this tab shows, so two tabs keep their own through a reload. */
const idInThisTab = () => (history.state as { session?: string } | null)?.session;

interface Opening {
  note?: string;
  place?: Place;
  /** Saves it at once, unchanged. */
  keep?: boolean;
  pins?: string[];
  /** The link stays in the address bar until the session is saved. */
  isLink?: boolean;
}

/** The session that the page shows, and those that the browser keeps. */
export class Sessions {
  readonly #services: Services;
  readonly #store = createSessionStore(Date.now);
  #autosave?: ReturnType<typeof createAutosave>;
  #stopWatching?: () => void;
  /** The example that is shown when storage is empty, or slow to answer. */
  #standIn?: Playground;
  playground = $state.raw<Playground>();
  /** Absent until the session has been saved. An example or a link is not, before it is changed. */
  id = $state<string>();
  list = $state.raw<Listed[]>([]);
  notice = $state<string>();
  storageProblem = $state<string>();
  deleted = $state.raw<{ name: string; undo(): Promise<void> }>();

  constructor(services: Services) {
    this.#services = services;
  }

  get isUnsaved() {
    return this.#autosave?.isUnsaved() ?? false;
  }

  async start() {
    if (await this.openLink()) void this.refresh();
    else await within(STORAGE_WAIT_MS, this.#reopen());
    if (!this.playground) this.#standIn = this.#show(sessionOf(EXAMPLES[0]!));
  }

  async #reopen() {
    await this.refresh();
    const id = (this.list.find((each) => each.id === idInThisTab()) ?? this.list[0])?.id;
    const stored = id && (await this.attempt(() => this.#store.load(id)));
    const isUntouched = this.playground === this.#standIn && !this.id && !this.isUnsaved;
    if (stored && isUntouched) this.#show(stored.session, { id, revision: stored.revision });
  }

  /** Shows what went wrong, and gives `undefined` if something did. */
  async attempt<T>(work: () => Promise<T>) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof DOMException) this.storageProblem = storageProblem(error);
      else this.notice = messageOf(error);
    }
  }

  async refresh() {
    this.list = (await this.attempt(() => this.#store.list())) ?? [];
  }

  #show(session: Session, place: Place = { id: crypto.randomUUID() }, pins?: string[]) {
    this.#stopWatching?.();
    this.playground?.dispose();
    const { runtime, policy } = loadSettings();
    const workspace = createWorkspace(this.#services, {
      policy,
      pins,
      runtime: session.foreign ? 'sandbox' : runtime,
    });
    const playground = (this.playground = new Playground(workspace, session));
    const remember = ({ id }: Place) => {
      // Browsers throttle changes of the history, and this is called on every keystroke.
      if (this.playground === playground && this.id !== id)
        history.replaceState({ session: (this.id = id) }, '', location.pathname + location.search);
    };
    this.id = undefined;
    if (place.revision) remember(place);
    const autosave = (this.#autosave = createAutosave(this.#store, place, playground.snapshot(), {
      onSaved: (saved) => (remember(saved), (this.storageProblem = undefined)),
      onProblem: (message) => (this.storageProblem = message),
      onForked: () => {
        playground.name += ' (copy)';
        this.notice = 'This session was changed in another tab, so your changes here are saved as a copy.';
      },
    }));
    this.#stopWatching = $effect.root(() => {
      $effect(() => void autosave.note(playground.snapshot()));
    });
    void playground.restore();
    return playground;
  }

  /** Shows `session` beside those that are saved: it takes the place of none. */
  async open(session: Session, { note, place, keep, isLink, pins }: Opening = {}) {
    if (this.playground) await this.#autosave?.note(this.playground.snapshot());
    if (this.isUnsaved && !confirm('Your current work could not be saved. Leave it anyway?')) return;
    this.notice = note;
    if (!isLink) history.replaceState(history.state, '', location.pathname + location.search);
    const playground = this.#show(session, place, pins);
    if (keep) await this.#autosave!.force(playground.snapshot());
    return playground;
  }

  async openLink() {
    const link = await this.attempt(() => readFragment(location.hash));
    return Boolean(link && (await this.open(link.session, { note: link.note, isLink: true })));
  }

  create() {
    return this.open(newSession('Untitled', { 'main.ts': '' }), { keep: true });
  }

  async openSaved(id: string) {
    const stored = await this.attempt(() => this.#store.load(id));
    if (stored) await this.open(stored.session, { place: { id, revision: stored.revision } });
  }

  /** Does something to a saved session, and lists them again. */
  async #withSaved(id: string, work: (stored: { session: Session; revision: number }) => Promise<unknown>) {
    await this.attempt(async () => {
      const stored = await this.#store.load(id);
      if (stored) await work(stored);
    });
    await this.refresh();
  }

  async rename(id: string, name: string) {
    if (id !== this.id)
      return this.#withSaved(id, ({ session, revision }) =>
        this.#store.save(id, { ...session, name }, revision),
      );
    this.playground!.name = name;
    await this.#autosave!.note(this.playground!.snapshot());
    await this.refresh();
  }

  duplicate(id: string) {
    return this.#withSaved(id, ({ session }) =>
      this.#store.save(crypto.randomUUID(), { ...session, name: `${session.name} (copy)` }),
    );
  }

  async delete({ id, name }: Listed) {
    if (id === this.id && !(await this.open(sessionOf(EXAMPLES[0]!)))) return;
    const putBack = await this.attempt(() => this.#store.delete(id));
    const undo = async () => {
      await this.attempt(putBack!);
      this.deleted = undefined;
      await this.refresh();
    };
    this.deleted = putBack && { name, undo };
    await this.refresh();
  }
}
