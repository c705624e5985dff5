// Edits become patches.

import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { BMAD } from '../../model/layout.ts';
import type { Content, Output } from '../../model/output.ts';
import { patchPathFor } from '../../model/patches.ts';
import type { Patch } from '../../model/program.ts';
import { type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { type File, type FileMap, isBinary } from '../../support/base/files.ts';
import { isBelow } from '../../support/base/host-paths.ts';
import { hasHash, linesText } from '../../support/base/line-ends.ts';
import { ancestorsOf, folderOf, isAsset, isInside, relativeTo } from '../../support/base/paths.ts';
import { destinationOf } from '../../support/disk/files.ts';
import { fileIn, type Probe } from '../../support/disk/probe.ts';
import { shippedForm } from '../../support/syntax/decode.ts';
import { patchBetween, wholeFilePatch } from '../../support/syntax/patch.ts';
import type { Project } from '../project.ts';
import { addedToSkills, frozenHashes, problemsAmong } from '../report/drift.ts';
import type { Acceptance } from '../state/wanted.ts';
import { withEdit } from './carry-edit.ts';
import { isGlobal, openHome } from './home.ts';
import { mergeFiles } from './merge.ts';
import { waitingVersion } from './planner.ts';
import { sharedProblems } from './shared/plan.ts';
import { homePath } from './user-folders.ts';

/** The project's lock, compiled again. */
export interface Recompiled {
  patches: Patch[];
  /** By name: each skill's folder below `_bmad`. */
  skillFolders: Map<string, string>;
  output: Output;
  /** The modules' files by path below `_bmad`, with the team's patches and without. Both keep their conditions. */
  patched: FileMap;
  unpatched: FileMap;
  /** Maps the path of a copy in a tool's folder to the original's path below `_bmad`. */
  originals: Map<string, string>;
  /** The files below `_bmad` that no patch may delete. */
  isNeeded: (path: string) => boolean;
  /** Counts a file's passwords in addresses, and one more if it is private as a whole or holds a key. */
  secretsIn: (path: string, file: File) => number;
  /** Gives a file in a tool's user folder without what ties it to this machine. */
  fromHome: (path: string, file: File) => File;
}

interface Obstacle {
  why: string;
  hint: string;
}

const OBSTACLES = {
  deleted: {
    why: 'is deleted',
    hint: 'To go without a skill: frostpack uninstall NAME. To get the file back: frostpack install',
  },
  generated: {
    why: 'is generated',
    hint: 'Edit the file that it points to, or change the answer with --set. To undo the edit: frostpack install --force',
  },
  adapted: {
    why: 'has an edit to words that we wrote for this tool',
    hint: 'Make that edit in the original under _bmad. To undo it here: frostpack install --force',
  },
  binary: {
    why: 'is not text',
    hint: 'Put your version in a module of your own. To undo the edit: frostpack install --force',
  },
  clash: {
    why: 'has a new version waiting beside it',
    hint: 'Take what you want from that file, and delete it first.',
  },
  secret: { why: 'may hold a secret', hint: 'A patch is committed, so keep the secret elsewhere.' },
  shared: {
    why: 'is a file that you edit too',
    hint: 'Change the entry in its module. To undo the edit: frostpack install --global --force',
  },
  stale: { why: 'has changed in its source', hint: 'Run `frostpack install` first, which merges your edit.' },
  rival: { why: 'has an edit that clashes with one in another copy', hint: 'Make the copies agree, or name only one.' },
} satisfies Record<string, Obstacle>;

/** A file of ours that is not as we wrote it. */
interface EditedFile {
  /** The file's path in its area, its absolute path, and the path that messages show. */
  path: string;
  absolute: string;
  shown: string;
  isInHome: boolean;
  probe: Probe;
  /** The hash that we recorded. Absent for a shared file. */
  hash?: string;
  written?: File;
  /** For a file that the user has added to a skill: where it belongs below `_bmad`. */
  addedAs?: string;
}

/** The folder of the skill that a file lies in, in the project and below `_bmad`. */
function skillAround(path: string, { skillFolders, originals }: Recompiled): [string, string] | undefined {
  const folders = new Set(skillFolders.values());
  const places = ancestorsOf(path).map((folder): [string, string] => [
    folder,
    isInside(folder, BMAD) ? relativeTo(folder, BMAD) : folderOf(originals.get(`${folder}/SKILL.md`) ?? ''),
  ]);
  return places.find(([, original]) => folders.has(original));
}

function editedFiles(project: Project, compiled: Recompiled): EditedFile[] {
  const { output } = compiled;
  const listed =
    (place: Pick<Project, 'root' | 'probe'>, hashes: Map<string, string>, content: Content | undefined) =>
    ({ path }: { path: string }): EditedFile => ({
      path,
      absolute: resolve(destinationOf(place.root) ?? place.root, path),
      shown: place === project ? path : homePath(path),
      isInHome: place !== project,
      probe: place.probe,
      hash: hashes.get(path),
      written: content?.files.get(path)?.file,
    });
  const hashes = frozenHashes(project);
  const listedHere = listed(project, hashes, output);
  const added = addedToSkills(project, hashes).flatMap((path) => {
    const [folder, original] = skillAround(path, compiled) ?? [];
    return folder ? { ...listedHere({ path }), addedAs: `${original}/${relativeTo(path, folder)}` } : [];
  });
  const inProject = [...problemsAmong(project, hashes).map(listedHere), ...added];
  if (!isGlobal(project.root)) return inProject;
  const home = openHome();
  const inHome = [...problemsAmong(home, home.files), ...sharedProblems(home)];
  return [...inProject, ...inHome.map(listed(home, home.files, output.home))];
}

/** The absolute paths that a name from the user may mean: relative to the current folder, or as `status` prints it. */
function placesNamed(name: string, root: string, cwd: string): string[] {
  const starts = isBelow(cwd, root) ? [cwd] : [root, ...(isGlobal(root) ? [cwd] : [])];
  const paths = starts.map((start) => resolve(start, name.replace(/^~(?=\/)/, homedir)));
  return paths.flatMap((path) => [path, destinationOf(path) ?? path]);
}

/** Undefined if the file is as its module has it. */
function patchFor(path: string, before: File | undefined, after: File | undefined): File | undefined {
  if (!before) return after && wholeFilePatch(path, 'adds', after);
  if (!after) return wholeFilePatch(path, 'deletes', before);
  return linesText(before) === linesText(after) ? undefined : patchBetween(path, before, after);
}

/** `named` are files or folders; with none, every edit counts. One that cannot be a patch is an error if it was named, and else a warning. */
export function acceptanceOf(
  project: Project,
  compiled: Recompiled,
  { named, cwd }: { named: string[]; cwd: string },
  report: Diagnostic[],
): Acceptance {
  /** By path below `_bmad`: each file as the user wants it. Undefined if it is to go. */
  const edited = new Map<string, File | undefined>();
  const takeAdded = (path: string, original: string, found: File | undefined): Obstacle | undefined => {
    const mine = found && shippedForm(path, found, [], isAsset(path)).file;
    if (!mine || isBinary(mine)) return OBSTACLES.binary;
    if (compiled.secretsIn(path, mine) > 0) return OBSTACLES.secret;
    const other = edited.get(original) ?? compiled.patched.get(original);
    if (other && linesText(other) !== linesText(mine)) return OBSTACLES.rival;
    edited.set(original, mine);
    return undefined;
  };
  // A file counts as deleted on purpose only while the rest of its skill is there.
  const takeDeleted = ({ path, probe, isInHome }: EditedFile, original: string): Obstacle | undefined => {
    const [folder] = (!isInHome && probe(path).kind === 'free' && skillAround(path, compiled)) || [];
    const isInLivingSkill = folder !== undefined && fileIn(probe(`${folder}/SKILL.md`)) !== undefined;
    if (!isInLivingSkill || !compiled.patched.has(original) || compiled.isNeeded(original)) return OBSTACLES.deleted;
    if (edited.get(original)) return OBSTACLES.rival;
    edited.set(original, undefined);
    return undefined;
  };
  const take = (edit: EditedFile): Obstacle | undefined => {
    const { path, probe, hash, written, isInHome, addedAs } = edit;
    const found = fileIn(probe(path));
    if (addedAs) return takeAdded(path, addedAs, found);
    if (hash === undefined) return OBSTACLES.shared;
    const original = isInside(path, BMAD) ? relativeTo(path, BMAD) : (compiled.originals.get(path) ?? '');
    if (!found) return takeDeleted(edit, original);
    if (edited.has(original) && !edited.get(original)) return OBSTACLES.rival;
    const base = compiled.patched.get(original);
    if (!base || !written) return OBSTACLES.generated;
    if (waitingVersion(path, probe)) return OBSTACLES.clash;
    if (!hasHash(written, hash)) return OBSTACLES.stale;
    // An editor's byte order mark or encoding is no part of the edit.
    const mine = shippedForm(path, found, [], isAsset(path)).file;
    if (isBinary(mine) || isBinary(written)) return OBSTACLES.binary;
    if (compiled.secretsIn(path, mine) > compiled.secretsIn(path, written)) return OBSTACLES.secret;
    // A tool's copy may have other paths in its text than the original, so the edit is carried over as a diff.
    const portable = (file: File): File => (isInHome ? compiled.fromHome(path, file) : file);
    const wanted = withEdit(original, base, portable(written), portable(mine));
    if (!wanted) return OBSTACLES.adapted;
    const other = edited.get(original);
    const merged = other ? mergeFiles(wanted, base, other) : wanted;
    if (merged) edited.set(original, merged);
    return merged ? undefined : OBSTACLES.rival;
  };

  const all = editedFiles(project, compiled);
  const places = named.flatMap((name) => {
    const found = placesNamed(name, project.root, cwd).filter((place) =>
      all.some(({ absolute }) => isBelow(absolute, place)),
    );
    const hint = 'To see the edits: frostpack status';
    return found.length > 0 ? found : fail('USAGE', `No file that we wrote has an edit at ${name}.`, { hint });
  });
  const taken: EditedFile[] = [];
  for (const edit of all.filter(
    ({ absolute }) => named.length === 0 || places.some((place) => isBelow(absolute, place)),
  )) {
    const obstacle = take(edit);
    if (!obstacle) taken.push(edit);
    else {
      const { shown: file, absolute } = edit;
      const refusal = problem('DRIFT', `${file} ${obstacle.why}, so it cannot be accepted.`, {
        file,
        hint: obstacle.hint,
      });
      report.push({
        ...refusal,
        severity: places.includes(absolute) || obstacle === OBSTACLES.rival ? 'error' : 'warning',
      });
    }
  }
  const patches = Array.from(edited, ([path, after]): [string, File | undefined] => {
    const place =
      compiled.patches.find(({ target }) => target === path)?.source ?? patchPathFor(path, compiled.skillFolders);
    return [place, patchFor(path, compiled.unpatched.get(path), after)];
  });
  const pathsWhere = (inHome: boolean): string[] =>
    taken.flatMap(({ path, isInHome }) => (isInHome === inHome ? path : []));
  return { paths: pathsWhere(false), homePaths: pathsWhere(true), patches: new Map(patches) };
}
