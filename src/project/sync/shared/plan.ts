// Plans our entries in all the shared files of a project, or of the user's home.

import { isCheckerFile } from '../../../model/checkers.ts';
import type { Change, FileProblem } from '../../../model/results.ts';
import type { SharedRecord, Traces } from '../../../model/stored/shared.ts';
import type { SharedEntry } from '../../../model/tools/shared.ts';
import { tellingFiles } from '../../../model/tools/shared.ts';
import { isManaged, PROJECT_PATHS } from '../../../model/tools/tools.ts';
import { groupBy, own, sortedUnique, unique, unlessEmpty } from '../../../support/base/collections.ts';
import { hasConflictMarkers } from '../../../support/base/conflicts.ts';
import type { Diagnostic } from '../../../support/base/diagnostics.ts';
import { problem } from '../../../support/base/diagnostics.ts';
import { isText, textFile, textOf } from '../../../support/base/files.ts';
import { nestedPath } from '../../../support/base/paths.ts';
import { lineAt } from '../../../support/base/text.ts';
import type { Operation } from '../../../support/disk/operation.ts';
import { replacing } from '../../../support/disk/operation.ts';
import type { Found, Probe } from '../../../support/disk/probe.ts';
import { fileIn, realPathWithin } from '../../../support/disk/probe.ts';
import type { Project } from '../../project.ts';
import type { EntryFailure } from './merge.ts';
import { mergeEntries, settled } from './merge.ts';
import { editorFor, hasEntryHash } from './slots.ts';
import { type SharedText, sharedText } from './text.ts';

/** A folder with shared files, and what is known of them. */
export interface SharedPlace {
  root: string;
  otherRoots?: string[];
  probe: Probe;
  /** The files of the tool table in which we may own entries. */
  sharedFiles: Set<string>;
  /** The records in the lock and in the state. After a pull, either may describe a file. */
  records: (SharedRecord | undefined)[];
  traces?: Record<string, Traces>;
}

export interface SharedPlan {
  changes: Change[];
  operations: Operation[];
  notices: Diagnostic[];
  record: SharedRecord;
  traces: Record<string, Traces>;
}

export const sharedPlaceOf = ({ root, probe, lock, state }: Project): SharedPlace => ({
  root,
  probe,
  sharedFiles: PROJECT_PATHS.files,
  records: [lock?.shared, state?.shared],
  traces: state?.traces,
});

const BYTE_ORDER_MARK = /^\uFEFF/;

/** A shared file is often a link, such as from `GEMINI.md` to `AGENTS.md`. It is followed, but not out of the folder. */
function foundAt({ root, otherRoots, probe }: SharedPlace, path: string): Found {
  const found = probe(path);
  const real = found.kind === 'blocked' ? realPathWithin(root, path, otherRoots) : undefined;
  return real && editorFor(real) === editorFor(path) ? probe(real) : found;
}

function textIn(found: Found): string | undefined {
  const file = fileIn(found);
  return file && textOf(file).replace(BYTE_ORDER_MARK, '');
}

/** Why we cannot change a file, if we cannot. */
function obstacleIn(found: Found, { path, text, fault }: SharedText): { why: string; line?: number } | undefined {
  if (found.kind === 'blocked') return { why: `${found.by} ${found.why}` };
  if (found.kind === 'file' && !isText(found.file)) return { why: `${path} is not UTF-8` };
  if (!fault) return undefined;
  return hasConflictMarkers(textFile(text))
    ? {
        why: `${path} has a git conflict that is not just about our entries`,
        line: lineAt(text, text.indexOf('<<<<<<< ')),
      }
    : { why: `${path} ${fault.reason}`, line: lineAt(text, fault.offset) };
}

function recordedIn({ records }: SharedPlace, paths: string[]): Map<string, string[]> {
  const pairs = records.flatMap((record) => paths.flatMap((path) => Object.entries(own(record, path) ?? {})));
  return new Map(
    Array.from(
      groupBy(pairs, ([label]) => label),
      ([label, group]) => [label, group.map(([, hash]) => hash)],
    ),
  );
}

/**
 * The shared files that the records mention. A record may come from an untrusted clone, so only files in the tool table
 * count, and the nested configs in our own folders.
 */
const recordedPaths = ({ records, sharedFiles }: SharedPlace): string[] =>
  unique(records.flatMap((record) => Object.keys(record ?? {}))).filter(
    (path) => sharedFiles.has(path) || (isCheckerFile(path) && isManaged(path)),
  );

const FAILURES: Record<EntryFailure, [what: string, hint: string]> = {
  edited: ['has an edit of yours, so it stays as it is', 'To replace it with ours: frostpack install --force'],
  left: ['is no longer wanted, but has an edit of yours, so it is still in use', 'Delete it if you do not want it.'],
  taken: [
    'is your own, so ours of that name is not set up',
    'To have ours, rename or delete yours and run `frostpack install`.',
  ],
  unfit: [
    'cannot be added to the file as it is written',
    'Write what should hold it as an ordinary table, object or list, and run `frostpack install`.',
  ],
};

interface FileOptions {
  force?: boolean;
  /** The files for which `force` holds in any case. */
  forced?: string[];
  backupFolder: string;
}

/**
 * Plans one shared file. `paths` are all links to that file. If their entries share a label, the first entry is used.
 */
function planFile(
  plan: SharedPlan,
  place: SharedPlace,
  paths: string[],
  entries: SharedEntry[],
  { force, forced, backupFolder }: FileOptions,
): void {
  const [path = ''] = paths;
  const found = foundAt(place, path);
  const recorded = recordedIn(place, paths);
  const traces = own(place.traces, path);
  const before = fileIn(found);
  const wanted = paths.flatMap((each) => entries.filter((entry) => entry.path === each));
  const input = { path, text: textIn(found), wanted, recorded, traces, force: force || forced?.includes(path) };
  const text = (before && hasConflictMarkers(before) ? settled(input) : undefined) ?? input.text;
  const shared = sharedText(path, text);
  const obstacle = obstacleIn(found, shared);
  if (obstacle) {
    plan.notices.push(
      problem('SHARED_FILE', `${obstacle.why}, so our entries in it were not set up or removed.`, {
        file: path,
        line: obstacle.line,
      }),
    );
    if (recorded.size > 0)
      plan.record[path] = Object.fromEntries(Array.from(recorded, ([label, hashes]) => [label, hashes.at(-1) ?? '']));
    if (traces) plan.traces[path] = traces;
    return;
  }

  const merged = mergeEntries({ ...input, text }, shared);
  if (unlessEmpty(merged.owned)) plan.record[path] = merged.owned;
  if (merged.traces) plan.traces[path] = merged.traces;
  for (const { label, why } of merged.failures) {
    const [what, hint] = FAILURES[why];
    plan.notices.push(problem('SHARED_FILE', `In ${path}, the entry ${label} ${what}.`, { file: path, hint }));
  }
  if (merged.text === input.text) return;

  const mark = (before && BYTE_ORDER_MARK.exec(textOf(before))?.[0]) ?? '';
  const after = merged.text === undefined ? undefined : textFile(mark + merged.text);
  const saved = merged.needsBackup ? `${backupFolder}/${nestedPath(path)}` : undefined;
  if (saved) plan.operations.push({ ...replacing(found, before), path: place.probe(saved).real, before: undefined });
  plan.operations.push(replacing(found, after));
  plan.changes.push(
    saved ? { action: 'backup', path, saved } : { action: !before ? 'create' : after ? 'update' : 'remove', path },
  );
}

export function planShared(place: SharedPlace, entries: SharedEntry[], options: FileOptions): SharedPlan {
  const plan: SharedPlan = { changes: [], operations: [], notices: [], record: {}, traces: {} };
  const paths = sortedUnique([...entries.map(({ path }) => path), ...recordedPaths(place)]);
  for (const group of groupBy(paths, (path) => foundAt(place, path).real).values())
    planFile(plan, place, group, entries, options);
  return plan;
}

/** The shared files in which an entry of ours has been changed or removed, according to every record. */
export function sharedProblems(place: SharedPlace): FileProblem[] {
  return recordedPaths(place).flatMap((path): FileProblem[] => {
    const text = textIn(foundAt(place, path));
    const { slots } = sharedText(path, text);
    const holds = ([label, hash]: [string, string]): boolean =>
      slots.has(label) && hasEntryHash(slots.get(label)?.value, hash);
    const isIntact = place.records.some(
      (record) => own(record, path) && Object.entries(record?.[path] ?? {}).every(holds),
    );
    return isIntact ? [] : [{ path, problem: text === undefined ? 'missing' : 'changed' }];
  });
}

/**
 * Those of the `tellingFiles` that hold content of the user's. A file that only links to or includes `AGENTS.md` does
 * not count.
 */
export function userFilesIn(place: SharedPlace): string[] {
  return tellingFiles([...place.sharedFiles]).filter((path) => {
    const found = foundAt(place, path);
    if (found.kind === 'free') return false;
    const text = textIn(found);
    const shared = sharedText(path, text);
    if (obstacleIn(found, shared)) return true;
    if (
      path !== 'AGENTS.md' &&
      (found.real === foundAt(place, 'AGENTS.md').real || /^@(\.\.?\/)?AGENTS\.md\s*$/m.test(text ?? ''))
    )
      return false;
    const input = { path, text, wanted: [], recorded: recordedIn(place, [path]), traces: own(place.traces, path) };
    return mergeEntries(input, shared).text !== undefined;
  });
}
