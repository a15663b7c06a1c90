import { LIMITS } from '../../core/limits.ts';
import { readIfThere, type Container } from './container.ts';

/** The text files under `folder`, without installed packages and hidden folders. */
export async function readFolder(container: Container, folder: string) {
  const files = new Map<string, string>();
  async function visit(prefix: string) {
    for (const entry of await container.fs.readdir(`${folder}/${prefix}`, { withFileTypes: true })) {
      const path = prefix + entry.name;
      if (entry.isDirectory() && !/^(\.|node_modules$)/.test(entry.name)) await visit(`${path}/`);
      const text = entry.isFile() ? await readIfThere(container, `${folder}/${path}`) : undefined;
      if (text !== undefined && text.length <= LIMITS.fileChars && !text.includes('\0'))
        files.set(path, text);
    }
  }
  await visit('');
  return files;
}
