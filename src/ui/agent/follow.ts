/** Keeps `end` in view as `growing` grows, unless the user has scrolled up to read. `isLive` says whether to. */
export function follow(growing: HTMLElement, end: () => HTMLElement, isLive: () => boolean) {
  let isFollowing = true;
  let lastTop = 0;

  function onScroll({ target }: Event) {
    const scroller = target instanceof Element ? target : document.documentElement;
    if (!scroller.contains(growing)) return;
    const bottom = target instanceof Element ? scroller.getBoundingClientRect().bottom : innerHeight;
    if (end().getBoundingClientRect().top < bottom) isFollowing = true;
    else if (scroller.scrollTop < lastTop) isFollowing = false;
    lastTop = scroller.scrollTop;
  }

  // Markdown is laid out a moment after its step arrives, so the size is watched, and not the steps.
  const observer = new ResizeObserver(
    () => isFollowing && isLive() && end().scrollIntoView({ block: 'nearest' }),
  );
  observer.observe(growing);
  addEventListener('scroll', onScroll, true);
  return () => (observer.disconnect(), removeEventListener('scroll', onScroll, true));
}
