// `install`, and the steps that `update` and `uninstall` share with it.

import { createHost, type Host } from '../compiler/host.ts';
import type { Build } from '../model/build.ts';
import type { LayerInput } from '../model/layers.ts';
import { type ChangeOptions, guarded, type InstallOptions } from '../model/options.ts';
import type { Output } from '../model/output.ts';
import { needsNetwork } from '../model/request.ts';
import type { InstallResult } from '../model/results.ts';
import type { Difference } from '../model/survey.ts';
import { installedProject, notInstalled, projectToInstall } from '../project/locate.ts';
import { checkIsFrozen, inheritedCodes, manifestChanges, newModuleNotices } from '../project/manifest/changes.ts';
import {
  changingSources,
  namesNothing,
  requestFor,
  requirementsFor,
  withPatches,
} from '../project/manifest/request.ts';
import { versionsAsked, withoutPins } from '../project/manifest/requirements.ts';
import type { ApprovalOptions, InstallRequest } from '../project/manifest/target.ts';
import { workspacesOf } from '../project/manifest/workspaces.ts';
import { asLocked, type OpenProject, openProject } from '../project/open.ts';
import { healthProblems, trackedPersonalFiles } from '../project/report/health.ts';
import { viewAfter } from '../project/report/items.ts';
import { resultOf } from '../project/report/result.ts';
import type { Acceptance } from '../project/state/wanted.ts';
import { type Wanted, wantedFor } from '../project/state/wanted.ts';
import { applyPlan } from '../project/sync/apply.ts';
import { checkUntouched } from '../project/sync/inputs.ts';
import { type ProjectPlan, planProject } from '../project/sync/plan.ts';
import { isSameData, unlessEmpty } from '../support/base/collections.ts';
import { type Diagnostic, fail, failOnErrors, ignoreRefusal } from '../support/base/diagnostics.ts';
import { asApproved, confirmApprovals } from './confirm-approvals.ts';
import { hostIn, withLayered } from './open.ts';
import { buildFor } from './project-build.ts';
import { failInWorkspace } from './workspaces.ts';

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

/**
 * The requests that later commands will make with the new lock: a plain install, a frozen one, and this command again.
 */
function nextRequests({ root, layers }: OpenProject, options: InstallOptions, cwd: string): InstallRequest[] {
  const project = openProject(root, { ...layers.input, refreshes: false });
  const requests = [{}, { frozen: true }, options].map((each) =>
    requestFor(project, requirementsFor(project, each, cwd), each),
  );
  return requests.filter(({ requirements }) => !needsNetwork(requirements));
}

/** What an update resolves afresh: the modules in `words`, each perhaps with a version, or with none, everything. */
export interface Refresh {
  words: string[];
  latest?: boolean;
}

const codeIn = (word: string): string => word.replace(/(?<=.)@.*/, '');

function updateRequest(project: OpenProject, given: ApprovalOptions, refresh: Refresh, cwd: string): InstallRequest {
  const { installed } = project;
  const inherited = inheritedCodes(project);
  const words = refresh.words.filter((word) => !given.isWorkspace || installed.installed.has(codeIn(word)));
  // An inherited range is for its own layer to move, unless the user names the module in this very project.
  const isMoved = ([code]: [string, string]): boolean =>
    !inherited.includes(code) || (words.length > 0 && !given.isWorkspace);
  const moved = Object.entries(versionsAsked(words, refresh.latest, installed)).filter(isMoved);
  const isUntouched = words.length === 0 && refresh.words.length > 0;
  const options = { ...given, versions: { ...(!isUntouched && Object.fromEntries(moved)), ...given.versions } };
  const before = isUntouched ? installed : withoutPins(installed, words.map(codeIn));
  const request = { ...requestFor(project, requirementsFor(project, options, cwd, before), options), isUpdate: true };
  // An update may take items or modules out of a source, and the manifest has to follow.
  return manifestChanges(project).length === 0 ? changingSources(request) : request;
}

async function installIn(
  project: OpenProject,
  options: SyncOptions,
  host: Host,
  refresh?: Refresh,
): Promise<InstallResult> {
  const { root, lock, upstream } = project;
  if (refresh && !lock && !upstream && !options.isWorkspace) notInstalled(root);
  if (options.frozen) checkIsFrozen(project);
  const asked = refresh
    ? updateRequest(project, options, refresh, host.cwd)
    : requestFor(project, requirementsFor(project, options, host.cwd), options);
  const acceptance = options.markers ? await (await import('./markers.ts')).markedPatches(asked, host) : undefined;
  const request = withPatches(asked, acceptance);
  // A hit in the store returns without loading the compiler.
  const { build, link } = await buildFor(request, host);
  const result = await sync(project, request, build, { ...options, acceptance }, host);
  // A build names patches by their paths, so it does not hold once they have moved.
  const hasMoved = result.items.overrides.some(({ movedTo }) => movedTo);
  if (result.changed && !hasMoved && !options.dryRun && !options.frozen)
    link(() => nextRequests(project, options, host.cwd));
  const notices = upstream && !request.commitPersonal ? trackedPersonalFiles(root, build.output) : [];
  if (!refresh) return { ...result, diagnostics: [...notices, ...result.diagnostics] };

  const { laterReleases } = await import('../compiler/resolve/outdated.ts');
  const inherited = inheritedCodes(project);
  const modules = build.modules.filter(({ code }) => !inherited.includes(code));
  notices.push(...(await laterReleases({ ...build, modules }, request, host)), ...newModuleNotices(project, build));
  return { ...result, diagnostics: [...notices, ...result.diagnostics] };
}

/** The options that also hold for a project's workspaces. Those that edit a manifest reach them as a layer. */
function forWorkspace(options: InstallOptions): ApprovalOptions {
  const { dryRun, diff, force, frozen, strict, markers, approve, reapprove, onRemoval, onApproval } = options;
  return { dryRun, diff, force, frozen, strict, markers, approve, reapprove, onRemoval, onApproval, isWorkspace: true };
}

/** Installs in a project, and then in each of its workspaces. Each is a transaction of its own. */
export async function runInstall(options: InstallOptions, host: Host, refresh?: Refresh): Promise<InstallResult> {
  const notices: Diagnostic[] = [];
  const root = refresh ? installedProject(options) : projectToInstall(options, notices);
  const refreshes = refresh?.words.length === 0;
  let folders: string[] = [];
  const layers: LayerInput = { refreshes };
  const onPlanned = (planned: LayerInput['planned']): void => {
    layers.planned = planned;
  };
  const atRoot = (project: OpenProject): Promise<InstallResult> => {
    folders = workspacesOf(project);
    return installIn(project, { ...options, onPlanned }, host, refresh);
  };
  const result = await withLayered(root, host, atRoot, { imports: namesNothing(options), refreshes });
  const workspaces: InstallResult[] = [];
  for (const folder of folders) {
    const there = hostIn(folder, host);
    const work = (project: OpenProject): Promise<InstallResult> =>
      installIn(project, forWorkspace(options), there, refresh);
    workspaces.push(await withLayered(folder, there, work, layers).catch(failInWorkspace(root, folder)));
  }
  return { ...result, workspaces: unlessEmpty(workspaces), diagnostics: [...notices, ...result.diagnostics] };
}

/** Makes a project's lock and files match its manifest, after adding to that the sources and modules that are named. */
export const install = (options: InstallOptions = {}): Promise<InstallResult> =>
  guarded(options, (checked) => runInstall(checked, createHost(checked)));
