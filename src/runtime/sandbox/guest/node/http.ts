import { callable } from '../plumbing.ts';
import { methods } from '../recorded/constants.json';
import { Agent } from './http/agent.ts';
import { clientFor, ClientRequest, defaultAgent } from './http/client.ts';
import { IncomingMessage } from './http/incoming.ts';
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from './http/outgoing.ts';
import { Server, ServerResponse, STATUS_CODES } from './http/server.ts';

export default Object.assign(clientFor(defaultAgent), {
  ...{ METHODS: methods, STATUS_CODES, ClientRequest, validateHeaderName, validateHeaderValue },
  Agent: callable(Agent),
  IncomingMessage: callable(IncomingMessage),
  OutgoingMessage: callable(OutgoingMessage),
  Server: callable(Server),
  ServerResponse: callable(ServerResponse),
  createServer: (...args: unknown[]) => new Server(...args),
  maxHeaderSize: 16 * 1024,
});
