// Tools that only one checkout has. Nothing of theirs may turn up in a commit.

import { basename, dirname } from 'node:path';
import type { Output } from '../../model/output.ts';
import { compare, unique } from '../../support/base/collections.ts';
import { problem } from '../../support/base/diagnostics.ts';
import { bytesAsText, sha256 } from '../../support/base/files.ts';
import { ancestorsOf } from '../../support/base/paths.ts';
import type { Area } from '../../support/disk/area.ts';
import type { Operation } from '../../support/disk/operation.ts';
import { replacing } from '../../support/disk/operation.ts';
import { createProbe, wholeFolder } from '../../support/disk/probe.ts';
import { ignoreFileEditor } from '../../support/syntax/edit/blocks.ts';
import { exclusionPlace, trackedFiles } from '../git.ts';

export interface KeptLocal {
  output: Output;
  /** The paths that are this checkout's alone. */
  localPaths: string[];
  /** The team's files in which a local tool gets no entries. */
  withheld: string[];
}

/** Takes out the local entries that would change a file of the team's. */
export function keptLocal(root: string, output: Output): KeptLocal {
  const paths = unique(output.entries.flatMap(({ path, isLocal }) => (isLocal ? path : [])));
  const isTeams = (path: string): boolean =>
    output.entries.some((entry) => entry.path === path && !entry.isLocal) || trackedFiles(root, path).length > 0;
  const teams = paths.filter(isTeams);
  const hint = 'Add the tool for the whole team, without --local.';
  const notices = teams.map((path) =>
    problem('NOT_SET_UP', `${path} is the team's, so a local tool gets no entries in it.`, { hint }),
  );
  const entries = output.entries.filter(({ path, isLocal }) => !isLocal || !teams.includes(path));
  const files = [...output.files].flatMap(([path, { role }]) => (role === 'local' ? path : []));
  return {
    output: { ...output, entries, notices: [...output.notices, ...notices] },
    localPaths: [...files, ...paths.filter((path) => !teams.includes(path))],
    withheld: teams,
  };
}

/** Lists these paths in git's `info/exclude`. Worktrees share that file, so each project has a block of its own. */
export function planExclusion(root: string, paths: string[]): { area: Area; operations: Operation[] } | undefined {
  const place = exclusionPlace(root);
  if (!place) return undefined;
  const area = wholeFolder(dirname(place.file));
  const found = createProbe(area)(basename(place.file));
  const before = found.kind === 'file' ? bytesAsText(found.file) : '';
  // A skill's whole folder takes one line.
  const parts = unique(
    paths.map((path) => ancestorsOf(path).find((folder) => paths.includes(`${folder}/SKILL.md`)) ?? path),
  );
  const lines = parts.map((path) => `/${place.prefix}${path}`.replace(/[\\*?[ ]/g, '\\$&')).sort(compare);
  const name = [`frostpack-${sha256(root).slice(0, 8)}`];
  const rest = ignoreFileEditor.remove(before, name);
  const after =
    lines.length > 0 ? ignoreFileEditor.add(rest, name, Buffer.from(lines.join('\n')).toString('latin1')) : rest;
  const file = { bytes: Buffer.from(after, 'latin1'), executable: false };
  return { area, operations: after === before || found.kind === 'blocked' ? [] : [replacing(found, file)] };
}
