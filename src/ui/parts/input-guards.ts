/**
 * For a button that takes a row away. The next row moves under the pointer, where the second click of a double click
 * would take that away too.
 */
export const onSingleClick = (act: () => unknown) => (event: MouseEvent) => event.detail < 2 && act();

/**
 * The `keydown` of a select that acts at once. While it is closed, an arrow or a letter would choose the next entry,
 * so those keys open its list instead.
 */
export function openListOnKey(event: KeyboardEvent & { currentTarget: HTMLSelectElement }) {
  const select = event.currentTarget;
  const chooses = /^(Arrow\w+|Page\w+|Home|End|\S)$/.test(event.key) && !event.ctrlKey && !event.metaKey;
  // Safari has no `showPicker`, and opens the list on these keys by itself.
  if (!chooses || !select.showPicker || (CSS.supports('selector(:open)') && select.matches(':open'))) return;
  event.preventDefault();
  select.showPicker();
}
