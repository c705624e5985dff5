// The metadata of a skills or plugin export: manifest fields, README and licence.

import renderReadme from '../../../../templates/export-readme.hbs';
import type { Compilation } from '../../../model/compilation.ts';
import { givenNames } from '../../../model/given-names.ts';
import type { About, Module } from '../../../model/module.ts';
import { skillName } from '../../../model/skill-rules.ts';
import { isRecord } from '../../../support/base/collections.ts';
import { type Diagnostic, fail, problem } from '../../../support/base/diagnostics.ts';
import { type File, type FileMap, jsonFile, textFile } from '../../../support/base/files.ts';
import { oneLine, shortList } from '../../../support/base/text.ts';
import { textAt } from '../../../support/syntax/schema.ts';
import type { StandaloneSkill } from '../standalone/skill.ts';
import { dataIn, GENERATED_KEYS, without } from './own-manifests.ts';
import { npmVersion } from './pack.ts';

/** The fields that every manifest of a plugin has in common. */
export interface ExportMetadata extends Omit<About, 'readme'> {
  name: string;
  version: string;
  description: string;
  author: NonNullable<About['author']>;
}

/** The module that a release as a whole is named after: the last to be linked, since it builds on the others. */
export const leadOf = ({ rootModules }: Compilation): Module =>
  rootModules.at(-1) ?? fail('NO_MODULE', 'There is no module to export.');

/** The exported modules that the lead module does not depend on, and that its metadata therefore does not describe. */
export function othersIn(compilation: Compilation): Module[] {
  const lead = leadOf(compilation);
  const own = ['core', lead.code, ...lead.dependencies.map(({ code }) => code)];
  return compilation.rootModules.filter(({ code }) => !own.includes(code));
}

export function listingOf(compilation: Compilation): ExportMetadata {
  const { code, name, description, version, about = {} } = leadOf(compilation);
  const others = othersIn(compilation);
  const shared = <Key extends keyof About>(key: Key): About[Key] =>
    others.every((other) => JSON.stringify(other.about?.[key]) === JSON.stringify(about[key])) ? about[key] : undefined;
  const all = `The modules ${shortList([code, ...others.map((other) => other.code)])}`;
  return {
    name: skillName(code),
    version: npmVersion(version),
    description: others.length > 0 ? all : oneLine(description || name) || code,
    author: shared('author') ?? { name: others.length > 0 ? 'The authors of its modules' : name || code },
    homepage: shared('homepage'),
    repository: shared('repository'),
    license: shared('license'),
  };
}

/** Warns when the export's name is not the one that its authors would expect. */
export function namingNotices(compilation: Compilation): Diagnostic[] {
  const others = othersIn(compilation).map(({ code }) => code);
  const renamed = givenNames(compilation.program.renames).map(({ original, given }) => `${original} → ${given}`);
  const messages = [
    others.length > 0 && `The export is named after ${leadOf(compilation).code}, and also holds ${shortList(others)}.`,
    renamed.length > 0 && `Renamed, because the name was taken: ${shortList(renamed)}.`,
  ];
  return messages.flatMap((message) =>
    message ? problem('EXPORT_NOTICE', message, { hint: 'To export one module: --modules CODE' }) : [],
  );
}

/** What the lead module's author wrote in their marketplace, if the export is of that module alone. */
function ownListing(compilation: Compilation): Record<string, unknown> {
  const { marketplace, listedAs } = leadOf(compilation).about ?? {};
  const entries = othersIn(compilation).length === 0 ? [dataIn(marketplace).plugins ?? []].flat() : [];
  const entry = entries.find((each) => textAt(each, 'name') === listedAs);
  return isRecord(entry) ? without(entry, [...GENERATED_KEYS, 'source', 'strict']) : {};
}

/** A plugin's entry in a marketplace. `place` says where it is. */
export const marketplaceEntry = (compilation: Compilation, place: { source: string; skills?: string[] }): object => ({
  ...listingOf(compilation),
  ...ownListing(compilation),
  ...place,
});

/** A marketplace of these entries. The author's own gives its other keys, and the plugins that it lists from elsewhere. */
function marketplaceOf(compilation: Compilation, entries: object[]): { name: string } & Record<string, unknown> {
  const { name, description, author } = listingOf(compilation);
  const { plugins = [], metadata, ...written } = dataIn(leadOf(compilation).about?.marketplace);
  const isRemote = (entry: unknown): boolean => !['', 'local'].includes(textAt(entry, 'source', 'source'));
  return {
    ...{ name: '', description, owner: { name: author.name, email: author.email }, ...written },
    name: textAt(written, 'name') || `${name}-marketplace`,
    metadata: isRecord(metadata) ? without(metadata, ['pluginRoot']) : undefined,
    plugins: [...entries, ...[plugins].flat().filter(isRemote)],
  };
}

export const marketplaceFile = (compilation: Compilation, entries: object[]): File =>
  jsonFile(marketplaceOf(compilation, entries));

export const marketplaceName = (compilation: Compilation): string => marketplaceOf(compilation, []).name;

/** How an export is installed. */
export interface Installers {
  isPlugin: boolean;
  marketplace?: string;
  /** What Gemini CLI is to install, and the folder in that of a second extension with the hooks. */
  gemini?: string;
  geminiHooks?: string;
}

/** The README and the licence. */
export function paperwork(
  compilation: Compilation,
  skills: StandaloneSkill[],
  installers: Installers,
  notices: Diagnostic[],
): FileMap {
  const lead = leadOf(compilation);
  const isAlone = othersIn(compilation).length === 0;
  const readme = renderReadme({
    ...listingOf(compilation),
    ...installers,
    hasNeeds: skills.some(({ needs }) => needs.length > 0),
    areSkillsWhole: !installers.isPlugin || !skills.some(({ isSharing }) => isSharing),
    title: (isAlone && oneLine(lead.name)) || lead.code,
    skills: skills.map(({ name, item, needs }) => ({
      name,
      description: oneLine(item.description),
      needs: needs.join(', '),
    })),
    notices: notices.map(({ message, hint }) => `${message} ${hint ?? ''}`.trim()),
  });
  const files: FileMap = new Map([['README.md', textFile(readme)]]);
  return lead.license && isAlone ? files.set('LICENSE', lead.license) : files;
}
