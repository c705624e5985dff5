// Plans the way from what a project holds to what it should hold.

import { join } from 'node:path';
import {
  BACKUPS,
  BMAD,
  FILES_MANIFEST,
  isPersonal,
  LOCK_FILE,
  MANIFEST_FILE,
  PLUGIN_DATA,
} from '../../model/layout.ts';
import { PLUGIN_CONFIG } from '../../model/methods.ts';
import type { Output } from '../../model/output.ts';
import { lockFile } from '../../model/stored/lock.ts';
import { ORIGINALS_FILE, originalsFile } from '../../model/stored/originals.ts';
import { STATE_FILE, stateFile } from '../../model/stored/state.ts';
import { own, unlessEmpty } from '../../support/base/collections.ts';
import { attempt, type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { type File, HAS_MODES, hashOf, textFile } from '../../support/base/files.ts';
import { isInside } from '../../support/base/paths.ts';
import type { Area } from '../../support/disk/area.ts';
import { exists } from '../../support/disk/files.ts';
import { type Operation, replacing } from '../../support/disk/operation.ts';
import { fileIn, filesBelow } from '../../support/disk/probe.ts';
import { movedSections } from '../import/config.ts';
import { emptiedManifest, manifestFileFor } from '../manifest/write.ts';
import type { OpenProject } from '../open.ts';
import type { Project } from '../project.ts';
import { obstacleNotices } from '../report/drift.ts';
import {
  adoptedFiles,
  baseFinder,
  completeRecord,
  isUnrecorded,
  leftFiles,
  withLikeliestFirst,
} from '../state/ownership.ts';
import { recordOf } from '../state/records.ts';
import type { Wanted } from '../state/wanted.ts';
import { nextBackupFolder } from './backups.ts';
import { RULE_FILES } from './generated.ts';
import { isGlobal, planHome } from './home.ts';
import { originalsReplacement, type Plan, planChanges, replacement } from './planner.ts';
import { planShared, sharedPlaceOf } from './shared/plan.ts';

export interface ProjectPlan extends Plan {
  /** Folders that modules ask for. */
  directories: string[];
  notices: Diagnostic[];
  /**
   * For the global project: the plan for the tools' user folders. Its changes, refusals and notices are included in
   * this plan's.
   */
  home?: { area: Area; operations: Operation[]; goesFirst: boolean };
  /** The paths that git is to ignore in this checkout, if that may have changed. */
  localPaths?: string[];
  /** True if the records were incomplete, so that planning again with `previous` would give a better plan. */
  needsPrevious: boolean;
}

export interface PlanOptions {
  force?: boolean;
  /** What the project got last time, compiled again. */
  previous?: Output;
}

/** The changes to the team's own files that go with an install: patches, and the files that follow a rename. */
function customOperations({ probe }: Project, wanted: Wanted | undefined): Operation[] {
  const files = new Map([...(wanted?.acceptance?.patches ?? []), ...(wanted?.customFiles ?? [])]);
  for (const from of wanted?.moves.keys() ?? []) files.set(from, undefined);
  return [...files].flatMap(([path, file]) => {
    const found = probe(path);
    if (found.kind === 'blocked') fail('PATH_TAKEN', `${found.by} ${found.why}.`, { file: found.by });
    return file || found.kind === 'file' ? replacing(found, file) : [];
  });
}

/** The manifest, and bmad-config.yaml without the sections that have moved to it. */
function manifestOperations(
  { probe, root, manifestFile, config }: OpenProject,
  wanted: Wanted | undefined,
): Operation[] {
  if (!wanted) return replacement(probe, MANIFEST_FILE, emptiedManifest(manifestFile, root));
  if (!wanted.manifest) return [];
  const configFile = (config.policy ?? config.indexes) && fileIn(probe(PLUGIN_CONFIG));
  const moved = configFile && attempt(() => movedSections(wanted.manifest ?? {}, config, configFile));
  return [
    ...replacement(probe, MANIFEST_FILE, manifestFileFor(moved?.manifest ?? wanted.manifest, manifestFile, root)),
    ...(moved ? replacement(probe, PLUGIN_CONFIG, moved.rest) : []),
  ];
}

/** Our state and the lock, which go last: once they are in place, so is everything else. */
function bookkeeping({ probe, root }: Project, wanted: Wanted | undefined): Operation[] {
  const replace = (path: string, after: File | undefined): Operation[] => replacement(probe, path, after);
  if (!wanted) return [ORIGINALS_FILE, STATE_FILE, LOCK_FILE].flatMap((path) => replace(path, undefined));
  const state = replace(STATE_FILE, stateFile(wanted.state));
  const hasOriginals = state.length === 0 && exists(join(root, ORIGINALS_FILE));
  const originals = hasOriginals
    ? []
    : originalsReplacement(
        probe,
        ORIGINALS_FILE,
        originalsFile(Array.from(wanted.output.files.values(), ({ file }) => file)),
      );
  return [...originals, ...state, ...(wanted.lock ? replace(LOCK_FILE, lockFile(wanted.lock)) : [])];
}

/** A file that follows a rename is neither removed nor left behind. */
const withoutMoved = (plan: Plan, { moves }: Wanted): Plan => ({
  ...plan,
  changes: plan.changes.filter(({ path }) => !moves.has(path)),
});

/** Personal files, backups and plugins' data that outlast an uninstall must not turn up in the next commit. */
function keepingIgnoreRules(plan: Plan, { root, probe }: Project): Plan {
  const removed = new Set(plan.changes.flatMap(({ action, path }) => (action === 'leave' ? [] : path)));
  const isPrivate = (path: string): boolean =>
    isInside(path, BACKUPS) ||
    isInside(path, `${BMAD}/${PLUGIN_DATA}`) ||
    path.endsWith('.user.toml') ||
    isPersonal(path);
  if (!filesBelow(root, BMAD).some((path) => isPrivate(path) && !removed.has(path))) return plan;
  const rules = `${BMAD}/.gitignore`;
  return {
    ...plan,
    changes: plan.changes.filter(({ path }) => path !== rules),
    operations: plan.operations.filter(({ path }) => path !== probe(rules).real),
  };
}

function noticesOf({
  isStateDamaged,
  isLockInConflict,
  manifestFile,
  imported,
  lock,
  probe,
  root,
}: OpenProject): Diagnostic[] {
  const lacksManifest = lock && !fileIn(probe(FILES_MANIFEST)) && exists(join(root, BMAD, 'core'));
  return [
    ...(isLockInConflict ? [`${LOCK_FILE} had a git conflict. It now has the changes of both sides.`] : []),
    ...(manifestFile?.isInConflict
      ? [`${MANIFEST_FILE} had a git conflict. It now has the changes of both sides.`]
      : []),
    ...(imported ? [`The sources in ${imported.from} are now in ${MANIFEST_FILE}.`] : []),
    ...(isStateDamaged ? [`${STATE_FILE} was damaged, so we worked without it.`] : []),
    ...(lacksManifest ? [`${FILES_MANIFEST} was missing, so we worked from ${LOCK_FILE}.`] : []),
  ].map((message) => problem('PROJECT_NOTICE', message));
}

/** Whether a module that is approved in the lock, or was set up here, is to lose its powers. */
function turnsPowersOff({ lock, state }: Project, wanted: Wanted | undefined): boolean {
  const locked = Object.entries(lock?.modules ?? {}).flatMap(([code, { approved }]) => (approved ? code : []));
  return [...locked, ...Object.keys(state?.approved ?? {})].some((code) => !own(wanted?.state.approved, code));
}

/** Changes the tools' files before the modules' files, so that a run that is killed leaves no hook on new code. */
function toolsFirst(operations: Operation[]): Operation[] {
  const rankOf = ({ path }: Operation): number => Number(isInside(path, BMAD) && !isInside(path, BACKUPS));
  return operations.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Plans all changes to a project. Without `wanted`, the plan uninstalls everything. */
export function planProject(
  project: OpenProject,
  wanted: Wanted | undefined,
  { force, previous }: PlanOptions,
): ProjectPlan {
  const { probe, lock, state, upstream } = project;
  const files = wanted?.output.files ?? new Map();
  const record = upstream?.recorded ?? recordOf(project);
  const recorded = withLikeliestFirst(project, completeRecord(project, record, files, previous), files);
  for (const path of wanted?.acceptance?.paths ?? []) recorded.set(path, [hashOf(fileIn(probe(path)) ?? textFile(''))]);
  const baseOf = baseFinder(project, recorded, previous);
  const backupFolder = nextBackupFolder(BACKUPS, probe);
  const changes = planChanges({
    wanted: files,
    recorded,
    probe,
    baseOf,
    backupFolder,
    force,
    comparesModes: HAS_MODES,
  });

  // With a lock and no record, a file that is just as we would write it is most likely our own.
  const isBlind = lock !== undefined && !state && record.size === 0;
  const lacksBase = changes.changes.some(({ action, path }) => action === 'conflict' && !baseOf(path));
  const mayBeOurs = changes.refusals.length > 0 && !state;
  const needsPrevious = isUnrecorded(project, record) || ((lacksBase || mayBeOurs) && Boolean(lock ?? upstream));
  const plan = wanted ? withoutMoved(changes, wanted) : keepingIgnoreRules(changes, project);
  const adopted = adoptedFiles(project, recorded, files, plan);
  // Git merges two branches' rules into a block that neither has recorded.
  const forced = project.isLockInConflict ? Object.values(RULE_FILES) : [];
  const shared = planShared(sharedPlaceOf(project), wanted?.output.entries ?? [], { force, forced, backupFolder });
  const keptTools = (lock?.tools ?? []).filter((id) => wanted?.lock?.tools.includes(id) ?? true);
  const homeOptions = { force, accepted: wanted?.acceptance?.homePaths, keptTools };
  const home = isGlobal(project.root) ? planHome(wanted?.output.home, homeOptions) : undefined;
  const localPaths = wanted?.localPaths ?? [];
  const teamRecord = Object.entries(shared.record).filter(([path]) => !localPaths.includes(path));
  const final = wanted && {
    ...wanted,
    lock: wanted.lock && { ...wanted.lock, shared: unlessEmpty(Object.fromEntries(teamRecord)) },
    state: {
      ...wanted.state,
      shared: unlessEmpty(shared.record),
      traces: unlessEmpty(shared.traces),
      left: leftFiles(project, plan, recorded, wanted.output),
      adopted: adopted.length > 0 && !isBlind ? adopted : undefined,
    },
  };
  const retired = [...record.keys()].filter((path) => !files.has(path));
  const unremoved = obstacleNotices(project, retired, 'so it stays as it is');
  const refusals = [...plan.refusals, ...(home?.refusals ?? [])];
  // A file of the user's that gets new content needs no stub, and one that moves is not retired as well.
  const rewritten = new Set(
    [...(wanted?.customFiles.keys() ?? []), ...(wanted?.moves.keys() ?? [])].map((path) => probe(path).real),
  );
  const fileOperations = [...plan.operations.filter(({ path }) => !rewritten.has(path)), ...shared.operations];
  const turnsOff = turnsPowersOff(project, wanted);
  return {
    changes: [...plan.changes, ...shared.changes, ...(home?.changes ?? [])],
    refusals,
    operations:
      refusals.length > 0
        ? []
        : [
            // Write a patch before replacing the edited file that it was made from.
            ...customOperations(project, wanted),
            ...(turnsOff ? toolsFirst(fileOperations) : fileOperations),
            ...manifestOperations(project, wanted),
            ...bookkeeping(project, final),
          ],
    // Order the two transactions so that the tools never point at a global project that is gone or not approved.
    home: home && { area: home.area, operations: home.operations, goesFirst: !wanted || turnsOff },
    localPaths: localPaths.length > 0 || state?.localTools ? localPaths : undefined,
    directories: wanted?.output.directories ?? [],
    notices: [
      ...noticesOf(project),
      ...project.config.notices,
      ...unremoved,
      ...(wanted?.notices ?? []),
      ...shared.notices,
      ...(home?.notices ?? []),
    ],
    needsPrevious,
  };
}
