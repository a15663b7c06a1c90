import type { Session } from '../engine/session.ts';
import type { PySymbol, Type } from '../engine/types.ts';
import type { Module } from './modules.ts';
import type { Body } from './spelling.ts';

/** What has attributes: a module, or a class or its instance. */
export type Holder = Module | Type<'Class'>;

export const isModule = (holder: Holder): holder is Module => !('category' in holder);

export const pathOfHolder = (holder: Holder) =>
  isModule(holder) ? holder.path : holder.shared.fileUri.getFilePath();

/** How one name is asked for. */
export interface Asking {
  session: Session;
  name: string;
  /** The code that may add to what it did not define: the project's own, and the packages that the file imports. */
  neighbours: Body[];
  isCalled?: boolean;
  /** The holder's type was guessed from code that declares none. */
  isGuessed?: boolean;
  /** The holder was made by calling its class, so it is of no subclass. */
  isExact?: boolean;
}

export type Lookup =
  /** Without a symbol, only the source shows it. */
  | { is: 'found'; symbol?: PySymbol; path?: string }
  | { is: 'missing' | 'gone' }
  /** A run may have it. If it `isMade` by the holder's own hooks, a run that lacks it settles the matter. */
  | { is: 'open'; isMade?: boolean };

export const MISSING: Lookup = { is: 'missing' };
export const OPEN: Lookup = { is: 'open' };
export const MADE: Lookup = { is: 'open', isMade: true };
