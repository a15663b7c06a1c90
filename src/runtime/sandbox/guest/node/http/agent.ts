import EventEmitter from 'node:events';
import net, { type NetConnectOpts, type Socket } from 'node:net';

export type OnSocket = (error: Error | null, socket?: Socket) => void;

export interface Place {
  host?: string;
  port?: number | string;
  socketPath?: string;
}

export type Connect = (place: Place, onSocket: OnSocket) => Socket | undefined;

/** A function that makes a connection may return it, call back with it, or both. */
export function connectWith(connect: Connect, place: Place, onSocket: OnSocket) {
  let isDone = false;
  const once: OnSocket = (...outcome) => void (isDone || ((isDone = true), onSocket(...outcome)));
  const socket = connect({ ...place, path: place.socketPath } as Place, once);
  if (socket) once(null, socket);
}

/** It has the steps that other agents override, and no pool: in memory, a connection for each request costs nothing. */
export class Agent extends EventEmitter {
  protocol = 'http:';
  defaultPort = 80;
  options: { keepAlive?: boolean };
  keepAlive: boolean;
  maxSockets = Infinity;
  maxTotalSockets = Infinity;
  sockets = {};
  freeSockets = {};
  requests = {};

  constructor(options?: Agent['options']) {
    super();
    this.options = { ...options };
    this.keepAlive = options?.keepAlive ?? false;
  }

  getName({ host = 'localhost', port = '' }: Place = {}) {
    return `${host}:${port}:`;
  }
  addRequest(request: { onSocket(socket?: Socket, error?: Error | null): void }, place: Place) {
    this.createSocket(request, { ...place, ...this.options }, (error, socket) =>
      request.onSocket(socket, error),
    );
  }
  createSocket(_request: object, place: Place, onSocket: OnSocket) {
    connectWith(this.createConnection.bind(this), place, onSocket);
  }
  createConnection(place: object): Socket {
    return net.createConnection(place as NetConnectOpts);
  }
  destroy() {}
}
