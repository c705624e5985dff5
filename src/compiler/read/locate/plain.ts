// What a plain package's own tool would load: the author's list, else the conventional folders, else whatever is there.

import { CONTEXT_FILES } from '../../../model/layout.ts';
import { compare, groupBy, unique } from '../../../support/base/collections.ts';
import { attempt } from '../../../support/base/diagnostics.ts';
import { hashOfTree } from '../../../support/base/files.ts';
import { isLitter } from '../../../support/base/litter.ts';
import { folderOf, holderOf, isInside, isWithin, joinPath, nameOf, relativeTo } from '../../../support/base/paths.ts';
import type { SourceTree } from '../../../support/base/source-tree.ts';
import { KEBAB_CASE } from '../../../support/base/text.ts';
import { peekFrontmatter } from '../../../support/syntax/frontmatter.ts';
import { textAt } from '../../../support/syntax/schema.ts';
import type { ConvertedCommand } from '../formats/format.ts';
import type { PackageManifest } from '../formats/manifests.ts';
import type { Marketplace } from '../formats/marketplace.ts';
import { isHidden, isReadme, textIn } from './content-paths.ts';
import { listedIn, type ModuleRoot, mainManifests, type PlainItems } from './root.ts';

/** An index of one source's files, shared by all the packages in the source. */
export interface SourceIndex {
  tree: SourceTree;
  /** Every path that is content, in dot folders too. */
  paths: string[];
  /** All the source's files, at any depth below each folder. */
  below: Map<string, string[]>;
  /** The skill folders among `paths`. */
  skills: string[];
  /** Skills and rules that the user asks for by name. They are taken even if the author does not offer them. */
  wanted: string[];
  marketplace?: Marketplace;
}

/** The folders in which tools keep a project's own items, best first. */
const TOOL_FOLDERS = ['.claude', '.agents', '.github', '.cursor'];

/** Where Claude Code, apm and `skills` look. The last also knows three dot folders. */
const CONVENTIONAL = /^(\.apm\/)?skills(\/\.(curated|experimental|system))?(\/[^./][^/]*)*$/;

const frontmatterOf = (tree: SourceTree, skill: string): unknown =>
  peekFrontmatter(textIn(tree, joinPath(skill, 'SKILL.md')));

const mentions = (tree: SourceTree, skill: string, word: string): boolean =>
  textIn(tree, joinPath(skill, 'SKILL.md')).includes(word);

export const isInternal = (tree: SourceTree, skill: string): boolean =>
  mentions(tree, skill, 'internal:') && textAt(frontmatterOf(tree, skill), 'metadata', 'internal') === 'true';

/** A skill's name: the name in its frontmatter if that is valid, and else its folder's name. */
export function skillNameAt(tree: SourceTree, skill: string): string {
  const name = textAt(frontmatterOf(tree, skill), 'name');
  return KEBAB_CASE.test(name) ? name : nameOf(skill) || tree.name;
}

/** A skill's files as one hash, which is the same for a link to it and for an exact copy. */
function contentHash({ tree, paths }: SourceIndex, skill: string): string | undefined {
  const files = paths
    .filter((path) => isInside(path, skill))
    .flatMap((path) => {
      const file = tree.files.get(path);
      return file ? [[relativeTo(path, skill), file] as const] : [];
    });
  return attempt(() => hashOfTree(files));
}

/** Removes skills that are exact copies of another, keeping the copy with the shortest path. */
export function withoutMirrors(index: SourceIndex, skills: string[]): string[] {
  const groups = [...groupBy(skills, nameOf).values()].flatMap((namesakes) =>
    namesakes.length === 1
      ? [namesakes]
      : [...groupBy(namesakes, (skill) => contentHash(index, skill) ?? skill).values()],
  );
  return groups.flatMap((mirrors) => mirrors.toSorted((a, b) => a.length - b.length).slice(0, 1)).sort(compare);
}

/** Whether the folder `skills` counts beside a list of skills. Entries that share a marketplace's top folder divide it. */
function addsToSkillsFolder(root: ModuleRoot): boolean {
  const [first] = mainManifests(root);
  const isSharedTop = root.listing !== undefined && root.folder === '' && first?.skills !== undefined;
  return first?.format.addsSkills === true && !isSharedTop;
}

function offeredSkills(all: string[], root: ModuleRoot, { below }: SourceIndex): string[] {
  const { folder } = root;
  const inner = (skill: string): string => (skill === folder ? '' : relativeTo(skill, folder));
  const listed = listedIn(root, 'skills') ?? [];
  // A glob in a list has been expanded to files.
  const isListed = (skill: string): boolean =>
    listed.some((path) => isWithin(skill, path) || path === joinPath(skill, 'SKILL.md'));
  const isUsual = (skill: string): boolean => folderOf(inner(skill)) === 'skills';
  const addsUsual = all.some(isListed) && addsToSkillsFolder(root);
  const tiers: ((skill: string) => boolean)[] = [
    (skill) => isListed(skill) || (addsUsual && isUsual(skill)),
    (skill) => CONVENTIONAL.test(inner(skill)),
    (skill) => !isHidden(inner(skill)),
    (skill) => isInside(inner(skill), 'skills'),
  ];
  // Beside a plugin's commands, the skills in a tool's folder are for another tool, or for the plugin's developers.
  if (!root.isClaudePlugin || !below.has(joinPath(folder, 'commands')))
    tiers.push(...TOOL_FOLDERS.map((name) => (skill: string) => isInside(inner(skill), name)), () => true);
  return tiers.map((tier) => all.filter(tier)).find(({ length }) => length > 0) ?? [];
}

function skillsOf(index: SourceIndex, root: ModuleRoot): string[] {
  const { tree, wanted } = index;
  const foreign = new Set(root.foreign);
  // A manifest's list may name a folder that would otherwise be skipped.
  const named = [root.folder, ...(listedIn(root, 'skills') ?? [])].filter((folder) =>
    tree.files.has(joinPath(folder, 'SKILL.md')),
  );
  const all = unique([...index.skills, ...named]).filter(
    (skill) => isWithin(skill, root.folder) && !foreign.has(skill),
  );
  const offered = withoutMirrors(index, offeredSkills(all, root, index)).filter((skill) => !isInternal(tree, skill));
  if (wanted.length === 0) return offered;
  const mayBeWanted = (skill: string): boolean =>
    wanted.some((name) => (nameOf(skill) || tree.name) === name || mentions(tree, skill, name));
  const byName = groupBy([...offered, ...all].filter(mayBeWanted), (skill) => skillNameAt(tree, skill));
  return unique([...offered, ...wanted.flatMap((name) => byName.get(name)?.[0] ?? [])]);
}

const isPage = (path: string): boolean => !isReadme(path) && !CONTEXT_FILES.includes(nameOf(path));

/** The Markdown files at or below each of these paths, each with its path from there. */
function markdownIn(
  { tree, below }: SourceIndex,
  places: string[],
  isTaken: (path: string) => boolean,
): Map<string, string> {
  const pagesAt = (place: string): [string, string][] =>
    (tree.files.has(place) ? [place] : (below.get(place) ?? []).filter(isPage))
      .filter((path) => path.endsWith('.md') && !isLitter(path) && !isTaken(path))
      .map((path) => [path, path === place ? nameOf(path) : relativeTo(path, place)]);
  return new Map(places.flatMap(pagesAt));
}

/** Keeps the first of the pages that have the same place and text, as those have that a link shows a second time. */
function withoutCopies({ tree }: SourceIndex, pages: [path: string, place: string][]): [string, string][] {
  return [...groupBy(new Map(pages), ([, place]) => place).values()].flatMap((namesakes) =>
    namesakes.length === 1
      ? namesakes
      : [...groupBy(namesakes, ([path]) => textIn(tree, path)).values()].flatMap((copies) => copies.slice(0, 1)),
  );
}

/** The converted commands of a package. Another tool's manifest adds those that no skill or command has the name of. */
function convertedCommands(root: ModuleRoot, skills: string[], commands: Map<string, string>): ConvertedCommand[] {
  const main = mainManifests(root);
  const places = [...commands.values(), ...skills.map((skill) => `${nameOf(skill)}.md`)];
  const isTwin = ({ place }: ConvertedCommand, manifest: PackageManifest): boolean =>
    main.includes(manifest) ? commands.has(joinPath(root.folder, 'commands', place)) : places.includes(nameOf(place));
  return (root.isLater ? main.slice(0, 1) : (root.manifests ?? [])).flatMap(
    (manifest) => manifest.convertedCommands?.filter((command) => !isTwin(command, manifest)) ?? [],
  );
}

export function plainItems(index: SourceIndex, root: ModuleRoot): PlainItems {
  const { folder } = root;
  const skills = skillsOf(index, root);
  const closed = new Set([...root.foreign, ...index.skills, ...skills]);
  // A plugin whose top is a skill still has its own subagents and commands.
  if (root.isClaudePlugin) closed.delete(folder);
  const isTaken = (path: string): boolean => holderOf(path, closed) !== undefined;
  const topFiles = root.isLater ? [] : (index.below.get(folder) ?? []).filter((path) => folderOf(path) === folder);
  const itemsIn = (bases: string[]): Pick<PlainItems, 'subagents' | 'commands'> => {
    const usual = (name: string): string[] => bases.map((base) => joinPath(folder, base, name));
    // The ending of a file's name makes it an item at the package's top too.
    const named = (ending: string, places: string[] = []): [string, string][] =>
      [...markdownIn(index, [...places, ...topFiles], isTaken)].filter(([path]) => path.endsWith(ending));
    const listed = (key: 'agents' | 'commands'): Map<string, string> =>
      markdownIn(index, listedIn(root, key) ?? usual(key), isTaken);
    return {
      subagents: withoutCopies(index, [...listed('agents'), ...named('.agent.md')]).map(([path]) => path),
      commands: new Map(withoutCopies(index, [...listed('commands'), ...named('.prompt.md', usual('prompts'))])),
    };
  };

  const conventional = itemsIn(['', '.apm']);
  // A tool's folder, such as `.claude`, counts as the package only if there is no other content. Otherwise it is for
  // the package's developers.
  const [firstSkill] = skills;
  const bases =
    firstSkill === undefined
      ? TOOL_FOLDERS.filter(() => !mainManifests(root).some(({ convertedCommands: found }) => found?.length))
      : TOOL_FOLDERS.filter((name) => isInside(firstSkill, joinPath(folder, name)));
  const isContent = (base: string): boolean =>
    index.below.has(joinPath(folder, base)) && index.paths.some((path) => isInside(path, joinPath(folder, base)));
  const choices = [conventional, ...bases.filter(isContent).map((base) => itemsIn([base]))];
  const { subagents, commands } =
    choices.find((choice) => choice.subagents.length + choice.commands.size > 0) ?? conventional;
  const converted = convertedCommands(root, skills, commands);
  const places = converted.map(({ path, place }): [string, string] => [joinPath(folder, path), place]);
  return { skills, subagents, commands: new Map([...commands, ...places]), converted };
}
