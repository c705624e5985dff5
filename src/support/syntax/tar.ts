// Unpacks archives in memory.

import { gunzipSync } from 'node:zlib';
import { Parser } from 'tar/parse';
import type { ReadEntry } from 'tar/read-entry';
import { fail } from '../base/diagnostics.ts';
import type { FileMap } from '../base/files.ts';
import { inMib, LIMITS } from '../base/limits.ts';
import { listThroughLinks, type TreeEntry, treeFrom } from '../base/links.ts';
import { ancestorsOf, isInside, isSafePath, topOf } from '../base/paths.ts';
import type { SourceTree } from '../base/source-tree.ts';
import { messageOf } from '../base/text.ts';

const isGzip = (bytes: Buffer): boolean => bytes[0] === 0x1f && bytes[1] === 0x8b;

const isZip = (bytes: Buffer): boolean => bytes.toString('latin1', 0, 4) === 'PK\x03\x04';

const damaged = (label: string, why: string): never => fail('ARCHIVE_INVALID', `${label} ${why}.`, { file: label });

/** Done here, because the parser would inflate without a limit. */
function inflate(archive: Buffer, label: string): Buffer {
  try {
    return isGzip(archive) ? gunzipSync(archive, { maxOutputLength: LIMITS.unpackedBytes }) : archive;
  } catch (error) {
    if (!(error instanceof RangeError)) return damaged(label, `is damaged: ${messageOf(error)}`);
    return fail('LIMIT_EXCEEDED', `${label} unpacks to more than ${inMib(LIMITS.unpackedBytes)}.`, { file: label });
  }
}

/** Every entry with its content, in order. */
function parseTar(tar: Buffer, label: string): { entry: ReadEntry; chunks: Buffer[] }[] {
  const entries: ReturnType<typeof parseTar> = [];
  let isWhole = false;
  let isSound = !isGzip(tar);
  const parser = new Parser({
    zstd: false,
    onwarn() {
      isSound = false;
    },
    onReadEntry(entry) {
      const chunks: Buffer[] = [];
      entries.push({ entry, chunks });
      entry.on('data', (chunk) => chunks.push(chunk));
    },
  });
  // An archive that is cut between two entries differs from a whole one only by the empty block at its end.
  parser.on('nullBlock', () => {
    isWhole = true;
  });
  if (isSound) parser.end(tar);
  return isSound && isWhole ? entries : damaged(label, 'is not a whole tar archive');
}

function entryOf(path: string, { type, linkpath = '' }: ReadEntry): TreeEntry {
  if (type === 'File' || type === 'OldFile') return { kind: 'file' };
  if (type === 'SymbolicLink') return { kind: 'link', target: linkpath };
  // A hard link gives its target from the archive's root.
  if (type === 'Link') return { kind: 'link', target: '../'.repeat(ancestorsOf(path).length) + linkpath };
  return { kind: 'refused', reason: 'is not a regular file' };
}

/** The files of an archive, without the single top folder that they are usually wrapped in. A link becomes a copy. */
export function readArchive(archive: Buffer, label: string, name: string): SourceTree {
  if (isZip(archive))
    fail('ARCHIVE_INVALID', `${label} is a zip, and only tar archives are read.`, {
      file: label,
      hint: 'Unzip it, and name the folder as the source.',
    });
  const entries = new Map<string, TreeEntry>();
  const files: FileMap = new Map();
  for (const { entry, chunks } of parseTar(inflate(archive, label), label)) {
    const path = entry.path.replace(/^(\.\/)+/, '');
    if (entry.type === 'Directory' || /(^|\/)\.git(\/|$)/.test(path)) continue;
    if (!isSafePath(path)) damaged(label, `has an entry outside itself: ${path}`);
    entries.set(path, entryOf(path, entry));
    files.set(path, { bytes: Buffer.concat(chunks), executable: ((entry.mode ?? 0) & 0o100) !== 0 });
  }
  const paths = [...entries.keys()];
  const first = topOf(paths[0] ?? '');
  const top = paths.every((path) => isInside(path, first)) ? first : '';
  return treeFrom(listThroughLinks(entries, top, label), (place) => files.get(place), label, name);
}
