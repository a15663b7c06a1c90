/** How an embed looks and behaves. They travel in the frame's address. */
export interface ViewOptions {
  theme?: 'auto' | 'light' | 'dark';
  panes?: 'both' | 'code' | 'result';
  readOnly?: boolean;
  /** Shows the code alone, and downloads the compiler and the packages on a click. */
  clickToLoad?: boolean;
  /** Verifies once it has loaded. */
  autoRun?: boolean;
  /** `auto` moves to WebContainers where the host page is cross-origin isolated. */
  runtime?: 'sandbox' | 'auto';
}

export function queryOf({ theme, panes, readOnly, clickToLoad, autoRun, runtime }: ViewOptions) {
  const given = Object.entries({ theme, panes, readOnly, clickToLoad, autoRun, runtime }).filter(
    ([, value]) => value,
  );
  return new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
}
