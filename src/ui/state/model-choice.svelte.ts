import { addressOf, PROVIDERS, withoutKey, type Provider } from '../../agent/models/settings.ts';
import type { AskOptions } from '../../agent/options.ts';
import { loadSettings, saveSettings } from '../host/settings.ts';

/** A page that frames this one could trick a click out of the user, so there a remembered key stays unread. */
const remembered = () => (window.top === window ? loadSettings().modelKey : '');

/** The model as the user has set it. It belongs to the browser, and to no session. */
class ModelChoice {
  form = $state(loadSettings().agent);
  apiKey = $state(remembered());
  remember = $state(Boolean(remembered()));
  file = $state.raw<File>();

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
      apiKey: this.apiKey,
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
    const { style, strategy, maxTurns, maxTokens, maxMinutes } = this.form;
    const limits = {
      maxTurns: maxTurns ?? undefined,
      maxTokens: maxTokens ?? undefined,
      maxMs: maxMinutes ? Math.ceil(maxMinutes * 60_000) : undefined,
    };
    return { model: { ...this.endpoint, name: this.name }, style: style || undefined, strategy, ...limits };
  }

  save() {
    if (window.top === window) saveSettings({ agent: this.form, modelKey: this.remember ? this.apiKey : '' });
  }

  /** For whatever leaves the browser, in case the key was pasted into a file. */
  withoutKey<T>(data: T): T {
    return JSON.parse(
      withoutKey(JSON.stringify(data), { provider: this.form.provider, apiKey: this.apiKey.trim() }),
    );
  }
}

export const modelChoice = new ModelChoice();
