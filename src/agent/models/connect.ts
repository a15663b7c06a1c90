import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import { messageOf } from '../../core/failure.ts';
import type { Services } from '../../workspace/services.ts';
import type { Hooks } from '../options.ts';
import { ModelError } from './errors.ts';
import { addressOf, ANTHROPIC_HEADERS, contextOf, withoutKey, type ModelSettings } from './settings.ts';
import { asEventStream } from './whole-reply.ts';

const SECRET_HEADER = /^(authorization|x-(goog-)?api-key)$/;

async function transportFor(
  model: ModelSettings,
  { fetch, loadModel }: Services,
  { signal, onActivity }: Hooks,
) {
  if (model.provider !== 'tab') return fetch;
  const onProgress = (loaded: number, total: number) => onActivity?.({ doing: 'loading', loaded, total });
  return loadModel({
    source: model.file ?? addressOf(model),
    contextTokens: contextOf(model),
    onProgress,
    signal,
  }).catch((error: unknown) => {
    throw new ModelError('lasting', `Could not load the model into this tab: ${messageOf(error)}`);
  });
}

/** The provider's model. Each hosted provider's library is loaded only when it is chosen. */
export async function connectModel(
  model: ModelSettings,
  services: Services,
  hooks: Hooks,
): Promise<LanguageModel> {
  const transport = await transportFor(model, services, hooks);

  const fetch: typeof transport = async (url, init) => {
    // Safari and Firefox send the SDK's User-Agent, and some servers then refuse the preflight.
    const headers = new Headers(init?.headers);
    headers.delete('user-agent');
    hooks.onRequest?.({
      url: withoutKey(String(url), model),
      headers: Object.fromEntries(
        [...headers].map(([name, value]) => [name, SECRET_HEADER.test(name) ? '[key]' : value]),
      ),
      body: withoutKey(String(init?.body), model),
    });
    const response = await transport(url, { ...init, headers }).catch((error: unknown) => {
      const { origin } = new URL(String(url));
      throw new ModelError(
        'passing',
        `Could not reach ${origin} (${messageOf(error)}). Test the connection to see why.`,
      );
    });
    return asEventStream(response);
  };

  // An absent key would make a library look for one in the environment.
  const options = { baseURL: addressOf(model), apiKey: model.apiKey ?? '', fetch };
  if (model.provider === 'openai')
    return (await import('@ai-sdk/openai')).createOpenAI(options).chat(model.name);
  if (model.provider === 'anthropic')
    return (await import('@ai-sdk/anthropic')).createAnthropic({ ...options, headers: ANTHROPIC_HEADERS })(
      model.name,
    );
  if (model.provider === 'gemini')
    return (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)(model.name);
  return createOpenAICompatible({ name: 'endpoint', includeUsage: true, ...options }).chatModel(model.name);
}
