/** What an `.npmrc` says of `legacy-peer-deps`. The file may hold tokens, so nothing else of it is read. */
export function legacyPeerDepsIn(npmrc: string) {
  const [beforeSections = ''] = npmrc.split(/^\s*\[/m);
  const lines = beforeSections.matchAll(/^[^\S\r\n]*legacy-peer-deps[ \t]*(?:=([^;#\r\n]*)|[;#]|$)/gm);
  const last = [...lines].at(-1);
  return last && !/^(false|null|0)$/.test((last[1] ?? '').trim().replace(/^(["'])(.*)\1$/, '$2'));
}
