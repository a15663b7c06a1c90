import { callable } from '../plumbing.ts';
import { methods } from '../recorded/constants.json';
import { Agent, clientFor, ClientRequest } from './http/client.ts';
import { IncomingMessage } from './http/incoming.ts';
import { OutgoingMessage, validateHeaderName, validateHeaderValue } from './http/outgoing.ts';
import { Server, ServerResponse, STATUS_CODES } from './http/server.ts';

export default {
  ...clientFor('http:'),
  ...{ METHODS: methods, STATUS_CODES, ClientRequest, validateHeaderName, validateHeaderValue },
  Agent: callable(Agent),
  IncomingMessage: callable(IncomingMessage),
  OutgoingMessage: callable(OutgoingMessage),
  Server: callable(Server),
  ServerResponse: callable(ServerResponse),
  createServer: (...args: unknown[]) => new Server(...args),
  globalAgent: new Agent({ keepAlive: true }),
  maxHeaderSize: 16 * 1024,
};
