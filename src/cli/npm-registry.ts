import { execSync } from 'node:child_process';
import getAuthToken from 'registry-auth-token';

export interface Upstream {
  /** Ends in a slash, and holds no credentials. */
  url: string;
  authorization?: string;
}

/** The registry that npm itself would use here. `npm_config_registry` overrides it, as it does for npm. */
export function npmRegistry(): Upstream {
  const url = new URL(execSync('npm config get registry', { encoding: 'utf8' }).trim().replace(/\/?$/, '/'));
  const inAddress = url.username && `Basic ${btoa(decodeURIComponent(`${url.username}:${url.password}`))}`;
  url.username = url.password = '';
  const auth = getAuthToken(url.href, { recursive: true });
  return { url: url.href, authorization: inAddress || (auth && `${auth.type} ${auth.token}`) };
}
