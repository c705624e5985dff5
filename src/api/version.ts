// The `version` command: sets a module's version in all of its manifests.

import { isUtf8 } from 'node:buffer';
import { basename, dirname, resolve } from 'node:path';
import { editFiles } from '../author/user-files.ts';
import { createHost } from '../compiler/host.ts';
import { documentIn } from '../compiler/read/formats/manifests.ts';
import { locateVersion, npmLockPlaces } from '../compiler/read/versions.ts';
import { loadSource } from '../compiler/resolve/load.ts';
import type { ModuleReading, VersionPlace } from '../model/compilation.ts';
import { guarded, type ProjectOptions } from '../model/options.ts';
import { moduleFolderAround } from '../project/locate.ts';
import { groupBy, unique } from '../support/base/collections.ts';
import { fail, failOnErrors } from '../support/base/diagnostics.ts';
import { type File, textFile } from '../support/base/files.ts';
import { isLater, isStep, nextVersion } from '../support/base/semver.ts';
import type { SourceTree } from '../support/base/source-tree.ts';
import { shortList } from '../support/base/text.ts';
import { withWordAt } from '../support/syntax/edit/scalar.ts';
import { textAt } from '../support/syntax/schema.ts';

export interface VersionOptions extends ProjectOptions {
  /** `major`, `minor`, `patch`, or a version such as `2.0.0`. */
  to: string;
  /** The modules whose version to set. Needed if the folder holds several. */
  modules?: string[];
  /** Only says what would change. */
  dryRun?: boolean;
}

export interface VersionResult {
  directory: string;
  /** `files` are relative to `directory`. */
  modules: { code: string; previousVersion: string; version: string; files: string[] }[];
}

/** The module's folder, or for one in `src`, the folder above that, where its package.json is. */
function sourceFolder(start: string): string {
  const folder = moduleFolderAround(start) ?? start;
  return basename(folder) === 'src' ? dirname(folder) : folder;
}

function chosen(readings: ModuleReading[], wanted: string[] | undefined): ModuleReading[] {
  const codes = shortList(readings.map(({ module }) => module.code)) || 'none';
  if (!wanted?.length && readings.length !== 1)
    fail('USAGE', `Name the modules whose version to set. This folder has: ${codes}.`, { hint: 'Add --modules CODE.' });
  return wanted?.length
    ? wanted.map(
        (code) =>
          readings.find(({ module }) => module.code === code) ??
          fail('MODULE_MISSING', `There is no module "${code}" here.`, { hint: `There are: ${codes}.` }),
      )
    : readings;
}

/** Fails unless the file then reads as having the new version. */
function withVersion(file: File | undefined, place: VersionPlace, tree: SourceTree): File {
  const { path, keys, version } = place;
  const text = file && isUtf8(file.bytes) ? withWordAt(path, file.bytes.toString(), keys, version) : undefined;
  const after = textFile(text ?? '', file?.executable);
  const data = documentIn({ ...tree, files: new Map([[path, after]]) }, path)?.data;
  if (textAt(data, ...keys) === version) return after;
  const hint = 'Save the file as UTF-8 with the version as a plain value, and try again.';
  return fail('CONFIG_INVALID', 'This version cannot be edited, so nothing was written.', {
    ...locateVersion(tree, place),
    hint,
  });
}

async function runVersion(options: VersionOptions): Promise<VersionResult> {
  const { to = '' } = options;
  const next = (version: string): string =>
    nextVersion(version, to) ??
    fail('USAGE', `"${to}" is neither major, minor or patch, nor a version.`, {
      hint: 'For example: frostpack version 1.2.0',
    });
  next('0.0.0');
  const host = createHost(options);
  const directory = sourceFolder(resolve(host.cwd, options.directory ?? '.'));
  const { modules, tree } = await loadSource({ spec: { kind: 'path', path: directory } }, host);
  const plans = chosen(modules, options.modules).map(({ module, diagnostics, versions = [] }) => {
    failOnErrors(diagnostics.filter(({ file }) => file === module.descriptor?.source));
    if (versions.length === 0)
      fail('INVALID_FIELD', `No manifest of ${module.code} has a version.`, {
        file: module.descriptor?.source,
        hint: `Add one to its module.yaml or plugin.json: ${next(module.version)}`,
      });
    const version = next(module.version);
    const ahead = isStep(to) && versions.find((place) => isLater(place.version, version));
    if (ahead)
      fail('CONFIG_INVALID', `This says ${ahead.version}, so a step from ${module.version} would lower it.`, {
        ...locateVersion(tree, ahead),
        hint: `Name the version that you mean, such as: frostpack version ${next(ahead.version)}`,
      });
    const stale = [...versions, ...npmLockPlaces(tree, versions)].filter((place) => place.version !== version);
    return { module, version, places: stale.map((place) => ({ ...place, version })) };
  });
  const byFile = groupBy(
    plans.flatMap(({ places }) => places),
    ({ path }) => path,
  );
  const edits = Array.from(byFile, ([path, places]) => {
    const edit = (before: File | undefined): File =>
      places.reduce((file, place) => withVersion(file, place, tree), before ?? textFile(''));
    return [path, edit] as const;
  });
  if (!options.dryRun && edits.length > 0) await editFiles(directory, new Map(edits));
  return {
    directory,
    modules: plans.map(({ module, version, places }) => ({
      code: module.code,
      previousVersion: module.version,
      version,
      files: unique(places.map(({ path }) => path)),
    })),
  };
}

/** Sets a module's version in its descriptor, its package.json, its plugin manifests and its marketplace entry. */
export const version = (options: VersionOptions): Promise<VersionResult> => guarded(options, runVersion);
