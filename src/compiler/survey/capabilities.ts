// Finds what a program can do: its powers, its scripts, and the hosts that those name.

import { BMAD } from '../../model/layout.ts';
import type { ModulePowers } from '../../model/output.ts';
import type { Program } from '../../model/program.ts';
import { type Capability, capabilityKey } from '../../model/survey.ts';
import { groupBy, sortedUnique } from '../../support/base/collections.ts';
import { withoutCredentials } from '../../support/base/credentials.ts';
import { bytesAsText, type File, hashOf } from '../../support/base/files.ts';
import { isCode, relativeTo } from '../../support/base/paths.ts';
import { lineIndex } from '../../support/base/text.ts';
import { fencesIn } from '../../support/syntax/fences.ts';
import { collectorOf } from '../link/reach.ts';

const OTHER_SCRIPT =
  /\.(cmd|bat|psm1|zsh|fish|pl|php|lua|r|go|rs|swift|java|kts?|scala|groovy|cs|csx|fsx|dart|exs?|jl|vbs|applescript|[jt]sx)$/i;

const isScript = (path: string, { bytes, executable }: File): boolean =>
  isCode(path) ||
  OTHER_SCRIPT.test(path) ||
  bytes.toString('latin1', 0, 2) === '#!' ||
  (executable && !/\.\w+$/.test(path));

/** Captures the host of a URL, or of an address in ssh's short form. In a pattern, its dots may be escaped. A bare name is too much like any other word. */
const HOST =
  /\b(?:(?:https?|wss?|ftps?|ssh|git):\/\/(?:[^\s/@"'`]*@)?|git@)([a-z\d](?:(?:[\w.-]|\\{1,2}\.)*[a-z\d])?)/gi;

const hostsIn = (text: string): { host: string; offset: number }[] =>
  Array.from(text.matchAll(HOST), ({ 1: host = '', index }) => ({
    host: host.replaceAll('\\', '').toLowerCase(),
    offset: index,
  }));

/** In a prompt, only a block of shell commands counts, since a link is for reading. */
function namedHosts(path: string, file: File): { host: string; line: number }[] {
  const isWhole = isScript(path, file);
  if (!isWhole && !path.endsWith('.md')) return [];
  const text = bytesAsText(file);
  const blocks = isWhole
    ? []
    : fencesIn(text).filter(({ language }) => /^(bash|sh|shell|zsh|console|powershell)\b/.test(language));
  const lineOf = lineIndex(text);
  return hostsIn(text)
    .filter(({ offset }) => isWhole || blocks.some(({ start, end }) => start < offset && offset < end))
    .map(({ host, offset }) => ({ host, line: lineOf(offset) }));
}

/** By path: the names of the items that lead to each file. */
function reachingItems(program: Program): Map<string, string[]> {
  const reach = collectorOf(program);
  const pairs = program.items.flatMap(({ item }) => Array.from(reach([item.path]).keys(), (path) => ({ path, item })));
  return new Map(
    Array.from(
      groupBy(pairs, ({ path }) => path),
      ([path, group]) => [path, sortedUnique(group.map(({ item }) => item.name))],
    ),
  );
}

export function capabilitiesOf(program: Program, powers: ModulePowers[]): Capability[] {
  const reaching = reachingItems(program);
  const at = (file: string, line: number): Pick<Capability, 'file' | 'line' | 'items'> => ({
    file,
    line,
    items: reaching.get(relativeTo(file, BMAD)) ?? [],
  });
  const ofPowers = powers.flatMap(({ module, powers: all }) =>
    all.flatMap(({ name, command, file, line }): Capability[] => [
      { module, kind: 'power', value: withoutCredentials(`${name}: ${command}`), ...at(file, line) },
      ...hostsIn(command).map(({ host }): Capability => ({ module, kind: 'host', value: host, ...at(file, line) })),
    ]),
  );
  const ofFiles = [...program.files].flatMap(
    ([
      path,
      {
        file,
        module: { code: module },
      },
    ]): Capability[] => {
      const installed = `${BMAD}/${path}`;
      const value = path.startsWith(`${module}/`) ? relativeTo(path, module) : path;
      return [
        ...(isScript(path, file)
          ? [{ module, kind: 'script' as const, value, hash: hashOf(file), ...at(installed, 1) }]
          : []),
        ...namedHosts(path, file).map(
          ({ host, line }): Capability => ({ module, kind: 'host', value: host, ...at(installed, line) }),
        ),
      ];
    },
  );
  const groups = groupBy([...ofPowers, ...ofFiles], capabilityKey);
  return [...groups.values()].flatMap((group) =>
    group.slice(0, 1).map((first) => ({ ...first, items: sortedUnique(group.flatMap(({ items }) => items)) })),
  );
}
