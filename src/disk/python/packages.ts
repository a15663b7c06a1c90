import { Failure } from '../../core/failure.ts';
import { createPythonPackages, type PythonPackagesOptions } from '../../python/packages/service.ts';
import type { Indexes } from './indexes.ts';

interface Options extends Pick<PythonPackagesOptions, 'store' | 'loadKnownNames'> {
  /** No index is asked anything. What the cache has is still used. */
  offline?: boolean;
}

/** Python's installer on Node. */
export function pythonPackagesOn({ id, request }: Indexes, { offline, ...options }: Options) {
  // The address only keeps apart what different indexes said. Each request goes by the configuration.
  const url = `https://${id}.invalid/`;
  const fetch = async (address: RequestInfo | URL, init: RequestInit = {}) => {
    if (offline) throw new Failure('REGISTRY_UNREACHABLE', 'The package index is not asked with --offline.');
    return request(String(address).slice(url.length), { signal: init.signal ?? undefined });
  };
  const firstRetryMs = offline ? 0 : 100;
  return createPythonPackages({ ...options, url, relayed: true, fetch, now: Date.now, firstRetryMs });
}
