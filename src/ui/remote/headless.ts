// The page that the command line drives in a headless browser. It has a workspace and nothing to look at.
import { socketFrom, workFor } from '../../remote/work-for.ts';
import { loadInto, restorePackages } from '../../session/restore.ts';
import { createWorkspace } from '../../workspace/workspace.ts';
import { createServices } from '../host/services.ts';

const services = createServices({ registry: '', webContainersKey: '' });
const socket = socketFrom(location, history);
void services.warmUp();

if (socket)
  workFor(socket, async (session, options) => {
    const workspace = createWorkspace(services, options);
    loadInto(workspace, session);
    await restorePackages(workspace, session);
    return { workspace };
  });
