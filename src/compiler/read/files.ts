// Which of a source's files a module ships, and in what form.

import { isSkillEntry } from '../../model/items.ts';
import { LOCK_FILE, MANIFEST_FILE } from '../../model/layout.ts';
import type { Component, Module } from '../../model/module.ts';
import { isManaged } from '../../model/tools/tools.ts';
import type { Code } from '../../support/base/codes.ts';
import { memoize, sortedEntries } from '../../support/base/collections.ts';
import { attempt, type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { isLitter } from '../../support/base/litter.ts';
import {
  ancestorsOf,
  folderOf,
  holderOf,
  isAsset,
  isInside,
  isLicence,
  isSafePath,
  isWithin,
  joinPath,
  nameOf,
  relativeTo,
} from '../../support/base/paths.ts';
import { isPresent, pathsBelow, type SourceTree } from '../../support/base/source-tree.ts';
import { shippedForm } from '../../support/syntax/decode.ts';
import { peekFrontmatter } from '../../support/syntax/frontmatter.ts';
import { globMatcher } from '../../support/syntax/glob.ts';
import { textAt } from '../../support/syntax/schema.ts';
import type { Draft } from './draft.ts';
import { isHidden, outputFolders, skillFolders, textIn } from './locate/content-paths.ts';
import { plainFiles } from './locate/plain-files.ts';
import { allListed, type ModuleRoot } from './locate/root.ts';
import { HOLDS_A_KEY, isLfsPointer, omissionRule, type ShippingFacts, secrecyOf } from './locate/shipping.ts';

/** A file of the source that lies in a module. */
export interface Member {
  /** Within the module. */
  path: string;
  /** Within the source. */
  treePath: string;
}

/** Returns a function that gives a path in the source as a path within the module. */
export function pathMapper(tree: SourceTree, { folder, fallback, plain }: ModuleRoot): (treePath: string) => string {
  // A module that is one skill still needs a folder for that skill.
  const entry = joinPath(folder, 'SKILL.md');
  const isOneSkill = plain ? plain.skills.includes(folder) : tree.files.has(entry);
  const name = isOneSkill ? textAt(peekFrontmatter(textIn(tree, entry)), 'name') : undefined;
  const mount = name === undefined ? '' : (/^[\w-]+/.exec(name)?.[0] ?? fallback.code);
  return (treePath) => joinPath(mount, treePath === folder ? '' : relativeTo(treePath, folder));
}

export function membersOf(tree: SourceTree, root: ModuleRoot, usesRootToken: boolean): Member[] {
  const foreign = new Set(root.foreign);
  const below = (folder: string): string[] =>
    pathsBelow(tree, folder).filter(
      (path) => !isLitter(path) && (foreign.size === 0 || !ancestorsOf(path).some((above) => foreign.has(above))),
    );
  // v4 keeps the tasks that all its modules share in `common`, beside its core. The core's own come later and win.
  const isV4Core = usesRootToken && nameOf(root.descriptor ?? '') === 'core-config.yaml' && root.folder !== '';
  const common = joinPath(folderOf(root.folder), 'common');
  const pathOf = pathMapper(tree, root);
  const members = new Map([
    ...(isV4Core ? below(common).map((treePath) => [relativeTo(treePath, common), treePath] as const) : []),
    ...below(root.folder).map((treePath) => [pathOf(treePath), treePath] as const),
  ]);
  return sortedEntries(members).map(([path, treePath]) => ({ path, treePath }));
}

/** Says why a path of the source is not shipped with a module, if it is not. */
export type ShippingRule = (treePath: string) => string | undefined;

/** Whether a file is the package's licence, or a licence or notice of third-party work in the package. */
const isNotice = (path: string): boolean =>
  isLicence(`module/${path}`) || /^(licen[cs]es\/|third[-_]party.*(licen[cs]e|notice|copying)[^/]*$)/i.test(path);

export const UNREACHED = 'no item holds or reaches it';

export function shippingRule(
  tree: SourceTree,
  root: ModuleRoot,
  { include, ...facts }: Pick<ShippingFacts, 'usesRootToken' | 'exclude'> & { include: string[] },
  components: Component[],
): ShippingRule {
  const { folder, plain } = root;
  const inner = (treePath: string): string => (isInside(treePath, folder) ? relativeTo(treePath, folder) : treePath);
  const outputs = [...outputFolders(tree, folder)].filter((each) => isInside(each, folder) && each !== folder);
  // A repository whose root is a skill may hold a trial install, which is not shipped.
  const hasLock = isPresent(tree, joinPath(folder, LOCK_FILE));
  const isTrial = (path: string): boolean => hasLock && ([LOCK_FILE, MANIFEST_FILE].includes(path) || isManaged(path));
  const visible = pathsBelow(tree, folder).filter((path) => isSkillEntry(path) && !isHidden(inner(path)));
  const skills = new Set(plain?.skills ?? skillFolders(visible));
  const isInSkill = (treePath: string): boolean => holderOf(treePath, skills) !== undefined;
  const held = components.map(({ path }) => path);
  const rules = components.flatMap(({ kind, path }) => (kind === 'rule' ? path : []));
  const reached = plain && new Set([...plainFiles(tree, root, plain, rules).all, ...held]);
  const isIncluded = globMatcher(include, { dot: false });
  const bmadRule = omissionRule({
    ...facts,
    descriptor: root.descriptor && inner(root.descriptor),
    isHeld: (path) => isInSkill(joinPath(folder, path)) || held.includes(joinPath(folder, path)) || isIncluded(path),
  });
  return memoize((treePath) => {
    if (outputs.some((each) => isInside(treePath, each)) || isTrial(inner(treePath))) return 'frostpack wrote it';
    if (!reached) return bmadRule(inner(treePath));
    const isShipped = reached.has(treePath) || isInSkill(treePath) || isNotice(inner(treePath));
    return isShipped ? undefined : UNREACHED;
  });
}

export type FileDraft = Pick<Draft, 'files' | 'readErrors'> & Pick<Module, 'omitted'>;

/**
 * Sorts a module's files into those that are shipped, those that are omitted on purpose, and those that cannot be read.
 */
export function readFiles(
  tree: SourceTree,
  root: ModuleRoot,
  members: Member[],
  reasonToOmit: ShippingRule,
  report: Diagnostic[],
): FileDraft {
  const draft: FileDraft = { files: new Map(), readErrors: [], omitted: [] };
  const lose = (source: string, code: Code, message: string, hint?: string): unknown =>
    draft.readErrors.push({ source, diagnostics: [problem(code, message, { file: source, hint })] });

  for (const { path, treePath } of members) {
    const source = joinPath(tree.label, treePath);
    const file = tree.files.get(treePath);
    const omission = reasonToOmit(treePath);
    const reason =
      omission ??
      (file &&
        attempt(
          () => secrecyOf(path, file) ?? '',
          (why) => lose(source, 'LIMIT_EXCEEDED', why),
        ));
    if (reason === HOLDS_A_KEY)
      lose(source, 'SECRET', 'It holds a private key.', 'Take the key out, or exclude the file.');
    else if (reason) draft.omitted.push({ source, reason });
    else if (!file || reason === undefined) continue;
    else if (!isSafePath(path)) lose(source, 'UNSAFE_PATH', 'This name would be read as a different path on Windows.');
    else if (isLfsPointer(file))
      lose(
        source,
        'SOURCE_NOT_FOUND',
        'It is a Git LFS pointer, not the file itself.',
        'Run `git lfs pull` in a clone, and name that folder as the source.',
      );
    else {
      const keepsBytes = !isSkillEntry(path) && (isAsset(path) || (root.plain !== undefined && !path.endsWith('.md')));
      draft.files.set(path, shippedForm(source, file, report, keepsBytes));
    }
  }

  for (const { path, code, reason } of tree.refused) {
    if (!isInside(path, root.folder) || isLitter(path)) continue;
    const source = joinPath(tree.label, path);
    // A link or a submodule in a folder of items may be an item, so it is reported rather than omitted.
    const isAmongItems = /^(\.apm\/)?(skills|agents|commands)(\/|$)/.test(relativeTo(path, root.folder));
    const isListed = allListed(root).some((each) => isWithin(each, path));
    const omission = root.plain && (isAmongItems || isListed) ? undefined : reasonToOmit(path);
    if (omission) draft.omitted.push({ source, reason: omission });
    else lose(source, code, `${nameOf(path)} ${reason}.`);
  }
  return draft;
}
