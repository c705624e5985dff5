// Fetches a git source: first its list of files, and then only the contents that reading it turns out to need.

import type { Commit } from '../../model/commit.ts';
import type { Fetched } from '../../model/compilation.ts';
import type { Pin } from '../../model/request.ts';
import { formatSpec, type GitSpec } from '../../model/spec.ts';
import { unique } from '../../support/base/collections.ts';
import { attempt, diagnosticsOf, fail } from '../../support/base/diagnostics.ts';
import { isInside, joinPath, nameOf, relativeTo } from '../../support/base/paths.ts';
import type { SourceTree } from '../../support/base/source-tree.ts';
import { dropGitObjects, gitObjectsFolder, hasGitObjects } from '../../support/disk/store.ts';
import type { Host } from '../host.ts';
import { firstHead, isFirstFetch } from './git-ahead.ts';
import { fetchedCommit, type Located, locate, rememberLocated, storedCommit } from './git-commits.ts';
import { type Extent, fetchBlobs, openRepository, type Repository, storedBlobs } from './git-objects.ts';
import { formerIntegrity, isLink, listFolder, treeMaker } from './git-tree.ts';

/** Says which contents of a source its reader needs. Without it, all are fetched. */
export interface Needs {
  /** How much to fetch with the list of files. */
  extent: Extent;
  /** Chooses among a source's paths those to fetch at once. A wrong guess only costs time. */
  guess: (paths: string[]) => string[];
  /** Reads every file that will ever be needed. It is called again until none of those was absent. */
  read: (tree: SourceTree) => void;
}

/** After this many requests for contents, the next one asks for all that is left. */
const MOST_REQUESTS = 4;

/** Two ways to load blobs into memory by their ids. */
interface BlobLoader {
  /** Loads the blobs that the store has, and returns the ids of the others. */
  fromStore: (ids: string[]) => Promise<string[]>;
  /** Loads all the blobs, and fetches from the repository those that the store lacks. */
  load: (ids: string[]) => Promise<void>;
}

function blobLoader(repository: Repository, commit: Commit, blobs: Map<string, Buffer>): BlobLoader {
  const lacking = (ids: string[]): string[] => unique(ids).filter((id) => !blobs.has(id));
  const fromStore = async (ids: string[]): Promise<string[]> => {
    for (const [id, bytes] of await storedBlobs(repository, lacking(ids))) blobs.set(id, bytes);
    return lacking(ids);
  };
  const load = async (ids: string[]): Promise<void> => {
    // Looking for an absent object is slow. If the server has sent the contents after all, the fetch asks it nothing.
    const absent = commit.hasOnlyNames && blobs.size === 0 ? lacking(ids) : await fromStore(ids);
    if (absent.length === 0) return;
    await fetchBlobs(repository, commit.id, absent);
    if ((await fromStore(absent)).length > 0)
      fail('SOURCE_NOT_FOUND', `git did not get all the files of ${formatSpec(repository.spec, '')}.`);
  };
  return { fromStore, load };
}

async function readTree(repository: Repository, commit: Commit, needs?: Needs, isFormerPin = false): Promise<Fetched> {
  const { id: resolved, treeId, entries } = commit;
  const { spec } = repository;
  const { address, folder } = spec;
  const idsAt = (places: string[]): string[] =>
    places.flatMap((place) => (entries.get(place)?.type === 'blob' && entries.get(place)?.id) || []);
  const blobs = new Map<string, Buffer>();
  const { fromStore, load } = blobLoader(repository, commit, blobs);
  // Offline, a file that may never be read is no reason to fail.
  const loadAhead = needs && repository.isOffline ? fromStore : load;

  const paths = [...entries.keys()]
    .filter((place) => isInside(place, folder))
    .map((place) => relativeTo(place, folder));
  const links = [...entries.values()].filter(isLink).map(({ id }) => id);
  await loadAhead([...links, ...idsAt((needs?.guess(paths) ?? paths).map((path) => joinPath(folder, path)))]);
  await load(links);
  const listing = listFolder(entries, blobs, folder, resolved);
  if (folder && listing.files.length + listing.refused.length === 0)
    fail(
      'SOURCE_NOT_FOUND',
      `${formatSpec({ ...spec, folder: '' }, '')} has no folder ${folder}, or has it in a submodule.`,
    );

  const name = nameOf(address.path) || address.host;
  const label = joinPath(`${name}#${resolved.slice(0, 7)}`, folder);
  const makeTree = treeMaker(entries, listing, { label, name: nameOf(folder) || name });
  for (let requests = 1; ; requests++) {
    if (!needs || requests >= MOST_REQUESTS) await loadAhead(idsAt(listing.files.map(({ place }) => place)));
    const absent = new Set<string>();
    let onAbsent = (id: string): unknown => absent.add(id);
    const tree = makeTree(blobs, (id) => onAbsent(id));
    // An error may be due to an absent file. If it is not, the caller meets it again.
    attempt(() => needs?.read(tree));
    if (absent.size === 0) {
      onAbsent = (id) => {
        throw new Error(`The blob ${id} of ${label} was read after the fetch had ended.`);
      };
      const integrity = isFormerPin ? formerIntegrity(tree, listing, folder) : `git-${treeId}`;
      return { spec, tree, resolved, integrity };
    }
    await load([...absent]);
  }
}

const extentFor = ({ folder }: GitSpec, needs: Needs | undefined): Extent =>
  folder ? 'names' : (needs?.extent ?? 'contents');

async function fetchFirstTime(spec: GitSpec, host: Host, needs: Needs | undefined): Promise<Fetched | undefined> {
  const extent = extentFor(spec, needs);
  const commit = await firstHead(spec, extent, host);
  return (
    commit &&
    host.fetches.start(formatSpec(spec, ''), (fetch) => {
      const objects = gitObjectsFolder(spec.address.identity);
      return readTree(openRepository({ spec, sample: '', objects, isAnnounced: true }, fetch, host), commit, needs);
    })
  );
}

async function fetchLocated(located: Located, pin: Pin | undefined, host: Host, given?: Needs): Promise<Fetched> {
  const { spec, revision, sample = revision } = located;
  const { identity } = spec.address;
  // The integrity in a lock of version 1 or 2 is a hash of all contents.
  const isFormerPin = pin?.integrity?.startsWith('sha256-');
  const needs = isFormerPin ? undefined : given;
  const isKnown = hasGitObjects(identity);
  const fetchInto = (objects: string | undefined): Promise<Fetched> =>
    host.fetches.start(formatSpec(spec, ''), async (fetch) => {
      const repository = openRepository({ spec, sample, objects }, fetch, host);
      const stored = isKnown ? await storedCommit(repository, located) : undefined;
      const commit = stored ?? (await fetchedCommit(repository, located, extentFor(spec, needs)));
      return readTree(repository, commit, needs, isFormerPin);
    });
  try {
    return await fetchInto(gitObjectsFolder(identity));
  } catch (error) {
    if (!isKnown || host.offline || diagnosticsOf(error)[0]?.code !== 'SOURCE_NOT_FOUND') throw error;
    // If the fetch works without the store, the store's objects are damaged.
    const fetched = await fetchInto(undefined);
    dropGitObjects(identity);
    return fetched;
  }
}

export async function fetchGit(given: GitSpec, pin: Pin | undefined, host: Host, needs?: Needs): Promise<Fetched> {
  const fetched =
    (isFirstFetch(given, pin, host) && (await fetchFirstTime(given, host, needs))) ||
    (await fetchLocated(await locate(given, pin, host), pin, host, needs));
  if (!pin?.resolved) rememberLocated(given, fetched, host);
  return fetched;
}
