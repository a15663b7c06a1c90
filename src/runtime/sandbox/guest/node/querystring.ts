import library from 'unenv/node/querystring';
import type * as Querystring from 'node:querystring';

const original = library as typeof Querystring;

// A program may replace the module's `escape` and `unescape`, and the other two must then use them.

const parse: typeof original.parse = (text, separator, equals, options) => {
  const replaced = querystring.unescape !== original.unescape && { decodeURIComponent: querystring.unescape };
  return original.parse(text, separator, equals, { ...replaced, ...options });
};

const stringify: typeof original.stringify = (values, separator, equals, options) =>
  original.stringify(values, separator, equals, { encodeURIComponent: querystring.escape, ...options });

const querystring = { ...original, parse, decode: parse, stringify, encode: stringify };

export default querystring;
