// Moves git's objects: from a repository into the store, and from the store into memory.

import { createHash } from 'node:crypto';
import { formatSpec, type GitSpec } from '../../model/spec.ts';
import { once } from '../../support/base/collections.ts';
import { fail } from '../../support/base/diagnostics.ts';
import { type GitSetting, makeBareRepository, runGit, settingsOnlyIn } from '../../support/disk/git.ts';
import type { Fetch, RunResult } from '../../support/disk/run.ts';
import { type Host, settingsFolder } from '../host.ts';

export function outputOf({ ok, stdout, complaint }: RunResult, spec: GitSpec): Buffer {
  if (ok) return stdout;
  // ssh and servers print notices first, and git adds general advice last.
  const lines = complaint.split(/[\r\n]+/);
  const cause =
    lines.find((line) => /denied|fatal|error|failed|not found|refused|timed out|could not/i.test(line)) ?? lines[0];
  return fail('SOURCE_NOT_FOUND', `git could not fetch ${formatSpec(spec, '')}: ${cause}`);
}

/** A scratch repository whose objects lie in the store, so that processes side by side share no lock. */
export interface Repository {
  spec: GitSpec;
  /** Whether `download` would fail because of `--offline`. */
  isOffline: boolean;
  /** Runs a command that needs no network. */
  git: (args: string[], input?: string) => Promise<RunResult>;
  /** Runs `git fetch` from the source. `wanted` are refs or object ids. Without `flags`, all that they reach comes. */
  download: (flags: string[], wanted: string[]) => Promise<RunResult>;
}

/**
 * Whether a fetch brings only commits, the names of files too, the contents of small files, or all contents. A server
 * without filters sends all.
 */
export type Extent = 'commits' | 'names' | 'small' | 'contents';

const FILTERS: Record<Extent, string> = {
  commits: '--filter=tree:0',
  names: '--filter=blob:none',
  small: '--filter=blob:limit=256k',
  contents: '--no-filter',
};

const REMOTE = 'frostpack';

/**
 * These let a fetch leave objects out. To every other command the repository has no such remote, so git never fetches a
 * missing object by itself, one at a time.
 */
const PARTIAL: GitSetting[] = [
  [`remote.${REMOTE}.partialCloneFilter`, 'blob:none'],
  [`remote.${REMOTE}.promisor`, 'true'],
];

const fetchSettings = ({ address }: GitSpec): GitSetting[] => [
  [`remote.${REMOTE}.url`, address.forGit()],
  ['fetch.unpackLimit', '1'],
  ['fetch.negotiationAlgorithm', 'noop'],
  // No housekeeping may outlive us, or prune objects that no ref holds.
  ['maintenance.auto', 'false'],
  ['gc.auto', '0'],
  ['fetch.writeCommitGraph', 'false'],
];

/** Passes git's own progress on, once a download has taken a second. */
function progressReporter(source: string, { onProgress }: Host): (text: string) => void {
  let lastReport = Date.now();
  return (text) => {
    const state = text.match(/(?<=^|\r)Receiving objects: +\d+%[^\r\n]*/gm)?.at(-1);
    if (!state || Date.now() - lastReport < 1000) return;
    lastReport = Date.now();
    onProgress?.(`Fetching ${source}: ${state.replace(/^Receiving objects: +/, '').trim()}`);
  };
}

export interface Opening {
  spec: GitSpec;
  /** Any object id of the source, since a repository can only fetch from one that uses the same hash. */
  sample: string;
  /** The store's folder for the source's objects. Without one, they are gone when the fetch ends. */
  objects?: string;
  /** Whether the user has been told already that the source is being fetched. */
  isAnnounced?: boolean;
}

export function openRepository({ spec, sample, objects, isAnnounced }: Opening, fetch: Fetch, host: Host): Repository {
  const gitDir = fetch.folder();
  makeBareRepository(gitDir, sample.length === 64 ? 'sha256' : 'sha1');

  // git reaches the source with the settings that it has in the project.
  const cwd = settingsFolder(host) ?? process.cwd();
  const usualSettings = once(() => [...settingsOnlyIn(cwd, gitDir), ...fetchSettings(spec)]);
  const source = formatSpec(spec, '');
  const announce = once(() => host.onProgress?.(`Fetching ${source}`));
  const onComplaint = progressReporter(source, host);
  return {
    spec,
    isOffline: host.offline ?? false,
    git: (args, input) => runGit(fetch, [`--git-dir=${gitDir}`, ...args], { cwd, input, objects }),
    download(flags, wanted) {
      if (host.offline)
        fail('SOURCE_NOT_CACHED', `${source} is not in the cache, or not with all the files that this needs.`);
      if (!isAnnounced) announce();
      // git's progress also keeps a slow download from timing out.
      const args = [`--git-dir=${gitDir}`, 'fetch', '--progress', '--no-tags', '--recurse-submodules=no', ...flags];
      // git does not start until its input has ended, so one name goes on the command line.
      const [names, input] = wanted.length === 1 ? [wanted, ''] : [['--stdin'], `${wanted.join('\n')}\n`];
      const settings = [...usualSettings(), ...(flags.length > 0 ? PARTIAL : [])];
      return runGit(fetch, [...args, REMOTE, ...names], { cwd, input, objects, settings, onComplaint });
    },
  };
}

const idOf = (bytes: Buffer, like: string): string =>
  createHash(like.length === 64 ? 'sha256' : 'sha1')
    .update(`blob ${bytes.length}\0`)
    .update(bytes)
    .digest('hex');

/**
 * Reads those of the blobs that the store has and that match their ids. They come straight from git's objects, since a
 * checkout would apply the user's filters and line ends.
 */
export async function storedBlobs({ git }: Repository, ids: string[]): Promise<Map<string, Buffer>> {
  const blobs = new Map<string, Buffer>();
  if (ids.length === 0) return blobs;
  const { stdout } = await git(['cat-file', '--batch', '--buffer'], ids.map((id) => `${id}\n`).join(''));
  for (let offset = 0, end = stdout.indexOf('\n'); end !== -1; end = stdout.indexOf('\n', offset)) {
    const [id = '', type, size] = stdout.toString('latin1', offset, end).split(' ');
    const bytes = type === 'blob' ? stdout.subarray(end + 1, end + 1 + Number(size)) : undefined;
    if (bytes && idOf(bytes, id) === id) blobs.set(id, bytes);
    offset = end + 1 + (bytes ? bytes.length + 1 : 0);
  }
  return blobs;
}

/** Fetches a commit without its history. */
export async function fetchCommit({ download }: Repository, revision: string, extent: Extent): Promise<boolean> {
  return (await download([FILTERS[extent], '--depth=1'], [revision])).ok;
}

/** Fetches every branch and tag. Not every server hands out a commit by its id, and none does by a short one. */
export async function fetchHistory({ download, spec }: Repository, extent: Extent): Promise<void> {
  // Without a depth, git would take a commit that the store has for proof that it has the history too.
  const refs = ['+refs/heads/*:refs/heads/*', '+refs/tags/*:refs/tags/*'];
  if ((await download([FILTERS[extent], '--depth=2147483647'], refs)).ok) return;
  // A server of static files takes neither a filter nor a depth.
  outputOf(await download([], refs), spec);
}

/** Fetches blobs of a commit in one request, or else the whole commit. */
export async function fetchBlobs(repository: Repository, commit: string, ids: string[]): Promise<void> {
  if ((await repository.download([FILTERS.names, '--no-write-fetch-head'], ids)).ok) return;
  if (!(await fetchCommit(repository, commit, 'contents'))) await fetchHistory(repository, 'contents');
}
