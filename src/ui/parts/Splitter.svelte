<script lang="ts">
  interface Props {
    label: string;
    /** Where it stands, in percent of its parent's width. */
    at: number;
    min: number;
    max: number;
  }
  let { label, at = $bindable(), min, max }: Props = $props();
  const moveTo = (place: number) => (at = Math.min(max, Math.max(min, place)));

  function onpointermove({
    currentTarget,
    pointerId,
    clientX,
  }: PointerEvent & { currentTarget: HTMLElement }) {
    const { left, width } = currentTarget.parentElement!.getBoundingClientRect();
    if (currentTarget.hasPointerCapture(pointerId)) moveTo(((clientX - left) / width) * 100);
  }
</script>

<!-- A separator that takes the focus is a widget in ARIA, which these two rules do not know. -->
<!-- svelte-ignore a11y_no_noninteractive_tabindex, a11y_no_noninteractive_element_interactions -->
<div
  class="splitter"
  role="separator"
  tabindex="0"
  aria-label={label}
  aria-orientation="vertical"
  aria-valuenow={Math.round(at)}
  aria-valuemin={min}
  aria-valuemax={max}
  onpointerdown={(event) => (event.preventDefault(), event.currentTarget.setPointerCapture(event.pointerId))}
  {onpointermove}
  onkeydown={({ key }) => moveTo(at + (key === 'ArrowRight' ? 2 : key === 'ArrowLeft' ? -2 : 0))}
></div>

<style>
  div {
    position: relative;
    z-index: 1;
    cursor: col-resize;
    touch-action: none;
    background: var(--line);
  }
  div::after {
    content: '';
    position: absolute;
    inset: 0 -4px;
  }
  div:is(:hover, :focus-visible) {
    outline: 1px solid var(--blue);
    outline-offset: 0;
    background: var(--blue);
  }
</style>
