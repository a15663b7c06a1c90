type Source = AsyncIterable<Uint8Array | string>;

const buffer = async (source: Source) =>
  Buffer.concat((await Array.fromAsync(source)).map((chunk) => Buffer.from(chunk as string)));
const bytes = async (source: Source) => new Uint8Array(await buffer(source));
const text = async (source: Source) => new TextDecoder().decode(await buffer(source));

export default {
  buffer,
  bytes,
  text,
  arrayBuffer: async (source: Source) => (await bytes(source)).buffer,
  blob: async (source: Source) => new Blob([await bytes(source)]),
  json: async (source: Source): Promise<unknown> => JSON.parse(await text(source)),
};
