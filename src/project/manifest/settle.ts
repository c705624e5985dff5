// Writes what a command asked for into the manifest. Only the build knows which source and modules each word meant.

import { isDeepStrictEqual } from 'node:util';
import { mergeAnswers, withPresentKeys } from '../../model/answers.ts';
import type { Build, BuiltSource } from '../../model/build.ts';
import { MANIFEST_FILE } from '../../model/layout.ts';
import type { Manifest, SourceEntry } from '../../model/manifest.ts';
import { isSameList, parseModuleName } from '../../model/manifest.ts';
import type { Answers } from '../../model/program.ts';
import { formatSpec, isRemote, isSameRange, isSameSource, refOf, shortSpec } from '../../model/spec.ts';
import type { Lock } from '../../model/stored/lock.ts';
import { compare, mapValues, own, unique, unlessEmpty } from '../../support/base/collections.ts';
import { fail } from '../../support/base/diagnostics.ts';
import type { OpenProject } from '../open.ts';
import { answersWhere } from '../state/locking.ts';
import { specForLock, specFromLock } from '../worktree.ts';
import { lastingAnswers } from './answers.ts';
import { recordFor } from './declared.ts';
import { ownPart } from './inherit.ts';
import type { InstallRequest, ManifestEdits } from './target.ts';
import { specOfEntry } from './words.ts';

/** An entry, the source that it means, and the modules that it gives. */
interface PlacedEntry {
  entry: SourceEntry;
  source?: BuiltSource;
  codes: string[];
  isName: boolean;
}

const directModules = ({ modules }: Build, source: BuiltSource | undefined): string[] =>
  modules.flatMap((module) => (module.source === source && !module.isIndirect ? module.code : []));

function placedName(entry: SourceEntry, { lock }: OpenProject, build: Build): PlacedEntry {
  const name = parseModuleName(entry.source)?.name ?? '';
  const meant = unique([
    ...(own(build.lookedUp, name) ?? recordFor(entry, lock)?.codes ?? [name]),
    ...(entry.modules ?? []),
  ]);
  const source = build.modules.find(({ code, isIndirect }) => meant.includes(code) && !isIndirect)?.source;
  return { entry, source, codes: directModules(build, source).filter((code) => meant.includes(code)), isName: true };
}

/** Whether core needs no entry of its own, because the modules that need it bring it along. */
function isCoreImplied({ modules, lookedUp }: Build, project: OpenProject, entries: PlacedEntry[]): boolean {
  const source = modules.find(({ code }) => code === 'core')?.source;
  if (!source || !modules.some((module) => module.needsCore && module.code !== 'core')) return false;
  const hasNames = Object.keys(lookedUp).length > 0 || entries.some(({ isName }) => isName);
  const hasCompany = modules.some((module) => module.source === source && module.code !== 'core');
  const cameAlong = !source.isNamed && (hasNames || !project.isManifestNew || !project.lock);
  return source.spec.kind === 'builtin' || hasCompany || cameAlong;
}

/**
 * Matches each entry with its source and modules in the build. A spec's entry gets the modules that no name's entry
 * has.
 */
function placed(entries: SourceEntry[], project: OpenProject, build: Build): PlacedEntry[] {
  const specs = entries.map((entry) => specOfEntry(entry, project));
  const names = entries.map((entry, index) => (specs[index] ? undefined : placedName(entry, project, build)));
  return entries.map((entry, index) => {
    const spec = specs[index];
    const source = spec && build.sources.find((each) => isSameSource(spec, each.spec));
    const codes = directModules(build, source).filter((code) => !names.some((name) => name?.codes.includes(code)));
    return names[index] ?? { entry, source, codes, isName: false };
  });
}

/** A name's entry with the version that the command gave it. Undefined if the name no longer means this source. */
function rewrittenName(
  { entry, source, codes }: PlacedEntry,
  project: OpenProject,
  build: Build,
  edits: ManifestEdits,
): SourceEntry | undefined {
  const { name = '', version } = parseModuleName(entry.source) ?? {};
  const lockedText = own(project.lock?.modules, codes[0] ?? '')?.source;
  const locked = lockedText === undefined ? undefined : specFromLock(lockedText, project);
  const isLookedUp = own(build.lookedUp, name) !== undefined;
  if (!source || (locked && !isLookedUp && !isSameSource(locked, source.spec))) return undefined;
  const { spec } = source;
  const isMoved = !locked || !isSameRange(spec, locked);
  const isAsked = [name, ...codes].some((each) => edits.versioned.includes(each));
  if (!isAsked && !(isMoved && (version !== undefined || (source.isNamed && !isLookedUp)))) return entry;
  const text = `${name}@${(isRemote(spec) && refOf(spec)) || 'next'}`;
  return parseModuleName(text) && { ...entry, source: text };
}

function rewrittenSpec({ entry }: PlacedEntry, { spec }: BuiltSource, project: OpenProject): string {
  const written = specOfEntry(entry, project);
  return written && isSameRange(written, spec) ? entry.source : shortSpec(specForLock(spec, project));
}

/** The entries that the build still uses, and one for each name that it looked up, all with the versions that it took. */
function usedEntries(entries: SourceEntry[], project: OpenProject, build: Build, edits: ManifestEdits): SourceEntry[] {
  const isListed = (name: string): boolean => entries.some(({ source }) => parseModuleName(source)?.name === name);
  const newNames = Object.keys(build.lookedUp).flatMap((source) => (isListed(source) ? [] : { source }));
  return placed([...entries, ...newNames], project, build).flatMap((each) => {
    if (each.isName) return rewrittenName(each, project, build, edits) ?? [];
    return each.source ? { ...each.entry, source: rewrittenSpec(each, each.source, project) } : [];
  });
}

/** A new entry for each source of the build that no entry has as its spec. */
function missingEntries(entries: SourceEntry[], project: OpenProject, build: Build): SourceEntry[] {
  const present = placed(entries, project, build);
  return build.sources.flatMap((source) =>
    present.some((each) => each.source === source && !each.isName)
      ? []
      : { source: shortSpec(specForLock(source.spec, project)) },
  );
}

/** Rewrites the entries so that they ask for exactly what the build has, changing as little as possible. */
function rewritten(entries: SourceEntry[], project: OpenProject, build: Build, edits: ManifestEdits): SourceEntry[] {
  const known = usedEntries(entries, project, build, edits);
  const all = placed([...known, ...missingEntries(known, project, build)], project, build);
  const implied = isCoreImplied(build, project, all) ? ['core'] : [];
  const isSameModules = (a: string[], b: string[]): boolean => isSameList([...a, ...implied], [...b, ...implied]);

  return all.flatMap(({ entry, source, codes, isName }, index) => {
    if (!source) return [];
    // If a source has several entries, its choices are written in the first.
    const isFirst = all.findIndex((each) => each.source === source) === index;
    const { trust, plugins, hasOtherPlugins } = source;
    const { skills, exclude } = source.declared;
    const choices = isFirst ? { skills, exclude, trust, plugins: hasOtherPlugins ? plugins : undefined } : {};
    if (isName)
      return { source: entry.source, modules: entry.modules?.filter((code) => codes.includes(code)), ...choices };
    const modules = codes.filter((code) => !implied.includes(code));
    const isNeeded = modules.length > 0 || (isFirst && Boolean(skills || exclude || trust || plugins.length > 0));
    const isByHand =
      index < known.length && !project.isManifestNew && entry.modules?.includes('core') && codes.includes('core');
    if (!isNeeded && !isByHand) return [];
    const isAsWritten = entry.modules && !project.isManifestNew && isSameModules(entry.modules, modules);
    const isUsual = isFirst && isSameModules(source.implied, modules);
    return { source: entry.source, modules: isAsWritten ? entry.modules : isUsual ? undefined : modules, ...choices };
  });
}

/** The team's answers: those that the manifest has, and those that the command or an import gives and that are no default. */
function settledAnswers(project: OpenProject, build: Build, edits: ManifestEdits): Answers | undefined {
  const written = lastingAnswers(project, build);
  const tables = Object.values(withPresentKeys(build.modules, edits.answers));
  const given = answersWhere(build, ({ key, answer, isChosen, privateAnswer }, code) => {
    const isGiven = tables.some((table) => own(table, key) !== undefined);
    const isInManifest = own(own(written, code), key) !== undefined;
    const isWritten = isInManifest ? isGiven : isChosen && (isGiven || project.isManifestNew);
    return isWritten && !privateAnswer ? answer : undefined;
  });
  const isKept = ([code]: [string, unknown]): boolean =>
    !edits.changesSources || code === 'core' || build.settings.has(code);
  return unlessEmpty(mergeAnswers(Object.fromEntries(Object.entries(written).filter(isKept)), given));
}

/**
 * Fails if the choices under a module's name had no effect, which happens when the name resolves to a source that was
 * already present.
 */
function checkChoicesHold({ entry, source, isName }: PlacedEntry): void {
  const isPassedOver =
    (entry.trust && !source?.trust) ||
    (entry.skills && !entry.skills.includes('*') && !source?.select) ||
    (entry.exclude?.length && !source?.exclude);
  if (isName && source && isPassedOver)
    fail('CONFIG_INVALID', `The choices under ${entry.source} would have no effect.`, {
      file: MANIFEST_FILE,
      hint: `Put them under the source that it comes from: ${shortSpec(formatSpec(source.spec, ''))}`,
    });
}

/** The manifest after a command, and the lock's record of it. An entry that no command touches stays as it was written. */
export function settledManifest(
  project: OpenProject,
  { edits, tools }: InstallRequest,
  build: Build,
): { manifest: Manifest; record: Lock['manifest'] } {
  const { manifest: before, isManifestNew, lock, root } = project;
  const { inherited } = project.layers;
  if (project.isAsLocked && lock) return { manifest: before, record: lock.manifest };
  const entries = before.sources ?? [];
  const sources = edits.changesSources || isManifestNew ? rewritten(entries, project, build, edits) : entries;
  const answers = unlessEmpty(mergeAnswers(inherited.answers, settledAnswers(project, build, edits)));
  const manifest = {
    ...before,
    sources,
    answers,
    tools: edits.tools || isManifestNew ? tools : project.manifestFile?.manifest.tools,
  };
  const all = placed(sources, project, build);
  for (const each of all)
    if (!isDeepStrictEqual(each.codes, recordFor(each.entry, lock)?.codes)) checkChoicesHold(each);
  const implied = isCoreImplied(build, project, all);
  const records = all.map(({ entry: { source, ...choices }, codes }) => [
    source,
    {
      // Sort each list of names, so that reordering it in the manifest does not change the lock.
      ...mapValues(choices, (names) => names?.toSorted(compare)),
      codes: codes.filter((code) => code !== 'core' || !implied || choices.modules?.includes(code)).sort(compare),
    },
  ]);
  return {
    manifest: ownPart(manifest, inherited, project.manifestFile?.manifest ?? {}, root),
    record: {
      extends: before.extends,
      inherits: inherited.sources && true,
      sources: Object.fromEntries(records),
      answers,
      generated: before.generated ?? 'commit',
      listing: before.listing,
    },
  };
}
