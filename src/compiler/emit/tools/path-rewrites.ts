// Fixes relative paths that would break in a tool's copy of a file. Paths in prompts are rewritten to lead to `_bmad`.
// Scripts are never changed, so a script that needs nearby files is called at its place in `_bmad`.

import { unescape as unescapeUrl } from 'node:querystring';
import type { Program, Reference } from '../../../model/program.ts';
import { FROM_SKILL_FOLDER, SKILL_ROOT } from '../../../model/relocate.ts';
import { once } from '../../../support/base/collections.ts';
import {
  ancestorsOf,
  filesByFolder,
  folderOf,
  isAbsolutePath,
  isAsset,
  isCode,
  isWithin,
  relativeTo,
  resolvePath,
  topOf,
} from '../../../support/base/paths.ts';
import { isHidden } from '../../read/locate/content-paths.ts';

/** The parts of a module that a tool gets a copy of: a folder or a file in `_bmad`, and its place in the tool's folder. */
export type Placements = Map<string, string>;

const partOf = (path: string, placements: Placements): string | undefined =>
  [path, ...ancestorsOf(path)].find((each) => placements.has(each));

export function placeOf(path: string, placements: Placements): string | undefined {
  const part = partOf(path, placements);
  return part === undefined ? undefined : placements.get(part) + path.slice(part.length);
}

/** A reference's relative path, taken apart. */
interface RelativePath {
  /** The variable for the skill's folder that it starts with, if any. */
  prefix: string;
  /** The file or folder in `_bmad` that it names. */
  target: string;
  /** The folder that it starts from in the copy. */
  start: string;
  worksInCopy: boolean;
}

function relativePathOf({ from, to, mention }: Reference, placements: Placements): RelativePath | undefined {
  const part = partOf(from, placements);
  if (part === undefined || !mention?.text.includes('/')) return undefined;
  const [, inSkill] = FROM_SKILL_FOLDER.exec(mention.text) ?? [];
  const path = inSkill ?? unescapeUrl(mention.text);
  const prefix = inSkill ? mention.text.slice(0, -inSkill.length) : '';
  const bases = [
    ...(inSkill ? [] : [{ base: folderOf(from), start: folderOf(placeOf(from, placements) ?? '') }]),
    { base: part, start: placements.get(part) ?? '' },
  ];
  for (const { base, start } of bases) {
    const target = resolvePath(base, path);
    if (target === undefined || !isWithin(to, target)) continue;
    const inCopy = resolvePath(start, path);
    return { prefix, target, start, worksInCopy: inCopy !== undefined && inCopy === placeOf(target, placements) };
  }
  return undefined;
}

const keepsBytes = (path: string): boolean => isCode(path) || isAsset(path);

/** The references of scripts and assets that lead nowhere from their copies. */
function brokenReferences({ references }: Program, placements: Placements): Reference[] {
  const isBroken = (reference: Reference): boolean =>
    relativePathOf(reference, placements)?.worksInCopy === false ||
    (isCode(reference.from) && placeOf(reference.to, placements) === undefined);
  return references.filter(
    (each) => each.mention && keepsBytes(each.from) && partOf(each.from, placements) && isBroken(each),
  );
}

/** The skills with a script that only works in `_bmad`. Scripts call each other, so that holds for all of theirs. */
export const tiedSkills = (program: Program, placements: Placements): Set<string | undefined> =>
  new Set(brokenReferences(program, placements).flatMap(({ from }) => (isCode(from) ? partOf(from, placements) : [])));

/** The prompt `from` names the file or folder `to` as `written`. A tool's copy of it says `replacement` instead. */
export interface PathRewrite {
  from: string;
  to: string;
  written: string;
  replacement: string;
}

/** Spells a path so that it leads from the copy to its target in `_bmad`. */
function spelledFromCopy(
  { prefix, start, target }: Omit<RelativePath, 'worksInCopy'>,
  written: string,
  way: string,
): string {
  const toFolder = '../'.repeat(start.split('/').filter(Boolean).length);
  const path = (written.includes('%') ? encodeURI(target) : target) + (written.endsWith('/') ? '/' : '');
  return `${isAbsolutePath(way) ? '' : prefix + toFolder}${way}/${path}`;
}

function referenceRewrites(program: Program, placements: Placements, way: string): PathRewrite[] {
  const tied = tiedSkills(program, placements);
  return program.references.flatMap((reference) => {
    const { from, to, mention } = reference;
    const path = keepsBytes(from) ? undefined : relativePathOf(reference, placements);
    const isTied = isCode(to) && tied.has(partOf(to, placements));
    if (!path || !mention || (path.worksInCopy && !isTied)) return [];
    return { from, to, written: mention.text, replacement: spelledFromCopy(path, mention.text, way) };
  });
}

/**
 * Rewrites the paths that climb from the skill's variable to a folder of the module outside its skills. References miss
 * those that end at the module's top or in a placeholder.
 */
function folderRewrites({ files }: Program, placements: Placements, way: string): PathRewrite[] {
  const folders = once(() => filesByFolder(files.keys()));
  return [...files].flatMap(([from, { mentions }]) =>
    mentions.flatMap(({ text: written, means = written }) => {
      const skill = means.startsWith(`${SKILL_ROOT}/../..`) ? partOf(from, placements) : undefined;
      // A skill that its author keeps in a tool's folder climbs to the project, and so does its copy.
      if (skill === undefined || isHidden(skill)) return [];
      const to = resolvePath(skill, relativeTo(means, SKILL_ROOT)) ?? '';
      if (topOf(to) !== topOf(skill) || !folders().has(to) || isWithin(to, folderOf(skill))) return [];
      const [, path = ''] = FROM_SKILL_FOLDER.exec(written) ?? [];
      const prefix = written.slice(0, -path.length);
      const parts = { prefix, start: placements.get(skill) ?? '', target: resolvePath(skill, path) ?? to };
      return { from, to, written, replacement: spelledFromCopy(parts, written, way) };
    }),
  );
}

/** Works out the path rewrites for one tool's folder. `way` is the relative path from that folder to `_bmad`. */
export const pathRewritesFor = (program: Program, placements: Placements, way: string): PathRewrite[] => [
  ...referenceRewrites(program, placements, way),
  ...folderRewrites(program, placements, way),
];

/** The broken references that no rewrite fixes. */
export function unmendedReferences(program: Program, placements: Placements): Reference[] {
  const broken = brokenReferences(program, placements);
  if (broken.length === 0) return [];
  const calls = referenceRewrites(program, placements, '').filter(({ to }) => isCode(to));
  const mended = new Set(calls.map(({ to }) => partOf(to, placements)));
  return broken.filter(({ from }) => !isCode(from) || !mended.has(partOf(from, placements)));
}
