// A module of its own, so that the bundler leaves out the package's other lists.
export { npmHighImpact } from 'npm-high-impact';
