export { openPage } from './page/window.ts';
export { runPage } from './page/run-page.ts';
