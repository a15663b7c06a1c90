import { z } from 'zod';
import { MODEL_HUB, MODEL_PATH } from '../../symbols/search/model-files.ts';

const config = z.object({
  searchModel: z.union([z.string(), z.literal(false)]).default(`${MODEL_HUB}/${MODEL_PATH}`),
});

/** Where the search model's files are: what `config.json` says, which is the relay when served by us, or else the hub. */
export async function searchModelAddress() {
  const { searchModel } = config.parse(await (await fetch('config.json')).json());
  if (searchModel === false) throw new Error('it is turned off');
  return new URL(searchModel.replace(/\/?$/, '/'), document.baseURI).href;
}
