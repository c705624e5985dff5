import type { Host } from '../compiler/host.ts';
import { createHost } from '../compiler/host.ts';
import type { ChangeOptions } from '../model/options.ts';
import { guarded } from '../model/options.ts';
import type { InstallResult } from '../model/results.ts';
import { installedProject, notInstalled } from '../project/locate.ts';
import { requestFor } from '../project/manifest/request.ts';
import { checkInstalled } from '../project/manifest/requirements.ts';
import type { OpenProject } from '../project/open.ts';
import { asLocked } from '../project/open.ts';
import { withLayered } from './open.ts';
import { buildFor } from './project-build.ts';
import { sync } from './sync.ts';

export interface ApproveOptions extends Omit<ChangeOptions, 'force'> {
  /** Module codes. With none, nothing changes, and the result's `executables` say what there is to approve. */
  modules?: string[];
  /** Revokes the approval of these modules instead. */
  revoke?: boolean;
}

async function changeApprovals(
  project: OpenProject,
  { modules = [], revoke, ...given }: ApproveOptions,
  host: Host,
): Promise<InstallResult> {
  if (!project.lock) notInstalled(project.root);
  checkInstalled(modules, project.installed);
  const options = { ...given, dryRun: given.dryRun || modules.length === 0 };
  const request = requestFor(project, undefined, revoke ? { revoke: modules } : { approve: modules });
  return sync(project, request, (await buildFor(request, host)).build, options, host);
}

/** Turns on the powers of some modules in the project's tools. A later command that would change them stops. */
export const approve = (options: ApproveOptions = {}): Promise<InstallResult> =>
  guarded(options, (checked) => {
    const host = createHost(checked);
    return withLayered(installedProject(checked), host, (project) => changeApprovals(asLocked(project), checked, host));
  });
