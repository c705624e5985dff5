// Manifests for a root that lacks them. They are kept in our cache: nothing is ever written into a root.
import * as v from 'valibot';
import { attempt, diagnosticsOf, reasonOf } from '../support/base/diagnostics.ts';
import { buildId } from '../support/disk/own-package.ts';
import { recall, remember, storeFolder } from '../support/disk/store.ts';
import { type CompiledRoot, compileRoot } from './compile.ts';
import { ITEM_MANIFESTS, type Manifests } from './manifests.ts';
import { degraded, type Root, type Warn } from './roots.ts';
import { scan } from './scan.ts';
import { filesOf, guessSkills, skillFoldersOf } from './skills.ts';
import { fingerprintOf } from './view.ts';

const storedSchema = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    /** Identifies the frostpack release and the state of the files that this entry was made from. */
    key: v.string(),
    manifests: v.record(v.picklist(ITEM_MANIFESTS), v.array(v.record(v.string(), v.string()))),
    /** Warnings about what was left out, so that a cached listing repeats them. */
    notes: v.array(v.string()),
  }),
);

interface GeneratedManifests {
  manifests: Manifests;
  notes: string[];
}

export interface Generation {
  /** The paths in the files manifest. */
  recorded: () => string[];
  /** Undefined for a root that holds no module, or whose modules cannot be compiled. */
  compiled: () => Promise<CompiledRoot | undefined>;
  /** Ignores the cache. */
  afresh: boolean;
  warn: Warn;
}

function scanRoot(root: Root, recorded: Generation['recorded']): GeneratedManifests {
  const notes: string[] = [];
  const inside = scan(root.content.tree().files, (reason) => notes.push(reason));
  const isEmpty = Object.values(inside).every((rows) => rows.length === 0);
  const skills = isEmpty && root.installed ? guessSkills(root, recorded()) : [];
  return { manifests: skills.length > 0 ? scan(filesOf(root, skills).all()) : inside, notes };
}

async function generateAfresh(root: Root, { compiled, recorded }: Generation): Promise<GeneratedManifests | undefined> {
  if (root.installed) return scanRoot(root, recorded);
  const result = await compiled();
  const notes = (result?.errors ?? []).map(
    ({ file, line, message }) =>
      `${[file, line].filter(Boolean).join(':')}: ${message.replace(`${file} is left out. `, '')}`,
  );
  return result && { manifests: result.manifests, notes };
}

function keyOf(root: Root): string {
  const tools = skillFoldersOf(root).flatMap((folder) => (root.installed && root.project?.below(folder)) || []);
  return [buildId(), fingerprintOf(root.content), ...tools.map((view) => attempt(() => fingerprintOf(view)))].join();
}

/** From the cache if the root's files are unchanged, else generated, else from a plain scan. */
export async function generateManifests(root: Root, generation: Generation): Promise<Manifests> {
  const { afresh, recorded, warn } = generation;
  const key = keyOf(root);
  const stored = v.safeParse(storedSchema, afresh ? '' : recall('catalog', root.root)?.toString());
  const cached = stored.success && stored.output.key === key ? stored.output : undefined;
  const generated = cached ?? (await generateAfresh(root, generation));
  if (!cached && generated && !remember('catalog', root.root, JSON.stringify({ key, ...generated }))) {
    const message = `The cache cannot be written, so ${root.root} is scanned for every listing.`;
    warn(degraded(message, `Make ${storeFolder()} writable, or set XDG_CACHE_HOME.`));
  }
  const { manifests, notes } = generated ?? scanRoot(root, recorded);
  for (const note of notes) warn(degraded(`Something in ${root.root} is left out. ${note}`, 'Mend that file.'));
  return manifests;
}

export async function compileIfPossible(root: Root, warn: Warn): Promise<CompiledRoot | undefined> {
  try {
    return await compileRoot(root.content.tree('in-repository'), await root.openHost?.());
  } catch (error) {
    // The user's folder may hold only plugins and no module, which is not an error.
    if (diagnosticsOf(error)[0]?.code === 'NO_MODULE' && root.source !== 'git') return undefined;
    const message = `${root.root} cannot be compiled, so it is listed by a plain scan. ${reasonOf(error)}`;
    warn(degraded(message, 'Run `frostpack check` on it.'));
    return undefined;
  }
}
