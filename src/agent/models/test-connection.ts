import { z } from 'zod';
import { clip } from '../../core/text.ts';
import type { Workspace } from '../../workspace/workspace.ts';
import { explainSettings } from '../refusals.ts';
import { basicCredentialsIn, redactor, secretsOf } from '../secrets.ts';
import { breakerFor } from './breakers.ts';
import { addressOf, ANTHROPIC_HEADERS, endpointSettings, type Endpoint } from './settings.ts';

const WAIT_MS = 10_000;

export interface Connection {
  outcome: 'connected' | 'wrong-key' | 'cors' | 'no-answer' | 'wrong-address' | 'server-error';
  message: string;
  models?: string[];
}

const modelList = z.union([
  z.object({ data: z.array(z.object({ id: z.string() })) }).transform(({ data }) => data.map(({ id }) => id)),
  z
    .object({ models: z.array(z.object({ name: z.string() })) })
    .transform(({ models }) => models.map(({ name }) => name.replace('models/', ''))),
]);
const refusal = z.object({ error: z.object({ message: z.string() }) });

const CORS_REMEDY: Partial<Record<Endpoint['provider'], string>> = {
  ollama: "Add this page's origin to OLLAMA_ORIGINS, and start Ollama again.",
  lmstudio: 'Turn CORS on in the server settings of LM Studio.',
};

function headersFor({ provider, apiKey = '' }: Endpoint): Record<string, string> {
  if (provider === 'anthropic')
    return { ...ANTHROPIC_HEADERS, 'anthropic-version': '2023-06-01', 'x-api-key': apiKey };
  if (provider === 'gemini') return { 'x-goog-api-key': apiKey };
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

async function unreadable({ services }: Workspace, model: Endpoint): Promise<Connection> {
  const { origin } = new URL(addressOf(model));
  const remedy =
    CORS_REMEDY[model.provider] ?? "Allow this page's origin and the Authorization header on the server.";
  const isAnswering = await services.isAnswering(`${addressOf(model)}/models`);
  if (isAnswering === undefined)
    return {
      outcome: 'no-answer',
      message: `This page cannot read from ${origin}, and this browser does not tell why. Check that the server is running. If it is, it may not allow this page (CORS). ${remedy} Safari also keeps an https page from reaching http://localhost.`,
    };
  return isAnswering
    ? {
        outcome: 'cors',
        message: `${origin} is running, but does not let this page read its answers (CORS). ${remedy}`,
      }
    : {
        outcome: 'no-answer',
        message: `Nothing answers at ${origin}. Start the server, check the address, and let the browser reach the local network if it asks.`,
      };
}

/** Lists the server's models, which costs no tokens, and tells what is wrong if that fails. */
export async function testConnection(
  workspace: Workspace,
  given: z.input<typeof endpointSettings>,
): Promise<Connection> {
  const { data: model, error } = endpointSettings.safeParse(given);
  if (error || !addressOf(model))
    return {
      outcome: 'wrong-address',
      message: error ? explainSettings(error) : "Give the server's address.",
    };
  const basic = basicCredentialsIn(model.baseURL);
  const headers = { ...(basic && { authorization: `Basic ${basic}` }), ...headersFor(model) };
  const init = { headers, signal: AbortSignal.timeout(WAIT_MS) };
  const get = (path: string) =>
    workspace.services.fetch(`${addressOf(model)}/${path}`, init).catch(() => undefined);
  // OpenRouter lists its models for anyone, so the key is tried elsewhere.
  const key = model.provider === 'openrouter' ? await get('key') : undefined;
  const response = key && !key.ok ? key : await get('models');
  if (!response) return unreadable(workspace, model);

  const body: unknown = await response.json().catch(() => undefined);
  const models = modelList.safeParse(body).data;
  if (response.ok && models) {
    breakerFor(workspace, model).succeeded();
    return { outcome: 'connected', message: 'Connected.', models: models.sort() };
  }
  const { status } = response;
  const said =
    `HTTP ${status}. ${clip(redactor(secretsOf(model))(refusal.safeParse(body).data?.error.message ?? ''), 300)}`.trim();
  // Gemini answers a wrong key with 400.
  if (status === 401 || status === 403 || (status === 400 && /key/i.test(said)))
    return { outcome: 'wrong-key', message: `The server refused the key: ${said}` };
  return status >= 429
    ? { outcome: 'server-error', message: `The server is busy or failing: ${said}` }
    : {
        outcome: 'wrong-address',
        message: `The server lists no models there. Such an address usually ends in /v1. ${said}`,
      };
}
