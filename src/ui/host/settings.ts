import { z } from 'zod';
import { RUNTIME_CHOICES } from '../../runtime/runtime.ts';
import { policySchema } from '../../workspace/policy.ts';

const KEY = 'touchstone.settings';
const text = z.string().catch('');

/** Each field falls back alone, so that one bad value loses no other. A model's key is never among them. */
const settingsSchema = z.object({
  registry: text,
  webContainersKey: text,
  runtime: z.enum(RUNTIME_CHOICES).catch('auto'),
  policy: policySchema.catch({}),
  modelAddress: text,
  modelName: text,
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
