import { z } from 'zod';
import { bareKey } from '../secrets.ts';

export const SMALLEST_CONTEXT = 2048;
const [LOCAL, UNKNOWN, HOSTED] = [4096, 32_768, 128_000];

export const PROVIDERS = {
  compatible: { title: 'OpenAI-compatible server', baseURL: '', contextTokens: UNKNOWN },
  openai: { title: 'OpenAI', baseURL: 'https://api.openai.com/v1', contextTokens: HOSTED },
  anthropic: { title: 'Anthropic', baseURL: 'https://api.anthropic.com/v1', contextTokens: HOSTED },
  gemini: {
    title: 'Gemini',
    baseURL: 'https://generativelanguage.googleapis.com/v1beta',
    contextTokens: HOSTED,
  },
  openrouter: { title: 'OpenRouter', baseURL: 'https://openrouter.ai/api/v1', contextTokens: UNKNOWN },
  // Ollama cuts a longer prompt without a word, so these start from the least that they are given.
  ollama: { title: 'Ollama', baseURL: 'http://localhost:11434/v1', contextTokens: LOCAL },
  lmstudio: { title: 'LM Studio', baseURL: 'http://localhost:1234/v1', contextTokens: LOCAL },
  llamacpp: { title: 'llama.cpp', baseURL: 'http://localhost:8080/v1', contextTokens: LOCAL },
  tab: {
    title: 'In this tab',
    baseURL:
      'https://huggingface.co/Qwen/Qwen2.5-Coder-1.5B-Instruct-GGUF/resolve/main/qwen2.5-coder-1.5b-instruct-q4_k_m.gguf',
    contextTokens: LOCAL,
  },
};
export type Provider = keyof typeof PROVIDERS;
export const provider = z.enum(Object.keys(PROVIDERS) as Provider[]);

const address = z.url({ protocol: /^https?$/, error: 'must start with http:// or https://' });

/** For `tab`, `baseURL` is the address of a GGUF file, and `file` is one from the user's disk. */
export const endpointSettings = z.object({
  provider: provider.default('compatible'),
  baseURL: z.string().trim().pipe(address).optional(),
  apiKey: z
    .string()
    .trim()
    .regex(/^[ -~]*$/, 'has a character that no key has. Copy it again')
    .transform(bareKey)
    .optional(),
  file: z.instanceof(Blob).optional(),
  contextTokens: z.int().min(SMALLEST_CONTEXT).optional(),
  /** For one reply, its thinking included. */
  maxOutputTokens: z.int().min(1).optional(),
});
export type Endpoint = z.infer<typeof endpointSettings>;

export const modelSettings = endpointSettings
  .extend({ name: z.string().trim().min(1) })
  .refine((model) => addressOf(model), { path: ['baseURL'], error: 'is needed for this provider' })
  .refine(({ provider, baseURL = '' }) => provider === 'tab' || !baseURL.includes('?'), {
    path: ['baseURL'],
    error: 'must end before its "?". Give a key as the API key',
  });
export type ModelSettings = z.infer<typeof modelSettings>;

/** `fetch` refuses an address with a user and a password, so those are sent as a header. */
export const withoutCredentials = (address: string) =>
  address.replace(/(?<=^\s*https?:\/\/)[^/?#]*@|(?<=[?&])[\w-]*(key|token|secret)=[^&]*/gi, '');

/** People paste the whole endpoint as often as its base. */
export const addressOf = (model: Endpoint) =>
  withoutCredentials(model.baseURL ?? PROVIDERS[model.provider].baseURL).replace(
    /(\/chat\/completions|\/responses)?\/*$/,
    '',
  );

export const contextOf = (model: Endpoint) => model.contextTokens ?? PROVIDERS[model.provider].contextTokens;

/** A model on the user's computer may take minutes over a prompt, and OpenAI's send nothing while they think. */
export function patienceWith({ provider, baseURL }: Pick<Endpoint, 'provider' | 'baseURL'>) {
  // A tab is slower still, and has no server that could hang.
  if (provider === 'tab') return { firstMs: 600_000, laterMs: 180_000 };
  const isLocal =
    PROVIDERS[provider].contextTokens === LOCAL ||
    /^(localhost|127\.|\[::1])/.test(URL.parse(baseURL ?? '')?.host ?? '');
  return {
    firstMs: isLocal ? 180_000 : 60_000,
    laterMs: isLocal || provider === 'openai' ? 180_000 : 60_000,
  };
}

/** Without this, Anthropic refuses every call from a browser. */
export const ANTHROPIC_HEADERS = { 'anthropic-dangerous-direct-browser-access': 'true' };
