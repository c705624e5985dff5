// Modules that have a descriptor.

import { BMAD } from '../../../model/layout.ts';
import { compare, groupBy, isRecord, memoize } from '../../../support/base/collections.ts';
import { folderOf, isInside, isWithin, joinPath, nameOf, relativeTo } from '../../../support/base/paths.ts';
import type { SourceTree } from '../../../support/base/source-tree.ts';
import { yamlBlockIn } from '../../../support/syntax/frontmatter.ts';
import { textAt, valueAt } from '../../../support/syntax/schema.ts';
import { peekToml } from '../../../support/syntax/toml.ts';
import { hasTopKey, peekYaml } from '../../../support/syntax/yaml.ts';
import { textIn } from './content-paths.ts';
import { type Claim, type ModuleRoot, rootAt } from './root.ts';

/** v4 agents carry their own activation steps, and find their files through `{root}`. */
const isV4Agent = (text: string): boolean =>
  text.includes('{root}/') || hasTopKey(yamlBlockIn(text)?.yaml ?? '', 'activation-instructions');

export const hasV4Agents = (tree: SourceTree, folder: string): boolean =>
  [...tree.files.keys()].some(
    (path) => folderOf(path) === joinPath(folder, 'agents') && path.endsWith('.md') && isV4Agent(textIn(tree, path)),
  );

export const codeIn = (tree: SourceTree, descriptor: string): string | undefined =>
  textAt(peekYaml(textIn(tree, descriptor)), 'code') || undefined;

/** The folder that a file describes, if it is a descriptor. */
function describedFolder(tree: SourceTree, path: string, folders: Set<string>): string | undefined {
  const folder = folderOf(path);
  const name = nameOf(path);
  if (/^module\.ya?ml$/.test(name)) return nameOf(folder) === '_module-installer' ? folderOf(folder) : folder;
  if (name === 'install-config.yaml' && nameOf(folder) === '_module-installer') return folderOf(folder);
  if (!folders.has(joinPath(folder, 'agents'))) return undefined;
  const isV4 =
    name === 'core-config.yaml' ||
    (name === 'config.yaml' &&
      (hasTopKey(textIn(tree, path), 'short-title', 'slashPrefix') || hasV4Agents(tree, folder)));
  return isV4 ? folder : undefined;
}

export function describedRoots(tree: SourceTree, paths: string[], skills: string[]): ModuleRoot[] {
  const folders = new Set(paths.map(folderOf));
  const roots = new Map<string, ModuleRoot>();
  // A pack may carry a core-config.yaml beside its own config.yaml, which sorts first and wins.
  const rankOf = (path: string): number => (/module\.ya?ml$/.test(path) ? 0 : 1);
  for (const path of paths.toSorted((a, b) => rankOf(a) - rankOf(b) || compare(a, b))) {
    const folder = describedFolder(tree, path, folders);
    if (
      folder === undefined ||
      roots.has(folder) ||
      skills.some((skill) => skill !== folder && isInside(folder, skill))
    )
      continue;
    // In a source with several skills, a skill's module.yaml without a code is not a descriptor.
    if (skills.length > 1 && skills.includes(folder) && !codeIn(tree, path)) continue;
    const root = rootAt(tree, folder, path);
    const nestedCode = textAt(peekYaml(textIn(tree, path)), 'module', 'code');
    roots.set(folder, nestedCode ? { ...root, fallback: { code: nestedCode } } : root);
  }
  return separate(tree, [...roots.values()]);
}

/** A descriptor inside one of these folders is a sample or a template, not a module. */
const MATERIAL = /(^|\/)(workflows|agents|tasks|templates|data|docs|assets|references?)\//;

/** Sorts out descriptors that lie inside one another, or that are repeated in each skill of one module. */
function separate(tree: SourceTree, all: ModuleRoot[]): ModuleRoot[] {
  if (all.length < 2) return all;
  const codes = new Map(all.map((root) => [root, codeIn(tree, root.descriptor ?? '')]));
  const holds = (outer: ModuleRoot, inner: ModuleRoot): boolean =>
    outer !== inner && isInside(inner.folder, outer.folder);
  const isApart = (outer: ModuleRoot, inner: ModuleRoot): boolean =>
    codes.get(inner) !== undefined &&
    codes.get(inner) !== codes.get(outer) &&
    !MATERIAL.test(`${relativeTo(inner.folder, outer.folder)}/`);
  const roots = all
    .filter((root) => all.every((outer) => !holds(outer, root) || isApart(outer, root)))
    .filter((root, _, kept) => codes.get(root) !== undefined || !kept.some((inner) => holds(root, inner)));
  const isSkill = ({ folder }: ModuleRoot): boolean => folder !== '' && tree.files.has(`${folder}/SKILL.md`);
  const families = groupBy(roots, (root) =>
    isSkill(root) && codes.get(root) ? `${folderOf(root.folder)}\0${codes.get(root)}` : root.folder,
  );
  return [...families.values()].flatMap(([first, ...others]) => {
    if (!first) return [];
    const root = others.length > 0 ? { ...first, folder: folderOf(first.folder) } : first;
    const foreign = roots.filter((other) => other !== first && !others.includes(other) && holds(root, other));
    return [{ ...root, foreign: foreign.map(({ folder }) => folder) }];
  });
}

/** The flat tree: a record skill's `bmod.toml` names the module, and each member's points back at the record. */
export function bmodClaims(tree: SourceTree, skills: string[]): Claim[] {
  const tomlOf = memoize((skill: string) => peekToml(textIn(tree, joinPath(skill, 'bmod.toml'))));
  // A bmod.toml that does not parse still counts as a module, so that its syntax error is reported.
  const isRecordSkill = (skill: string): boolean =>
    tomlOf(skill) === undefined
      ? textIn(tree, joinPath(skill, 'bmod.toml')).includes('[bmod')
      : isRecord(valueAt(tomlOf(skill), ['bmod']));
  const withToml = skills.filter((skill) => tree.files.has(joinPath(skill, 'bmod.toml')));
  return withToml.filter(isRecordSkill).map((record) => {
    const listed = [valueAt(tomlOf(record), ['bmod', 'skills'])].flat();
    const isMember = (skill: string): boolean =>
      skill === record || listed.includes(nameOf(skill)) || textAt(tomlOf(skill), 'skill', 'bmod') === nameOf(record);
    return { root: rootAt(tree, folderOf(record), joinPath(record, 'bmod.toml')), skills: skills.filter(isMember) };
  });
}

/**
 * Handles a descriptor in a skill's assets. It describes all sibling skills, or only its own skill if every sibling has
 * a descriptor.
 */
export function withSetupSkills(tree: SourceTree, { root, skills }: Claim): Claim[] {
  const descriptorOf = (skill: string): string => joinPath(skill, 'assets/module.yaml');
  // A module.yaml with a placeholder for its code is a template, and one without a code is not a descriptor.
  const isDescriptor = (skill: string): boolean => {
    const code = codeIn(tree, descriptorOf(skill));
    return code === undefined ? skill.endsWith('-setup') : !code.includes('{');
  };
  const carriers = skills.filter((skill) => tree.files.has(descriptorOf(skill)) && isDescriptor(skill));
  const setups = carriers.length === 1 ? carriers : carriers.filter((skill) => skill.endsWith('-setup'));
  const [setup] = setups;
  if (root.descriptor || carriers.length === 0) return [{ root, skills }];
  if (setup !== undefined && setups.length === 1)
    return [{ root: { ...root, descriptor: descriptorOf(setup) }, skills }];
  if (carriers.length < skills.length) return [{ root, skills }];
  return carriers.map((skill) => ({ root: { ...root, descriptor: descriptorOf(skill) }, skills: [skill] }));
}

/** Some authors write their module where it is installed, and keep only the descriptor elsewhere. */
export function withInstalledFolder(
  tree: SourceTree,
  root: ModuleRoot,
  hasItems: (folder: string) => boolean,
): ModuleRoot {
  const folder = hasItems(root.folder) ? undefined : `${BMAD}/${codeIn(tree, root.descriptor ?? '')}`;
  return folder && [...tree.files.keys()].some((path) => isInside(path, folder)) ? { ...root, folder } : root;
}

/** If several folders declare the same module and a marketplace points at exactly one of them, keeps only that one. */
export function withoutRivals(tree: SourceTree, roots: ModuleRoot[], listed: string[]): ModuleRoot[] {
  if (roots.length < 2) return roots;
  const identityOf = ({ descriptor = '', folder }: ModuleRoot): string =>
    codeIn(tree, descriptor) ?? (textAt(peekYaml(textIn(tree, descriptor)), 'name') || `/${folder}`);
  return [...groupBy(roots, identityOf).values()].flatMap((rivals) => {
    const chosen = rivals.filter(({ folder }) => listed.some((path) => isWithin(path, folder)));
    return chosen.length === 1 ? chosen : rivals;
  });
}
