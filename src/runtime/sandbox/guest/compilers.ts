export { compileSolid } from './compilers/solid.ts';
export { compileSvelte } from './compilers/svelte.ts';
export { compileVue } from './compilers/vue.ts';
