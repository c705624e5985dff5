// Follows the links in a tree that is not on disk, to the same files that a folder on disk would give.

import { groupBy, sortedUnique, unique } from './collections.ts';
import { fail } from './diagnostics.ts';
import type { File } from './files.ts';
import { inMib, LIMITS, TOO_DEEP } from './limits.ts';
import { ancestorsOf, folderOf, isAbsolutePath, isWithin, joinPath, nameOf } from './paths.ts';
import type { SourceTree } from './source-tree.ts';

/** What is at a path: a file, a link with its target as written, or something that cannot be had and why. */
export type TreeEntry = { kind: 'file' } | { kind: 'link'; target: string } | { kind: 'refused'; reason: string };

export interface LinkedListing extends Pick<SourceTree, 'refused'> {
  /** Each file's path, where it really is, and how many links lead there. */
  files: { path: string; place: string; links: number }[];
}

export const BAD_LINK = 'is a link that is broken, loops or leaves its source';

const MOST_LINKS = 40;

/** Refuses a source that has a path, or a link's target, with more folders than the limit. */
export function checkPathDepth(path: string, label: string): void {
  if (path.length > LIMITS.nesting && path.split('/').length > LIMITS.nesting + 1)
    fail('LIMIT_EXCEEDED', `In ${label}, the path that starts with ${path.slice(0, 60)} ${TOO_DEEP}.`, { file: label });
}

/** Lists `folder` of a tree. Its links may lead anywhere in the whole tree. */
export function listThroughLinks(entries: Map<string, TreeEntry>, folder: string, label: string): LinkedListing {
  for (const path of entries.keys()) checkPathDepth(path, label);
  const parents = unique(Array.from(entries.keys(), folderOf)).filter(Boolean);
  const children = groupBy(sortedUnique([...entries.keys(), ...parents, ...parents.flatMap(ancestorsOf)]), folderOf);

  /** Where a path leads from a real folder. Undefined if that is nowhere in the tree. */
  const follow = (from: string, path: string): { place: string; links: number } | undefined => {
    let place = from;
    let links = 0;
    for (let rest = path.split('/'), name = rest.shift(); name !== undefined; name = rest.shift()) {
      if (name === '..' && place === '') return undefined;
      const next = name === '..' ? folderOf(place) : joinPath(place, name === '.' ? '' : name);
      const entry = entries.get(next);
      if (entry?.kind !== 'link') place = next;
      else if (++links > MOST_LINKS || isAbsolutePath(entry.target)) return undefined;
      else {
        checkPathDepth(entry.target, label);
        rest = [...entry.target.split('/'), ...rest];
      }
    }
    return entries.has(place) || children.has(place) ? { place, links } : undefined;
  };

  const listing: LinkedListing = { files: [], refused: [] };
  let seen = 0;
  const walk = (real: string, prefix: string, above: string[], linksAbove: number): void => {
    for (const name of (children.get(real) ?? []).map(nameOf)) {
      if (++seen > LIMITS.files)
        fail('LIMIT_EXCEEDED', `${label} has more than ${LIMITS.files} files.`, { file: label });
      const path = prefix + name;
      checkPathDepth(path, label);
      const found = follow(real, name);
      const entry = found && entries.get(found.place);
      if (!found || above.some((each) => isWithin(each, found.place)))
        listing.refused.push({ path, code: 'UNSAFE_PATH', reason: BAD_LINK });
      else if (entry?.kind === 'refused') listing.refused.push({ path, code: 'UNSAFE_PATH', reason: entry.reason });
      else if (entry) listing.files.push({ path, place: found.place, links: linksAbove + found.links });
      else walk(found.place, `${path}/`, [...above, found.place], linksAbove + found.links);
    }
  };
  const start = follow('', folder)?.place;
  if (start !== undefined) walk(start, '', [start], 0);
  return listing;
}

/** A listing with the content of its files, as a source. */
export function treeFrom(
  listing: LinkedListing,
  fileAt: (place: string) => File | undefined,
  label: string,
  name: string,
): SourceTree {
  const tree: SourceTree = { label, name, files: new Map(), refused: [...listing.refused] };
  for (const { path, place } of listing.files) {
    const file = fileAt(place);
    if (file && (file.isUnread?.() || file.bytes.length <= LIMITS.fileBytes)) tree.files.set(path, file);
    else tree.refused.push({ path, code: 'LIMIT_EXCEEDED', reason: `is larger than ${inMib(LIMITS.fileBytes)}` });
  }
  return tree;
}
