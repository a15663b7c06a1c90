import type { Language } from '../core/language.ts';
import type { Session } from '../session/format.ts';
import type { Observation } from '../tools/observation.ts';
import type { InputOf, ToolName, ValueOf } from '../tools/table.ts';
import type { ApprovalRequest } from '../tools/tool.ts';
import type { Policy } from '../workspace/policy.ts';
import { queryOf, type ViewOptions } from './options.ts';
import type { Connect, EmbedEvents, FrameMessage } from './protocol.ts';

// This runs in other people's pages, so it imports no library and stays under 5 kB.

export interface EmbedOptions extends ViewOptions {
  /** Where Touchstone is served. */
  app: string;
  /** By default, the text of the element. */
  code?: string;
  files?: Record<string, string>;
  packages?: string[];
  /** Of `code` and `packages`. By default it is told from a class such as `language-python`, or from the code. */
  language?: Language;
  policy?: Policy;
  /** In pixels. Without it, the height follows the content. */
  height?: number;
}

const PYTHON_CLASS = '.language-python,.language-py,.language-pycon';

const DISPOSED = { ok: false, code: 'DISPOSED', message: 'This embed was destroyed.', retryable: false };
/** Reads as the answer to either kind of call. */
const GONE = { ...DISPOSED, observation: DISPOSED };

/** Code in a page is indented with the markup around it. */
function dedented(text: string) {
  const lines = text
    .replace(/^\s*\n/, '')
    .trimEnd()
    .split('\n');
  const indent = Math.min(...lines.filter((line) => line.trim()).map((line) => line.search(/\S/)));
  return `${lines.map((line) => line.slice(indent)).join('\n')}\n`;
}

/** Turns a code block into a live example. The block stays in view until that is ready, and if it never is. */
export function embed(block: HTMLElement, options: EmbedOptions) {
  const {
    app,
    code = dedented(block.textContent ?? ''),
    files,
    packages = [],
    language = block.closest(PYTHON_CLASS) || block.querySelector(PYTHON_CLASS) ? 'python' : undefined,
    policy,
    height,
    autoRun = true,
  } = options;
  const address = new URL('embed.html', new URL(app.replace(/\/?$/, '/'), location.href));
  address.search = `${queryOf({ ...options, autoRun })}&host=${encodeURIComponent(origin)}`;
  const iframe = Object.assign(document.createElement('iframe'), {
    src: address.href,
    title: 'Live example',
    allow: 'cross-origin-isolated',
  });
  iframe.style.cssText = 'display:block;width:100%;height:0;border:0';
  const { display } = block.style;
  const events = new EventTarget();
  const waiting = new Map<number, (value: never) => void>();
  let lastId = 0;
  let destroyed = false;
  let connect!: (port: MessagePort) => void;
  let connected = new Promise<MessagePort>((resolve) => (connect = resolve));

  function receive({ data }: MessageEvent<FrameMessage>) {
    if ('event' in data) return events.dispatchEvent(new CustomEvent(data.event, { detail: data.detail }));
    waiting.get(data.id)?.(data.value as never);
    waiting.delete(data.id);
  }

  // A frame that is moved in the page loads again, and says so again.
  function greet(event: MessageEvent) {
    if (
      event.source !== iframe.contentWindow ||
      event.origin !== address.origin ||
      event.data !== 'touchstone:ready'
    )
      return;
    const { port1, port2 } = new MessageChannel();
    const message: Connect = {
      type: 'touchstone:connect',
      files: { ...(code && { [language === 'python' ? 'main.py' : 'main.ts']: code }), ...files },
      packages,
      language,
      policy,
      autoHeight: !height,
    };
    iframe.contentWindow!.postMessage(message, address.origin, [port2]);
    port1.onmessage = receive;
    connect(port1);
    connected = Promise.resolve(port1);
  }

  const request = <Value>(message: object) =>
    new Promise<Value>((resolve, reject) => {
      if (destroyed) return resolve(GONE as never);
      const id = ++lastId;
      waiting.set(id, resolve);
      connected.then((port) => port.postMessage({ id, ...message })).catch(reject);
    });

  /** Gives the way to stop listening. */
  function on<Type extends keyof EmbedEvents>(type: Type, listener: (detail: EmbedEvents[Type]) => void) {
    const handle = (event: Event) => listener((event as CustomEvent).detail);
    events.addEventListener(type, handle);
    return () => events.removeEventListener(type, handle);
  }

  on('ready', () => (block.style.display = 'none'));
  on('height', (pixels) => (iframe.style.height = `${height ?? pixels}px`));
  addEventListener('message', greet);
  block.after(iframe);

  return {
    iframe,
    on,
    call: <Name extends ToolName>(tool: Name, input: InputOf<Name>) =>
      request<Observation<ValueOf<Name>>>({ method: 'call', tool, input }),
    /** A guarded call, which says what it `wants` approved. `touchstone/page` builds a model's tools on it. */
    callAsAgent: (tool: string, input: unknown, approved: string[]) =>
      request<{ observation: Observation; wants?: ApprovalRequest }>({
        method: 'callAsAgent',
        tool,
        input,
        approved,
      }),
    getSession: () => request<Session>({ method: 'getSession' }),
    destroy() {
      removeEventListener('message', greet);
      iframe.remove();
      block.style.display = display;
      destroyed = true;
      for (const resolve of waiting.values()) resolve(GONE as never);
    },
  };
}

export type Embed = ReturnType<typeof embed>;
