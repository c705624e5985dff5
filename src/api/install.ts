// `install`, and `update`, which is an install that resolves afresh.

import { createHost, type Host } from '../compiler/host.ts';
import type { LayerInput } from '../model/layers.ts';
import { guarded, type InstallOptions } from '../model/options.ts';
import { needsNetwork } from '../model/request.ts';
import type { InstallResult } from '../model/results.ts';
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
import { type OpenProject, openProject } from '../project/open.ts';
import { trackedPersonalFiles } from '../project/report/health.ts';
import { unlessEmpty } from '../support/base/collections.ts';
import type { Diagnostic } from '../support/base/diagnostics.ts';
import { hostIn, withLayered } from './open.ts';
import { buildFor } from './project-build.ts';
import { type SyncOptions, sync } from './sync.ts';
import { failInWorkspace } from './workspaces.ts';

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
