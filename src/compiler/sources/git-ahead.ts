// The first request to a repository that the store does not know. It needs none of the compiler, so an install starts
// it before loading that, and git works while the code loads.

import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Commit } from '../../model/commit.ts';
import type { CompileRequest, Pin, SourceRequest } from '../../model/request.ts';
import { narrowedTo } from '../../model/request.ts';
import { policyBreach } from '../../model/source-policy.ts';
import { formatSpec, type GitSpec } from '../../model/spec.ts';
import { gitObjectsFolder, hasGitObjects } from '../../support/disk/store.ts';
import type { Host } from '../host.ts';
import { fetchedHead } from './git-commits.ts';
import { type Extent, openRepository } from './git-objects.ts';

/** Without a selection nearly every small file is needed, and taking them at once often saves a second request. */
export const firstExtent = ({ select }: SourceRequest): Extent => (narrowedTo(select) ? 'names' : 'small');

/** Whether the store lacks the repository and its default branch is wanted. That is fetched without listing the refs. */
export const isFirstFetch = (spec: GitSpec, pin: Pin | undefined, host: Host): boolean =>
  spec.ref === '' &&
  !pin?.resolved &&
  !host.sourcePolicy?.min_age &&
  !host.offline &&
  (host.heads.has(formatSpec(spec, '')) || !hasGitObjects(spec.address.identity));

function fetchHead(spec: GitSpec, extent: Extent, host: Host): Promise<Commit | undefined> {
  return host.fetches.start(formatSpec(spec, ''), async (fetch) => {
    const objects = gitObjectsFolder(spec.address.identity);
    const commit = objects && (await fetchedHead(openRepository({ spec, sample: '', objects }, fetch, host), extent));
    return commit ? { ...commit, hasOnlyNames: extent === 'names' } : undefined;
  });
}

/** The latest commit of the default branch, from the request that was started ahead if there is one. */
export function firstHead(spec: GitSpec, extent: Extent, host: Host): Promise<Commit | undefined> {
  const key = formatSpec(spec, '');
  const started = host.heads.get(key);
  host.heads.delete(key);
  return started ?? fetchHead(spec, extent, host);
}

/** Starts that request for each source that the command names, and returns once git is running. */
export async function fetchAhead({ requirements, sourcePolicy }: CompileRequest, given: Host): Promise<void> {
  const host = { ...given, sourcePolicy };
  for (const { request } of requirements.named) {
    const { spec, pin } = request;
    if (spec.kind !== 'git' || !sourcePolicy || policyBreach(spec, sourcePolicy)) continue;
    if (!isFirstFetch(spec, pin, host) || host.heads.has(formatSpec(spec, ''))) continue;
    const head = fetchHead(spec, spec.folder ? 'names' : firstExtent(request), host);
    // The compile reports a failure when it takes the result.
    head.catch(() => undefined);
    host.heads.set(formatSpec(spec, ''), head);
  }
  await nextTurn();
}
