export { Module as default } from '../modules/commonjs.ts';
