import coerce from 'semver/functions/coerce.js';
import inc from 'semver/functions/inc.js';
import rcompare from 'semver/functions/rcompare.js';
import satisfies from 'semver/functions/satisfies.js';
import valid from 'semver/functions/valid.js';

/** Modules type versions loosely, as in `1.2` or `v2`. */
export const exactVersion = (version: string): string => valid(version) ?? coerce(version)?.version ?? '0.0.0';

export const isStep = (word: string): word is 'major' | 'minor' | 'patch' => ['major', 'minor', 'patch'].includes(word);

/** The version after a step, or `wanted` itself if that is a version. Undefined if it is neither. */
export function nextVersion(version: string, wanted: string): string | undefined {
  if (isStep(wanted)) return inc(exactVersion(version), wanted) ?? undefined;
  return valid(wanted) ? wanted.trim().replace(/^v/, '') : undefined;
}

/** Modules ship prereleases for years, so those count. */
export const isInRange = (version: string, range: string): boolean =>
  satisfies(exactVersion(version), range, { includePrerelease: true });

/** Whether both are versions, and the first is the later. */
export const isLater = (a: string | undefined, b: string | undefined): boolean =>
  a !== undefined && b !== undefined && isInRange(a, `>${b}`);

/** Those whose version is a valid one, in descending order. */
export const newestFirst = <Entry extends { version: string }>(entries: Entry[]): Entry[] =>
  entries.filter(({ version }) => valid(version)).sort((a, b) => rcompare(a.version, b.version));
