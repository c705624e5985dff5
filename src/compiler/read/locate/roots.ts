// Finds the modules in a source from its paths, reading as little as it can.

import { CONTEXT_FILES } from '../../../model/layout.ts';
import { groupBy, unique } from '../../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../../support/base/diagnostics.ts';
import { holderOf, isInside, isWithin, joinPath, nameOf, relativeTo, topOf } from '../../../support/base/paths.ts';
import { foldersOf, type SourceTree } from '../../../support/base/source-tree.ts';
import { count } from '../../../support/base/text.ts';
import { hasTopKey } from '../../../support/syntax/yaml.ts';
import { MANIFESTS } from '../formats/manifests.ts';
import { marketplaceIn } from '../formats/marketplace.ts';
import { CLAUDE_PLUGIN } from '../formats/plugins.ts';
import { isBmadAgent } from '../items/agent-markdown.ts';
import { contentPaths, isReadme, outsideDotFolders, skillFolders, textIn } from './content-paths.ts';
import { bmodClaims, describedRoots, withInstalledFolder, withoutRivals, withSetupSkills } from './described.ts';
import { marketplaceClaims, withManifests } from './marketplace.ts';
import { plainItems, type SourceIndex } from './plain.ts';
import { type Claim, type ModuleRoot, rootAt } from './root.ts';

const KIND_FOLDERS = /^(agents|workflows|tasks|skills|commands)$/;
const ITEM_FILE =
  /(^|\/)([^/]+\.agent\.ya?ml|(agents|commands|tasks)\/[^/]+\.(md|xml)|commands\/.+\.md|workflows\/(.*\/workflow\.(md|yaml)|[^/]+\.yaml))$/;

/** Agents, commands, tasks and workflows that are no part of a skill. `docs` often has pages about them. */
function looseItems(paths: string[], skills: string[]): string[] {
  const skillSet = new Set(skills);
  const isInSkill = (path: string): boolean => holderOf(path, skillSet) !== undefined;
  return paths.filter(
    (path) => ITEM_FILE.test(path) && !isReadme(path) && !/(^|\/)docs?\//.test(path) && !isInSkill(path),
  );
}

/** With no descriptor and no marketplace, a module is the folder that holds `agents/`, `skills/` and their like. */
function bareClaims(tree: SourceTree, entries: string[]): Claim[] {
  const aboveKind = (path: string): string => {
    const segments = path.split('/');
    return segments
      .slice(
        0,
        Math.max(
          0,
          segments.findIndex((segment) => KIND_FOLDERS.test(segment)),
        ),
      )
      .join('/');
  };
  const hasManifest = MANIFESTS.some((name) => tree.files.has(name));
  // If no visible content was found, the root may still have dot folders, hooks or servers.
  const folders = hasManifest || entries.length === 0 ? [''] : unique(entries.map(aboveKind));
  return folders
    .filter((folder) => !folders.some((outer) => outer !== folder && isInside(folder, outer)))
    .map((folder) => ({ root: rootAt(tree, folder), skills: [] }));
}

/**
 * The plugins of the source's marketplace. Claude Code's marketplace always decides. Those of other tools are often
 * generated beside a package at the top, and then that package is the source.
 */
function listedClaims({ tree, skills, marketplace }: SourceIndex, entries: string[], report: Diagnostic[]): Claim[] {
  const isTopPackage = (): boolean =>
    entries.length > 0 &&
    (MANIFESTS.some((name) => tree.files.has(name)) ||
      entries.some((path) => path === '' || KIND_FOLDERS.test(topOf(path))));
  if (!marketplace || (marketplace.format !== CLAUDE_PLUGIN && isTopPackage())) return [];
  return marketplaceClaims(tree, marketplace, skills, report);
}

/** Whether a file is an agent, workflow or task in one of BMAD's own forms. */
function isBmadItem(tree: SourceTree, path: string): boolean {
  if (/(^|\/)agents\/[^/]+\.md$/.test(path)) return isBmadAgent(textIn(tree, path));
  if (/(^|\/)workflows\/[^/]+\.yaml$/.test(path)) return hasTopKey(textIn(tree, path), 'description');
  return /\.agent\.ya?ml$|(^|\/)(tasks\/[^/]+\.xml|workflows\/.*\/workflow\.(md|yaml))$/.test(path);
}

function classified(root: ModuleRoot, index: SourceIndex, loose: string[]): ModuleRoot {
  if (root.descriptor) return root;
  const own = loose.filter((path) => isInside(path, root.folder));
  const inner = (path: string): string => relativeTo(path, root.folder);
  const plain = plainItems(index, root);
  const hasPlainItems = plain.skills.length + plain.subagents.length + plain.commands.size > 0;
  // Whether a path shows that this is a BMAD module. A plugin may have an unrelated `workflows` or `tasks` folder.
  const isSign = (path: string): boolean =>
    (!root.isClaudePlugin || /^(src\/)?(agents|workflows\/.+)\/[^/]+$/.test(inner(path))) &&
    isBmadItem(index.tree, path);
  const isBmad = own.some(isSign) || (!hasPlainItems && own.some((path) => isInside(inner(path), 'tasks')));
  return isBmad ? root : { ...root, plain };
}

export function indexSource(tree: SourceTree, wanted: string[] = [], report: Diagnostic[] = []): SourceIndex {
  const paths = contentPaths(tree);
  const marketplace = marketplaceIn(tree, report);
  return { tree, paths, below: foldersOf(tree), skills: skillFolders(paths), wanted, marketplace };
}

export function findRoots(index: SourceIndex, report: Diagnostic[]): ModuleRoot[] {
  const { tree } = index;
  const paths = outsideDotFolders(index.paths);
  const skills = skillFolders(paths);
  const loose = looseItems(paths, skills);
  const entries = [...skills, ...loose];

  const candidates = describedRoots(
    tree,
    paths.filter((path) => /\.ya?ml$/.test(path) || /(^|\/)agents\/[^/]+$/.test(path)),
    skills,
  );
  const bmod = candidates.length === 0 ? bmodClaims(tree, skills) : [];
  const listed = listedClaims(index, entries, candidates.length + bmod.length === 0 ? report : []);
  const hasItems = (folder: string): boolean => entries.some((path) => isWithin(path, folder));
  const pointedAt = listed.flatMap((claim) => [claim.root.folder, ...claim.skills]);
  const described = withoutRivals(tree, candidates, pointedAt).map((root) => withInstalledFolder(tree, root, hasItems));

  // Where modules have descriptors, a marketplace only adds the plugins that do not overlap them.
  const isClear = ({ root: { folder } }: Claim): boolean =>
    candidates.every((other) => !isWithin(folder, other.folder) && !isWithin(other.folder, folder));
  const choices = candidates.length > 0 ? [listed.filter(isClear)] : [bmod, listed, bareClaims(tree, entries)];
  const claims = choices.find(({ length }) => length > 0) ?? [];
  const claimed = share(withUnclaimed(claims, skills).flatMap((claim) => withSetupSkills(tree, claim)));
  const roots = [...described, ...claimed].map((root) => classified(withManifests(tree, root), index, loose));
  // v4's `common` is part of its core.
  reportStrays(
    tree,
    roots,
    [...skills.map((skill) => joinPath(skill, 'SKILL.md')), ...loose.filter((path) => !/(^|\/)common\//.test(path))],
    report,
  );
  return roots;
}

function reportStrays(tree: SourceTree, roots: ModuleRoot[], entries: string[], report: Diagnostic[]): void {
  const folders = new Set(roots.map(({ folder }) => folder));
  const isInModule = (path: string): boolean => holderOf(path, folders) !== undefined;
  // A stray with the name of a module's item is a copy of it, or its version for another tool.
  const tailOf = (path: string): string => path.split('/').slice(-2).join('/');
  const taken = new Set(entries.filter(isInModule).map(tailOf));
  const strays = entries.filter(
    (path) =>
      tree.files.has(path) && !isInModule(path) && !CONTEXT_FILES.includes(nameOf(path)) && !taken.has(tailOf(path)),
  );
  for (const [top, paths] of groupBy(strays, topOf)) {
    const message = `${top} lies outside every module, so ${count(paths.length, 'item')} in it ${paths.length === 1 ? 'is' : 'are'} left out.`;
    const hint = 'To install them, name that folder as a source of its own.';
    report.push(problem('OUTSIDE_MODULES', message, { file: joinPath(tree.label, paths[0] ?? top), line: 1, hint }));
  }
}

/**
 * Divides a shared folder among its modules. Each omits the others' skills, and unclaimed content goes to the first
 * module.
 */
function share(claims: Claim[]): ModuleRoot[] {
  const owners = new Map(claims.toReversed().flatMap((claim) => claim.skills.map((skill) => [skill, claim])));
  return claims.map((claim, index) => {
    const { root } = claim;
    const isLater = claims.findIndex((other) => other.root.folder === root.folder) < index;
    const skills = [...owners].filter(([, owner]) => owner !== claim).map(([skill]) => skill);
    return {
      ...root,
      isLater,
      foreign: [...skills, ...(isLater ? ['agents', 'commands'].map((name) => joinPath(root.folder, name)) : [])],
    };
  });
}

function withUnclaimed(claims: Claim[], skills: string[]): Claim[] {
  const claimed = new Set(claims.flatMap((claim) => claim.skills));
  // Each goes to the first claim whose folder holds it.
  const unclaimed = groupBy(
    skills.filter((skill) => !claimed.has(skill)),
    (skill) => String(claims.findIndex(({ root }) => isWithin(skill, root.folder))),
  );
  return claims.map((claim, index) => ({
    ...claim,
    skills: [...claim.skills, ...(unclaimed.get(String(index)) ?? [])],
  }));
}
