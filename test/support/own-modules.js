import { afterAll, vi } from 'vitest';

// A worker serves many test files, so that libraries such as the compiler are loaded and warmed up once.
// Each file still gets its own copy of our modules, and of whatever state they hold.
afterAll(() => void vi.resetModules());
