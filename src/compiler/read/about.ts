// Who made a module and where it lives, as its own files say. Nothing comes from the machine.

import * as v from 'valibot';
import type { About } from '../../model/module.ts';
import { withoutCredentials } from '../../support/base/credentials.ts';
import { attempt, type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import type { File } from '../../support/base/files.ts';
import { ancestorsOf, joinPath } from '../../support/base/paths.ts';
import type { SourceTree } from '../../support/base/source-tree.ts';
import { decode } from '../../support/syntax/decode.ts';
import type { Document } from '../../support/syntax/document.ts';
import { peekJson } from '../../support/syntax/json.ts';
import { at, valueAt } from '../../support/syntax/schema.ts';
import { peekYaml } from '../../support/syntax/yaml.ts';
import { MANIFESTS } from './formats/manifests.ts';
import { textIn } from './locate/content-paths.ts';
import type { ModuleRoot } from './locate/root.ts';
import { readOwnManifests } from './manifests.ts';

const words = v.pipe(v.string(), v.trim(), v.nonEmpty());
const address = v.pipe(words, v.transform(withoutCredentials));
const webAddress = v.pipe(address, v.url(), v.regex(/^https?:/i));
const orNothing = <Schema extends v.GenericSchema>(schema: Schema) => v.fallback(v.optional(schema), undefined);

const person = v.object({ name: words, email: orNothing(words), url: orNothing(webAddress) });

/** npm's short form: `Name <email> (url)`. Brackets that hold no address are part of the name. */
const personInOneLine = v.pipe(
  v.string(),
  v.transform(
    (line): v.InferInput<typeof person> => ({
      name: line.replace(/<[^<>]*>|\(https?:[^()]*\)/g, ''),
      email: /<([^<>]*)>/.exec(line)?.[1],
      url: /\((https?:[^()]*)\)/.exec(line)?.[1],
    }),
  ),
  person,
);

const urlOfObject = v.pipe(
  v.looseObject({ url: address }),
  v.transform(({ url }) => url),
);

/** The form of `MIT` or `(MIT OR Apache-2.0)`. The list of ids grows, so it is not consulted. */
const SPDX_EXPRESSION = /^\(*[\w.+-]+\)*( (AND|OR|WITH) \(*[\w.+-]+\)*)*$/;

/** The keys that module.yaml, package.json and plugin.json have in common. */
export const aboutEntries = {
  author: v.union([personInOneLine, person]),
  repository: v.union([address, urlOfObject]),
  homepage: webAddress,
  license: v.pipe(words, v.regex(SPDX_EXPRESSION)),
};
type AboutKey = keyof typeof aboutEntries;

const EXAMPLES: Record<AboutKey, string> = {
  author: 'Acme <tools@acme.example> (https://acme.example)',
  repository: 'https://github.com/acme/editorial',
  homepage: 'https://acme.example/editorial',
  license: 'MIT',
};

/** The author, repository, homepage or licence from the first of these manifests that states it in a valid form. */
function firstUsable<Key extends AboutKey>(
  key: Key,
  manifests: unknown[],
): v.InferOutput<(typeof aboutEntries)[Key]> | undefined {
  for (const data of manifests) {
    const value = valueAt(data, [key]);
    const result = value === undefined ? undefined : v.safeParse(aboutEntries[key], value);
    if (result?.success) return result.output;
  }
  return undefined;
}

const aboutIn = (manifests: unknown[]): About => ({
  author: firstUsable('author', manifests),
  repository: firstUsable('repository', manifests),
  homepage: firstUsable('homepage', manifests),
  license: firstUsable('license', manifests),
});

/** Warns of a descriptor's value that a release cannot carry. */
export function checkAbout(document: Document, key: string, report: Diagnostic[]): void {
  const value = valueAt(document.data, [key]);
  // npm's value for a licence without an SPDX id. A pack uses it by default anyway.
  const isBlank = !value || String(value).startsWith('SEE LICENSE IN ');
  if (isBlank || valueAt(aboutIn([document.data]), [key])) return;
  const hint = `Write it like this: ${key}: ${valueAt(EXAMPLES, [key])}`;
  const message = `\`${key}\` is not in a form that npm and plugin manifests take, so releases leave it out.`;
  report.push(problem('READ_LENIENTLY', message, { ...at(document, [key]), hint }));
}

const README_NAMES = ['README.md', 'readme.md', 'Readme.md', 'README.MD', 'README.markdown', 'README.txt', 'README'];
const LICENCE_NAMES = ['LICENSE', 'LICENSE.md', 'LICENSE.txt', 'LICENCE', 'COPYING'];

/** The first of `names` in a folder or above it, and how many folders up that is. */
function nearest(
  tree: SourceTree,
  folder: string,
  names: string[],
): { path: string; file: File; up: number } | undefined {
  for (const [up, above] of [folder, ...ancestorsOf(folder), ''].entries()) {
    for (const path of names.map((name) => joinPath(above, name))) {
      const file = tree.files.get(path);
      if (file) return { path, file, up };
    }
  }
  return undefined;
}

export const nearestFile = (tree: SourceTree, folder: string, names: string[]): File | undefined =>
  nearest(tree, folder, names)?.file;

export const licenceFileOf = (tree: SourceTree, folder: string): File | undefined =>
  nearestFile(tree, folder, LICENCE_NAMES);

/** The descriptor's data counts most, then a marketplace's entry, then the nearer of plugin.json and package.json. */
export function readAbout(
  tree: SourceTree,
  { folder, listing }: Pick<ModuleRoot, 'folder' | 'listing'>,
  descriptor?: unknown,
): About {
  const manifests = [MANIFESTS, ['package.json']]
    .flatMap((names) => nearest(tree, folder, names) ?? [])
    .toSorted((a, b) => a.up - b.up)
    .map(({ path, up }) => ({ up, data: (path.endsWith('.json') ? peekJson : peekYaml)(textIn(tree, path)) }));
  const statements = (found: typeof manifests): unknown[] => [descriptor, listing, ...found.map(({ data }) => data)];
  // A module with a licence file of its own is not under the licence of the repository around it.
  const licensedAt = nearest(tree, folder, LICENCE_NAMES)?.up ?? Number.POSITIVE_INFINITY;
  const readme = nearestFile(tree, folder, README_NAMES);
  return {
    ...aboutIn(statements(manifests)),
    ...readOwnManifests(tree, { folder, listing }),
    license: firstUsable('license', statements(manifests.filter(({ up }) => up <= licensedAt))),
    readme: readme && attempt(() => decode('', readme, []).file),
  };
}
