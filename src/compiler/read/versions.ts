// Finds every place in a source that states a module's version.

import type { VersionPlace } from '../../model/compilation.ts';
import { unique } from '../../support/base/collections.ts';
import { type Diagnostic, type Location, locate, problem } from '../../support/base/diagnostics.ts';
import { ancestorsOf, folderOf, joinPath, nameOf, resolvePath } from '../../support/base/paths.ts';
import type { SourceTree } from '../../support/base/source-tree.ts';
import type { KeyPath } from '../../support/syntax/document.ts';
import { textAt, valueAt } from '../../support/syntax/schema.ts';
import { APM_PACKAGE } from './formats/apm.ts';
import { documentIn } from './formats/manifests.ts';
import { MARKETPLACE } from './formats/plugins.ts';
import type { ModuleRoot } from './locate/root.ts';
import { manifestPaths } from './manifests.ts';

const DESCRIPTOR_KEYS = [
  ['version'],
  ['module_version'],
  ['moduleVersion'],
  ['module', 'version'],
  ['bmod', 'version'],
];

function placesIn(tree: SourceTree, path: string, keyPaths: KeyPath[] = [['version']]): VersionPlace[] {
  const document = documentIn(tree, path);
  return keyPaths.flatMap((keys) => {
    const version = textAt(document?.data, ...keys);
    return version ? { path, keys: [...keys], version } : [];
  });
}

/** A private package may only hold the author's tools, so it counts while it has the module's version. */
function npmPlaces(tree: SourceTree, folder: string, version: string): VersionPlace[] {
  const path = joinPath(folder, 'package.json');
  const isPrivate = valueAt(documentIn(tree, path)?.data, ['private']) === true;
  return placesIn(tree, path).filter((place) => place.version === version || (!isPrivate && place.version !== '0.0.0'));
}

/** The module's entry in the marketplace: the one that it was read from, or else one for any of its folders. */
function listingPlaces(tree: SourceTree, { listing }: ModuleRoot, folders: string[]): VersionPlace[] {
  const entries = [valueAt(documentIn(tree, MARKETPLACE)?.data, ['plugins']) ?? []].flat();
  const isForFolder = (source: string): boolean =>
    source !== '' && folders.some((folder) => resolvePath('', source) === folder);
  const name = valueAt(listing, ['name']);
  const own = entries.flatMap((entry, index) =>
    (listing ? valueAt(entry, ['name']) === name : isForFolder(textAt(entry, 'source'))) ? index : [],
  );
  return own.length === 1 ? placesIn(tree, MARKETPLACE, [['plugins', ...own, 'version']]) : [];
}

/** The manifests in the folders above a module are only its own if the source has no other module. */
export function versionPlaces(
  tree: SourceTree,
  root: ModuleRoot,
  roots: ModuleRoot[],
  version: string,
): VersionPlace[] {
  const sharesFolder = roots.some((other) => other !== root && other.folder === root.folder);
  const folders = unique(roots.length === 1 ? [root.folder, ...ancestorsOf(root.folder), ''] : [root.folder]);
  return [
    ...(root.descriptor ? placesIn(tree, root.descriptor, DESCRIPTOR_KEYS) : []),
    ...folders.flatMap((folder) => [
      ...manifestPaths(tree, { folder, listing: sharesFolder ? root.listing : undefined }).flatMap((path) =>
        placesIn(tree, joinPath(folder, path)),
      ),
      ...(sharesFolder
        ? []
        : [...placesIn(tree, joinPath(folder, APM_PACKAGE.file)), ...npmPlaces(tree, folder, version)]),
    ]),
    ...listingPlaces(tree, root, folders),
  ];
}

/** The places in npm's lock that repeat the version of a package.json among `places`. */
export const npmLockPlaces = (tree: SourceTree, places: VersionPlace[]): VersionPlace[] =>
  places.flatMap(({ path }) =>
    nameOf(path) === 'package.json'
      ? placesIn(tree, joinPath(folderOf(path), 'package-lock.json'), [['version'], ['packages', '', 'version']])
      : [],
  );

const withoutBuild = (version: string): string => version.replace(/\+.*/, '');

/** The file and line at which a manifest states the version, for a diagnostic. */
export function locateVersion(tree: SourceTree, { path, keys }: VersionPlace): Location | undefined {
  const document = documentIn(tree, path);
  return document && locate(document.input, document.lineOf(keys));
}

export function versionMismatches(tree: SourceTree, places: VersionPlace[], version: string): Diagnostic[] {
  // No place has the module's version if its descriptor cannot be read, which is reported by itself.
  const source = places.find((place) => place.version === version)?.path;
  return places
    .filter((place) => source !== undefined && withoutBuild(place.version) !== withoutBuild(version))
    .map((place) =>
      problem('VERSION_MISMATCH', `This says ${place.version}, but ${source} has the version ${version}.`, {
        ...locateVersion(tree, place),
        hint: `To set them all: frostpack version ${version}`,
      }),
    );
}
