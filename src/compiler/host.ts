// All that a compile may use besides its request. A caller that compiles repeatedly keeps one host.

import { resolve } from 'node:path';
import type { Commit } from '../model/commit.ts';
import type { Discovery, LoadedSource, PluginResolution, Surroundings } from '../model/compilation.ts';
import type { PluginReading } from '../model/methods.ts';
import type { CommonOptions, ProjectOptions } from '../model/options.ts';
import type { Renames } from '../model/program.ts';
import type { Audience, Pin } from '../model/request.ts';
import { placeOfRule, policyBreach, type SourcePolicy } from '../model/source-policy.ts';
import type { Spec } from '../model/spec.ts';
import { formatSpec, isRemote, typedSpec } from '../model/spec.ts';
import { FrostpackError, fail } from '../support/base/diagnostics.ts';
import { createReader, type Reader } from '../support/disk/reader.ts';
import { createFetches, type Fetches } from '../support/disk/run.ts';

/** Lets watch mode take over plugin resolution, so that it can keep the last good version of a broken plugin. */
export type PluginResolver = (discovery: Discovery, surroundings: Surroundings) => PluginResolution;

export interface Host extends Pick<CommonOptions, 'offline' | 'onProgress'> {
  /** What paths in messages are relative to. */
  cwd: string;
  /** The project, if the command names one. */
  directory?: string;
  reader: Reader;
  /** Each source that was asked for, whether or not it could be read. */
  sources: Map<string, { spec: Spec; loaded: Promise<LoadedSource> }>;
  /** What each repository has listed as its branches and tags, by address. */
  refListings: Map<string, Promise<string>>;
  /** The first requests to repositories that were started before the compile, by spec, until it takes them. */
  heads: Map<string, Promise<Commit | undefined>>;
  /** What each npm range has resolved to, so that workspaces ask for it once. */
  npmPins: Map<string, Pin>;
  /** What each folder or pack was found to hold, by absolute path. */
  pluginReadings: Map<string, PluginReading | undefined>;
  pluginResolver?: PluginResolver;
  /** True in watch mode, which caches in memory and so does not use the store. */
  isWatching?: boolean;
  fetches: Fetches;
  /** Which sources may be fetched. If it is absent, no package or repository may be. */
  sourcePolicy?: SourcePolicy;
  /** The source of a policy that binds whatever the project's files say. */
  outsidePolicy?: Spec;
  audience?: Audience;
  /**
   * Present if only what is installed matters, so that a git source is fetched and read in part. An approval covers a
   * whole module, so the `approved` ones are read whole.
   */
  onDemand?: { approved: string[] };
  /** The lock's renamed items. A selection may use an item's new name, but a source is read by the original one. */
  renames?: Renames;
}

export function createHost({ cwd = '', directory, offline, policy, onProgress }: ProjectOptions): Host {
  // A separate reader, so that the working folder is not recorded as an input of the build.
  const realCwd = createReader().realPath(resolve(cwd)) ?? resolve(cwd);
  const outside = policy ?? process.env.FROSTPACK_POLICY;
  return {
    cwd: realCwd,
    outsidePolicy: outside ? typedSpec(outside, realCwd, (path) => createReader().kind(path) !== undefined) : undefined,
    directory: directory && resolve(realCwd, directory),
    offline,
    onProgress,
    reader: createReader(),
    fetches: createFetches(),
    sources: new Map(),
    refListings: new Map(),
    heads: new Map(),
    npmPins: new Map(),
    pluginReadings: new Map(),
  };
}

/** Makes the next compile read again the local sources and plugins at the paths that `isStale` picks. */
export function forgetPaths({ sources, pluginReadings }: Host, isStale: (path: string) => boolean): void {
  for (const [key, { spec }] of sources) if (spec.kind === 'path' && isStale(spec.path)) sources.delete(key);
  for (const path of pluginReadings.keys()) if (isStale(path)) pluginReadings.delete(path);
}

/** Where npm and git are run, so that they find the project's own settings. A project that is yet to be made has none. */
export const settingsFolder = ({ cwd, directory, reader }: Host): string | undefined =>
  [directory, cwd].find((folder) => folder && reader.kind(folder) === 'folder');

/** Fails if the policy forbids a source. Must be called before any request to a registry or a repository. */
export function checkAllowed(spec: Spec, { sourcePolicy = { allow: [] } }: Host): void {
  const breach = policyBreach(spec, sourcePolicy);
  if (breach) throw new FrostpackError([breach]);
}

/** What a spec resolves to depends on `policy.min_age`, so a record of that is kept under this key. */
export const agedKey = (spec: string, { sourcePolicy }: Host): string =>
  sourcePolicy?.min_age ? `${spec} ${sourcePolicy.min_age}` : spec;

export const tooYoung = (spec: Spec, { sourcePolicy = {} }: Host): never =>
  fail('POLICY', `${formatSpec(spec, '')} has no version that is as old as policy.min_age, ${sourcePolicy.min_age}.`, {
    ...placeOfRule(sourcePolicy, 'min_age'),
    hint: 'Wait, or name an earlier version.',
  });

/**
 * Runs work that fetches in parallel. If the work fails, running fetches are cancelled and forgotten, so that they
 * start again when next needed.
 */
export async function fetching<T>({ fetches, sources, refListings, heads }: Host, work: () => Promise<T>): Promise<T> {
  try {
    return await work();
  } catch (error) {
    fetches.cancel();
    refListings.clear();
    heads.clear();
    for (const [key, { spec }] of sources) if (isRemote(spec)) sources.delete(key);
    throw error;
  }
}
