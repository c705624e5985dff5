// Makes a project match a build: the last step of every command that changes one.

import type { Host } from '../compiler/host.ts';
import type { Build } from '../model/build.ts';
import type { LayerInput } from '../model/layers.ts';
import type { ChangeOptions } from '../model/options.ts';
import type { Output } from '../model/output.ts';
import type { InstallResult } from '../model/results.ts';
import type { Difference } from '../model/survey.ts';
import { requestFor } from '../project/manifest/request.ts';
import type { ApprovalOptions, InstallRequest } from '../project/manifest/target.ts';
import { asLocked, type OpenProject } from '../project/open.ts';
import { healthProblems } from '../project/report/health.ts';
import { viewAfter } from '../project/report/items.ts';
import { resultOf } from '../project/report/result.ts';
import type { Acceptance } from '../project/state/wanted.ts';
import { type Wanted, wantedFor } from '../project/state/wanted.ts';
import { applyPlan } from '../project/sync/apply.ts';
import { checkUntouched } from '../project/sync/inputs.ts';
import { type ProjectPlan, planProject } from '../project/sync/plan.ts';
import { isSameData } from '../support/base/collections.ts';
import { fail, failOnErrors, ignoreRefusal } from '../support/base/diagnostics.ts';
import { asApproved, confirmApprovals } from './confirm-approvals.ts';
import { buildFor } from './project-build.ts';

const MOVE_THE_SOURCE = 'Move the source to a folder of its own first, such as modules/.';

/** Compiles the lock again, to get the files that the last install wrote. */
export const previousOutput = async (project: OpenProject, host: Host): Promise<Output> =>
  (await buildFor(requestFor(asLocked(project)), host)).build.output;

/** Plans the changes. If the project's records are incomplete, plans again with the files of the last install. */
export async function planChange(
  project: OpenProject,
  wanted: Wanted | undefined,
  { force }: ChangeOptions,
  host: Host,
): Promise<ProjectPlan> {
  const plan = planProject(project, wanted, { force });
  if (!plan.needsPrevious) return plan;
  // The old sources may be gone. An install then reports edits as conflicts. An uninstall fails, since it cannot tell
  // which files to remove.
  const previous = await previousOutput(project, host).catch(wanted ? ignoreRefusal : undefined);
  return planProject(project, wanted, { force, previous });
}

/**
 * Compares the old lock with the new one. Undefined if no source or baseline has changed, or if the old versions can no
 * longer be fetched.
 */
async function updateDifference(project: OpenProject, { lock }: Wanted, host: Host): Promise<Difference | undefined> {
  if (!project.lock || !lock) return undefined;
  if (isSameData([project.lock.sources, project.lock.baselines], [lock.sources, lock.baselines])) return undefined;
  const { compareLocks } = await import('./diff.ts');
  return compareLocks(project, [project.lock, lock], host).catch(ignoreRefusal);
}

export interface SyncOptions extends ApprovalOptions {
  acceptance?: Acceptance;
  /** Called with the project's files as they are after the plan, on a dry run too. */
  onPlanned?: (planned: LayerInput['planned']) => void;
}

/** Plans and applies the changes that make the project match a build. */
export async function sync(
  project: OpenProject,
  request: InstallRequest,
  build: Build,
  options: SyncOptions,
  host: Host,
): Promise<InstallResult> {
  const wanted = { ...wantedFor(project, request, build), acceptance: options.acceptance };
  const plan = await planChange(project, wanted, options, host);
  const view = viewAfter(project, plan.operations);
  const health = healthProblems(project, {
    view,
    items: build.items,
    programs: wanted.state.programs,
    moves: wanted.moves,
  });
  const result = resultOf(project, plan, options, { request, build, wanted, health });
  failOnErrors(plan.refusals);
  checkUntouched(
    build.inputs,
    project.root,
    plan.operations.map(({ path }) => path),
    MOVE_THE_SOURCE,
  );
  const planned = { changes: plan.changes, diagnostics: build.diagnostics };
  const approvalNotices = await confirmApprovals(project, request, wanted.reviews, planned, options);
  const unasked = result.items.removed.filter((name) => !options.exclude?.includes(name));
  if (unasked.length > 0 && !options.dryRun && options.onRemoval && !(await options.onRemoval(unasked)))
    fail('CANCELLED', 'Nothing was changed.');
  await applyPlan(project, plan, options);
  options.onPlanned?.({ root: project.root, view });
  return {
    ...result,
    difference: request.isUpdate ? await updateDifference(project, wanted, host) : undefined,
    executables: result.executables?.map((each) => (options.dryRun ? each : asApproved(each))),
    diagnostics: [...result.diagnostics, ...approvalNotices],
  };
}
