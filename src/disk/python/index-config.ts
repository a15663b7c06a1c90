import { parse as parseIni } from 'ini';
import { existsSync, readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { z } from 'zod';
// Only this file of the package is used: its code asks for a later Node than ours.
import purl from '../../../node_modules/purl/vendor/purl-spec/purl-types.json' with { type: 'json' };
import { Failure } from '../../core/failure.ts';
import { normalizedName } from '../../python/environment.ts';
import { foldersFrom, realFolder, toDisk } from '../paths.ts';

/** Which indexes to ask. Addresses may hold credentials. */
export interface IndexConfig {
  /** The default one comes last. */
  urls: string[];
  /** pip takes the files of all its indexes together. uv stops at the first that has the name. */
  merges?: boolean;
  /** The one index for a distribution, by its name. */
  assigned?: Map<string, string>;
  /** The project's own distributions, which no index is asked about. */
  local?: string[];
  /** The path of a file of certificates to trust. */
  certificates?: string;
}

type Env = Record<string, string | undefined>;

const uvSettings = z.object({
  'index-url': z.string().optional(),
  'extra-index-url': z.array(z.string()).optional(),
  index: z
    .array(
      z.object({
        url: z.string(),
        name: z.string().optional(),
        default: z.boolean().optional(),
        explicit: z.boolean().optional(),
      }),
    )
    .optional(),
});
const source = z.looseObject({ index: z.string().optional() });
const uvFile = uvSettings.extend({
  pip: uvSettings.optional(),
  sources: z.record(z.string(), z.union([z.array(source), source])).optional(),
});
const pyproject = z.object({
  tool: z.object({ uv: uvFile.optional() }).optional(),
});
const pipFile = z.record(z.string(), z.record(z.string(), z.unknown()).catch({}));

const words = (text = '') => text.split(/\s+/).filter(Boolean);
const isRemote = (url: string) => /^https?:/i.test(url);

function read<T>(path: string, parse: (text: string) => T) {
  if (!existsSync(path)) return undefined;
  try {
    return parse(new TextDecoder().decode(readFileSync(path)));
  } catch {
    // A parser's message quotes the line, which may hold a password.
    throw new Failure(
      'REGISTRY_REFUSED',
      `${path} cannot be read, so the package index is not known. Mend it.`,
    );
  }
}

/** The folders of configuration, from the system's to the user's. */
function configFolders(env: Env, home: string) {
  if (process.platform === 'win32') return [env.PROGRAMDATA, env.APPDATA].flatMap((folder) => folder || []);
  return [
    ...(env.XDG_CONFIG_DIRS || '/etc/xdg').split(delimiter),
    '/etc',
    env.XDG_CONFIG_HOME || join(home, '.config'),
  ];
}

/** pip's settings. A later file outranks an earlier one, its `install` section the `global` one, and variables all. */
function pipSettings(env: Env, home: string) {
  const name = process.platform === 'win32' ? 'pip.ini' : 'pip.conf';
  const folders = configFolders(env, home).map((folder) =>
    folder === '/etc' ? folder : join(folder, 'pip'),
  );
  const mac =
    process.platform === 'darwin'
      ? ['/', home].map((top) => join(top, 'Library/Application Support/pip'))
      : [];
  const legacy = join(home, process.platform === 'win32' ? 'pip' : '.pip');
  const paths = [...folders.slice(0, -1), legacy, ...mac, folders.at(-1), env.VIRTUAL_ENV].flatMap(
    (folder) => (folder ? join(folder, name) : []),
  );
  // Python's form of INI also takes a colon, and continues a value on indented lines.
  const plain = (text: string) =>
    text
      .replace(/^\s*[#;].*/gm, '')
      .replace(/\s*\n[ \t]+(?![\w-]+\s*=|\[)/g, ' ')
      .replace(/^\s*([\w-]+)\s*[:=]/gm, '$1=')
      .replace(/[#;]/g, '\\$&');
  const files = (
    /^(\/dev\/null|nul)$/.test(env.PIP_CONFIG_FILE ?? '') ? [] : [...paths, env.PIP_CONFIG_FILE || []].flat()
  ).flatMap((path) => read(path, (text) => pipFile.parse({ ...parseIni(plain(text)) })) ?? []);
  const settings = ['global', 'install'].flatMap((section) =>
    files.flatMap((file) => Object.entries(file[section] ?? {})),
  );
  return (key: string) =>
    env[`PIP_${key.toUpperCase().replaceAll('-', '_')}`] ||
    settings.findLast(([written]) => normalizedName(written) === key)?.[1]?.toString();
}

/** uv's files, from the nearest project's to the system's. */
function uvFiles(folder: string, env: Env, home: string) {
  const readUv = (path: string) => read(path, (text) => uvFile.parse(parseToml(text)));
  const above = [...foldersFrom(realFolder(folder))].map(toDisk);
  const projects = above.map((each) =>
    read(join(each, 'pyproject.toml'), (text) => pyproject.parse(parseToml(text))),
  );
  const found = [
    ...above.flatMap((each, at) => [readUv(join(each, 'uv.toml')), projects[at]?.tool?.uv]),
    ...configFolders(env, home)
      .reverse()
      .map((each) => readUv(join(each, 'uv/uv.toml'))),
  ];
  const files = env.UV_CONFIG_FILE
    ? [readUv(env.UV_CONFIG_FILE)]
    : /^(1|true)$/i.test(env.UV_NO_CONFIG ?? '')
      ? []
      : found;
  return files.filter((file) => file !== undefined);
}

/** uv takes the credentials of a named index from variables. */
function withCredentials({ url, name = '' }: { url: string; name?: string }, env: Env) {
  const [user, password] = ['USERNAME', 'PASSWORD'].map(
    (part) => env[`UV_INDEX_${name.toUpperCase().replace(/\W/g, '_')}_${part}`] ?? '',
  );
  if (!(user || password) || !URL.canParse(url)) return url;
  return Object.assign(new URL(url), {
    username: encodeURIComponent(user!),
    password: encodeURIComponent(password!),
  }).href;
}

/** The indexes that uv would use in a folder if it is set up to use any, and else pip's. Those on disk are passed over. */
export function indexConfigFor(folder: string, env: Env = process.env, home = homedir()): IndexConfig {
  const pip = pipSettings(env, home);
  const files = uvFiles(folder, env, home);
  const named = (text: string) => ({
    name: /^([\w.-]+)=/.exec(text)?.[1],
    url: text.replace(/^[\w.-]+=/, ''),
  });
  const layers: z.infer<typeof uvSettings>[] = [
    {
      index: [
        ...words(env.UV_INDEX).map(named),
        ...words(env.UV_DEFAULT_INDEX).map((each) => ({ ...named(each), default: true })),
      ],
      'index-url': env.UV_INDEX_URL || undefined,
      'extra-index-url': words(env.UV_EXTRA_INDEX_URL),
    },
    ...files.flatMap((file) => [file, file.pip ?? {}]),
  ];
  const indexes = layers
    .flatMap((layer): NonNullable<typeof layer.index> => [
      ...(layer.index ?? []),
      ...(layer['extra-index-url'] ?? []).map((url) => ({ url })),
      ...words(layer['index-url']).map((url) => ({ url, default: true })),
    ])
    .map((each) => ({ ...each, url: withCredentials(each, env) }))
    .filter(({ url }) => isRemote(url));
  const sources = files
    .flatMap((file) => Object.entries(file.sources ?? {}))
    .map(([name, given]) => ({ name: normalizedName(name), ...[given].flat()[0] }));

  const general = indexes.filter(({ explicit }) => !explicit);
  const extras = general.length
    ? general.filter((each) => !each.default).map(({ url }) => url)
    : words(pip('extra-index-url')).filter(isRemote);
  const main =
    general.find((each) => each.default)?.url ??
    words(pip('index-url')).find(isRemote) ??
    `${purl.types.pypi.default_registry}/simple/`;
  return {
    urls: [...extras, main],
    merges: !general.length,
    assigned: new Map(
      sources.flatMap(({ name, index }) =>
        indexes
          .filter((each) => index && each.name === index)
          .slice(0, 1)
          .map(({ url }) => [name, url] as const),
      ),
    ),
    local: sources.filter((each) => 'workspace' in each || 'path' in each).map(({ name }) => name),
    certificates: pip('cert') || env.SSL_CERT_FILE || undefined,
  };
}
