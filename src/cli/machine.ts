import { readFileSync } from 'node:fs';
import libraryUrls from 'virtual:standard-library';
import { createMachine, type MachineOptions } from '../disk/machine.ts';
import type { StandardLibrary } from '../symbols/project.ts';

/** The compiler and the installer, with the standard library that was built beside this file. */
export const startMachine = (options?: MachineOptions) =>
  createMachine(JSON.parse(readFileSync(new URL(libraryUrls.types), 'utf8')) as StandardLibrary, options);
