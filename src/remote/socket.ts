/** The socket to the server that opened this page, if its address holds that server's one-time token. */
export function socketFrom({ hash, host, pathname }: Location, history: History) {
  const token = /^#pair=([\w-]+)$/.exec(hash)?.[1];
  if (!token) return undefined;
  history.replaceState(null, '', pathname);
  return new WebSocket(`ws://${host}/pair/${token}`);
}
