import { a } from './ring-a.mjs';

export const b = () => `b${typeof a}`;
export default 'ring';
