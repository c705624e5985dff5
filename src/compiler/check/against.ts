// `check --against`: whether each module's version says what has changed since an earlier release.

import type { Candidate, Compilation, LoadedSource, ModuleReading } from '../../model/compilation.ts';
import type { ReleaseChange } from '../../model/results.ts';
import { unique } from '../../support/base/collections.ts';
import { type Diagnostic, fail, problem } from '../../support/base/diagnostics.ts';
import { exactVersion, isInRange, isLater } from '../../support/base/semver.ts';
import { shortList } from '../../support/base/text.ts';
import { locateVersion } from '../read/versions.ts';
import { releaseChanges } from './release-changes.ts';

export interface Comparison {
  changes: ReleaseChange[];
  diagnostics: Diagnostic[];
}

/** The first version that the range `^version` does not take. Before 1.0.0 that is the next minor one. */
function firstBreaking(version: string): string {
  const [major = 0, minor = 0, patch = 0] = version.split(/[.-]/, 3).map(Number);
  return major > 0 ? `${major + 1}.0.0` : minor > 0 ? `0.${minor + 1}.0` : `0.0.${patch + 1}`;
}

function versionProblems(
  earlier: string,
  { module, source, versions: [stated] = [] }: Candidate,
  changes: ReleaseChange[],
): Diagnostic[] {
  const [before, now] = [exactVersion(earlier), exactVersion(module.version)];
  const place = (stated && locateVersion(source.tree, stated)) ?? { file: module.descriptor?.source };
  const breaks = changes.filter(({ isBreaking }) => isBreaking).map(({ action, subject }) => `${subject} is ${action}`);
  // A prerelease promises nothing to the release that it leads to.
  const isUnreleased = before.includes('-') && before.split('-', 1)[0] === now.split('-', 1)[0];
  if (breaks.length > 0 && !isUnreleased && !isInRange(now, `>=${firstBreaking(before)}-0`)) {
    const message = `${module.code} ${now} would break users of ${before}: ${shortList(breaks)}.`;
    return [
      problem('BREAKING_CHANGE', message, {
        ...place,
        hint: `Undo that, or say so: frostpack version ${firstBreaking(before)}`,
      }),
    ];
  }
  if (changes.length === 0 || isLater(now, before)) return [];
  return [problem('VERSION_UNCHANGED', `${module.code} differs from ${before}, but its version is ${now}.`, place)];
}

export function compareReleases(
  { modules: earlier, tree }: LoadedSource,
  { resolution, rootModules }: Compilation,
): Comparison {
  const offered = unique([...resolution.named.flatMap(({ modules }) => modules), ...resolution.chosen]);
  const checked = resolution.chosen.filter(({ module }) => rootModules.some(({ code }) => code === module.code));
  const namesakeOf = <Reading extends ModuleReading>(
    { module }: ModuleReading,
    among: Reading[],
  ): Reading | undefined =>
    among.find((each) => each.module.code === module.code || each.aliases?.includes(module.code));
  // A code that comes from a folder's name differs from one copy of a module to the next.
  const isLonePair =
    [earlier, checked].every((all) => all.length === 1) &&
    [...earlier, ...checked].some(({ hasMadeCode }) => hasMadeCode);
  const pairs = earlier.map((before) => ({ before, now: isLonePair ? checked[0] : namesakeOf(before, checked) }));
  if (!pairs.some(({ now }) => now))
    fail('NO_MODULE', `${tree.label} has none of the modules ${shortList(checked.map(({ module }) => module.code))}.`, {
      hint: `Name an earlier release of them. That source has: ${shortList(earlier.map(({ module }) => module.code)) || 'no module'}.`,
    });
  const results = pairs.flatMap(({ before, now }): Comparison[] => {
    // A module that is only left out by --modules has not gone.
    if (!now && namesakeOf(before, offered)) return [];
    const changes = releaseChanges(before.module, now?.module);
    // A module that has gone has no version, so the marketplace or the version of another module has to say so.
    if (!now && resolution.named.some(({ removed }) => removed?.includes(before.module.code)))
      return [{ changes, diagnostics: [] }];
    const verdicts = (now ? [{ before, now }] : pairs).flatMap((pair) =>
      pair.now ? [versionProblems(pair.before.module.version, pair.now, changes)] : [],
    );
    return [{ changes, diagnostics: verdicts.find(({ length }) => length === 0) ?? verdicts[0] ?? [] }];
  });
  return {
    changes: results.flatMap(({ changes }) => changes),
    diagnostics: results.flatMap(({ diagnostics }) => diagnostics),
  };
}
