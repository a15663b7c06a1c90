import { createHash } from 'node:crypto';
import { realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import which from 'which';
import { z } from 'zod';
import { Failure, messageOf } from '../core/failure.ts';
import { createDisk, type Disk } from './disk.ts';
import { realFolder, toDisk } from './paths.ts';
import { homeAt, homeOf, localNamesIn, repositoryOf } from './repository.ts';

/** The user's registries, as npm's configuration has them. Their credentials stay in here. */
export interface Registries {
  /** The default one. It ends in a slash, and holds no credentials. */
  url: string;
  /** Differs for another set of registries. */
  id: string;
  legacyPeerDeps: boolean;
  /** Asks the registry that serves the package in `path`. An answer that is an error has no body. */
  request(path: string, init: { method?: string; accept?: string; signal?: AbortSignal }): Promise<Response>;
}

const httpError = z.object({
  statusCode: z.int(),
  headers: z.object({ 'retry-after': z.coerce.string().optional() }).catch({}),
});

/** npm's own folder, whose npmrc some distributions fill in. */
function npmFolder() {
  const command = which.sync('npm', { nothrow: true });
  if (!command) return dirname(process.execPath);
  return process.platform === 'win32'
    ? join(dirname(command), 'node_modules/npm')
    : dirname(dirname(realpathSync(command)));
}

async function npmOptions(cwd: string) {
  const [{ default: Config }, { default: known }] = await Promise.all([
    import('@npmcli/config'),
    import('@npmcli/config/lib/definitions/index.js'),
  ]);
  // It writes its settings to the environment that it is given.
  const config = new Config({ ...known, npmPath: npmFolder(), argv: [], cwd, env: { ...process.env } });
  try {
    await config.load();
    return config.flat as Record<string, unknown>;
  } catch (error) {
    throw new Failure(
      'REGISTRY_REFUSED',
      `npm's configuration cannot be read: ${messageOf(error)}. Check .npmrc.`,
    );
  }
}

/** An address, and apart from it the credentials that were written into it. */
function registryAt(written: unknown) {
  if (!URL.canParse(String(written)))
    throw new Failure(
      'REGISTRY_REFUSED',
      "A registry in npm's configuration is not an address. Check .npmrc.",
    );
  const url = new URL(String(written).replace(/\/?$/, '/'));
  const _auth =
    url.username && Buffer.from(decodeURIComponent(`${url.username}:${url.password}`)).toString('base64');
  url.username = url.password = '';
  return { registry: url.href, ...(_auth && { forceAuth: { _auth } }) };
}

/** The package that a request is about. Some registries keep tarballs under a folder such as `download/`. */
const packageIn = (path: string) => {
  const plain = path.replace(/%2f/gi, '/').replace(/%40/g, '@');
  return /(?:^|\/)(@[^/]+\/[^/?]+)/.exec(plain)?.[1] ?? plain.split(/[/?]/)[0]!;
};

/** From npm's options. `isLocal` tells the names that belong to the project. They are sent nowhere. */
export function registriesOf(
  options: Record<string, unknown>,
  isLocal: (name: string) => boolean = () => false,
): Registries {
  const addresses = Object.keys(options)
    .filter((key) => /^(@.*:)?registry$/.test(key))
    .sort();
  return {
    url: registryAt(options.registry).registry,
    id: createHash('sha256')
      .update(addresses.map((key) => key + String(options[key])).join())
      .digest('hex')
      .slice(0, 16),
    legacyPeerDeps: options.legacyPeerDeps === true,
    async request(path, { method, accept = '*/*', signal }) {
      const name = packageIn(path);
      if (isLocal(name))
        throw new Failure(
          'POLICY_DENIED',
          `"${name}" is a package of this project, so no registry is asked about it.`,
        );
      const ofScope = options[`${name.split('/')[0]}:registry`];
      const chosen = registryAt(ofScope ?? options.registry);
      const address = new URL(`./${path}`, chosen.registry).href;
      if (!address.startsWith(chosen.registry)) return new Response(null, { status: 400 });
      const { default: npmFetch } = await import('npm-registry-fetch');
      try {
        // Given the chosen registry as the only one, the library lends it no other's token.
        const settings = {
          ...options,
          ...chosen,
          method,
          signal,
          headers: { accept },
          cache: undefined,
          fetchRetries: 0,
          retry: { retries: 0 },
        };
        const { status, body } = await npmFetch(address, settings as never);
        return new Response(
          method === 'HEAD'
            ? null
            : (Readable.toWeb(Readable.from(body, { objectMode: false })) as ReadableStream),
          { status },
        );
      } catch (error) {
        const { statusCode: status, headers } = httpError.safeParse(error).data ?? {};
        // The default registry answers 401 for a scope that it does not know. A scope's own means a token that is wrong.
        if (status)
          return new Response(null, {
            status: status === 401 && ofScope ? 403 : status,
            headers: headers as Record<string, string>,
          });
        // The library's message has the address, whose path may be a secret.
        throw new Error((error as NodeJS.ErrnoException).code ?? 'the connection failed', { cause: error });
      }
    },
  };
}

/** The registries that npm would use in a folder. In a monorepo, the .npmrc of its root is the project's. */
export async function registriesFor(disk: Disk = createDisk(), folder = realFolder('.')) {
  const repository = () => repositoryOf(disk, homeOf(disk, folder) ?? homeAt(disk, folder));
  const options = await npmOptions(toDisk(repository().root.folder));
  return registriesOf(options, (name) => localNamesIn(repository()).includes(name));
}
