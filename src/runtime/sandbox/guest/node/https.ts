import tls, { type ConnectionOptions } from 'node:tls';
import { callable } from '../plumbing.ts';
import { Agent as HttpAgent } from './http/agent.ts';
import { clientFor } from './http/client.ts';

class Agent extends HttpAgent {
  override protocol = 'https:';
  override defaultPort = 443;

  override createConnection(place: object) {
    return tls.connect(place as ConnectionOptions);
  }
}

/** A client for the run's routes. There is no TLS, and so no server. */
export default Object.assign(clientFor(new Agent({ keepAlive: true })), { Agent: callable(Agent) });
