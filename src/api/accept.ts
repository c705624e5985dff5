import { compile } from '../compiler/compile.ts';
import { isNeeded, moduleFiles, patchedFiles, unpatchedFiles } from '../compiler/emit/project/modules.ts';
import { emitProject } from '../compiler/emit/project/project.ts';
import { fromHome } from '../compiler/emit/tools/home.ts';
import { originalsOfCopies } from '../compiler/emit/tools/tools.ts';
import { createHost, type Host } from '../compiler/host.ts';
import { secrecyOf } from '../compiler/read/locate/shipping.ts';
import { type ChangeOptions, guarded } from '../model/options.ts';
import { foldersBySkill } from '../model/patches.ts';
import type { InstallResult } from '../model/results.ts';
import { installedProject, notInstalled } from '../project/locate.ts';
import { requestFor, withPatches } from '../project/manifest/request.ts';
import { homeTarget } from '../project/manifest/target.ts';
import { asLocked, type OpenProject } from '../project/open.ts';
import { reviewApprovals } from '../project/state/approvals.ts';
import { acceptanceOf, type Recompiled } from '../project/sync/accept.ts';
import { isGlobal, openHome } from '../project/sync/home.ts';
import { homePath } from '../project/sync/user-folders.ts';
import { passwordOffsets } from '../support/base/credentials.ts';
import { type Diagnostic, failOnErrors } from '../support/base/diagnostics.ts';
import { bytesAsText } from '../support/base/files.ts';
import { withLayered } from './open.ts';
import { buildFor } from './project-build.ts';
import { sync } from './sync.ts';

export interface AcceptOptions extends Omit<ChangeOptions, 'force'> {
  /** Edited files, or folders that hold them. Default: every edit. */
  paths?: string[];
}

export interface AcceptResult extends InstallResult {
  /** The edited files that were taken. */
  accepted: string[];
  /** The patches that were written, or removed because an edit undid them. */
  patches: string[];
}

async function acceptEdits(
  project: OpenProject,
  { paths = [], ...options }: AcceptOptions,
  host: Host,
): Promise<AcceptResult> {
  if (!project.lock) notInstalled(project.root);
  // Look for edits in the folders that the last install wrote to, even if environment variables name other folders now.
  const settings = isGlobal(project.root) ? openHome().settings : undefined;
  const asInstalled = settings && homeTarget(project.root, settings[0] ?? {});
  const request = { ...requestFor(project), ...asInstalled };
  const { program, diagnostics } = await compile(request, host);
  failOnErrors(diagnostics);
  const originals = originalsOfCopies(program, moduleFiles(program), request);
  const compiled: Recompiled = {
    patches: program.patches,
    skillFolders: foldersBySkill(program.items),
    output: emitProject(program, request),
    patched: patchedFiles(program),
    unpatched: unpatchedFiles(program),
    originals,
    isNeeded: (path) => isNeeded(path, program),
    secretsIn: (path, file) => passwordOffsets(bytesAsText(file)).length + (secrecyOf(path, file) ? 1 : 0),
    fromHome: (path, file) => fromHome(path, file, request.globalRoot ?? ''),
  };
  const report: Diagnostic[] = [];
  const acceptance = acceptanceOf(project, compiled, { named: paths, cwd: host.cwd }, report);
  failOnErrors(report);

  // The edits are the user's own, so an approval that holds without them goes on holding with them.
  const reviews = request.approved?.length
    ? reviewApprovals(project, request, (await buildFor(request, host)).build)
    : [];
  const given = reviews.flatMap(({ module, approval }) => (approval === 'approved' ? module : []));
  const amended = { ...withPatches(request, acceptance), approvals: { ...request.approvals, given } };
  const result = await sync(project, amended, (await buildFor(amended, host)).build, { ...options, acceptance }, host);
  return {
    ...result,
    accepted: [...acceptance.paths, ...acceptance.homePaths.map(homePath)],
    patches: [...acceptance.patches.keys()],
    diagnostics: [...report, ...result.diagnostics],
  };
}

/** Turns edits into patches under `_bmad/custom/patches`, which every later install applies. */
export const accept = (options: AcceptOptions = {}): Promise<AcceptResult> =>
  guarded(options, (checked) => {
    const host = createHost(checked);
    return withLayered(installedProject(checked), host, (project) => acceptEdits(asLocked(project), checked, host));
  });
