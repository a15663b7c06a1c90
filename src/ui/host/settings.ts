import { z } from 'zod';
import { STRATEGIES, STYLES } from '../../agent/events.ts';
import { provider } from '../../agent/models/settings.ts';
import { RUNTIME_CHOICES } from '../../runtime/runtime.ts';
import { policySchema } from '../../workspace/policy.ts';

const KEY = 'touchstone.settings';
const text = z.string().catch('');
const number = z.number().nullish().catch(undefined);

const agentForm = z.object({
  provider: provider.catch('compatible'),
  baseURL: text,
  name: text,
  style: z.enum(['', ...STYLES]).catch(''),
  strategy: z.enum(STRATEGIES).catch('step'),
  contextTokens: number,
  maxTurns: number,
  maxTokens: number,
  maxMinutes: number,
  maxSilentSeconds: number,
});

/** Each field falls back alone, so that one bad value loses no other. */
const settingsSchema = z.object({
  registry: text,
  pythonIndex: text,
  webContainersKey: text,
  runtime: z.enum(RUNTIME_CHOICES).catch('auto'),
  policy: policySchema.catch({}),
  agent: agentForm.catch(() => agentForm.parse({})),
  /** Empty unless the user asked for it to be remembered. */
  modelKey: text,
  /** The origin that the remembered key was entered for. */
  modelKeyOrigin: text,
  /** Salted hashes of the keys that were used, by which one is found in a file and left out of a link. */
  keyPrints: z
    .array(z.object({ first: z.string().min(1), length: z.number(), salt: z.string(), hash: z.string() }))
    .catch([]),
  /** The id of the saved session that was last open in any tab. */
  lastSession: text,
});
export type Settings = z.infer<typeof settingsSchema>;

export function loadSettings(): Settings {
  try {
    return settingsSchema.parse(JSON.parse(localStorage.getItem(KEY) ?? '{}'));
  } catch {
    return settingsSchema.parse({});
  }
}

/** False when the browser's storage is blocked or full. */
export function saveSettings(change: Partial<Settings>) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...loadSettings(), ...change }));
    return true;
  } catch {
    return false;
  }
}
