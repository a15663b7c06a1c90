import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModel } from 'ai';
import { messageOf } from '../../core/failure.ts';
import type { Services } from '../../workspace/services.ts';
import type { Hooks } from '../options.ts';
import { basicCredentialsIn, redactor, secretsOf } from '../secrets.ts';
import { ModelError } from './errors.ts';
import type { Fit } from './fit.ts';
import { reasoningAsSent } from './reasoning.ts';
import { addressOf, ANTHROPIC_HEADERS, contextOf, patienceWith, type ModelSettings } from './settings.ts';
import { givingUp, type Patience } from './silence.ts';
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

/** Gives the provider's model for a fit. Each hosted provider's library is loaded only when it is chosen. */
export async function connectModel(
  model: ModelSettings,
  services: Services,
  hooks: Hooks,
  patience: Patience = patienceWith(model),
): Promise<(fit: Pick<Fit, 'withoutResponses'>) => LanguageModel> {
  const transport = givingUp(await transportFor(model, services, hooks), patience);
  const redact = redactor(secretsOf(model));
  const basic = basicCredentialsIn(model.baseURL);

  const fetch: typeof transport = async (url, init) => {
    // Safari and Firefox send the SDK's User-Agent, and some servers then refuse the preflight.
    const headers = new Headers(init?.headers);
    headers.delete('user-agent');
    if (basic && !(model.apiKey && headers.has('authorization')))
      headers.set('authorization', `Basic ${basic}`);
    hooks.onRequest?.({
      url: redact(String(url)),
      headers: Object.fromEntries(
        [...headers].map(([name, value]) => [name, SECRET_HEADER.test(name) ? '[key]' : value]),
      ),
      body: JSON.stringify(redact(JSON.parse(String(init?.body)))),
    });
    const response = await transport(url, { ...init, headers }).catch((error: unknown) => {
      if (error instanceof ModelError) throw error;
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
  if (model.provider === 'openai') {
    const openai = (await import('@ai-sdk/openai')).createOpenAI(options);
    // Its current models take tools together with reasoning only through the Responses API.
    return ({ withoutResponses }) =>
      withoutResponses ? openai.chat(model.name) : openai.responses(model.name);
  }
  const provider =
    model.provider === 'anthropic'
      ? (await import('@ai-sdk/anthropic')).createAnthropic({ ...options, headers: ANTHROPIC_HEADERS })
      : model.provider === 'gemini'
        ? (await import('@ai-sdk/google')).createGoogleGenerativeAI(options)
        : createOpenAICompatible({
            name: 'endpoint',
            includeUsage: true,
            metadataExtractor: reasoningAsSent,
            ...options,
          });
  return () => provider.languageModel(model.name);
}
