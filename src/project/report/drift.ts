// How a project's files differ from those that we wrote.

import { isCheckerFile } from '../../model/checkers.ts';
import { isSkillEntry } from '../../model/items.ts';
import {
  BACKUPS,
  BMAD,
  FILES_MANIFEST,
  isEditable,
  isToolScript,
  LOCK_FILE,
  PATCHES,
  STATE_FOLDER,
} from '../../model/layout.ts';
import type { Output } from '../../model/output.ts';
import type { Edit, FileProblem } from '../../model/results.ts';
import { ORIGINALS_FILE, originalsIn } from '../../model/stored/originals.ts';
import { TOOLS } from '../../model/tools/tools.ts';
import { compare, own, unique } from '../../support/base/collections.ts';
import { type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { HAS_MODES, hashOf, textFile } from '../../support/base/files.ts';
import { hasHash } from '../../support/base/line-ends.ts';
import { isLitter } from '../../support/base/litter.ts';
import { ancestorsOf, folderOf, relativeTo } from '../../support/base/paths.ts';
import { fileIn, filesBelow } from '../../support/disk/probe.ts';
import { ignoredAmong } from '../git.ts';
import { notInstalled } from '../locate.ts';
import { checkLockIsSettled, type Project } from '../project.ts';
import { withoutAliases } from '../state/aliases.ts';
import { lockedManifest, manifestHashes, summaryOf, vouchedManifest } from '../state/records.ts';
import { diffFiles } from '../sync/merge.ts';

const BY_UPSTREAM = [
  "bmad-method's installer set this project up.",
  { hint: 'To take it over, run `frostpack install`.' },
] as const;

/** Why a project has files without a lock, or a lock without files. */
export function halfInstalled(project: Project): Diagnostic[] {
  const summary = summaryOf(project);
  const notice = (message: string, hint: string): Diagnostic[] => [problem('PROJECT_NOTICE', message, { hint })];
  if (summary === 'upstream') return [problem('PROJECT_NOTICE', ...BY_UPSTREAM)];
  if (summary)
    return notice(`${LOCK_FILE} is missing.`, 'Restore it, or run `frostpack install` with the sources again.');
  const lacksFiles = project.lock && !fileIn(project.probe(FILES_MANIFEST));
  return lacksFiles ? notice('The lock is here, but not the record of its files.', 'Run `frostpack install`.') : [];
}

/**
 * Whether this machine's files manifest may rightly differ from the lock's: with an absolute project root, CRLF files,
 * or `--frozen` under another release.
 */
const hasOwnOutput = ({ state, lock }: Project): boolean =>
  state?.projectRoot !== undefined || (state?.standsFor !== undefined && state.standsFor === lock?.output);

/** The hashes of our scripts in `_bmad`, such as a hook runner, if a local tool may need one that the team does not. */
const localScripts = ({ state }: Project): [string, string][] =>
  Object.entries(state?.localTools ? state.files : {}).filter(([path]) => isToolScript(path));

/**
 * The expected hash of every frozen file. The lock has the hash of the files manifest, which has the hashes of the
 * other files.
 */
export function frozenHashes(project: Project): Map<string, string> {
  const { lock, state, probe } = project;
  if (summaryOf(project) === 'upstream') fail('NOT_INSTALLED', ...BY_UPSTREAM);
  checkLockIsSettled(project);
  if (!lock && !fileIn(probe(FILES_MANIFEST))) notInstalled(project.root);
  const hashes = new Map([...localScripts(project), ...manifestHashes(project)]);
  const expected = hasOwnOutput(project)
    ? state?.files[FILES_MANIFEST]
    : (lockedManifest(project) ?? lock?.output ?? vouchedManifest(project));
  return expected ? hashes.set(FILES_MANIFEST, expected) : hashes;
}

/** The files that differ from their hash, or that have lost their executable bit. */
export function problemsAmong(
  { probe, state }: Pick<Project, 'probe' | 'state'>,
  hashes: Map<string, string>,
): FileProblem[] {
  const executables = new Set(HAS_MODES ? state?.executables : []);
  const problems: FileProblem[] = [];
  for (const [path, hash] of withoutAliases(hashes, probe)) {
    const found = probe(path);
    const file = fileIn(found);
    const lacksBit = file && executables.has(path) && !file.executable && state?.files[path] === hashOf(file);
    if (!file || !hasHash(file, hash) || lacksBit)
      problems.push({ path, problem: found.kind === 'free' ? 'missing' : 'changed' });
  }
  return problems.sort((a, b) => compare(a.path, b.path));
}

/** Warns of each link or folder that stands where one of these files should be. */
export function obstacleNotices({ probe }: Project, paths: string[], consequence: string): Diagnostic[] {
  const obstacles = paths.map(probe).flatMap((found) => (found.kind === 'blocked' ? `${found.by} ${found.why}` : []));
  const hint = 'frostpack does not write or remove anything through it. Move it away, or deal with its files by hand.';
  return unique(obstacles).map((obstacle) => problem('PROJECT_NOTICE', `${obstacle}, ${consequence}.`, { hint }));
}

/** The folders of our skills in the tools' skill folders. Other skills there belong to the user. */
function skillFolders(paths: Iterable<string>): string[] {
  const parents = new Set(TOOLS.map(({ skills }) => skills));
  return [...paths]
    .filter(isSkillEntry)
    .map(folderOf)
    .filter((folder) => parents.has(folderOf(folder)));
}

/** Files among the frozen ones that we did not write. A script there could be imported by one of a module's. */
export function straysAmong({ root, probe, lock }: Project, hashes: Map<string, string>): string[] {
  const isEntered = (folder: string): boolean => folder !== STATE_FOLDER && folder !== BACKUPS;
  const isExpected = (path: string): boolean =>
    hashes.has(path) || isEditable(path) || isLitter(path) || (isCheckerFile(path) && path in (lock?.shared ?? {}));
  const skills = skillFolders(hashes.keys()).filter(
    (folder) => probe(`${folder}/SKILL.md`).real === `${folder}/SKILL.md`,
  );
  return [BMAD, ...skills]
    .flatMap((folder) => filesBelow(root, folder, isEntered))
    .filter((path) => !isExpected(path))
    .sort(compare);
}

/**
 * The strays that lie in one of our skills, apart from the new versions that wait beside an edit, and from private
 * files: those that git ignores for another reason than that it ignores their skill.
 */
export function addedToSkills(project: Project, hashes: Map<string, string>): string[] {
  const added = straysAmong(project, hashes).flatMap((path) => {
    const skill = ancestorsOf(path).find((folder) => hashes.has(`${folder}/SKILL.md`));
    if (skill === undefined || isNewVersion(path)) return [];
    return { path, entry: `${skill}/SKILL.md`, amongPatches: `${PATCHES}/${relativeTo(path, skill)}` };
  });
  const ignored = ignoredAmong(project.root, added.flatMap(Object.values));
  return added
    .filter(({ path, entry, amongPatches }) => !ignored.has(ignored.has(entry) ? amongPatches : path))
    .map(({ path }) => path);
}

export const isNewVersion = (path: string): boolean => /\.frostpack-new(\.\d+)?$/.test(path);

/** Gives each edit its diff, where our version is among the originals or in `previous`. */
export function withDiffs<Each extends Edit>(
  edits: Each[],
  hashes: Map<string, string>,
  { probe, state }: Project,
  previous?: Output,
): Each[] {
  const originalOf = originalsIn(fileIn(probe(ORIGINALS_FILE)));
  return edits.map((edit) => {
    const hash = hashes.get(edit.path);
    const versions = [
      previous?.files.get(edit.path)?.file,
      originalOf(hash ?? ''),
      originalOf(own(state?.files, edit.path) ?? ''),
    ];
    const before = edit.problem === 'added' ? textFile('') : versions.find((file) => file && hasHash(file, hash));
    const after = fileIn(probe(edit.path));
    return before && after ? { ...edit, diff: diffFiles(before, after) } : edit;
  });
}

/** Every file that is still under `_bmad`. */
export const leftovers = (root: string): string[] => filesBelow(root, BMAD);

/** Whether the lock describes other files than the last install on this machine wrote. */
export const isBehindLock = (project: Project): boolean =>
  project.state !== undefined &&
  project.lock?.output !== undefined &&
  !hasOwnOutput(project) &&
  project.state.files[FILES_MANIFEST] !== project.lock.output;
