// The one place where bytes become text.

import { isUtf8 } from 'node:buffer';
import { legacyHookDecode } from '@exodus/bytes/encoding-lite.js';
import { type Diagnostic, locate, problem, type SourceFile } from '../base/diagnostics.ts';
import { type File, knowText, perFile, textFile, textOf } from '../base/files.ts';
import { isPrompt } from '../base/paths.ts';
import { lineAt } from '../base/text.ts';

/** A lone CR ends a line only in a file that has no LF. */
const withLfLineEnds = (text: string): string =>
  text.includes('\r') ? text.replace(text.includes('\n') ? /(?<!\r)\r+\n/g : /\r/g, '\n') : text;

/** The file as text, and where its first bad byte is in that text, or -1. */
const decoded = perFile((file): { file: File; fault: number } => {
  const { bytes, executable } = file;
  const written = legacyHookDecode(bytes, 'utf-8');
  const text = withLfLineEnds(written.replace(/^\uFEFF+/, ''));
  // U+FFFD stands for a bad byte, unless the author wrote it. A NUL at the start is UTF-16 that lacks its mark.
  const fault = text.search(isUtf8(bytes) ? /^.?\0/s : /\uFFFD/);
  if (fault !== -1 || text.includes('\0')) return { file: { bytes, executable, text }, fault };
  const isUnchanged = text === written && isUtf8(bytes) && Buffer.byteLength(text) === bytes.length;
  const clean = isUnchanged ? file : textFile(text, executable);
  knowText(clean, text);
  return { file: clean, fault };
});

/**
 * A prompt, descriptor or table as UTF-8 with LF. Only a byte order mark says that it is anything but UTF-8.
 * A file that is not valid keeps its bytes, and is reported.
 */
export function decode(source: string, given: File, report: Diagnostic[]): SourceFile {
  const { file, fault } = decoded(given);
  if (fault !== -1) {
    const text = textOf(file);
    const place = locate({ source, file }, lineAt(text, fault), fault - text.lastIndexOf('\n', fault));
    report.push(problem('NOT_UTF8', `${source} is not valid UTF-8, so its bytes are kept as they are.`, place));
  }
  return { source, file };
}

/** The text of a file that is only looked into, and not shipped. */
export const decodedText = (file: File): string => textOf(decoded(file).file);

/** A file as it is shipped. Scripts and assets keep their bytes, and those in a prompt's format can still be parsed. */
export function shippedForm(source: string, file: File, report: Diagnostic[], keepsBytes = false): SourceFile {
  if (!isPrompt(source)) return { source, file };
  if (!keepsBytes) return decode(source, file, report);
  const readable = decoded(file).file;
  return {
    source,
    file: readable === file ? file : { bytes: file.bytes, executable: file.executable, text: textOf(readable) },
  };
}

/** Any bytes as some text, always the same. For comparing files, never for reading them. */
export const asWindows1252 = ({ bytes }: File): string => legacyHookDecode(bytes, 'windows-1252');
