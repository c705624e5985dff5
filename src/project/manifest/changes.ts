// Compares the manifest with the lock.

import type { Build } from '../../model/build.ts';
import { LOCK_FILE, MANIFEST_FILE } from '../../model/layout.ts';
import { isSameList } from '../../model/manifest.ts';
import { formatSpec, isSameSource, shortSpec } from '../../model/spec.ts';
import { toolsNamed } from '../../model/tools/tools.ts';
import { isSameData } from '../../support/base/collections.ts';
import { type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { shortList } from '../../support/base/text.ts';
import type { OpenProject } from '../open.ts';
import { checkLockIsSettled } from '../project.ts';
import { changedEntries, recordFor } from './declared.ts';
import { inheritedEntries } from './inherit.ts';
import { lockedRequirements } from './requirements.ts';
import { specOfEntry } from './words.ts';

/** Where the manifest asks for something other than the lock has. */
export function manifestChanges(project: OpenProject): string[] {
  const { lock, manifest, manifestFile } = project;
  if (!lock || !manifestFile) return [];
  if (manifestFile.isInConflict) return ["git's conflict markers"];
  const tools = toolsNamed(manifest.tools ?? []).map(({ id }) => id);
  return [
    ...(isSameData(project.layers.baselines, lock.baselines) && project.layers.missing.length === 0 ? [] : ['extends']),
    ...changedEntries(manifest.sources ?? [], project, lockedRequirements(project)),
    ...(isSameList(tools, lock.tools) ? [] : ['tools']),
    ...(isSameData(manifest.answers ?? {}, lock.manifest.answers ?? {}) ? [] : ['answers']),
    ...((manifest.generated ?? 'commit') === (lock.manifest.generated ?? 'commit') ? [] : ['generated']),
    ...(isSameData(manifest.listing, lock.manifest.listing) ? [] : ['listing']),
  ];
}

/** Fails unless the lock exists and matches the manifest. For commands that may write neither file. */
export function checkIsFrozen(project: OpenProject): void {
  if (!project.lock) fail('LOCK_OUTDATED', `There is no ${LOCK_FILE} in ${project.root}.`);
  checkLockIsSettled(project);
  const changes = manifestChanges(project);
  if (changes.length === 0) return;
  fail('LOCK_OUTDATED', `${MANIFEST_FILE} differs from ${LOCK_FILE} at: ${changes.join(', ')}.`, {
    file: MANIFEST_FILE,
    hint: 'Run `frostpack install`, and commit both files.',
  });
}

/** The modules that come from inherited entries. Their ranges are for the layer that lists them to change. */
export function inheritedCodes({ lock, layers, manifestFile, root }: OpenProject): string[] {
  const entries = inheritedEntries(
    layers.inherited.sources ?? [],
    layers.inherited,
    manifestFile?.manifest ?? {},
    root,
  );
  return entries.flatMap((entry) => recordFor(entry, lock)?.codes ?? []);
}

/**
 * Names the modules that a source has gained, if the manifest took that source whole. An update adds no module, so the
 * entry lists the earlier ones from then on.
 */
export function newModuleNotices(project: OpenProject, { sources, modules }: Build): Diagnostic[] {
  const wholeSpecs = (project.manifest.sources ?? []).flatMap((entry) =>
    entry.modules ? [] : (specOfEntry(entry, project) ?? []),
  );
  return sources.flatMap(({ spec, implied }) => {
    const isWhole = wholeSpecs.some((each) => isSameSource(each, spec));
    const codes = implied.filter((code) => code !== 'core' && !modules.some((module) => module.code === code));
    if (!isWhole || codes.length === 0) return [];
    const message = `New in ${shortSpec(formatSpec(spec, project.root))} and not taken: ${shortList(codes)}.`;
    return problem('NOT_TAKEN', message, { hint: `To add one: frostpack install ${codes[0]}` });
  });
}
