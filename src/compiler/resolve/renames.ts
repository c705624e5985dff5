// Follows a marketplace that has renamed or removed plugins.

import type { LoadedSource } from '../../model/compilation.ts';
import { type Requirements, requestsIn } from '../../model/request.ts';
import { isSameSource, type Spec } from '../../model/spec.ts';
import { FrostpackError, fail } from '../../support/base/diagnostics.ts';
import type { Host } from '../host.ts';
import { MANIFESTS, MARKETPLACES } from '../read/formats/manifests.ts';
import type { Search } from './closure.ts';
import { loadSource } from './load.ts';

const isManifest = (path: string): boolean => [...MANIFESTS, ...MARKETPLACES].some((name) => path.endsWith(name));

/** The sources that can be loaded. The errors of the others are reported when resolving needs them. */
async function sourcesAtHand(requirements: Requirements, host: Host): Promise<LoadedSource[]> {
  const requests = [...requirements.named.map(({ request }) => request), ...requestsIn(requirements)];
  const results = await Promise.allSettled(requests.map((request) => loadSource(request, host)));
  return results.flatMap((result) => (result.status === 'fulfilled' ? result.value : []));
}

/** The requirements with the code that a plugin has here in place of any other of its names. */
export async function withPresentCodes(requirements: Requirements, host: Host): Promise<Requirements> {
  if (requirements.modules.every((name) => requirements.installed.has(name))) return requirements;
  const readings = (await sourcesAtHand(requirements, host)).flatMap(({ modules }) => modules);
  const codeOf = (name: string): string =>
    (readings.find(({ module }) => module.code === name) ?? readings.find(({ aliases }) => aliases?.includes(name)))
      ?.module.code ?? name;
  return { ...requirements, modules: requirements.modules.map(codeOf) };
}

/** A manifest that does not parse takes its module's name with it, so its error is the one to show. */
function failAsMissing(code: string, spec: Spec, sources: LoadedSource[]): never {
  const cause = sources
    .filter((source) => isSameSource(source.spec, spec))
    .flatMap(({ modules }) => modules.flatMap(({ readErrors }) => readErrors))
    .find(({ source }) => isManifest(source))?.diagnostics[0];
  if (!cause)
    fail('MODULE_MISSING', `No source provides the module "${code}", which the project has.`, {
      hint: `Name a source that has it, or drop it and try again: frostpack uninstall ${code}`,
    });
  const message = `The module "${code}" cannot be found, and a manifest of its source is broken. ${cause.message}`;
  const hint = 'Mend it if it is yours. Otherwise stay with the earlier version until it is mended.';
  throw new FrostpackError([{ ...cause, code: 'MODULE_MISSING', message, hint }]);
}

/**
 * Given modules that no source provides, returns those that their marketplace says it has removed. Fails if an
 * installed module has gone without a word.
 */
export async function removedAmong(lost: string[], { requirements, host }: Search): Promise<string[]> {
  if (lost.length === 0) return [];
  const sources = await sourcesAtHand(requirements, host);
  const removed = lost.filter((code) => sources.some((source) => source.removed?.includes(code)));
  for (const code of lost.filter((each) => !removed.includes(each))) {
    const spec = requirements.installed.get(code)?.spec;
    if (spec) failAsMissing(code, spec, sources);
  }
  return removed;
}
