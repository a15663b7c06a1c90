import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { createDiskStore } from '../disk/store.ts';
import {
  checked,
  MODEL_HUB,
  MODEL_PATH,
  modelFilesAt,
  type ReadModelFile,
} from '../symbols/search/model-files.ts';

/** Where this machine gets the search model from: a folder or address of the user's, or else the hub. `undefined` if it is turned off. */
export function modelFilesOnNode(): ReadModelFile | undefined {
  const { TOUCHSTONE_SEARCH_MODEL: chosen, HF_ENDPOINT: hub } = process.env;
  if (chosen === 'off') return undefined;
  if (chosen && !/^https?:\/\//.test(chosen))
    return async (file) => checked(file, await readFile(join(chosen, file.path)));
  const asFolder = (address: string) => address.replace(/\/?$/, '/');
  return modelFilesAt(
    chosen ? asFolder(chosen) : asFolder(hub || MODEL_HUB) + MODEL_PATH,
    createDiskStore(),
    fetch,
  );
}
