import { StringDecoder } from 'string_decoder/lib/string_decoder.js';

const { write } = StringDecoder.prototype;

// The library takes only a Buffer; Node takes a string or any view.
StringDecoder.prototype.write = function (data: string | NodeJS.ArrayBufferView) {
  return typeof data === 'string'
    ? data
    : write.call(this, Buffer.from(data.buffer, data.byteOffset, data.byteLength));
};

export default { StringDecoder };
