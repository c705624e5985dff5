// What a project should hold after a compile: its files, its lock and our state.

import { relative } from 'node:path';
import type { Build } from '../../model/build.ts';
import { FILES_MANIFEST } from '../../model/layout.ts';
import type { Manifest } from '../../model/manifest.ts';
import type { Output } from '../../model/output.ts';
import type { Lock } from '../../model/stored/lock.ts';
import type { State, StateData } from '../../model/stored/state.ts';
import { sortedEntries, unique, unlessEmpty } from '../../support/base/collections.ts';
import { type Diagnostic, fail, failOnErrors, problem } from '../../support/base/diagnostics.ts';
import { type File, hashOf } from '../../support/base/files.ts';
import { isInside, toPosix } from '../../support/base/paths.ts';
import { realPathOf } from '../../support/disk/files.ts';
import { fileIn } from '../../support/disk/probe.ts';
import { settingsForMigration } from '../import/v6.ts';
import { droppedAnswers } from '../manifest/answers.ts';
import { detachedNotices } from '../manifest/inherit.ts';
import { settledManifest } from '../manifest/settle.ts';
import type { InstallRequest } from '../manifest/target.ts';
import type { OpenProject } from '../open.ts';
import { checkerEntries } from '../sync/checkers/checkers.ts';
import { generatedEntries } from '../sync/generated.ts';
import { keptLocal } from '../sync/local-tools.ts';
import { isSkillOverride, movedOverride } from '../sync/overrides.ts';
import { strayedPatches } from '../sync/patch-places.ts';
import { renameMoves } from '../sync/renames.ts';
import type { Review } from './approvals.ts';
import { reviewApprovals } from './approvals.ts';
import { checkFrozen } from './frozen.ts';
import { answersWhere, isMachineBound, lockFor } from './locking.ts';

/** Edits that have become patches. */
export interface Acceptance {
  /** The edited files, which may now be overwritten. */
  paths: string[];
  /** The edited files in the tools' user folders. */
  homePaths: string[];
  /** By each patch's path in the project. Undefined where the edit undid the patch. */
  patches: Map<string, File | undefined>;
}

export interface Wanted {
  output: Output;
  /** Absent under `--frozen`, which leaves the lock's bytes alone. */
  lock?: Lock;
  /** Absent if the command leaves the manifest alone. */
  manifest?: Manifest;
  state: StateData;
  notices: Diagnostic[];
  /** By old path: where the user's files go to follow a renamed item. */
  moves: Map<string, string>;
  /** By path: the new content of the user's own files, where a move or an upgrade changes them. */
  customFiles: Map<string, File>;
  acceptance?: Acceptance;
  reviews: Review[];
  /** The files that are for this checkout's own tools. */
  localPaths: string[];
}

function stateFor(request: InstallRequest, build: Build, reviews: Review[]): StateData {
  const { output } = build;
  const isOn = ({ module }: { module: string }): boolean => request.approved?.includes(module) ?? false;
  const files = sortedEntries(output.files);
  const executables = files.filter(([, { file, role }]) => file.executable && role !== 'seeded').map(([path]) => path);
  const trusted = [
    ...build.modules.flatMap(({ code, source }) => (source.trust ? code : [])),
    ...build.sources.flatMap(({ plugins, trust }) => (trust ? plugins : [])),
  ];
  return {
    answers: answersWhere(build, ({ answer, privateAnswer }) => (privateAnswer ? answer : undefined)),
    extras: build.extras ?? {},
    projectRoot: isMachineBound(request) ? request.projectRoot : undefined,
    files: Object.fromEntries(files.map(([path, { file }]) => [path, hashOf(file)])),
    directories: output.directories,
    executables: executables.length > 0 ? executables : undefined,
    trusted: trusted.length > 0 ? trusted : undefined,
    localTools: request.localTools,
    approved: unlessEmpty(
      Object.fromEntries(
        reviews.filter(isOn).flatMap(({ module, locked }) => (locked.approved ? [[module, locked.approved]] : [])),
      ),
    ),
    programs: unlessEmpty(unique(output.powers.filter(isOn).flatMap(({ programs }) => programs))),
  };
}

/**
 * Warns if a module's signature was checked last time and is not now. No command removes a key, so someone must have
 * edited it out.
 */
function lostTrust(before: State | undefined, after: StateData, { modules, sources }: Build): Diagnostic[] {
  const names = [...modules.map(({ code }) => code), ...sources.flatMap(({ plugins }) => plugins)];
  const unchecked = names.filter((name) => before?.trusted?.includes(name) && !after.trusted?.includes(name));
  return unchecked.map((name) =>
    problem('PROJECT_NOTICE', `The project has lost the key for ${name}, so its signature is no longer checked.`, {
      hint: 'If you did not mean that, restore it, or install the source again with --trust.',
    }),
  );
}

/** Fails if a source lies where we install. We would otherwise record its files as ours, and later remove them. */
function checkSourcesAreApart({ sources, output: { files } }: Build, root: string): void {
  for (const { spec } of sources) {
    const folder = spec.kind === 'path' ? toPosix(relative(root, realPathOf(spec.path) ?? spec.path)) : '';
    if (folder === '' || ![...files.keys()].some((path) => isInside(path, folder))) continue;
    const hint = 'Move it to a folder of its own first, such as modules/.';
    fail('PATH_TAKEN', `The source ${folder} lies where we would install.`, { file: folder, hint });
  }
}

export function wantedFor(project: OpenProject, request: InstallRequest, built: Build): Wanted {
  const { output: kept, localPaths } = keptLocal(project.root, built.output);
  const { manifest, record } = settledManifest(project, request, built);
  const isFrozen = request.plugins?.frozen;
  const generated = isFrozen ? project.lock?.manifest.generated : record.generated;
  const checkers = request.globalRoot ? { entries: [], notices: [] } : checkerEntries(project, kept, isFrozen);
  const output = {
    ...kept,
    entries: [...kept.entries, ...checkers.entries, ...(request.globalRoot ? [] : generatedEntries(kept, generated))],
  };
  const build = { ...built, output };
  checkSourcesAreApart(build, project.root);
  failOnErrors(
    strayedPatches(
      project,
      build.modules.flatMap(({ patches }) => patches),
      output,
    ),
  );

  const reviews = reviewApprovals(project, request, build);
  const state = stateFor(request, build, reviews);
  const moves = renameMoves(project, build, isFrozen);
  const lock = lockFor(project, request, build, record, reviews, moves);
  const standsFor = ({ output: locked }: Lock): string | undefined =>
    locked === state.files[FILES_MANIFEST] || isMachineBound(request) ? undefined : locked;
  const notices = [...lostTrust(project.state, state, build), ...droppedAnswers(project, build), ...checkers.notices];
  const migration = isFrozen ? undefined : settingsForMigration(project, build);
  notices.push(...(migration?.notices ?? []));
  const customFiles = new Map(migration?.files);
  for (const [from, to] of moves) {
    const file = request.patches?.get(from) ?? fileIn(project.probe(from));
    if (file) customFiles.set(to, isSkillOverride(to) ? movedOverride(file, to, build) : file);
  }
  const common = { output, localPaths, reviews, moves, customFiles };
  if (!isFrozen || !project.lock) {
    const written = project.isAsLocked ? undefined : manifest;
    if (written)
      notices.push(
        ...detachedNotices(written, project.layers.inherited, project.manifestFile?.manifest ?? {}, project.root),
      );
    return { ...common, lock, manifest: written, state: { ...state, standsFor: standsFor(lock) }, notices };
  }
  const evidence = { given: request.answers.given, modules: build.modules, hasSelection: request.edits.changesSources };
  const drift = checkFrozen(project.lock, lock, evidence);
  return { ...common, state: { ...state, standsFor: standsFor(project.lock) }, notices: [...notices, ...drift] };
}
