// What a manifest requires, given the lock. An entry that is as the lock recorded it keeps what it was resolved to.

import { givenNames } from '../../model/given-names.ts';
import type { SourceChoices, SourceEntry } from '../../model/manifest.ts';
import { hasSameChoices, isSameList, parseModuleName } from '../../model/manifest.ts';
import type { Pin, Requirements, SourceRequest } from '../../model/request.ts';
import { mapRequests, requestsIn, takenBy } from '../../model/request.ts';
import type { Spec } from '../../model/spec.ts';
import { identityOf, isRemote, isSameRange, isSameSource, refOf } from '../../model/spec.ts';
import type { Lock, LockedEntry } from '../../model/stored/lock.ts';
import { own, unique } from '../../support/base/collections.ts';
import type { ProjectPlace } from '../worktree.ts';
import { lockedRenames } from './requirements.ts';
import { withGivenNames } from './selection.ts';
import { specOfEntry } from './words.ts';

/** The lock's record of an entry. For a module's name, the record may have another version. */
export function recordFor({ source }: SourceEntry, lock: Lock | undefined): LockedEntry | undefined {
  const name = parseModuleName(source)?.name;
  const records = Object.entries(lock?.manifest.sources ?? {});
  return (
    own(lock?.manifest.sources, source) ?? records.find(([text]) => name && parseModuleName(text)?.name === name)?.[1]
  );
}

/** An entry, and what the lock has for it. */
interface Matched {
  entry: SourceEntry;
  /** Absent if the entry names a module. */
  spec?: Spec;
  /** The lock's request for the same source, in any version. */
  known?: SourceRequest;
  /** The modules that the entry gave, or that its name means. */
  codes: string[];
  isUnchanged: boolean;
}

function matched(entry: SourceEntry, place: ProjectPlace, locked: Requirements): Matched {
  const spec = specOfEntry(entry, place);
  const codes = recordFor(entry, place.lock)?.codes ?? (spec ? [] : [parseModuleName(entry.source)?.name ?? '']);
  const known = spec
    ? requestsIn(locked).find((request) => isSameSource(spec, request.spec))
    : locked.installed.get(codes[0] ?? '');
  const record = own(place.lock?.manifest.sources, entry.source);
  // Check the lock's source and keys against the entry itself. People review the manifest, and the lock's record of it
  // could be forged.
  const isAsWritten = known
    ? (!spec || isSameRange(spec, known.spec)) && (!entry.trust || isSameList(entry.trust, known.trust))
    : codes.length === 0;
  const hasModules = codes.every((code) => locked.installed.get(code) === known);
  const isUnchanged = record !== undefined && hasSameChoices(entry, record) && isAsWritten && hasModules;
  return { entry, spec, known, codes, isUnchanged };
}

const unchangedCodes = (matches: Matched[]): string[] =>
  matches.flatMap(({ codes, isUnchanged }) => (isUnchanged ? codes : []));

/** The modules that the lock lists as directly requested, but that no unchanged entry gives. */
function undeclared(matches: Matched[], { installed, indirect = [] }: Requirements): string[] {
  const declared = unchangedCodes(matches);
  return [...installed.keys()].filter(
    (code) => code !== 'core' && !indirect.includes(code) && !declared.includes(code),
  );
}

function changesAmong(matches: Matched[], lock: Lock | undefined, locked: Requirements): string[] {
  const changed = matches.flatMap(({ entry, isUnchanged }) => (isUnchanged ? [] : entry.source));
  const removed = Object.keys(lock?.manifest.sources ?? {}).filter(
    (text) => !matches.some(({ entry }) => entry.source === text),
  );
  return changed.length + removed.length > 0 ? [...changed, ...removed] : undeclared(matches, locked);
}

/** The entries of `sources` that were added, changed or removed since the lock was made. */
export function changedEntries(sources: SourceEntry[], place: ProjectPlace, locked: Requirements): string[] {
  const matches = sources.map((entry) => matched(entry, place, locked));
  return changesAmong(matches, place.lock, locked);
}

/**
 * Removes the sources that are no longer in the manifest. A module that no unchanged entry gives stays only if another
 * module needs it.
 */
function withoutRemoved(locked: Requirements, matches: Matched[], lock: Lock | undefined): Requirements {
  const { installed, plugins } = locked;
  const loose = undeclared(matches, locked);
  const isDeclared = (request: SourceRequest | undefined): boolean => matches.some(({ known }) => known === request);
  const wasDeclared = (request: SourceRequest | undefined): boolean =>
    loose.some((code) => installed.get(code) === request);
  // Other modules may be written for this core, so it stays when the entry that brought it is removed, unless that
  // entry was for core alone.
  const hadOwnEntry = Object.values(lock?.manifest.sources ?? {}).some(({ codes }) => codes.join() === 'core');
  const stays = (code: string, request: SourceRequest | undefined): boolean =>
    isDeclared(request) || (code === 'core' ? !hadOwnEntry && request?.spec.kind !== 'path' : !wasDeclared(request));
  const kept = [...installed].filter(([code, request]) => stays(code, request));
  const direct = unchangedCodes(matches);
  const isUnchanged = (request: SourceRequest): boolean =>
    matches.some((each) => each.known === request && each.isUnchanged);
  return {
    ...locked,
    installed: new Map(kept),
    indirect: kept.flatMap(([code]) => (direct.includes(code) ? [] : code)),
    plugins: new Map([...plugins].filter(([request]) => isUnchanged(request))),
  };
}

/** The choices of all the entries that mean one source. */
function choicesOf(entries: SourceEntry[]): Pick<SourceRequest, 'select' | 'exclude' | 'trust' | 'plugins'> {
  const joined = (key: keyof SourceChoices): string[] | undefined =>
    entries.some((entry) => entry[key]) ? unique(entries.flatMap((entry) => entry[key] ?? [])) : undefined;
  return { select: joined('skills'), exclude: joined('exclude'), trust: joined('trust'), plugins: joined('plugins') };
}

/** What an entry asks of its source. In the manifest an item has its author's name, also if it was renamed since. */
function choicesFor(matched: Matched, all: Matched[], lock: Lock | undefined): Omit<SourceRequest, 'spec'> {
  const { entry, known } = matched;
  const { select, exclude, ...rest } = choicesOf(
    known ? all.flatMap((each) => (each.known === known ? each.entry : [])) : [entry],
  );
  const { add, remove } = withGivenNames(
    { add: select, remove: exclude },
    givenNames(lockedRenames(lock), known?.knownCodes ?? []),
  );
  // A name that the lock already recorded may have been removed from its source since, so only new names are checked.
  const record = recordFor(entry, lock);
  const recorded = ['*', ...(record?.skills ?? []), ...(record?.exclude ?? [])];
  const written = [...(entry.skills ?? []), ...(entry.exclude ?? [])].filter((name) => !recorded.includes(name));
  return {
    ...rest,
    select: add && unique(add),
    exclude: remove && unique(remove),
    written,
    position: all.indexOf(matched),
  };
}

function withEntry(
  before: Requirements,
  { entry, spec, known, codes }: Matched,
  choices: Omit<SourceRequest, 'spec'>,
  pin: Pin | undefined,
): Requirements {
  const { name = '', version } = (!spec && parseModuleName(entry.source)) || {};
  const listed = entry.modules?.filter((code) => code !== '*') ?? [];
  const asked = spec ?? known?.spec;
  const code = known ? (codes[0] ?? name) : name;
  const isOtherVersion = version !== undefined && !(known && isRemote(known.spec) && refOf(known.spec) === version);
  const versions = isOtherVersion ? { ...before.versions, [code]: version } : before.versions;
  if (!asked)
    return {
      ...before,
      versions,
      modules: [...before.modules, name, ...listed],
      forIndexed: { ...before.forIndexed, [name]: choices },
    };

  const isPinned = known && isSameRange(asked, known.spec);
  const request = { ...(isPinned ? known : { spec: asked, pin, knownCodes: known?.knownCodes }), ...choices };
  const isReplaced = (each: SourceRequest): boolean =>
    known !== undefined && identityOf(each.spec) === identityOf(known.spec);
  const moved = mapRequests(before, (each) => (isReplaced(each) ? request : each));
  return {
    ...moved,
    versions,
    named: [...moved.named, { request, takes: spec ? takenBy(entry) : 'nothing' }],
    modules: [...moved.modules, ...(spec ? [] : codes), ...listed],
  };
}

/**
 * What the manifest's `sources` require. `pins` maps an entry's source to the commit that another installer's lock has
 * for it.
 */
export function declaredRequirements(
  sources: SourceEntry[],
  place: ProjectPlace,
  locked: Requirements,
  pins: Record<string, Pin> = {},
): Requirements {
  const matches = sources.map((entry) => matched(entry, place, locked));
  if (changesAmong(matches, place.lock, locked).length === 0) return locked;
  const changed = matches.filter(({ isUnchanged }) => !isUnchanged);
  return changed.reduce(
    (requirements, each) =>
      withEntry(requirements, each, choicesFor(each, matches, place.lock), own(pins, each.entry.source)),
    withoutRemoved(locked, matches, place.lock),
  );
}
