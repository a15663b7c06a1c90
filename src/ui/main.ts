// The page's entry. It is small, so that the compiler starts while the rest is still loading.
import type { WorkspaceOptions } from '../workspace/workspace.ts';
import { putCallersFirst } from './host/callers-first.ts';
import { startCompiler } from './host/compiler.ts';
import './theme.css';

const compiler = startCompiler();
void compiler.warmUp();
const callers = putCallersFirst();
const api = import('./open-playground.ts').then(({ openPlayground }) => openPlayground(compiler, callers));

const createWorkspace = (options?: WorkspaceOptions) =>
  callers.counting(api.then((loaded) => loaded.createWorkspace(options)));
Object.assign(window, { touchstone: { createWorkspace } });
