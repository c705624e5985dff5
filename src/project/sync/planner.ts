// Wanted, recorded and found files become a plan. Nothing here touches the disk.

import { BMAD, V7_SETTINGS } from '../../model/layout.ts';
import type { OutputFile } from '../../model/output.ts';
import { isHooksFile, isInNestedSkills, powersIn } from '../../model/powers.ts';
import type { Action, Change } from '../../model/results.ts';
import { TOOLS } from '../../model/tools/tools.ts';
import { compare } from '../../support/base/collections.ts';
import { hasConflictMarkers } from '../../support/base/conflicts.ts';
import { type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { type File, hashOf } from '../../support/base/files.ts';
import { hasHash } from '../../support/base/line-ends.ts';
import { isInside, isWithin, nestedPath } from '../../support/base/paths.ts';
import { isSafeIn } from '../../support/disk/area.ts';
import type { Operation } from '../../support/disk/operation.ts';
import { replacing } from '../../support/disk/operation.ts';
import { type Found, fileIn, type Probe } from '../../support/disk/probe.ts';
import { withoutAliases } from '../state/aliases.ts';
import { mergeFiles } from './merge.ts';
import { mergeSettings } from './merge-settings.ts';

/** Beside a file whose edits clash with a new version, this holds that version. */
const NEW_SUFFIX = '.frostpack-new';
const newVersionPath = (path: string, number: number): string => path + NEW_SUFFIX + (number > 1 ? `.${number}` : '');

export interface PlanInput {
  wanted: Map<string, OutputFile>;
  /**
   * The hashes under which each file counts as ours and unedited. An empty list means that the file is ours but may be
   * edited.
   */
  recorded: Map<string, string[]>;
  probe: Probe;
  /** The `otherRoots` of the probe's area. */
  otherRoots?: string[];
  /** The version that an edited file descends from, if it is at hand. */
  baseOf?: (path: string) => File | undefined;
  /** A folder that does not exist yet. */
  backupFolder: string;
  force?: boolean;
  /** Whether an executable bit that differs is a reason to write. Windows has none. */
  comparesModes?: boolean;
}

export interface Plan {
  changes: Change[];
  operations: Operation[];
  refusals: Diagnostic[];
}

/** The user may delete `.frostpack-new` files in any order, so the search continues past this many missing numbers. */
const MOST_GONE = 9;

/** The number of the latest new version that a clash left beside a file, or 0 if the user has deleted them all. */
function waitingNumber(path: string, probe: Probe): number {
  let latest = 0;
  for (let number = 1; number <= latest + MOST_GONE; number++)
    if (fileIn(probe(newVersionPath(path, number)))) latest = number;
  return latest;
}

export function waitingVersion(path: string, probe: Probe): string | undefined {
  const number = waitingNumber(path, probe);
  return number > 0 ? newVersionPath(path, number) : undefined;
}

/**
 * Whether the user's edited file gives a power that the wanted one, if any, does not. Such a file must not stay in
 * place, since it would run something that is not approved.
 */
function keepsPower(path: string, mine: File, wanted?: File): boolean {
  if (isHooksFile(path)) return true;
  const isLoaded = path.endsWith('.md') && (!isInside(path, BMAD) || isInNestedSkills(path));
  const textsIn = (file: File | undefined): string[] =>
    file && isLoaded ? powersIn(file).map(({ kind, command }) => `${kind} ${command}`) : [];
  return textsIn(mine).some((power) => !textsIn(wanted).includes(power));
}

type Decision = { action?: Action; write?: File };

/** What to do about a wanted file when the user has one at that path. `hashes` are those recorded for it. */
function decide(
  path: string,
  wanted: OutputFile,
  mine: File,
  hashes: string[] | undefined,
  input: PlanInput,
): Decision {
  const { file, role } = wanted;
  if (role === 'seeded') return {};
  if (hasHash(mine, hashOf(file))) {
    const lacksBit = input.comparesModes && file.executable && !mine.executable;
    // Line ends that git gave the file stay. Those that we wrote follow the source.
    const hasOldLineEnds = hashOf(mine) !== hashOf(file) && hashes?.includes(hashOf(mine));
    return lacksBit || hasOldLineEnds ? { action: 'update', write: file } : {};
  }
  if (hashes?.some((hash) => hasHash(mine, hash))) return { action: 'update', write: file };
  // Conflict markers from git are not an edit of the user's, so the file is replaced with what the lock gives.
  const isUnmerged = hashes !== undefined && hasConflictMarkers(mine) && !hasConflictMarkers(file);
  if (input.force || !hashes?.length || isUnmerged) return { action: 'backup', write: file };
  // The user edited this file, so only a change upstream needs a merge.
  if (hasHash(file, hashes[0])) return { action: 'keep' };
  // While an earlier clash is open, the user's file descends from an older version than the recorded one.
  const base = waitingVersion(path, input.probe) ? undefined : input.baseOf?.(path);
  const merged = base && (V7_SETTINGS.includes(path) ? mergeSettings : mergeFiles)(mine, base, file);
  if (merged) return { action: 'merge', write: merged };
  return keepsPower(path, mine, file) ? { action: 'backup', write: file } : { action: 'conflict' };
}

/** The user's permissions stay. A file that is to be executable becomes so for all who may read it. */
const modeFor = (file: File, mode: number): number => (file.executable ? mode | ((mode & 0o444) >> 2) : mode);

type FoundFile = Extract<Found, { kind: 'file' }>;

/** A plan as it grows. Operations and refusals are keyed by path, since two paths may lead to one file. */
interface PlanDraft extends PlanInput {
  changes: Change[];
  operations: Map<string, Operation>;
  refusals: Map<string, Diagnostic>;
  removed: Set<string>;
}

function refuse({ refusals }: PlanDraft, path: string, why: string, hint?: string): void {
  refusals.set(path, problem('PATH_TAKEN', `${path} ${why}.`, { file: path, hint }));
}

/**
 * The hint for a blocked path. A link in place of a tool's folder is often intended, so the hint also offers another
 * way than moving it.
 */
function hintFor(obstacle: string): string | undefined {
  const tools = TOOLS.filter(({ skills }) => isWithin(skills, obstacle));
  if (tools.length === 0) return undefined;
  return 'Make it a folder inside the project, or choose other tools with --tools (or --tools none).';
}

/**
 * Adds an operation that writes `after` at `path`, or removes the file if `after` is absent. Permissions are copied
 * from `like`.
 */
function put(draft: PlanDraft, path: string, after?: File, like?: FoundFile): void {
  const found = draft.probe(path);
  if (found.kind === 'blocked' && !found.parts().every((part) => draft.removed.has(part))) {
    refuse(draft, found.by, found.why, hintFor(found.by));
    return;
  }
  const before = fileIn(found);
  const mode = after && like && modeFor(after, like.mode);
  const isOursNow = !before || isUnedited(draft, path, before);
  const isGenerated = isOursNow && (!after || after === draft.wanted.get(path)?.file);
  draft.operations.set(found.real, { path: found.real, before: before && hashOf(before), after, mode, isGenerated });
}

const isUnedited = ({ recorded }: PlanDraft, path: string, file: File): boolean =>
  recorded.get(path)?.some((hash) => hasHash(file, hash)) ?? false;

function backUp(draft: PlanDraft, path: string, mine: FoundFile): string {
  const saved = `${draft.backupFolder}/${nestedPath(path)}`;
  put(draft, saved, mine.file, mine);
  return saved;
}

function dropNewVersion(draft: PlanDraft, path: string): void {
  const spare = fileIn(draft.probe(path + NEW_SUFFIX));
  if (spare && isUnedited(draft, path, spare)) put(draft, path + NEW_SUFFIX);
}

/** Puts the new version beside the user's, under the first name that holds nothing of theirs. */
function saveNewVersion(draft: PlanDraft, path: string, file: File, mine: FoundFile): string {
  for (let number = Math.max(1, waitingNumber(path, draft.probe)); ; number++) {
    const saved = newVersionPath(path, number);
    const found = draft.probe(saved);
    if (found.kind === 'blocked' || (found.kind === 'file' && !isUnedited(draft, path, found.file))) continue;
    put(draft, saved, file, mine);
    return saved;
  }
}

/** A file that we wrote and no longer ship. */
function planRetired(draft: PlanDraft, path: string, mine: FoundFile): void {
  dropNewVersion(draft, path);
  if (isUnedited(draft, path, mine.file)) draft.changes.push({ action: 'remove', path });
  else if (draft.recorded.get(path)?.length === 0 || keepsPower(path, mine.file))
    draft.changes.push({ action: 'backup', path, saved: backUp(draft, path, mine) });
  else {
    draft.changes.push({ action: 'leave', path });
    return;
  }
  draft.removed.add(path);
  put(draft, path);
}

function planExisting(draft: PlanDraft, path: string, wanted: OutputFile, mine: FoundFile, formerPath = path): void {
  const hashes = draft.recorded.get(path) ?? draft.recorded.get(formerPath);
  const { action, write } = decide(formerPath, wanted, mine.file, hashes, draft);
  if (action === 'backup' && !draft.force && !hashes) refuse(draft, path, 'is a file that we did not write');
  // The backup is on the disk before the file that it saves is replaced.
  const saved = action === 'backup' ? backUp(draft, path, mine) : undefined;

  if (draft.probe(formerPath).real !== mine.real) {
    // Only the case of its name has changed. The file system would keep the old name, unless the file goes first.
    const after = write ?? mine.file;
    put(draft, formerPath);
    draft.operations.set(mine.real, { path: mine.real, after, mode: modeFor(after, mine.mode) });
    if (!action) draft.changes.push({ action: 'update', path });
  } else if (write) put(draft, path, write, mine);

  if (action === 'conflict')
    draft.changes.push({ action, path, saved: saveNewVersion(draft, path, wanted.file, mine) });
  else if (action === 'keep') draft.changes.push({ action, path, saved: waitingVersion(path, draft.probe) });
  else if (action === 'backup') {
    draft.changes.push({ action, path, saved });
    dropNewVersion(draft, path);
  } else if (action) draft.changes.push({ action, path });
}

function planWanted(draft: PlanDraft, path: string, wanted: OutputFile, formerPath: string | undefined): void {
  const found = draft.probe(path);
  if (found.kind === 'file') planExisting(draft, path, wanted, found, formerPath);
  // A seeded file that the user keeps elsewhere, through a link of their own, is still theirs.
  else if (found.kind === 'free' || wanted.role !== 'seeded') {
    draft.changes.push({ action: 'create', path });
    put(draft, path, wanted.file);
  }
}

export function planChanges(input: PlanInput): Plan {
  const unsafe = [...input.wanted.keys()].filter((path) => !isSafeIn(input, path));
  if (unsafe.length > 0) {
    const refusals = unsafe.map((path) => problem('UNSAFE_PATH', `${path} would lie outside the project.`));
    return { changes: [], operations: [], refusals };
  }

  const { probe } = input;
  const [wanted, recorded] = [withoutAliases(input.wanted, probe), withoutAliases(input.recorded, probe)];
  const draft: PlanDraft = {
    ...input,
    recorded,
    changes: [],
    operations: new Map(),
    refusals: new Map(),
    removed: new Set(),
  };
  // A retired path may lead to a file that is still wanted: through a link, or because case is ignored.
  const wantedAs = new Map<string, string>();
  for (const path of wanted.keys()) {
    const found = probe(path);
    if (found.kind === 'file') wantedAs.set(found.identity, path);
  }
  const formerPaths = new Map<string, string>();
  for (const path of [...recorded.keys()].filter((each) => !wanted.has(each))) {
    const found = probe(path);
    if (found.kind !== 'file') continue;
    const successor = wantedAs.get(found.identity);
    if (successor === undefined) planRetired(draft, path, found);
    else formerPaths.set(successor, path);
  }
  for (const [path, file] of wanted) planWanted(draft, path, file, formerPaths.get(path));

  return {
    changes: draft.changes.sort((a, b) => compare(a.path, b.path)),
    operations: [...draft.operations.values()],
    refusals: [...draft.refusals.values()],
  };
}

/** The operations that make one of frostpack's own files hold `after`, or that remove it if `after` is undefined. */
export function replacement(probe: Probe, path: string, after: File | undefined): Operation[] {
  const found = probe(path);
  if (found.kind === 'blocked') fail('PATH_TAKEN', `${found.by} ${found.why}.`, { file: found.by });
  const before = fileIn(found);
  const isSame = before && after ? hasHash(before, hashOf(after)) : before === after;
  return isSame ? [] : [replacing(found, after)];
}

/**
 * Like `replacement`, for the stored originals. They are not flushed, because they are large and losing them only turns
 * a merge into a conflict.
 */
export const originalsReplacement = (probe: Probe, path: string, after: File | undefined): Operation[] =>
  replacement(probe, path, after).map((operation) => ({ ...operation, isGenerated: true }));
