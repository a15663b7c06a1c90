import type { Language } from '../core/language.ts';
import type { PastedCode } from '../pasted/code.ts';
import { languagesIn } from '../pasted/language.ts';
import { READERS } from './language.ts';

/** The code of several languages together. No line has more than one. */
function joined(all: PastedCode[]): PastedCode {
  const lines = all.map(({ code }) => code.split('\n'));
  return {
    ...all[0]!,
    code: lines[0]!.map((_line, at) => lines.map((each) => each[at]).join('')).join('\n'),
    pieces: all.flatMap(({ pieces }) => pieces).sort((a, b) => a.start - b.start),
    data: Object.assign({}, ...all.map(({ data }) => data)),
    specs: all.flatMap(({ specs }) => specs),
  };
}

function codeIn({ pieces, code }: PastedCode) {
  const lines = code.split('\n');
  return pieces
    .map(({ start, end }) => lines.slice(start, end).join('\n'))
    .filter((text) => text.trim())
    .join('\n\n')
    .trim();
}

/** Reads an answer in each language that it shows code in, or else in the one that was `asked` for. */
export async function readAnswer(text: string, asked: Language) {
  const shown = languagesIn(text);
  const readings = await Promise.all(
    (shown.length ? shown : [asked]).map(async (language) => ({
      language,
      reading: await READERS[language].readAnswer(text),
    })),
  );
  const pasted = joined(readings.map(({ reading }) => reading));
  return { text, readings, pasted, code: codeIn(pasted) };
}

export type Answer = Awaited<ReturnType<typeof readAnswer>>;
