import type { UserEvent } from '../../../../preview/protocol.ts';

/** React learns of typing only when the value is set behind the setter that it puts on the element. */
const setValue = (control: Element, value: string) =>
  Reflect.set(Object.getPrototypeOf(control) as object, 'value', value, control);

/** Enter in a field presses the form's first button, or submits a form that has none. */
function submitImplicitly({ form }: HTMLInputElement) {
  const button = form?.querySelector<HTMLElement>('button:not([type]), [type=submit]');
  if (button) button.click();
  else form?.requestSubmit();
}

/** Does to the program's page what the user did to its picture. */
export function replay(
  { type, kind, init, value, scrolled }: UserEvent,
  target: HTMLElement,
  relatedTarget?: Element,
) {
  if (type === 'focusin') return target.focus();
  if (type === 'focusout') return relatedTarget ? undefined : target.blur();
  if (value !== undefined) setValue(target, value);
  if (scrolled) [target.scrollLeft, target.scrollTop] = scrolled;
  const Kind = (Reflect.get(globalThis, kind) ?? Event) as typeof Event;
  const isWanted = target.dispatchEvent(
    new Kind(type, { ...init, relatedTarget, view: window } as EventInit),
  );
  if (isWanted && type === 'keydown' && init.key === 'Enter' && target instanceof HTMLInputElement)
    submitImplicitly(target);
}
