// Reads the manifests in a package's folder, whichever formats they have.

import type * as v from 'valibot';
import { unique } from '../../../support/base/collections.ts';
import { attempt, type Diagnostic, locate, problem } from '../../../support/base/diagnostics.ts';
import { textOf } from '../../../support/base/files.ts';
import {
  folderOf,
  isInside,
  isWithin,
  joinPath,
  relativeTo,
  resolvePath,
  toPosix,
} from '../../../support/base/paths.ts';
import { foldersOf, type SourceTree } from '../../../support/base/source-tree.ts';
import { lineAt } from '../../../support/base/text.ts';
import { decode } from '../../../support/syntax/decode.ts';
import type { Document } from '../../../support/syntax/document.ts';
import { globMatcher } from '../../../support/syntax/glob.ts';
import { parseJson } from '../../../support/syntax/json.ts';
import { textAt } from '../../../support/syntax/schema.ts';
import { parseToml } from '../../../support/syntax/toml.ts';
import { parseYaml } from '../../../support/syntax/yaml.ts';
import { APM_PACKAGE } from './apm.ts';
import type { Declarations, Format, ManifestInput, Part } from './format.ts';
import { GEMINI_EXTENSION } from './gemini.ts';
import { AGENT_PLUGIN, CLAUDE_PLUGIN, CODEX_PLUGIN, COPILOT_PLUGIN, CURSOR_PLUGIN } from './plugins.ts';

/** A package may have a manifest for each of several tools. The first in this order describes it. */
export const FORMATS = [
  CLAUDE_PLUGIN,
  AGENT_PLUGIN,
  CODEX_PLUGIN,
  COPILOT_PLUGIN,
  CURSOR_PLUGIN,
  GEMINI_EXTENSION,
  APM_PACKAGE,
];

export const MANIFESTS = FORMATS.map(({ file }) => file);
export const MARKETPLACES = FORMATS.flatMap(({ marketplace }) => marketplace ?? []);

export const LIST_KEYS = ['skills', 'agents', 'commands', 'rules', 'context'] as const;

/** A manifest that has been read. Unlike in `Declarations`, its lists have paths in the source. */
export interface PackageManifest extends Declarations {
  format: Format;
  /** The file of the source in which the hooks and servers that it defines in place are. */
  path: string;
  diagnostics: Diagnostic[];
}

/** Parses a JSON, YAML or TOML file of a source. Its faults go to `report`. */
export function documentIn(tree: SourceTree, path: string, report: Diagnostic[] = []): Document | undefined {
  const file = tree.files.get(path);
  const input = file && attempt(() => decode(joinPath(tree.label, path), file, []));
  const parse = /\.ya?ml$/.test(path) ? parseYaml : path.endsWith('.toml') ? parseToml : parseJson;
  return input && parse(input, report);
}

/** The files or the folder of the source that a listed path or glob names. */
function placesOf(written: string, manifest: string, { tree, folder, base }: ManifestInput): string[] {
  const path = toPosix(written).replace(/\/SKILL\.md$/, '');
  const refused = tree.refused.map((each) => each.path);
  if (/[*{]/.test(path)) {
    const matches = globMatcher([path]);
    return [...tree.files.keys(), ...refused].filter(
      (each) => isInside(each, folder) && matches(relativeTo(each, folder)),
    );
  }
  // Authors also give paths from the manifest's own folder, and in a marketplace's entry from the top of the repository.
  const places = unique([folder, base.length > 0 ? '' : folderOf(manifest)]).flatMap(
    (from) => resolvePath(from, path) ?? [],
  );
  const isThere = (place: string): boolean =>
    tree.files.has(place) ||
    foldersOf(tree).has(place) ||
    refused.some((each) => isWithin(each, place) || isInside(place, each));
  return places.filter(isThere).slice(0, 1);
}

/** Reads a manifest or a marketplace's entry, and reports the paths in it that lead nowhere. */
export function readManifest(
  format: Format,
  path: string,
  given: Omit<ManifestInput, 'report'>,
  more?: v.ObjectEntries,
): PackageManifest {
  const diagnostics: Diagnostic[] = [];
  const input = { ...given, report: diagnostics };
  const declared = format.read(input, more);
  const { input: file } = given.document;
  const ignore = (written: string, reason: string): [] => {
    const line = lineAt(textOf(file.file), textOf(file.file).indexOf(written));
    diagnostics.push(problem('KEY_IGNORED', `${written} is listed, but ${reason}.`, locate(file, line)));
    return [];
  };
  const found = (written: string): string[] => {
    const places = placesOf(written, path, input);
    return places.length > 0 ? places : ignore(written, 'the package does not have it');
  };
  const foundPart = (part: Part): Part[] => {
    if (typeof part !== 'string') return [part];
    return /\.(mcpb|dxt)$/.test(part) ? ignore(part, 'bundles of servers are not unpacked') : found(part);
  };
  return {
    ...declared,
    ...Object.fromEntries(LIST_KEYS.map((key) => [key, declared[key]?.flatMap(found)])),
    hooks: declared.hooks?.flatMap(foundPart),
    mcpServers: declared.mcpServers?.flatMap(foundPart),
    format,
    path,
    diagnostics,
  };
}

/** The manifests in a folder. A file without a name is no manifest, since other programs have a plugin.json too. */
export const manifestsIn = (tree: SourceTree, folder: string): PackageManifest[] =>
  FORMATS.flatMap((format) => {
    const path = joinPath(folder, format.file);
    const document = documentIn(tree, path);
    const isManifest = document && (textAt(document.data, 'name') || format !== AGENT_PLUGIN);
    return isManifest ? readManifest(format, path, { tree, folder, document, base: [] }) : [];
  });
