export { runPage } from './page/run-page.ts';
export { openPage } from './page/window.ts';
export { noteLackBehind } from './page/lacks.ts';
