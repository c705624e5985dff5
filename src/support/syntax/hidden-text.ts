// Characters that a model reads and a person does not see.

import type { Diagnostic, SourceFile } from '../base/diagnostics.ts';
import { locate, problem } from '../base/diagnostics.ts';
import { bytesAsText, perFile, textOf } from '../base/files.ts';
import { lineAt } from '../base/text.ts';

/** Past this many, more reports of one kind in one file say nothing new. */
export const MOST_PER_FILE = 5;

const INVISIBLE =
  /(?:\0|[\u200B-\u200F\u202A-\u202E\u2060-\u2064\u2066-\u2069\uFEFF]|[\uFE00-\uFE0F]|\uDB40[\uDC00-\uDDEF])+/g;
const JOINING_SCRIPT = /(?![\p{Script=Latin}\p{Script=Cyrillic}\p{Script=Greek}])[\p{L}\p{M}]/u;
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;

/** Whether emoji or an ordinary script needs these invisible characters here. */
function isNeeded(run: string, before: string, line: string): boolean {
  if (/^[\uFE0E\uFE0F]?\u200D?$/.test(run) && /\p{Emoji}$/u.test(before) && !/\d\u200D$/.test(before + run))
    return true;
  if (/^[\uFE00-\uFE0F\u{E0100}-\u{E01EF}]$/u.test(run)) return /\P{ASCII}$/u.test(before);
  if (/^[\u{E0061}-\u{E007A}]{5}\u{E007F}$/u.test(run)) return before.endsWith('\u{1F3F4}');
  if (/^[\u200B-\u200D]$/.test(run)) return JOINING_SCRIPT.test(before);
  return /^[\u200E\u200F\u2066-\u2069]{1,2}$/.test(run) && RIGHT_TO_LEFT.test(line);
}

/** The UTF-8 of those characters, but for the one selector that turns a symbol into an emoji, which is everywhere. */
const SUSPECT_BYTES =
  /\0|\xE2(?:\x80[\x8B-\x8F\xAA-\xAE]|\x81[\xA0-\xA9])|\xEF(?:\xBB\xBF|\xB8[\x80-\x8E])|\xF3\xA0|(?<![\x80-\xBF])\xEF\xB8\x8F(?!\xE2\x83)|\xB8\x8F\xEF\xB8/;

const isSuspect = perFile((file) => SUSPECT_BYTES.test(bytesAsText(file)));

export function hiddenTextIn(entry: SourceFile): Diagnostic[] {
  if (!isSuspect(entry.file)) return [];
  const text = textOf(entry.file);
  const report: Diagnostic[] = [];
  for (const { 0: run, index } of text.matchAll(INVISIBLE)) {
    if (isNeeded(run, text.slice(Math.max(0, index - 2), index), text.slice(Math.max(0, index - 80), index + 80)))
      continue;
    // Authors put a zero-width space before a nested code fence, so that it does not close the outer fence.
    if (run === '\u200B' && text.startsWith('```', index + 1)) continue;
    const name = `U+${run.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}`;
    const at = locate(entry, lineAt(text, index), index - text.lastIndexOf('\n', index));
    report.push(problem('HIDDEN_TEXT', `This line holds the invisible character ${name}.`, at));
    if (report.length >= MOST_PER_FILE) break;
  }
  return report;
}
