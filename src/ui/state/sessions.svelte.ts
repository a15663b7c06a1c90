import { SvelteMap } from 'svelte/reactivity';
import { within } from '../../core/async.ts';
import { onScreen } from '../../core/failure.ts';
import { newSession, type Session } from '../../session/format.ts';
import { readFragment } from '../../session/link.ts';
import { createSessionStore, type Listed } from '../../session/store.ts';
import type { Services } from '../../workspace/services.ts';
import { createWorkspace } from '../../workspace/workspace.ts';
import { EXAMPLES, sessionOf } from '../examples.ts';
import { loadSettings, saveSettings } from '../host/settings.ts';
import { createAutosave, storageProblem, type Place } from './autosave.ts';
import { Playground } from './playground.svelte.ts';

const STORAGE_WAIT_MS = 3000;

/** The history entry remembers which session this tab shows, so that a reload, Back and Forward return to it. */
const idInThisTab = () => (history.state as { session?: string } | null)?.session;

const rememberInThisTab = (session: string, hash = '') =>
  history.replaceState({ session }, '', location.pathname + location.search + hash);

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
  /** The id that the open session has, or will have once it is saved. */
  #shownId?: string;
  /** Examples and links that were left unchanged, for Back to return to. */
  readonly #neverSaved = new SvelteMap<string, Session>();
  /** The example that is shown when storage is empty, or slow to answer. */
  #standIn?: Playground;
  playground = $state.raw<Playground>();
  /** Absent until the session has been saved. An example or a link is not, before it is changed. */
  id = $state<string>();
  list = $state.raw<Listed[]>([]);
  /** The latest first. */
  deleted = $state.raw<Listed[]>([]);
  notice = $state<string>();
  storageProblem = $state<string>();

  constructor(services: Services) {
    this.#services = services;
  }

  get isUnsaved() {
    return Boolean(this.playground?.oversized) || (this.#autosave?.isUnsaved() ?? false);
  }

  async start() {
    const preferred = [idInThisTab(), loadSettings().lastSession];
    if (await this.openLink()) void this.refresh();
    else await within(STORAGE_WAIT_MS, this.#reopen(preferred));
    if (!this.playground) this.#standIn = this.#show(sessionOf(EXAMPLES[0]!));
  }

  async #reopen(preferred: (string | undefined)[]) {
    await this.refresh();
    const id = preferred.find((wanted) => this.list.some((each) => each.id === wanted)) ?? this.list[0]?.id;
    const stored = id && (await this.attempt(() => this.#store.load(id)));
    const isUntouched = this.playground === this.#standIn && !this.id && !this.isUnsaved;
    if (stored && isUntouched) this.#show(stored.session, { place: { id, revision: stored.revision } });
  }

  /** Shows what went wrong, and gives `undefined` if something did. */
  async attempt<T>(work: () => Promise<T>) {
    try {
      return await work();
    } catch (error) {
      if (error instanceof DOMException) this.storageProblem = storageProblem(error);
      else this.notice = onScreen(error);
    }
  }

  async refresh() {
    const all = (await this.attempt(() => this.#store.list())) ?? [];
    this.list = all.filter(({ deletedAt }) => !deletedAt);
    this.deleted = all.filter(({ deletedAt }) => deletedAt).sort((a, b) => b.deletedAt! - a.deletedAt!);
  }

  #show(session: Session, { place = { id: crypto.randomUUID() }, pins, isLink }: Opening = {}) {
    if (this.playground && !this.id) this.#neverSaved.set(this.#shownId!, this.playground.snapshot());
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
      if (this.playground !== playground) return;
      if (loadSettings().lastSession !== id) saveSettings({ lastSession: id });
      // Browsers throttle changes of the history, and this is called on every keystroke.
      if (this.id !== id) rememberInThisTab((this.id = this.#shownId = id));
    };
    this.id = undefined;
    if (place.revision) remember(place);
    else rememberInThisTab((this.#shownId = place.id), isLink ? location.hash : '');
    const autosave = (this.#autosave = createAutosave(this.#store, place, playground.snapshot(), {
      onSaved: (saved) => (remember(saved), (this.storageProblem = undefined)),
      onProblem: (message) => (this.storageProblem = message),
      onForked: (why) => {
        playground.name += ' (copy)';
        this.notice = `This session was ${why} in another tab, so your changes here are saved as a copy.`;
      },
    }));
    this.#stopWatching = $effect.root(() => {
      $effect(() => void autosave.note(playground.snapshot()));
    });
    void playground.packages.restore();
    return playground;
  }

  /** Shows `session` beside those that are saved: it takes the place of none. */
  async open(session: Session, opening: Opening = {}) {
    if (this.playground) await this.#autosave?.note(this.playground.snapshot());
    if (this.isUnsaved && !confirm('Your current work could not be saved. Leave it anyway?')) return;
    this.notice = opening.note;
    const playground = this.#show(session, opening);
    if (opening.keep) await this.#autosave!.force(playground.snapshot());
    return playground;
  }

  async openLink() {
    const link = await this.attempt(() => readFragment(location.hash));
    return Boolean(link && (await this.open(link.session, { isLink: true })));
  }

  /** Shows what belongs to the history entry that the tab has come to, by Back, Forward or a new link. */
  async followHistory() {
    const id = idInThisTab();
    if (id === this.#shownId || (id && (await this.openSaved(id)))) return;
    const left = id && this.#neverSaved.get(id);
    await (left ? this.open(left, { place: { id }, isLink: true }) : this.openLink());
  }

  create() {
    return this.open(newSession('Untitled', { 'main.ts': '' }), { keep: true });
  }

  async openSaved(id: string) {
    const stored = await this.attempt(() => this.#store.load(id));
    if (stored) await this.open(stored.session, { place: { id, revision: stored.revision } });
    return Boolean(stored);
  }

  /** Changes what is stored, and lists it again. */
  async #change(work: () => Promise<unknown>) {
    await this.attempt(work);
    await this.refresh();
  }

  rename(id: string, name: string) {
    if (id !== this.id) return this.#change(() => this.#store.rename(id, name));
    this.playground!.name = name;
    return this.#change(() => this.#autosave!.note(this.playground!.snapshot()));
  }

  /** The copy is listed after its original, and does not count as the latest work. */
  duplicate(id: string) {
    return this.#change(async () => {
      const { session, savedAt = 0 } = (await this.#store.load(id)) ?? {};
      if (session)
        await this.#store.save(
          crypto.randomUUID(),
          { ...session, name: `${session.name} (copy)` },
          0,
          savedAt - 1,
        );
    });
  }

  async delete(id: string) {
    if (id === this.id && !(await this.open(sessionOf(EXAMPLES[0]!)))) return;
    await this.#change(() => this.#store.delete(id));
  }

  bringBack(id: string) {
    return this.#change(() => this.#store.bringBack(id));
  }

  deleteForGood(id: string) {
    return this.#change(() => this.#store.purge(id));
  }
}
