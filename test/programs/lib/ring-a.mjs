import { b } from './ring-b.mjs';

export let value = 1;
export function a() {
  return `a${b()}`;
}
export const raise = () => value++;
