// The store, in the user's cache folder. Every entry is checked as it is read, and a damaged or unreadable one counts
// as absent, so the store can only ever cost time.

import { hash, randomUUID } from 'node:crypto';
import { appendFileSync, mkdirSync, renameSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import { deserialize, serialize } from 'node:v8';
import { attempt } from '../base/diagnostics.ts';
import { sha256 } from '../base/files.ts';
import { exists, readFileIfThere } from './files.ts';
import { remove } from './move.ts';

/** What has been worked out from what: a version from a range, a commit from a branch, and so on. */
export type StoreIndex = 'npm' | 'git-refs' | 'catalog' | 'readings' | 'builds' | 'build-links' | 'warnings';

const DIGEST_LENGTH = 64;

export function storeFolder(): string {
  const { XDG_CACHE_HOME, LOCALAPPDATA } = process.env;
  const caches = XDG_CACHE_HOME || (process.platform === 'win32' && LOCALAPPDATA) || join(homedir(), '.cache');
  return join(caches, 'frostpack');
}

const entryPath = (section: string, key: string): string => join(storeFolder(), section, sha256(key));

/** Another release may share this cache, and keep entries of its own form under the same keys. */
const indexPath = (index: StoreIndex, key: string): string => entryPath(`index-2/${index}`, key);

const readEntry = (path: string): Buffer | undefined => attempt(() => readFileIfThere(path)?.bytes);

function writeEntry(path: string, ...pieces: (Buffer | string)[]): boolean {
  // Renamed into place, so that a process beside us never reads half of it.
  const part = `${path}.${randomUUID()}`;
  const isWritten = attempt(() => {
    // Sources may be private, so the store is for this user alone.
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    for (const piece of pieces) appendFileSync(part, piece, { mode: 0o600 });
    renameSync(part, path);
    return true;
  });
  if (!isWritten) attempt(() => remove(part));
  return isWritten ?? false;
}

/** The spelling that npm uses, so that a lock can be compared with the registry. */
export const integrityOf = (archive: Buffer): string => `sha512-${hash('sha512', archive, 'base64')}`;

/**
 * Keeps an archive under its own hash, and returns that hash. `origin` says where it came from, and must be given again
 * to get it back, so that a lock cannot pass one source's archive off as another's.
 */
export function storeArchive(origin: string, archive: Buffer): string {
  const integrity = integrityOf(archive);
  writeEntry(entryPath('archives', `${origin} ${integrity}`), archive);
  return integrity;
}

export function storedArchive(origin: string, integrity: string | undefined): Buffer | undefined {
  const archive = integrity === undefined ? undefined : readEntry(entryPath('archives', `${origin} ${integrity}`));
  return archive && integrityOf(archive) === integrity ? archive : undefined;
}

/** A commit that one repository has says nothing about another, so each repository has its own objects. */
const objectsPath = (repository: string): string => entryPath('git', repository);

export const hasGitObjects = (repository: string): boolean => attempt(() => exists(objectsPath(repository))) ?? false;

/** The folder in which git keeps a repository's objects. Undefined if the store cannot be written. */
export function gitObjectsFolder(repository: string): string | undefined {
  const folder = objectsPath(repository);
  return attempt(() => {
    mkdirSync(join(folder, 'pack'), { recursive: true, mode: 0o700 });
    return folder;
  });
}

export const dropGitObjects = (repository: string): void => attempt(() => remove(objectsPath(repository)));

const writeValue = (index: StoreIndex, key: string, bytes: Buffer): boolean =>
  writeEntry(indexPath(index, key), sha256(bytes), bytes);

/** Stores a value under the hash of `key`, with a checksum. Returns whether it was stored. */
export function remember(index: StoreIndex, key: string, value: Buffer | string): boolean {
  const bytes = Buffer.from(value);
  return recall(index, key)?.equals(bytes) || writeValue(index, key, bytes);
}

export function recall(index: StoreIndex, key: string): Buffer | undefined {
  const entry = readEntry(indexPath(index, key));
  const value = entry?.subarray(DIGEST_LENGTH);
  return value && sha256(value) === entry?.toString('latin1', 0, DIGEST_LENGTH) ? value : undefined;
}

/** Keeps plain data, which may hold maps and bytes. Only the same version of Node is sure to read it back. */
export const rememberData = (index: StoreIndex, key: string, data: unknown): boolean =>
  writeValue(index, key, serialize(data));

export function recallData<Data>(index: StoreIndex, key: string): Data | undefined {
  const bytes = recall(index, key);
  return bytes && deserialize(bytes);
}

/** Earlier releases kept each install's options in this section, with any password that an address held. */
export const dropOldInstallNotes = (): void => attempt(() => remove(join(storeFolder(), 'installs')));
