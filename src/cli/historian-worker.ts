// Looks at other versions of packages, in a thread of its own, so that no answer waits behind that.
import nodeEndpoint from 'comlink/dist/esm/node-adapter.mjs';
import { parentPort, workerData } from 'node:worker_threads';
import pLimit from 'p-limit';
import { expose } from '../core/rpc.ts';
import { homeFor } from '../disk/standing.ts';
import { createHistorian, type Historian } from '../verify/drift.ts';
import { startMachine } from './machine.ts';

const LOOKUPS_AT_ONCE = 3;

export interface HistorianData {
  root: string;
  boundary?: string;
}

const { root, boundary } = workerData as HistorianData;
const { disk, compiler, packagesFor, folderAt } = startMachine({ boundary, kept: 1 });
const own = createHistorian(packagesFor(homeFor(disk, root, `${root}/main.ts`)), () => compiler);
const inTurn = pLimit(LOOKUPS_AT_ONCE);

const historian: Historian = {
  versions: own.versions,
  lookUpOn: (spec, subject, path, position) =>
    inTurn(async () => {
      const { folder, files, inPlace } = subject;
      disk.view.refresh();
      if (folder) await folderAt(folder).prepare(folder, path, files[path]!, inPlace);
      return own.lookUpOn(spec, subject, path, position);
    }),
};
expose(historian, nodeEndpoint(parentPort!));
