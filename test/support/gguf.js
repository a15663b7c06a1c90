// Turns a Llama-shaped model of the hub into the GGUF file that llama.cpp reads, so that no test needs Python.
import { createWriteStream, existsSync } from 'node:fs';
import { mkdir, open, rename, rm } from 'node:fs/promises';
import { pipeline } from 'node:stream/promises';

const [UINT32, INT32, FLOAT32, BOOL, STRING, ARRAY] = [4, 5, 6, 7, 8, 9];
const [TENSOR_F32, TENSOR_BF16] = [0, 30];
const [NORMAL_TOKEN, CONTROL_TOKEN] = [1, 3];

const bytes = (Type, value) => Buffer.from(Type.of(value).buffer);
const u32 = (value) => bytes(Uint32Array, value);
const u64 = (value) => bytes(BigUint64Array, BigInt(value));
const text = (value) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)]);
const padding = (size) => Buffer.alloc(-size & 31);
const WRITERS = {
  [UINT32]: u32,
  [INT32]: u32,
  [FLOAT32]: (value) => bytes(Float32Array, value),
  [BOOL]: (value) => Buffer.of(Number(value)),
  [STRING]: text,
  [ARRAY]: ([type, items]) => Buffer.concat([u32(type), u64(items.length), ...items.map(WRITERS[type])]),
};

const NAMES = {
  'model.embed_tokens': 'token_embd',
  'model.norm': 'output_norm',
  'model.layers': 'blk',
  input_layernorm: 'attn_norm',
  post_attention_layernorm: 'ffn_norm',
  'self_attn.o_proj': 'attn_output',
  ...Object.fromEntries(['q', 'k', 'v'].map((part) => [`self_attn.${part}_proj`, `attn_${part}`])),
  ...Object.fromEntries(['gate', 'up', 'down'].map((part) => [`mlp.${part}_proj`, `ffn_${part}`])),
};

function metadataOf(config, { model, added_tokens: added }, { chat_template: template }) {
  const tokens = Object.keys(model.vocab).sort((a, b) => model.vocab[a] - model.vocab[b]);
  const special = new Set(added.map(({ content }) => content));
  return [
    ['general.architecture', STRING, 'llama'],
    ['llama.block_count', UINT32, config.num_hidden_layers],
    ['llama.context_length', UINT32, config.max_position_embeddings],
    ['llama.embedding_length', UINT32, config.hidden_size],
    ['llama.feed_forward_length', UINT32, config.intermediate_size],
    ['llama.attention.head_count', UINT32, config.num_attention_heads],
    ['llama.attention.head_count_kv', UINT32, config.num_key_value_heads],
    ['llama.attention.layer_norm_rms_epsilon', FLOAT32, config.rms_norm_eps],
    ['llama.rope.freq_base', FLOAT32, config.rope_theta],
    ['tokenizer.ggml.model', STRING, 'gpt2'],
    ['tokenizer.ggml.pre', STRING, 'smollm'],
    ['tokenizer.ggml.tokens', ARRAY, [STRING, tokens]],
    [
      'tokenizer.ggml.token_type',
      ARRAY,
      [INT32, tokens.map((token) => (special.has(token) ? CONTROL_TOKEN : NORMAL_TOKEN))],
    ],
    ['tokenizer.ggml.merges', ARRAY, [STRING, model.merges.map((pair) => [pair].flat().join(' '))]],
    ['tokenizer.ggml.bos_token_id', UINT32, config.bos_token_id],
    ['tokenizer.ggml.eos_token_id', UINT32, config.eos_token_id],
    ['tokenizer.ggml.add_bos_token', BOOL, false],
    ['tokenizer.chat_template', STRING, template],
  ];
}

/** llama.cpp rotates neighbouring rows of a head together, where the hub's layout pairs its two halves. */
function interleaved(data, rows, rowsInHead) {
  const width = data.length / rows;
  const rowAt = (row) => {
    const inHead = row % rowsInHead;
    const from = row - inHead + (inHead >> 1) + ((inHead & 1) * rowsInHead) / 2;
    return data.subarray(from * width, (from + 1) * width);
  };
  return Buffer.concat(Array.from({ length: rows }, (_item, row) => rowAt(row)));
}

async function* convert(weights, config, metadata) {
  const read = async (position, size) => (await weights.read(Buffer.alloc(size), 0, size, position)).buffer;
  const headerSize = Number((await read(0, 8)).readBigUInt64LE());
  const { __metadata__, ...tensors } = JSON.parse(await read(8, headerSize));
  const head = [Buffer.from('GGUF'), u32(3), u64(Object.keys(tensors).length), u64(metadata.length)];
  for (const [key, type, value] of metadata) head.push(text(key), u32(type), WRITERS[type](value));
  let offset = 0;
  for (const [name, { shape }] of Object.entries(tensors)) {
    const isVector = shape.length === 1;
    head.push(text(Object.entries(NAMES).reduce((own, [from, to]) => own.replace(from, to), name)));
    head.push(
      u32(shape.length),
      ...shape.toReversed().map(u64),
      u32(isVector ? TENSOR_F32 : TENSOR_BF16),
      u64(offset),
    );
    offset += isVector ? shape[0] * 4 : shape[0] * shape[1] * 2;
  }
  const header = Buffer.concat(head);
  yield* [header, padding(header.length)];

  for (const [
    name,
    {
      shape,
      data_offsets: [start, end],
    },
  ] of Object.entries(tensors)) {
    const data = await read(8 + headerSize + start, end - start);
    if (shape.length === 1)
      yield Buffer.from(Uint32Array.from(new Uint16Array(data.buffer), (half) => half << 16).buffer);
    else if (/[qk]_proj/.test(name))
      yield interleaved(data, shape[0], config.hidden_size / config.num_attention_heads);
    else yield data;
  }
}

/** The path of a SmolLM2 model as GGUF, downloaded and converted on first use. */
export async function ggufOf(repository) {
  const path = `.cache/models/${repository.split('/')[1]}.gguf`;
  if (existsSync(path)) return path;
  async function get(file) {
    const response = await fetch(`https://huggingface.co/${repository}/resolve/main/${file}`);
    if (!response.ok) throw new Error(`The hub answered HTTP ${response.status} for ${repository}.`);
    return response;
  }
  const files = ['config.json', 'tokenizer.json', 'tokenizer_config.json'];
  const [config, ...tokenizer] = await Promise.all(files.map(async (file) => (await get(file)).json()));
  await mkdir('.cache/models', { recursive: true });
  await pipeline((await get('model.safetensors')).body, createWriteStream(`${path}.source`));
  const weights = await open(`${path}.source`);
  await pipeline(
    convert(weights, config, metadataOf(config, ...tokenizer)),
    createWriteStream(`${path}.part`),
  );
  await weights.close();
  await rm(`${path}.source`);
  await rename(`${path}.part`, path);
  return path;
}
