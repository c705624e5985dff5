import type { Contents, LoadedSource } from '../../model/compilation.ts';
import { givenNames, renamedTo } from '../../model/given-names.ts';
import type { SourceRequest } from '../../model/request.ts';
import { narrowedTo } from '../../model/request.ts';
import { identityOf, parseSpec } from '../../model/spec.ts';
import { METHOD, METHOD_REPOSITORY } from '../../model/upstream.ts';
import { unique } from '../../support/base/collections.ts';
import { diagnosticsOf, FrostpackError } from '../../support/base/diagnostics.ts';
import type { File } from '../../support/base/files.ts';
import type { SourceTree } from '../../support/base/source-tree.ts';
import { checkAllowed, type Host } from '../host.ts';
import { withIncludedFiles } from '../read/included.ts';
import { likelyFiles } from '../read/likely-files.ts';
import { readModules } from '../read/modules.ts';
import { readSource } from '../read/source.ts';
import { fetchSource } from '../sources/fetch.ts';
import type { Needs } from '../sources/git.ts';
import { firstExtent } from '../sources/git-ahead.ts';
import { storedReading } from '../sources/readings.ts';

/** The lock knows a folder by the hash of its whole modules, so only a git source is read in part. */
const focusOf = ({ spec, select }: SourceRequest, { onDemand }: Host): Host['onDemand'] =>
  spec.kind === 'git' && narrowedTo(select) ? onDemand : undefined;

/** The selection by the names that its items have in the source. */
function selectedIn({ select, knownCodes = [] }: SourceRequest, { renames }: Host): string[] | undefined {
  const renamed = givenNames(renames, knownCodes);
  return select && unique(select.map((name) => renamedTo(name, renamed)?.original ?? name));
}

/**
 * Reads a source. If bmad-method's npm package holds no module, as later versions may not, the error says where the
 * modules have gone.
 */
function readExplaining(tree: SourceTree, request: SourceRequest, host: Host): Contents {
  const choices = { select: selectedIn(request, host), knownCodes: request.knownCodes, focus: focusOf(request, host) };
  // A watcher keeps its readings in memory, and a git source may lack contents that a stored reading was made from.
  const isStored = !host.isWatching && request.spec.kind !== 'git';
  const parse = (unpacked: SourceTree): Contents =>
    isStored ? storedReading(unpacked, choices, () => readModules(unpacked, choices)) : readModules(unpacked, choices);
  try {
    return readSource(tree, request, parse);
  } catch (error) {
    const [first] = diagnosticsOf(error);
    if (first?.code !== 'NO_MODULE' || identityOf(request.spec) !== identityOf(parseSpec(METHOD.source, '')))
      throw error;
    const hint = `To stay with version 6: frostpack install ${METHOD.source}. To move on: frostpack install ${METHOD_REPOSITORY}`;
    throw new FrostpackError([{ ...first, hint }]);
  }
}

/** The files that later stages read: those of method plugins, and the support files that an approval may cover. */
function filesReadLater({ plugins, modules }: Contents, { onDemand }: Host): File[] {
  const support = onDemand?.approved.length
    ? modules.flatMap(({ module }) => [...(module.supportFiles?.values() ?? [])])
    : [];
  return [...plugins.flatMap(({ tree }) => [...tree.files.values()]), ...support.map(({ file }) => file)];
}

/** Fetches and reads a source, once for each host. */
export async function loadSource(request: SourceRequest, host: Host): Promise<LoadedSource> {
  const load = async (): Promise<LoadedSource> => {
    const readings = new WeakMap<SourceTree, Contents>();
    const needs: Needs = {
      extent: firstExtent(request),
      guess: (paths) => likelyFiles(paths, focusOf(request, host) ? selectedIn(request, host) : undefined),
      read(tree) {
        const contents = readExplaining(tree, request, host);
        for (const file of filesReadLater(contents, host)) void file.bytes;
        readings.set(tree, contents);
      },
    };
    const found = await fetchSource(request, host, host.onDemand && needs);
    const tree = withIncludedFiles(found.tree);
    const contents = readings.get(tree) ?? readExplaining(tree, request, host);
    return { ...found, tree, ...contents, spec: found.spec ?? request.spec, request };
  };
  if (request.tree) return load();
  // A watcher's policy may have changed since the source was loaded.
  checkAllowed(request.spec, host);
  const { spec, pin, trust = [], skip = [], select, exclude, knownCodes = [], plugins, written, position } = request;
  const choices = [select, exclude, knownCodes, plugins, written, position, spec.kind === 'git' && host.onDemand];
  const key = JSON.stringify([spec, pin, trust, skip, choices]);
  const entry = host.sources.get(key) ?? { spec, loaded: load() };
  host.sources.set(key, entry);
  return entry.loaded;
}
