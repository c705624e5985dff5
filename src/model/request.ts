// What the compiler is asked to do. It is all plain data, so that one hash can stand for it.

import type { Diagnostic } from '../support/base/diagnostics.ts';
import type { FileMap } from '../support/base/files.ts';
import type { SourceTree } from '../support/base/source-tree.ts';
import type { Budgets, BundleConfig, RuleLevel } from './config.ts';
import type { SourceChoices } from './manifest.ts';
import type { Answers, Renames } from './program.ts';
import type { SourcePolicy } from './source-policy.ts';
import type { Spec } from './spec.ts';
import { isRemote } from './spec.ts';
import type { LockedPlugins } from './stored/plugin-lock.ts';

/** What a spec resolved to. A folder has neither field: it is read again each time. */
export interface Pin {
  /** An exact version, or a commit. */
  resolved?: string;
  integrity?: string;
  /** Another commit, from the other side of a merge. The later of the two is taken. */
  rival?: string;
}

export interface SourceRequest {
  spec: Spec;
  /** Fetches exactly this, rather than resolve the spec afresh. */
  pin?: Pin;
  /** Public keys, one of which must have signed everything in the source. */
  trust?: string[];
  /** Folders inside a folder source that are not part of it, such as our own output. */
  skip?: string[];
  /** The items to take. Absent for all that the source offers, for which `*` also stands. */
  select?: string[];
  /** Items to leave out, whatever `select` says and whatever reaches them. */
  exclude?: string[];
  /**
   * True if `select` comes from a module that depends on this source, so that it is not stored as the project's choice.
   */
  isSelectedByDependent?: boolean;
  /** The names in `select` and `exclude` that were newly written into the manifest. The source must have each. */
  written?: string[];
  /**
   * The position of the source's entry in the manifest. If two new items have one name, the item of the earlier source
   * keeps the name.
   */
  position?: number;
  /** The method plugins to take from a named source, where not all. */
  plugins?: string[];
  /** True if an index gave this source for one module, so that its other content is not reported as left out. */
  isForOneModule?: boolean;
  /** The codes that the project knows its modules by. */
  knownCodes?: string[];
  /** The source's files, if the caller has them already. */
  tree?: SourceTree;
}

/** A source that a command names, and which of its modules are taken without being asked for by code. */
export interface NamedSource {
  request: SourceRequest;
  takes: 'all' | 'defaults' | 'nothing';
}

/** What the set of modules must satisfy. */
export interface Requirements {
  named: NamedSource[];
  /** Stands in for `named` if those sources hold no module. */
  fallback?: NamedSource[];
  /** Modules asked for by code. */
  modules: string[];
  /** Items that are newly picked from their sources, or left out. Each must exist. */
  picked?: string[];
  /** The project's own indexes. The named and installed sources also act as indexes. */
  indexes?: Spec[];
  /** By name in `modules`: the choices to apply to the source that an index gives for that name. */
  forIndexed?: Record<string, Pick<SourceRequest, 'select' | 'exclude' | 'trust' | 'plugins' | 'written' | 'position'>>;
  /** What the indexes have given for each name. Without `code`, the name stands for the source's default modules. */
  lookedUp?: Record<string, { spec: Spec; code?: string }>;
  /** By module code: a version, a tag or a range; `latest`; `stable` for the highest tag; `next` for the default branch. */
  versions?: Record<string, string>;
  /** `stable` or `next`, for every module that an index lists and `versions` does not. */
  channel?: string;
  /** Whether the project is one of BMAD v7, and so needs the versions that are written for it. */
  isV7?: boolean;
  /** If true, a request with no sources installs nothing, as at a monorepo's root. Otherwise it installs our core. */
  mayBeEmpty?: boolean;
  /** Modules that the project has already, with the source of each if it is known. */
  installed: Map<string, SourceRequest | undefined>;
  /** The installed modules that are only dependencies. Each is removed once nothing needs it. */
  indirect?: string[];
  /** Plugins that the project has already, by source. */
  plugins: Map<SourceRequest, string[]>;
}

export const requiring = (named: NamedSource[], modules: string[] = []): Requirements => ({
  named,
  modules,
  installed: new Map(),
  plugins: new Map(),
});

export interface AnswerSources {
  /** From the lock, our state and an installer package. */
  stored?: Answers;
  /** For this command. Each must be to a question that some module asks. */
  given?: Answers;
  /** Settings that no module declares, which came with a project that we took over. */
  extras?: Answers;
  /** The values in a project's config files, when we have no record of the answers behind them. */
  found?: { values: Answers; use: 'all' | 'personal' };
  /** What `{directory_name}` stands for. */
  directoryName: string;
  /** For commands that write no settings: a required question may then go unanswered. */
  areOptional?: boolean;
}

/**
 * Who runs the command. An author's faults are errors for the author and warnings for someone who installs. Authors get
 * no plugins from outside the project.
 */
export type Audience = 'installer' | 'author';

/** How seriously one command takes each kind of problem. */
export interface Policy {
  audience: Audience;
  strict?: boolean;
  /** Codes that only warn, even when `strict`. */
  allow?: string[];
  rules?: Record<string, RuleLevel>;
  /** The globs start from `base`, and the paths in diagnostics from `cwd`. */
  waivers?: { list: NonNullable<BundleConfig['waive']>; base: string; cwd: string };
}

export interface CompileRequest {
  requirements: Requirements;
  answers: AnswerSources;
  /** Ships only these items and all that they reach. */
  only?: string[];
  /** The codes of the modules whose powers are to be on. */
  approved?: string[];
  /** Whether the lock has an approval in the form of version 2, which takes other hashes to check. */
  hasFormerApprovals?: boolean;
  shims?: boolean;
  /** True if the command looks for newer versions. */
  isUpdate?: boolean;
  /** The files that the project has from us now, relative to `_bmad`. */
  installedFiles?: string[];
  /** The names that the lock has given to plain items. */
  renames?: Renames;
  /** The user's changes to compiled agents, by path relative to `_bmad`. */
  overrides?: FileMap;
  /** `root` holds `bmad-config.yaml` and `plugins/`. Without this, no plugin is loaded. */
  plugins?: {
    root: string;
    locked?: LockedPlugins;
    frozen?: boolean;
    /** Also reads the built-in plugins that are not enabled. */
    listsAll?: boolean;
  };
  /** The team's accepted edits, by each patch's path in the project. */
  patches?: FileMap;
  /** What was noticed while the request was made. */
  notices?: Diagnostic[];
  sourcePolicy: SourcePolicy;
  /** The version of each module in the lock, by code. */
  lockedVersions?: Record<string, string>;
  /** True if an author's command names modules. It is then not about the others that their sources or the project have. */
  namesModules?: boolean;
  /** Treats every named source as the author's own, for an installer package that has to hold them all. */
  packsAll?: boolean;
  /** With this, each agent's tokens are counted. */
  budgets?: Budgets;
  policy: Policy;
}

/**
 * The answers for a compile outside any project. The folder name is fixed, so that the result does not depend on where
 * it was made.
 */
export const NO_ANSWERS: AnswerSources = { directoryName: 'project', areOptional: true };

export const requestsIn = ({ installed, plugins }: Requirements): SourceRequest[] =>
  [...new Set([...installed.values(), ...plugins.keys()])].flatMap((request) => request ?? []);

export function mapRequests(
  requirements: Requirements,
  change: (request: SourceRequest) => SourceRequest,
): Requirements {
  const all = new Set([...requestsIn(requirements), ...requirements.named.map(({ request }) => request)]);
  const changed = new Map(Array.from(all, (request) => [request, change(request)]));
  return {
    ...requirements,
    named: requirements.named.map(({ request, takes }) => ({ request: changed.get(request) ?? request, takes })),
    installed: new Map([...requirements.installed].map(([code, request]) => [code, request && changed.get(request)])),
    plugins: new Map([...requirements.plugins].map(([request, ids]) => [changed.get(request) ?? request, ids])),
  };
}

/** The names to which a selection narrows its source. Undefined if it takes all that the source offers. */
export const narrowedTo = (select: string[] | undefined): string[] | undefined =>
  select?.includes('*') ? undefined : select;

/** What an entry of the manifest takes from its source besides the modules that it lists. */
export const takenBy = ({ modules, skills }: SourceChoices): NamedSource['takes'] =>
  modules?.includes('*') || (!modules && (!skills || skills.includes('*'))) ? 'defaults' : 'nothing';

/** Whether a registry or a repository has to be asked what some name, range or branch means now. */
export function needsNetwork(requirements: Requirements): boolean {
  const requests = [...requirements.named.map(({ request }) => request), ...requestsIn(requirements)];
  if (requirements.versions || requirements.channel) return true;
  return requests.some(({ spec, pin }) => isRemote(spec) && !pin);
}
