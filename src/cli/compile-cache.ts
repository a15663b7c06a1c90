import module from 'node:module';
import { join } from 'node:path';
import { cacheFolder } from '../disk/cache-folder.ts';

/** Has Node keep the compiled compiler for the next command. Node 20 has no such cache. */
export const keepCompiledCode = () => module.enableCompileCache?.(join(cacheFolder(), 'compiled'));
