import { addressOf, PROVIDERS, withoutCredentials, type Provider } from '../../agent/models/settings.ts';
import type { AskOptions } from '../../agent/options.ts';
import { redactor, secretsOf } from '../../agent/secrets.ts';
import { earlierKeysIn, keepPrintsOf } from '../host/key-prints.ts';
import { loadSettings, saveSettings } from '../host/settings.ts';

/** A page that frames this one could trick a click out of the user, so there a remembered key stays unread. */
const remembered = () => (window.top === window ? loadSettings().modelKey : '');

/** The model as the user has set it. It belongs to the browser, and to no session. */
class ModelChoice {
  form = $state(loadSettings().agent);
  #apiKey = $state(remembered());
  /** Where the key may be sent. It is empty until there is an address. */
  #keyOrigin = $state(remembered() && (loadSettings().modelKeyOrigin || this.origin));
  remember = $state(Boolean(remembered()));
  file = $state.raw<File>();

  get origin() {
    return (
      URL.parse(addressOf({ provider: this.form.provider, baseURL: this.form.baseURL.trim() || undefined }))
        ?.origin ?? ''
    );
  }

  get apiKey() {
    return this.#apiKey;
  }

  set apiKey(key) {
    this.#apiKey = key;
    this.sendKeyHere();
  }

  /** The origin that the key was entered for, if the address now leads to another. The key is then held back. */
  get keyHeldFor() {
    return this.apiKey && this.#keyOrigin && this.#keyOrigin !== this.origin ? this.#keyOrigin : undefined;
  }

  sendKeyHere() {
    this.#keyOrigin = this.origin;
  }

  /** A key is for one provider, and must not be sent to the next. */
  choose(provider: Provider) {
    Object.assign(this.form, { provider, baseURL: '', name: '', contextTokens: undefined });
    this.apiKey = '';
    this.file = undefined;
  }

  get endpoint() {
    const { provider, baseURL, contextTokens } = this.form;
    return {
      provider,
      baseURL: baseURL || undefined,
      contextTokens: contextTokens ?? undefined,
      apiKey: this.keyHeldFor ? '' : this.apiKey,
      file: this.file,
    };
  }

  get name() {
    return this.form.provider === 'tab'
      ? (this.file?.name ?? addressOf(this.endpoint).split('/').at(-1)!)
      : this.form.name;
  }

  get title() {
    return this.name ? `${this.name} · ${PROVIDERS[this.form.provider].title}` : 'Choose a model';
  }

  get options(): AskOptions {
    const { style, strategy, maxTurns, maxTokens, maxMinutes, maxSilentSeconds } = this.form;
    const silentMs = typeof maxSilentSeconds === 'number' ? Math.ceil(maxSilentSeconds * 1000) : undefined;
    const limits = {
      maxTurns: maxTurns ?? undefined,
      maxTokens: maxTokens ?? undefined,
      maxMs: typeof maxMinutes === 'number' ? Math.ceil(maxMinutes * 60_000) : undefined,
      maxFirstChunkMs: silentMs,
      maxChunkMs: silentMs,
    };
    return {
      model: { ...this.endpoint, name: this.name },
      style: style || undefined,
      strategy,
      ...limits,
      // It also knows a key that is held back, and those from before a reload.
      redact: (data) => this.withoutKey(data),
    };
  }

  get #secrets() {
    return secretsOf({ apiKey: this.apiKey, baseURL: this.form.baseURL });
  }

  save() {
    this.#keyOrigin ||= this.origin;
    if (window.top !== window) return;
    keepPrintsOf(this.#secrets);
    saveSettings(
      this.remember
        ? { agent: this.form, modelKey: this.apiKey, modelKeyOrigin: this.#keyOrigin }
        : { agent: { ...this.form, baseURL: withoutCredentials(this.form.baseURL) }, modelKey: '' },
    );
  }

  /** For whatever leaves the browser, in case a key was pasted into a file or a task. */
  withoutKey<T>(data: T): T {
    return redactor([...this.#secrets, ...earlierKeysIn(data)])(data);
  }
}

export const modelChoice = new ModelChoice();
