import { LIMITS } from '../core/limits.ts';
import { clip, oneLine, takeWithin } from '../core/text.ts';
import type { completions, signatureHelp } from './editor.ts';

const DETAILED_UP_TO = 12;

/** The editor's completions, cut to what is worth a model's reading. */
export function completionsForModel(
  { typed, entries }: ReturnType<typeof completions>,
  detailsOf: (name: string) => { signature: string } | undefined,
  help: ReturnType<typeof signatureHelp>,
) {
  const startsWith = (name: string) => Number(name.toLowerCase().startsWith(typed.toLowerCase()));
  const matching = entries
    .filter(({ name }) => name.toLowerCase().includes(typed.toLowerCase()))
    .sort(
      (a, b) =>
        startsWith(b.name) - startsWith(a.name) ||
        a.sortText.localeCompare(b.sortText) ||
        Number(/^[_~$]/.test(a.name)) - Number(/^[_~$]/.test(b.name)),
    );
  const shown = matching.map(({ name, kind, deprecated }) => ({
    name,
    kind,
    ...(deprecated && { deprecated }),
    ...(matching.length <= DETAILED_UP_TO && {
      signature: clip(oneLine(detailsOf(name)?.signature ?? ''), 200),
    }),
  }));

  const active = help?.signatures[help.activeSignature];
  const signature = active && {
    label: clip(oneLine(active.label), 500),
    parameter: clip(oneLine(active.parameters[help.activeParameter]?.label ?? ''), 200) || undefined,
  };
  const fitting = takeWithin(shown, LIMITS.answerChars - 1000);
  const more =
    fitting.length < shown.length
      ? `${shown.length - fitting.length} more: type the first letters to narrow them.`
      : undefined;
  return { total: shown.length, completions: fitting, signature, more };
}
