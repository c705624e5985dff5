import * as v from 'valibot';
import type { Fetched } from '../../model/compilation.ts';
import type { Pin } from '../../model/request.ts';
import { leastAgeMs } from '../../model/source-policy.ts';
import type { NpmSpec } from '../../model/spec.ts';
import { revisionSchema } from '../../model/stored/lock.ts';
import { unique } from '../../support/base/collections.ts';
import { fail } from '../../support/base/diagnostics.ts';
import { shortened } from '../../support/base/text.ts';
import { type Fetch, fileFromNpm, runNpm } from '../../support/disk/run.ts';
import { storeArchive, storedArchive } from '../../support/disk/store.ts';
import { decodedText } from '../../support/syntax/decode.ts';
import { machineJson } from '../../support/syntax/json.ts';
import { textAt } from '../../support/syntax/schema.ts';
import { readArchive } from '../../support/syntax/tar.ts';
import { agedKey, type Host, settingsFolder } from '../host.ts';
import { recallPin, rememberPin } from './npm-pins.ts';

const manifestSchema = v.pipe(v.string(), v.parseJson(), v.object({ version: revisionSchema }));
/** `--force` only lifts the project's `devEngines` rule, which is about who may install into it. */
const NPM_FLAGS = ['--ignore-scripts', '--prefer-online', '--loglevel=error', '--force'];

function npmFailure(message: string, complaint: string): never {
  const lines = complaint.split('\n').slice(0, 2);
  return fail(
    'SOURCE_NOT_FOUND',
    `${message}: ${lines.map((line) => line.replace(/^npm (error|ERR!) /, '')).join(': ')}`,
  );
}

/** The fields of each version that a spec may mean. npm 12 always prints a list, and earlier ones only for several. */
async function view(fetch: Fetch, args: string[], host: Host): Promise<{ entries: unknown[]; complaint: string }> {
  const { stdout, complaint } = await runNpm(
    fetch,
    ['view', ...NPM_FLAGS, '--json', '--', ...args],
    settingsFolder(host),
  );
  return { entries: [machineJson(stdout.toString())].flat(), complaint };
}

const versionsSchema = v.object({ versions: v.union([v.array(v.string()), v.string()]) });

/** Every version that the registry has. */
export async function publishedVersions(name: string, host: Host): Promise<string[]> {
  const { entries, complaint } = await host.fetches.start(`npm:${name}`, (fetch) =>
    view(fetch, [name, 'name', 'versions'], host),
  );
  const parsed = v.safeParse(versionsSchema, entries[0]);
  return parsed.success
    ? [parsed.output.versions].flat()
    : npmFailure(`npm could not list the versions of ${name}`, complaint);
}

/** Downloads a package with `npm pack`. npm passes over a version younger than `ageMs`. */
async function download(wanted: string, ageMs: number, fetch: Fetch, host: Host): Promise<Buffer> {
  host.onProgress?.(`Fetching ${shortened(wanted, 100)}`);
  const pack = (folder: string): string[] => [
    'pack',
    ...NPM_FLAGS,
    ...(ageMs > 0 ? [`--before=${new Date(Date.now() - ageMs).toISOString()}`] : []),
    '--dry-run=false',
    `--pack-destination=${folder}`,
    '--',
    wanted,
  ];
  const packed = await fileFromNpm(fetch, pack, settingsFolder(host));
  const under = ageMs > 0 ? ` under policy.min_age (${host.sourcePolicy?.min_age})` : '';
  return 'complaint' in packed ? npmFailure(`npm could not fetch ${wanted}${under}`, packed.complaint) : packed;
}

/** The reason for each deprecated version that a spec may mean. `npm pack` does not tell it. */
async function deprecationsOf(wanted: string, fetch: Fetch, host: Host): Promise<Map<string, string>> {
  const { entries } = await view(fetch, [wanted, 'version', 'deprecated'], host);
  return new Map(entries.map((entry) => [textAt(entry, 'version'), textAt(entry, 'deprecated')]));
}

export async function fetchNpm(spec: NpmSpec, pin: Pin | undefined, host: Host): Promise<Fetched> {
  const wanted = `${spec.name}@${pin?.resolved ?? spec.range}`;
  const treeName = spec.name.replace(/^@.*\//, '');
  const key = agedKey(wanted, host);
  const known = pin ?? host.npmPins.get(key) ?? recallPin(key, spec, host);
  // What a lock has is taken at any age.
  const ageMs = pin ? 0 : leastAgeMs(host.sourcePolicy);
  const stored = storedArchive(`npm:${spec.name}@${known?.resolved}`, known?.integrity);
  if (stored && known?.resolved)
    return { ...known, tree: readArchive(stored, `${spec.name}@${known.resolved}`, treeName) };
  if (host.offline) fail('SOURCE_NOT_CACHED', `npm:${wanted} is not in the cache.`);

  // We ask about deprecation only when choosing a version, so that a locked package starts npm once.
  const [archive, deprecations] = await host.fetches.start(`npm:${wanted}`, (fetch) =>
    Promise.all([download(wanted, ageMs, fetch, host), pin ? undefined : deprecationsOf(wanted, fetch, host)]),
  );
  const tree = readArchive(archive, wanted, treeName);
  const packageJson = tree.files.get('package.json');
  const manifest = v.safeParse(manifestSchema, packageJson && decodedText(packageJson));
  if (!manifest.success) fail('ARCHIVE_INVALID', `npm:${wanted} has no package.json with a version.`);
  const resolved = manifest.output.version;
  const exact = `${spec.name}@${resolved}`;
  const integrity = storeArchive(`npm:${exact}`, archive);
  const found = { resolved, integrity };
  for (const each of pin ? [exact] : unique([key, exact, agedKey(exact, host)])) rememberPin(each, found, host);
  if (!pin) host.npmPins.set(key, found);
  return { tree: { ...tree, label: exact }, resolved, integrity, deprecation: deprecations?.get(resolved) };
}
