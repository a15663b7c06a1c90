import type { UserEvent } from '../protocol.ts';

const TYPES =
  'click dblclick contextmenu mousedown mouseup mousemove mouseover mouseout mouseenter mouseleave pointerdown pointerup pointermove pointerover pointerout pointerenter pointerleave wheel keydown keyup input change focusin focusout scroll'.split(
    ' ',
  );
const FIELDS =
  'bubbles cancelable composed detail button buttons clientX clientY screenX screenY movementX movementY pointerId pointerType isPrimary deltaX deltaY key code keyCode which repeat altKey ctrlKey metaKey shiftKey data inputType'.split(
    ' ',
  );

/** Clicking these opens a picker of the browser's own, whose choice comes as `input` and `change`. */
const hasPicker = (target: unknown) =>
  target instanceof HTMLSelectElement ||
  (target instanceof HTMLInputElement &&
    /^(color|date|datetime-local|month|time|week|range|number)$/.test(target.type));

/** Passes what the user does on to the program, whose own page decides what follows from a click. */
export function forwardEvents(idOf: (node: unknown) => number | undefined, send: (event: UserEvent) => void) {
  const handled = new WeakSet<Event>();
  function forward(event: Event) {
    const [target] = event.composedPath();
    if (handled.has(event)) return;
    handled.add(event);
    if (event.type === 'click' && !hasPicker(target)) event.preventDefault();
    const id = idOf(target);
    const control = target as HTMLInputElement;
    const isEdit = event.type === 'input' || event.type === 'change';
    if (id === undefined || (isEdit && /^(checkbox|radio|file)$/.test(control.type))) return;
    send({
      id,
      type: event.type,
      kind: event.constructor.name,
      init: Object.fromEntries(
        FIELDS.filter((name) => name in event).map((name) => [name, Reflect.get(event, name)]),
      ),
      relatedId: idOf((event as MouseEvent).relatedTarget),
      value: event.type === 'input' ? control.value : undefined,
      scrolled: event.type === 'scroll' ? [control.scrollLeft, control.scrollTop] : undefined,
    });
  }
  const listenOn = (root: EventTarget) => TYPES.forEach((type) => root.addEventListener(type, forward, true));
  listenOn(document);
  // Some events, such as `change`, never leave a shadow root.
  document.addEventListener(
    'focusin',
    (event) => listenOn((event.composedPath()[0] as Node).getRootNode()),
    true,
  );
}
