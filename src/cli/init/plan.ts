import { messageOf } from '../../core/failure.ts';
import type { Addition } from './addition.ts';
import { addToJson } from './json.ts';
import { locate, readConfig } from './project-files.ts';
import { addToToml } from './toml.ts';

export interface Change {
  file: string;
  path: string;
  /** Absent for a new file. */
  before?: string;
  after: string;
}

const BYTE_ORDER_MARK = '\uFEFF';

function add(text: string, addition: Addition): string {
  if (text.startsWith(BYTE_ORDER_MARK)) return BYTE_ORDER_MARK + add(text.slice(1), addition);
  const eol = text.includes('\r\n') ? '\r\n' : '\n';
  return (addition.file.endsWith('.toml') ? addToToml : addToJson)(text, eol, addition);
}

/** What the additions would change, and why a file cannot be changed. It writes nothing. */
export function plan(root: string, additions: Addition[]) {
  // Kept by real path, because two agents' files may be links to one.
  const changes = new Map<string, Change>();
  const faults: { file: string; reason: string }[] = [];
  for (const file of new Set(additions.map(({ file }) => file))) {
    try {
      const path = locate(root, file);
      const before = readConfig(path);
      const after = additions
        .filter((addition) => addition.file === file)
        .reduce(add, changes.get(path)?.after ?? before ?? '');
      if (after !== before) changes.set(path, { file, path, before, after });
    } catch (error) {
      faults.push({ file, reason: messageOf(error) });
    }
  }
  return { changes: [...changes.values()], faults };
}
