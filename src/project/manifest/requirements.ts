// What a project's lock requires, and how a command changes that.

import { givenNames } from '../../model/given-names.ts';
import { needsCore } from '../../model/items.ts';
import type { Module } from '../../model/module.ts';
import type { Renames } from '../../model/program.ts';
import {
  mapRequests,
  type NamedSource,
  type Requirements,
  requestsIn,
  type SourceRequest,
} from '../../model/request.ts';
import { formatSpec, identityOf, type Spec } from '../../model/spec.ts';
import type { Lock } from '../../model/stored/lock.ts';
import { SUCCESSORS } from '../../model/upstream.ts';
import { own } from '../../support/base/collections.ts';
import { fail } from '../../support/base/diagnostics.ts';
import { didYouMean } from '../../support/base/text.ts';
import type { Project } from '../project.ts';
import { type ProjectPlace, specFromLock } from '../worktree.ts';
import { changedSelection, type SelectionChange, withGivenNames } from './selection.ts';

export const DEFAULT_SOURCES = ['builtin:core', 'builtin:delivery'];

/** The requirements that reproduce the lock exactly. */
export function lockedRequirements(project: ProjectPlace & Pick<Project, 'rivals'>): Requirements {
  const { lock } = project;
  const entries = Object.entries(lock?.sources ?? {}).map(
    ([text, { resolved, integrity, trust, select, exclude, plugins = [] }]) => {
      const rival = own(project.rivals, text);
      const pin = resolved || integrity ? { resolved, integrity: rival ? undefined : integrity, rival } : undefined;
      const knownCodes = Object.entries(lock?.modules ?? {}).flatMap(([code, { source }]) =>
        source === text ? code : [],
      );
      return { text, plugins, request: { spec: specFromLock(text, project), pin, trust, select, exclude, knownCodes } };
    },
  );
  const requestOf = (source: string): SourceRequest =>
    entries.find(({ text }) => text === source)?.request ??
    fail('LOCK_INVALID', `The lock names the source ${source}, but has no entry for it.`);
  return {
    named: [],
    modules: [],
    installed: new Map(Object.entries(lock?.modules ?? {}).map(([code, { source }]) => [code, requestOf(source)])),
    indirect: Object.entries(lock?.modules ?? {}).flatMap(([code, { indirect }]) => (indirect ? code : [])),
    plugins: new Map(entries.map(({ request, plugins }) => [request, plugins])),
  };
}

export function checkInstalled(names: string[], { installed, plugins }: Requirements): void {
  const known = [...installed.keys(), ...[...plugins.values()].flat()];
  const unknown = names.find((name) => !known.includes(name));
  const hint = unknown && (didYouMean(unknown, known) ?? `The project has: ${known.join(', ')}.`);
  if (unknown !== undefined) fail('NOT_INSTALLED', `"${unknown}" is not installed.`, { hint });
}

/** Lets the sources of the named modules and plugins, or all sources, resolve afresh. */
export function withoutPins(requirements: Requirements, names: string[]): Requirements {
  checkInstalled(names, requirements);
  const supplies = (request: SourceRequest, name: string): boolean =>
    requirements.installed.get(name) === request || (requirements.plugins.get(request)?.includes(name) ?? false);
  return mapRequests(requirements, (request) =>
    names.length === 0 || names.some((name) => supplies(request, name)) ? { ...request, pin: undefined } : request,
  );
}

export function withoutModules(requirements: Requirements, names: string[]): Requirements {
  checkInstalled(names, requirements);
  return {
    ...requirements,
    modules: requirements.modules.filter((code) => !names.includes(code)),
    installed: new Map([...requirements.installed].filter(([code]) => !names.includes(code))),
    plugins: new Map(
      [...requirements.plugins].map(([request, ids]) => [request, ids.filter((id) => !names.includes(id))]),
    ),
  };
}

/** The sources and modules that a command names. */
export interface Additions {
  sources: Spec[];
  /** Their default modules are taken whatever `modules` says. */
  customSources: Spec[];
  modules?: string[];
  trust?: string[];
  /** The change to the named sources' selection. If no source is named, it applies to all of the project's sources. */
  selection?: SelectionChange;
  renames?: Renames;
  /** Whether the command also names modules that are yet to be looked up. */
  hasNewNames?: boolean;
  /** Whether `sources` is the installer package that we run from, all of whose modules are wanted. */
  isInstaller?: boolean;
}

/** Adds to what a project requires. Another version of a source in the lock replaces it. */
export function withAdditions(before: Requirements, additions: Additions): Requirements {
  const { sources, customSources, modules, trust, selection = {}, renames, hasNewNames, isInstaller } = additions;
  const trustFor = (spec: Spec, known?: SourceRequest): string[] | undefined =>
    (spec.kind !== 'builtin' && trust) || known?.trust;
  const successors = new Map<SourceRequest | undefined, SourceRequest>();

  const name = (spec: Spec, isNarrowed: boolean): NamedSource => {
    const known = [...requestsIn(before), ...before.named.map(({ request }) => request)].find(
      (request) => identityOf(request.spec) === identityOf(spec),
    );
    // A path never keeps its pin: naming an archive again asks for its current content.
    const keepsPin = known && spec.kind !== 'path' && formatSpec(known.spec, '') === formatSpec(spec, '');
    const request = {
      spec,
      pin: keepsPin ? known.pin : undefined,
      trust: trustFor(spec, known),
      ...changedSelection(known, withGivenNames(selection, givenNames(renames, known?.knownCodes ?? []))),
      knownCodes: known?.knownCodes,
    };
    if (!successors.has(known)) successors.set(known, request);
    if (!isNarrowed && selection.add?.includes('*')) return { request, takes: 'defaults' };
    if (isNarrowed || selection.add?.length || selection.set?.length) return { request, takes: 'nothing' };
    if (isInstaller) return { request, takes: 'all' };
    return { request, takes: known ? 'nothing' : 'defaults' };
  };
  const named = [
    ...sources.map((spec) => name(spec, modules !== undefined)),
    ...customSources.map((spec) => name(spec, false)),
  ];

  // With no source named, the keys and items are for all that the project has.
  const amended = (request: SourceRequest): SourceRequest =>
    named.length === 0 && !hasNewNames
      ? { ...request, trust: trustFor(request.spec, request), ...changedSelection(request, selection) }
      : request;
  const updated = mapRequests(before, (request) => successors.get(request) ?? amended(request));
  return { ...updated, named: [...updated.named, ...named], modules: [...before.modules, ...(modules ?? [])] };
}

/**
 * Fails if a remaining module depends on one of `names`, directly or not. `modules` is in link order, so one pass is
 * enough.
 */
export function checkNotNeeded(names: string[], modules: Module[]): void {
  const doomed = new Set(names);
  for (const module of modules) {
    const { code, dependencies } = module;
    if ((doomed.has('core') && needsCore(module)) || dependencies.some((dependency) => doomed.has(dependency.code)))
      doomed.add(code);
  }
  const stranded = [...doomed].filter((code) => !names.includes(code));
  if (stranded.length === 0) return;
  const hint = `Uninstall them together: frostpack uninstall ${[...doomed].join(' ')}`;
  fail('STILL_NEEDED', `${stranded.join(', ')} cannot work without ${names.join(', ')}.`, { hint });
}

export const lockedRenames = (lock: Lock | undefined): Renames =>
  Object.fromEntries(
    Object.entries(lock?.modules ?? {}).flatMap(([code, { renamed }]) => (renamed ? [[code, renamed]] : [])),
  );

export const isV7Lock = (lock: Lock | undefined): boolean => Object.hasOwn(lock?.modules ?? {}, SUCCESSORS.core ?? '');

/** The version that each of an update's words asks for, as `bmm@6.12.0` does. `latest` is for those that name none. */
export function versionsAsked(
  words: string[],
  latest: boolean | undefined,
  { installed, indirect = [] }: Requirements,
): Record<string, string> {
  const named = words.flatMap((word) => {
    const [, code, version] = /^([^@]+)@(.+)$/.exec(word) ?? [];
    return code ? [[code, version]] : [];
  });
  // A dependency moves with the ranges of those that need it.
  const others =
    words.length > 0
      ? words.filter((word) => installed.has(word))
      : [...installed.keys()].filter((code) => !indirect.includes(code));
  return Object.fromEntries([...named, ...(latest ? others.map((code) => [code, 'latest']) : [])]);
}
