// Paths that lead to one file, because the user has linked one tool's folder to another's.

import { groupBy } from '../../support/base/collections.ts';
import type { Probe } from '../../support/disk/probe.ts';

/**
 * Keeps one of the paths that lead to each file, since the tools' copies may differ and only one can be on the disk.
 * That is the file's real path if it is among them, and else the first in order.
 */
export function withoutAliases<Value>(byPath: Map<string, Value>, probe: Probe): Map<string, Value> {
  const linked = [...byPath.keys()].filter((path) => probe(path).real !== path).sort();
  if (linked.length === 0) return byPath;
  const byFile = groupBy(linked, (path) => probe(path).real);
  const aliases = new Set([...byFile].flatMap(([real, paths]) => (byPath.has(real) ? paths : paths.slice(1))));
  return new Map([...byPath].filter(([path]) => !aliases.has(path)));
}
