// Git's `autocrlf` gives a text file other line ends in each clone. What a team shares must not depend on them.
import { bytesAsText, type File, hashOf, isBinary, sha256 } from './files.ts';

/** A file's bytes as a string with LF line ends. Latin-1 keeps every byte, whatever the encoding. */
export const linesText = (file: File): string => bytesAsText(file).replaceAll('\r\n', '\n');

/** Whether a file has that hash, allowing for the line ends that git's `autocrlf` gives it. */
export function hasHash(file: File, hash: string | undefined): boolean {
  if (hash === undefined) return false;
  if (hashOf(file) === hash) return true;
  if (isBinary(file)) return false;
  const otherForm = file.bytes.includes('\r\n') ? linesText(file) : linesText(file).replaceAll('\n', '\r\n');
  return sha256(Buffer.from(otherForm, 'latin1')) === hash;
}

/** These can be all ASCII and still depend on their exact line ends. */
const EXACT_LINE_ENDS = /\.(pdf|bat|cmd|patch|diff)$/i;

export const hasExactLineEnds = (path: string, file: File): boolean => EXACT_LINE_ENDS.test(path) || isBinary(file);

/** The hash that a lock knows a file by: for text, that of its LF form. */
export const sharedHashOf = (path: string, file: File): string =>
  !hasExactLineEnds(path, file) && file.bytes.includes('\r\n')
    ? sha256(Buffer.from(linesText(file), 'latin1'))
    : hashOf(file);
