import { createHost } from '../compiler/host.ts';
import { MANIFEST_FILE } from '../model/layout.ts';
import { guarded, type ProjectOptions } from '../model/options.ts';
import { toolsNamed } from '../model/tools/tools.ts';
import { installedProject } from '../project/locate.ts';
import { manifestChanges } from '../project/manifest/changes.ts';
import { requestFor } from '../project/manifest/request.ts';
import { lockedProject, type OpenProject } from '../project/open.ts';
import { withheldNotices } from '../project/report/approvals.ts';
import { type ToolReport, toolProblems, toolReport } from '../project/report/doctor.ts';
import { frozenHashes, problemsAmong } from '../project/report/drift.ts';
import { healthProblems } from '../project/report/health.ts';
import { viewOnDisk } from '../project/report/items.ts';
import { reviewApprovals } from '../project/state/approvals.ts';
import { keptLocal } from '../project/sync/local-tools.ts';
import { sharedPlaceOf, sharedProblems } from '../project/sync/shared/plan.ts';
import { type Diagnostic, isError, problem } from '../support/base/diagnostics.ts';
import { count, shortList } from '../support/base/text.ts';
import { hostIn, openLayered } from './open.ts';
import { buildFor } from './project-build.ts';

export interface DoctorResult {
  /** False if a tool will not load something that the project asks for. */
  ok: boolean;
  tools: ToolReport[];
  diagnostics: Diagnostic[];
}

/** What the project asks for, and has not been written or has been taken away. */
function absences(project: OpenProject, wanted: string[]): Diagnostic[] {
  const hint = 'Run `frostpack install`.';
  const changes = manifestChanges(project);
  const hashes = new Map([...wanted.map((path) => [path, ''] as const), ...frozenHashes(project)]);
  const missing = problemsAmong(project, hashes).flatMap(({ path, problem: kind }) => (kind === 'missing' ? path : []));
  return [
    ...(changes.length > 0
      ? [problem('LOCK_OUTDATED', `${MANIFEST_FILE} has changed at: ${changes.join(', ')}.`, { hint })]
      : []),
    ...(missing.length > 0
      ? [problem('DRIFT', `${count(missing.length, 'file')} missing: ${shortList(missing)}.`, { hint })]
      : []),
    ...sharedProblems(sharedPlaceOf(project)).map(({ path }) =>
      problem('DRIFT', `Our entries in ${path} were changed or removed.`, {
        file: path,
        hint: 'Run `frostpack install --force`.',
      }),
    ),
  ];
}

/** For each of the project's tools: what it will load, its listing, and why anything is missing, shadowed or off. */
export const doctor = (options: ProjectOptions = {}): Promise<DoctorResult> =>
  guarded(options, async (checked) => {
    const root = installedProject(checked);
    const host = hostIn(root, createHost(checked));
    const opened = await openLayered(root, host);
    const project = lockedProject(opened);
    const request = requestFor(project);
    const { build } = await buildFor(request, host);
    const { output, withheld } = keptLocal(root, build.output);
    const reports = toolsNamed([...request.tools, ...(request.localTools ?? [])]).map((tool) => ({
      tool,
      report: toolReport(
        project,
        tool,
        build,
        request.approved ?? [],
        request.localTools?.includes(tool.id) ? withheld : [],
      ),
    }));
    const frozen = [...build.output.files].flatMap(([path, { role }]) => (role === 'frozen' ? path : []));
    const diagnostics = [
      ...absences(opened, frozen),
      ...reports.flatMap(({ tool, report }) => toolProblems(project, tool, report)),
      ...withheldNotices(reviewApprovals(project, request, build)),
      ...output.notices.filter(({ code }) => code !== 'LISTING_FULL'),
      ...build.diagnostics.filter(({ code }) =>
        ['LEFT_OUT', 'NOT_SET_UP', 'SCRIPT_MISSING', 'PATCH_OPEN'].includes(code),
      ),
      ...healthProblems(project, { view: viewOnDisk(project), items: build.items, programs: project.state?.programs }),
    ];
    return { ok: !diagnostics.some(isError), tools: reports.map(({ report }) => report), diagnostics };
  });
