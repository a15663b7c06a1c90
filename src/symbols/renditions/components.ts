import { extname } from 'pathe';
import type { ProjectData } from '../project.ts';
import type { Rendition } from './rendition.ts';

/** Turns a single-file component into a script, for the installed `version` of its framework. */
export type RenderComponent = (path: string, text: string, version: string | undefined) => Rendition;

/** By the name of the framework, which is also its package and the ending of its files. Each is about 1 MB. */
const TOOLS: Record<string, () => Promise<{ render: RenderComponent }>> = {
  vue: () => import('./vue-tooling.ts'),
  svelte: () => import('./svelte-tooling.ts'),
};

const loaded = new Map<string, RenderComponent>();

export const frameworkOf = (path: string) => extname(path).slice(1);

/** The compiler is synchronous, so this comes before any question about a project that may have components. */
export async function loadToolsFor(paths: Iterable<string>) {
  for (const name of new Set([...paths].map(frameworkOf)))
    if (Object.hasOwn(TOOLS, name) && !loaded.has(name)) loaded.set(name, (await TOOLS[name]!()).render);
}

export const loadComponentTools = ({ files }: Pick<ProjectData, 'files'>) => loadToolsFor(Object.keys(files));

export const rendererFor = (path: string) => loaded.get(frameworkOf(path));

/** The framework that a text is a component of, if it is one. */
export function frameworkIn(text: string, isInstalled: (name: string) => boolean) {
  const start = text.replace(/^\s*(<!--[^]*?-->\s*|\/\/.*\s*)*/, '');
  if (/^<template[\s>]/.test(start) || /^<script\b[^>]*\bsetup\b/.test(start)) return 'vue';
  if (/^<(?!script)[\w-]+[^<>{]*\s([:@]|v-)[\w.:-]+="/.test(start)) return 'vue';
  if (!/^<(script|svelte:)\b/.test(start)) return undefined;
  if (/^\s*<template[\s>]/m.test(start)) return 'vue';
  return /['"]vue['"]/.test(start) || (isInstalled('vue') && !isInstalled('svelte')) ? 'vue' : 'svelte';
}
