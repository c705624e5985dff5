// Loads the sources that a command names, and works out which of their modules it asks for.

import type { Candidate, LoadedSource, ModuleReading } from '../../model/compilation.ts';
import { isNamed, selectableOf } from '../../model/items.ts';
import type { NamedSource, Requirements } from '../../model/request.ts';
import { groupBy, unique } from '../../support/base/collections.ts';
import { diagnosticsOf } from '../../support/base/diagnostics.ts';
import type { Host } from '../host.ts';
import { loadSource } from './load.ts';
import { withDistinctCodes } from './qualify.ts';

/** The sources that a command names, and the modules in them. */
export interface Named {
  sources: LoadedSource[];
  /** By module code. */
  candidates: Map<string, Candidate[]>;
  /** The modules that the command asks for, by code or through a source. */
  asked: string[];
}

export const candidatesIn = (source: LoadedSource): Candidate[] =>
  source.modules.map((entry) => ({ ...entry, source }));

const holds = ({ module, readErrors }: ModuleReading, names: string[]): boolean =>
  selectableOf([module]).some((linked) => names.some((name) => isNamed(linked, name))) ||
  readErrors.some(({ item }) => item && names.includes(item.name));

/**
 * The modules that a source gives without being asked for them by code. Those that hold a selected item come too, unless
 * one of the `present` modules has an item of that name.
 */
export function codesTaken(
  { modules, request: { select = [] } }: LoadedSource,
  takes: NamedSource['takes'],
  present: string[] = [],
): string[] {
  const isPresent = ({ module }: ModuleReading): boolean => present.includes(module.code);
  const lacking = select.filter((name) => !modules.some((reading) => isPresent(reading) && holds(reading, [name])));
  const holdsSelected = (reading: ModuleReading): boolean => holds(reading, isPresent(reading) ? select : lacking);
  const giving = modules.filter(({ isEmpty }) => !isEmpty);
  const defaults =
    takes === 'defaults' ? giving.filter(({ module }) => module.defaultSelected && module.code !== 'core') : [];
  const offered = takes === 'defaults' ? giving.filter(({ isOptional }) => !isOptional) : giving;
  const usual = takes === 'nothing' ? [] : ([defaults, offered, giving].find(({ length }) => length > 0) ?? modules);
  return unique([...usual, ...modules.filter(holdsSelected)]).map(({ module }) => module.code);
}

export async function loadNamed(
  { named, fallback, modules, installed }: Omit<Requirements, 'plugins'>,
  host: Host,
): Promise<Named> {
  try {
    const asWritten = await Promise.all(
      named.map(async ({ request, takes }) => ({ source: await loadSource(request, host), takes })),
    );
    const distinct = await withDistinctCodes(unique(asWritten.map(({ source }) => source)), installed, host);
    const loads = asWritten.map(({ source, takes }) => ({ source: distinct.get(source) ?? source, takes }));
    const sources = unique(loads.map(({ source }) => source));
    const presentIn = ({ request }: LoadedSource): string[] => [
      ...modules,
      ...(request.knownCodes ?? []).filter((code) => installed.has(code)),
    ];
    return {
      sources,
      candidates: groupBy(sources.flatMap(candidatesIn), ({ module }) => module.code),
      asked: [...modules, ...loads.flatMap(({ source, takes }) => codesTaken(source, takes, presentIn(source)))],
    };
  } catch (error) {
    if (fallback && diagnosticsOf(error)[0]?.code === 'NO_MODULE')
      return loadNamed({ named: fallback, modules, installed }, host);
    throw error;
  }
}
