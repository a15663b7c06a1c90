import * as z from 'zod/mini';
import { LIMITS } from '../../core/limits.ts';

// Between a program's page, in its worker, and the frame that shows it. They talk directly, so that
// neither a large page nor a flood of messages costs the editor's thread anything.

export interface Shown {
  id: number;
  tag: string;
  isSvg?: boolean;
  attributes: Record<string, string>;
  children: (Shown | string)[];
  shadow?: (Shown | string)[];
  /** Of a form's control. */
  value?: string;
  checked?: boolean;
}

const content = z.lazy((): z.ZodMiniType<Shown['children']> => z.array(z.union([z.string(), shown])));
const shown = z.object({
  id: z.int(),
  tag: z.string(),
  isSvg: z.optional(z.boolean()),
  attributes: z.record(z.string(), z.string()),
  children: content,
  shadow: z.optional(content),
  value: z.optional(z.string()),
  checked: z.optional(z.boolean()),
});

/** The whole page. The program could have forged it. */
export const snapshot = z.object({
  html: shown,
  focused: z.optional(z.int()),
  /** The elements whose boxes the program has asked about. */
  measured: z.array(z.int()).check(z.maxLength(LIMITS.pageNodes)),
  /** How many of the user's events it has taken in. */
  seen: z.int(),
});
export type Snapshot = z.infer<typeof snapshot>;

export type Box = [x: number, y: number, width: number, height: number];

export interface UserEvent {
  id: number;
  type: string;
  /** The class of the event, such as `MouseEvent`. */
  kind: string;
  init: Record<string, unknown>;
  relatedId?: number;
  value?: string;
  scrolled?: [left: number, top: number];
}

/** A `layout` also says that the last snapshot has been drawn. */
export type ViewMessage =
  | { event: UserEvent }
  | { layout: { viewport: [width: number, height: number]; boxes: [id: number, Box][] } };
