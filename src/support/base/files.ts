import { isUtf8 } from 'node:buffer';
import { hash } from 'node:crypto';
import { isRecord, perObject } from './collections.ts';

/** A file's content. Never mutated, so its hash and text are worked out once. */
export interface File {
  readonly bytes: Buffer;
  readonly executable: boolean;
  /** The decoded text for parsers, if the bytes are not valid UTF-8 and are kept as they are. */
  readonly text?: string;
  /** Present on a lazily read file. True until its content has been read. */
  isUnread?(): boolean;
}

/** Files by relative path, always with forward slashes. */
export type FileMap = Map<string, File>;

/** Caches `compute` for each file object. */
export const perFile = <T>(compute: (file: File) => T): ((file: File) => T) => perObject(compute);

export const sha256 = (data: Buffer | string): string => hash('sha256', data, 'hex');

export const hashOf: (file: File) => string = perFile((file) => sha256(file.bytes));

const texts = new WeakMap<File, string>();

/** Records the text of a file whose bytes the caller has just decoded, so that `textOf` need not do so again. */
export function knowText(file: File, text: string): string {
  texts.set(file, text);
  return text;
}

export const textOf = (file: File): string =>
  file.text ?? texts.get(file) ?? knowText(file, file.bytes.toString('utf8'));

/** One character for each byte. Much quicker to make and to search than `textOf`, and as good for finding ASCII. */
export const bytesAsText = (file: File): string => file.bytes.toString('latin1');

export const textFile = (text: string, executable = false): File => ({ bytes: Buffer.from(text), executable });

export const jsonFile = (value: unknown): File => textFile(`${JSON.stringify(value, null, 2)}\n`);

export const isBinary = (file: File): boolean => file.bytes.includes(0);

/** One hash for a set of files, whatever order they come in. */
export function hashOfTree(files: Iterable<readonly [string, File]>): string {
  const lines = Array.from(files, ([path, file]) => `${path}\0${hashOf(file)}\n`);
  return `sha256-${sha256(lines.sort().join(''))}`;
}

/** Whether a file can be turned into text and back with no byte lost. */
export const isText = (file: File): boolean => !isBinary(file) && isUtf8(file.bytes);

export const isFile = (value: unknown): value is File => isRecord(value) && Buffer.isBuffer(value.bytes);

/** One hash of plain data, which may hold maps and files. */
export function hashOfData(data: unknown): string {
  const plain = (_key: string, value: unknown): unknown => {
    if (isFile(value)) return [hashOf(value), value.executable];
    return value instanceof Map ? [...value] : value;
  };
  return sha256(JSON.stringify([data], plain));
}

/** Whether files on this system have an executable bit. */
export const HAS_MODES = process.platform !== 'win32';
