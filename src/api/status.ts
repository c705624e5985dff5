import { createHost } from '../compiler/host.ts';
import { FILES_MANIFEST, isEditable, isPersonal, LOCK_FILE, MANIFEST_FILE } from '../model/layout.ts';
import { guarded, type ProjectOptions } from '../model/options.ts';
import { narrowedTo } from '../model/request.ts';
import type { Edit } from '../model/results.ts';
import type { Lock } from '../model/stored/lock.ts';
import { installedProject } from '../project/locate.ts';
import { manifestChanges } from '../project/manifest/changes.ts';
import type { OpenProject } from '../project/open.ts';
import { openProject, recoverProject } from '../project/open.ts';
import type { Project } from '../project/project.ts';
import {
  addedToSkills,
  frozenHashes,
  halfInstalled,
  isBehindLock,
  problemsAmong,
  withDiffs,
} from '../project/report/drift.ts';
import { healthProblems } from '../project/report/health.ts';
import { listedItems, viewOnDisk } from '../project/report/items.ts';
import { setupNotices } from '../project/report/upstream-setup.ts';
import { lockedManifest, manifestHashes, vouchedManifest } from '../project/state/records.ts';
import { isGlobal, movedFolderNotices, problemsElsewhere } from '../project/sync/home.ts';
import { waitingVersion } from '../project/sync/planner.ts';
import { own } from '../support/base/collections.ts';
import { type Diagnostic, ignoreRefusal, problem } from '../support/base/diagnostics.ts';
import { previousOutput } from './sync.ts';

export interface StatusOptions extends ProjectOptions {
  /** Gives each edit a `diff`. */
  diff?: boolean;
}

export interface StatusResult {
  directory: string;
  installed: boolean;
  modules: {
    code: string;
    version: string;
    source: string;
    /** For a module from a repository. */
    commit?: string;
    /** The items that are selected from its source, unless all are. */
    selected?: string[];
    /** Its approved powers, as the lock lists them. */
    powers?: string[];
  }[];
  tools: string[];
  /** The tools that only this checkout has. */
  localTools?: string[];
  edits: Edit[];
  diagnostics: Diagnostic[];
}

async function editsIn(project: Project, options: StatusOptions): Promise<Edit[]> {
  const personal = Object.entries(project.state?.files ?? {}).filter(([path]) => isPersonal(path));
  const left = Object.entries(project.state?.left ?? {}).filter(([path]) => viewOnDisk(project)(path));
  // After a pull, git-ignored files still have the old version. Compare them with their own records, so that they do
  // not show as edits.
  const isIgnoredAndBehind = isBehindLock(project) && !lockedManifest(project) && vouchedManifest(project);
  const frozen = isIgnoredAndBehind ? manifestHashes(project) : frozenHashes(project);
  // Without the files manifest, this machine's state still tells which files were edited.
  const written = viewOnDisk(project)(FILES_MANIFEST) ? [] : Object.entries(project.state?.files ?? {});
  const hashes = new Map([...written.filter(([path]) => !isEditable(path)), ...left, ...personal, ...frozen]);
  const added = addedToSkills(project, new Map([...Object.entries(project.state?.files ?? {}), ...hashes])).map(
    (path): Edit => ({ path, problem: 'added' }),
  );
  const edits = [...problemsAmong(project, hashes), ...added].map((edit) => ({
    ...edit,
    clash: waitingVersion(edit.path, project.probe),
    retired: left.some(([path]) => path === edit.path) || undefined,
  }));
  if (!options.diff) return edits;
  // A fresh clone has no stored originals to diff against, so they have to be compiled.
  const lacksOriginals = !project.state && edits.some((edit) => edit.problem === 'changed');
  const previous = lacksOriginals
    ? await previousOutput(openProject(project.root), createHost(options)).catch(ignoreRefusal)
    : undefined;
  return withDiffs(edits, hashes, project, previous);
}

/** Whether the manifest was edited, or a pull brought a lock, and no install has followed. */
function pendingInstall(project: OpenProject): Diagnostic[] {
  const changes = manifestChanges(project);
  const hint = `Run \`frostpack install${isGlobal(project.root) ? ' --global' : ''}\`.`;
  if (changes.length > 0)
    return [problem('PROJECT_NOTICE', `${MANIFEST_FILE} has changed at: ${changes.join(', ')}.`, { hint })];
  return isBehindLock(project)
    ? [problem('PROJECT_NOTICE', `${LOCK_FILE} has changed since the last install here.`, { hint })]
    : [];
}

const pinned = ({
  resolved,
  integrity,
  select,
}: Lock['sources'][string] = {}): { commit?: string; selected?: string[] } => ({
  ...(integrity && resolved && /^[0-9a-f]{40,}$/.test(resolved) && { commit: resolved }),
  ...(narrowedTo(select) && { selected: select }),
});

/** What is installed, and what the user has edited. */
export async function status(options: StatusOptions = {}): Promise<StatusResult> {
  return guarded(options, async (checked) => {
    const directory = installedProject(checked);
    const notices = await recoverProject(directory);
    const project = openProject(directory);
    const { lock } = project;
    const view = viewOnDisk(project);
    const behind = pendingInstall(project);
    const edits = lock ? [...(await editsIn(project, checked)), ...problemsElsewhere(project, checked.diff)] : [];
    return {
      directory,
      installed: lock !== undefined,
      modules: Object.entries(lock?.modules ?? {}).map(([code, { version, source, powers }]) => ({
        code,
        version,
        source,
        ...pinned(own(lock?.sources, source)),
        ...(powers && { powers }),
      })),
      tools: lock?.tools ?? [],
      localTools: project.state?.localTools,
      edits,
      diagnostics: [
        ...notices,
        ...setupNotices(project, edits),
        ...halfInstalled(project),
        ...behind,
        ...movedFolderNotices(project),
        ...(lock ? healthProblems(project, { view, items: listedItems(view), programs: project.state?.programs }) : []),
      ],
    };
  });
}
