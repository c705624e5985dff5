// What an install tells its caller.

import type { Build, BuiltModule } from '../../model/build.ts';
import { notesOf } from '../../model/notes.ts';
import type { ChangeOptions } from '../../model/options.ts';
import { narrowedTo } from '../../model/request.ts';
import type { Change, InstallResult, ItemChanges } from '../../model/results.ts';
import type { Lock } from '../../model/stored/lock.ts';
import { compare, own, unique } from '../../support/base/collections.ts';
import { withoutCredentials } from '../../support/base/credentials.ts';
import type { Diagnostic } from '../../support/base/diagnostics.ts';
import { textFile } from '../../support/base/files.ts';
import { isAbsolutePath } from '../../support/base/paths.ts';
import type { InstallRequest } from '../manifest/target.ts';
import type { OpenProject } from '../open.ts';
import type { Wanted } from '../state/wanted.ts';
import { diffFiles } from '../sync/merge.ts';
import { overridesOf } from '../sync/overrides.ts';
import type { ProjectPlan } from '../sync/plan.ts';
import { specForLock } from '../worktree.ts';
import { executablesOf, withheldNotices } from './approvals.ts';
import { itemChanges, listedItems, viewAfter, viewOnDisk } from './items.ts';

/** The post-install notes of newly added modules. A v7 module's notes are also shown when it is updated. */
function newNotes({ modules, settings }: Build, before: Lock | undefined): string[] {
  return modules
    .filter(({ code, form, version }) => {
      const locked = own(before?.modules, code);
      return !locked || (form === 'bmod' && locked.version !== version);
    })
    .flatMap((module) => notesOf(module, settings));
}

function moduleResult({ code, version, source }: BuiltModule, project: OpenProject): InstallResult['modules'][number] {
  const locked = own(project.lock?.modules, code);
  const { spec, resolved, select } = source;
  const previousCommit = own(project.lock?.sources, locked?.source ?? '')?.resolved;
  return {
    code,
    version,
    source: specForLock(spec, project),
    previousVersion: locked?.version,
    ...(spec.kind === 'git' && { commit: resolved, previousCommit }),
    ...(narrowedTo(select) && { selected: select }),
  };
}

function itemChangesIn(project: OpenProject, plan: ProjectPlan, compiled: Compiled | undefined): ItemChanges {
  const after = compiled?.build.items ?? [];
  const before = plan.changes.length === 0 ? after : listedItems(viewOnDisk(project));
  const items = itemChanges(before, after, plan.changes, compiled?.build.successors ?? new Map());
  const affected = new Set([...items.removed, ...items.changed, ...items.renamed.map(({ from }) => from)]);
  const moves = compiled?.wanted.moves ?? new Map<string, string>();
  const paths = unique([
    ...moves.keys(),
    ...overridesOf(
      project.root,
      before.filter(({ name }) => affected.has(name)),
    ),
  ]);
  return { ...items, overrides: paths.sort(compare).map((path) => ({ path, movedTo: moves.get(path) })) };
}

/** Gives a diff to each change that writes or removes its file. For a clash, it leads to the new version. */
function withChangeDiffs(project: OpenProject, { changes, operations }: ProjectPlan): Change[] {
  const before = viewOnDisk(project);
  const after = viewAfter(project, operations);
  const nothing = textFile('');
  return changes.map((change) => {
    const { action, path, saved = path } = change;
    if (action === 'keep' || action === 'leave' || isAbsolutePath(path)) return change;
    return {
      ...change,
      diff: withoutCredentials(
        diffFiles(before(path) ?? nothing, after(action === 'conflict' ? saved : path) ?? nothing),
      ),
    };
  });
}

interface Compiled {
  request: InstallRequest;
  build: Build;
  wanted: Wanted;
  /** What would keep the project from working once the plan is applied. */
  health: Diagnostic[];
}

/**
 * Summarises a plan for the caller. It reads the project, so call it before applying the plan. Without `compiled`, the
 * plan uninstalls everything.
 */
export function resultOf(
  project: OpenProject,
  plan: ProjectPlan,
  { diff }: ChangeOptions,
  compiled?: Compiled,
): InstallResult {
  const { request, build, wanted, health = [] } = compiled ?? {};
  const executables = wanted?.reviews.map((review) => executablesOf(review, plan.changes));
  return {
    directory: project.root,
    modules: (build?.modules ?? []).map((module) => moduleResult(module, project)),
    tools: [...(request?.tools ?? []), ...(request?.localTools ?? [])],
    localTools: request?.localTools,
    descriptionCharacters: build?.descriptionCharacters,
    rules: build?.rules,
    executables,
    toolsFrom: request?.toolsFrom ?? 'project',
    commands: build?.commands ?? [],
    changes: diff ? withChangeDiffs(project, plan) : plan.changes,
    items: itemChangesIn(project, plan, compiled),
    changed: plan.operations.length + (plan.home?.operations.length ?? 0) > 0,
    tookOver: project.upstream !== undefined,
    notes: build ? newNotes(build, project.lock) : [],
    diagnostics: [
      ...plan.notices,
      ...(build?.diagnostics ?? []),
      ...withheldNotices(executables ?? []),
      ...(wanted?.output.notices ?? []),
      ...health,
    ],
  };
}
