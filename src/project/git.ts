// What a project's git repository knows.

import { resolve } from 'node:path';
import { conflictSides } from '../support/base/conflicts.ts';
import { attempt, fail } from '../support/base/diagnostics.ts';
import type { File } from '../support/base/files.ts';
import { textFile } from '../support/base/files.ts';
import type { Sides } from '../support/base/three-way.ts';
import { askGit, repositoryAround } from '../support/disk/git.ts';
import { decodedText } from '../support/syntax/decode.ts';

/** The files below a folder that git tracks. None if there is no repository, or no git. */
export const trackedFiles = (root: string, folder: string): string[] =>
  String(askGit(['ls-files', '-z', '--', folder], root) ?? '')
    .split('\0')
    .filter(Boolean);

/** Those of the paths that git's rules ignore. None if there is no repository, or no git. */
export function ignoredAmong(root: string, paths: string[]): Set<string> {
  const output = paths.length > 0 && askGit(['check-ignore', '-z', '--no-index', '--stdin'], root, paths.join('\0'));
  return new Set(output ? String(output).split('\0') : []);
}

const STAGES = { base: 1, ours: 2, theirs: 3 };

/** One version of a file that a merge has left in conflict. */
function unmergedVersion(root: string, path: string, side: keyof typeof STAGES): File | undefined {
  const bytes = askGit(['cat-file', 'blob', `:${STAGES[side]}:./${path}`], root);
  return bytes && { bytes, executable: false };
}

/** The versions of a file with conflict markers. During a merge git has all three. Afterwards, the markers tell of two. */
export function sidesOf<Value>(root: string, path: string, file: File, parse: (side: File) => Value): Sides<Value> {
  const [base, ours, theirs] = (['base', 'ours', 'theirs'] as const).map((side) => {
    const version = unmergedVersion(root, path, side);
    return version && attempt(() => parse(version));
  });
  if (ours && theirs) return { base, ours, theirs };
  const [ourText, theirText] = conflictSides(decodedText(file));
  return { ours: parse(textFile(ourText)), theirs: parse(textFile(theirText)) };
}

/** The file of ignore rules that only this checkout has, and the project's path from the repository's top. */
export function exclusionPlace(root: string): { file: string; prefix: string } | undefined {
  const output = askGit(['rev-parse', '--git-path', 'info/exclude', '--show-prefix'], root);
  const [file, prefix = ''] = String(output ?? '').split('\n');
  return file ? { file: resolve(root, file), prefix } : undefined;
}

/** A project's file as a commit has it. Undefined if it has none. */
export function fileAtRef(root: string, ref: string, path: string): File | undefined {
  const commit = askGit(['rev-parse', '--verify', '--quiet', '--end-of-options', `${ref}^{commit}`], root);
  if (!commit)
    fail('USAGE', `git knows no commit "${ref}" in ${root}.`, {
      hint: 'Name a commit, a branch or a tag of this repository.',
    });
  const bytes = askGit(['cat-file', 'blob', `${String(commit).trim()}:./${path}`], root);
  return bytes && { bytes, executable: false };
}

/** The top of the repository that a project is in, or else the project itself. */
export const repositoryOf = (root: string): string => repositoryAround(root) ?? root;
