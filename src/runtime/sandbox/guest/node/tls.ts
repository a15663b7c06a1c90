import { Socket, type TcpNetConnectOpts } from 'node:net';
import { missing, unsupported } from '../gaps.ts';
import { hide, popCallback } from '../plumbing.ts';
import { httpSockets } from './http/stand-in.ts';

// Nothing is encrypted. A socket that says it is can reach the run's routes, and whatever needs real TLS is a gap.

class JSStreamSocket extends Socket {}

class TLSSocket extends Socket {
  encrypted = true;
  authorized = false;
  authorizationError = null;
  alpnProtocol: string | false = false;
  servername?: string;
  declare _handle: object;

  constructor(wrapped?: unknown) {
    super();
    Object.assign(this._handle, {
      // HTTP clients make a socket as they load, to find Node's hidden wrapper class here.
      _parentWrap: new JSStreamSocket(),
      // Interceptors play a handshake through these.
      getALPNNegotiatedProtocol: () => this.alpnProtocol,
      onhandshakedone() {},
      onnewsession() {},
    });
    if (wrapped) hide(this, 'write', missing('TLS'));
  }

  /** Interceptors patch these two, and complain where they are absent. */
  _wrapHandle() {}
  _start() {}
  getPeerCertificate() {
    return {};
  }
  getProtocol() {
    return 'TLSv1.3';
  }
  getCipher() {
    return { name: 'TLS_AES_256_GCM_SHA384', standardName: 'TLS_AES_256_GCM_SHA384', version: 'TLSv1.3' };
  }
  getSession() {}
  isSessionReused() {
    return false;
  }
}

type Options = TcpNetConnectOpts & { socket?: Socket; servername?: string; ALPNProtocols?: unknown };

function connect(...args: unknown[]) {
  const callback = popCallback(args);
  const parts = args.map((part, at) =>
    typeof part === 'object' ? part : at ? { host: part } : { port: part },
  );
  const options = Object.assign({}, ...parts) as Options;
  if (options.socket) throw unsupported('TLS');
  const socket = Object.assign(new TLSSocket(), { servername: options.servername });
  const offersHttp = Array.isArray(options.ALPNProtocols) && options.ALPNProtocols.includes('http/1.1');
  if (offersHttp) httpSockets.add(socket);
  if (callback) socket.once('secureConnect', callback);
  socket.once('ready', () => {
    Object.assign(socket, { authorized: true, alpnProtocol: offersHttp && 'http/1.1' });
    socket.emit('secureConnect');
  });
  // An interceptor finds the options here.
  hide(socket, Symbol('connect-options'), options);
  return socket.connect(options);
}

export default { TLSSocket, connect };
