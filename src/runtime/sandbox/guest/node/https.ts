import { callable } from '../plumbing.ts';
import { Agent as HttpAgent, clientFor } from './http/client.ts';

class Agent extends HttpAgent {
  override protocol = 'https:';
  override defaultPort = 443;
}

/** A request can be made, so that it fails as one does with no network. There is no TLS. */
export default {
  ...clientFor('https:'),
  Agent: callable(Agent),
  globalAgent: new Agent({ keepAlive: true }),
};
