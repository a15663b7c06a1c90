import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { z } from 'zod';

export const modelSettings = z.object({
  baseURL: z.url({ protocol: /^https?$/, error: 'must be an http or https address' }),
  name: z.string().trim().min(1),
  apiKey: z.string().trim().optional(),
});
export type ModelSettings = z.infer<typeof modelSettings>;

/** An OpenAI-compatible chat endpoint with function calling. */
export function connectModel({ baseURL, name, apiKey }: ModelSettings, fetch: typeof globalThis.fetch) {
  return createOpenAICompatible({
    name: 'endpoint',
    baseURL: baseURL.trim().replace(/(\/chat\/completions)?\/*$/, ''),
    apiKey,
    fetch(address, init) {
      // Safari and Firefox send the SDK's User-Agent, and some servers then refuse the preflight.
      const headers = new Headers(init?.headers);
      headers.delete('user-agent');
      return fetch(address, { ...init, headers });
    },
  }).chatModel(name);
}
