import { Socket } from 'node:net';
import { unsupported } from '../gaps.ts';

class JSStreamSocket extends Socket {}

/** HTTP clients make one as they load, to find Node's hidden wrapper class. Only using it needs TLS. */
class TLSSocket extends Socket {
  encrypted = true;
  _handle = { _parentWrap: new JSStreamSocket() };

  override connect(): never {
    throw unsupported('TLS');
  }
  override write(): never {
    throw unsupported('TLS');
  }
}

export default { TLSSocket };
