import { z } from 'zod';
import { normalizedName } from '../../environment.ts';

export const metadataSchema = z.object({
  name: z.string(),
  version: z.string(),
  summary: z.string().optional(),
  requiresPython: z.string().optional(),
  requires: z.array(z.string()),
  extras: z.array(z.string()),
});
export type Metadata = z.infer<typeof metadataSchema>;

/** A `METADATA` file, whose fields are written as the headers of an email. `undefined` if it is none. */
export function readMetadata(text: string): Metadata | undefined {
  const [head = ''] = text.replace(/\r\n?/g, '\n').split('\n\n', 1);
  const lines = head.replace(/\n[ \t]+/g, ' ').split('\n');
  const all = (field: string) =>
    lines
      .filter((line) => line.slice(0, field.length + 1).toLowerCase() === `${field}:`)
      .map((line) => line.slice(field.length + 1).trim());
  const [[name], [version]] = [all('name'), all('version')];
  if (!name || !version) return undefined;
  return {
    name: normalizedName(name),
    version,
    summary: all('summary')[0],
    requiresPython: all('requires-python')[0],
    requires: all('requires-dist'),
    extras: all('provides-extra').map(normalizedName),
  };
}
