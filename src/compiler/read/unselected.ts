// What a source holds that looks like an item, and that no module takes.

import type { ModuleReading, UnselectedItem } from '../../model/compilation.ts';
import { isSkillEntry } from '../../model/items.ts';
import { CONTEXT_FILES } from '../../model/layout.ts';
import { folderOf, isWithin, joinPath, nameOf, relativeTo } from '../../support/base/paths.ts';
import type { SourceTree } from '../../support/base/source-tree.ts';
import { slug } from '../../support/base/text.ts';
import { findRules } from './locate/components.ts';
import { contentPaths, outsideDotFolders, skillFolders } from './locate/content-paths.ts';
import { isInternal, type SourceIndex, skillNameAt } from './locate/plain.ts';
import { type RootReading, unavailable, untakenParts } from './untaken-parts.ts';

/** The files that items were read from, or failed to be. */
const entrySources = ({ module, readErrors }: ModuleReading): (string | undefined)[] => [
  ...module.items.map(({ path }) => module.files.get(path)?.source),
  ...readErrors.map(({ source }) => source),
];

/** The skills in a source that no module takes, apart from samples, our own output and namesakes of taken skills. */
function unselectedSkills(index: SourceIndex, taken: RootReading[], read: Set<string | undefined>): UnselectedItem[] {
  const { tree } = index;
  const names = new Set(taken.flatMap(({ module }) => module.items.map(({ name }) => name)));
  return index.skills.flatMap((skill): UnselectedItem[] => {
    if (read.has(joinPath(tree.label, skill, 'SKILL.md'))) return [];
    const name = skillNameAt(tree, skill);
    const isAvailable = taken.some(
      ({ root }) => isWithin(skill, root.folder) && (root.plain !== undefined || isInternal(tree, skill)),
    );
    return names.has(name) ? [] : [{ name, folder: folderOf(skill), isAvailable }];
  });
}

/** The skills that git ignores, without the copies in tools' folders, installs and outputs. */
function ignoredSkills(tree: SourceTree): string[] {
  if (!tree.ignored?.size) return [];
  const content = contentPaths({ ...tree, files: tree.ignored, ignored: tree.files });
  return skillFolders(outsideDotFolders(content));
}

/** Says what a rule is whose name would mislead. */
function remarkOn(path: string): string | undefined {
  if (CONTEXT_FILES.includes(nameOf(path))) return "another tool's context file";
  return isSkillEntry(path) ? 'as a rule' : undefined;
}

/** The rules that wait to be selected. Those in a subfolder are named by that folder, which selects them all. */
function unselectedRules(index: SourceIndex, all: RootReading[]): UnselectedItem[] {
  return all.flatMap(({ root }) =>
    findRules(index, root)
      .filter(({ isTaken }) => !isTaken)
      .map(({ name, path }) => {
        const folder = folderOf(relativeTo(path, root.folder));
        const place = folder.includes('/') ? { name: folder, folder: root.folder } : { name, folder: folderOf(path) };
        return { ...place, remark: remarkOn(path), isAvailable: true, isRule: true };
      }),
  );
}

export function findUnselected(index: SourceIndex, all: RootReading[]): UnselectedItem[] {
  const taken = all.filter(({ isEmpty }) => !isEmpty);
  const read = new Set(all.flatMap(entrySources));
  const barren = all.filter(({ isEmpty, root }) => isEmpty && (root.descriptor ?? root.isClaudePlugin));
  const remote =
    index.marketplace?.entries.filter(
      ({ source, name }) => source !== undefined && !all.some(({ module }) => module.code === slug(name)),
    ) ?? [];
  return [
    ...unselectedSkills(index, taken, read),
    ...ignoredSkills(index.tree).map((skill) => unavailable(`${nameOf(skill)} (git ignores it)`, skill)),
    ...untakenParts(index, all),
    ...unselectedRules(index, all),
    ...remote.map(({ name }) => unavailable(`${name} (it is in another repository)`, '')),
    ...barren.map(({ module, root }) => unavailable(`${module.code} (it has no item)`, root.folder)),
  ];
}
