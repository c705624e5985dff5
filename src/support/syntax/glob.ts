import picomatch from 'picomatch/posix';
import { fail } from '../base/diagnostics.ts';
import { LIMITS, TOO_DEEP } from '../base/limits.ts';

/** Whether a glob's braces and parentheses nest no deeper than the limit. */
export function isShallowGlob(glob: string): boolean {
  let depth = 0;
  for (const character of glob.replace(/\\./g, '')) {
    if ('{('.includes(character) && ++depth > LIMITS.nesting) return false;
    if ('})'.includes(character) && depth > 0) depth--;
  }
  return true;
}

/** Splits a list of globs at the commas that are outside braces. */
export function splitGlobs(list: string): string[] {
  const globs: string[] = [];
  let [start, depth] = [0, 0];
  for (const { 0: mark, index } of list.matchAll(/[{},]/g)) {
    if (mark === '{') depth++;
    else if (mark === '}') depth = Math.max(0, depth - 1);
    else if (depth === 0) {
      globs.push(list.slice(start, index));
      start = index + 1;
    }
  }
  return [...globs, list.slice(start)];
}

/** Tests whether a path is one that these globs name, or lies in a folder that they name. Without `dot`, `*` skips hidden names. */
export function globMatcher(globs: string[], { dot = true } = {}): (path: string) => boolean {
  if (globs.length === 0) return () => false;
  for (const glob of globs)
    if (!isShallowGlob(glob)) fail('LIMIT_EXCEEDED', `The glob that starts with ${glob.slice(0, 20)} ${TOO_DEEP}.`);
  const tidy = globs.map((glob) => glob.replace(/^\.\/|\/+$/g, '') || '**');
  const matches = picomatch(
    tidy.flatMap((glob) => [glob, `${glob}/**`]),
    { dot },
  );
  return (path) => matches(path);
}
