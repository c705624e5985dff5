// Separates a source's own content from installed copies, outputs and samples in it.

import { isSkillEntry } from '../../../model/items.ts';
import { LOCK_FILE, SUMMARY } from '../../../model/layout.ts';
import { compare, memoize } from '../../../support/base/collections.ts';
import { attempt } from '../../../support/base/diagnostics.ts';
import { ancestorsOf, folderOf, joinPath, nameOf } from '../../../support/base/paths.ts';
import { isPresent, pathsBelow, type SourceTree } from '../../../support/base/source-tree.ts';
import { decodedText } from '../../../support/syntax/decode.ts';

const SAMPLES = /^(samples?|examples?|tests?|__tests__|_*fixtures_*|testdata|evals?|dist)$/;
const OUTPUT_MARK = /\/(frostpack\.lock|SHA256SUMS|\.frostpack-\w+\.json)$/;

export const isSampleFolder = (name: string): boolean => SAMPLES.test(name);

/** Skill folders, without those inside another skill: a SKILL.md there is a template. */
export function skillFolders(paths: Iterable<string>): string[] {
  const folders = new Set([...paths].filter(isSkillEntry).map(folderOf));
  if (folders.has('')) return [''];
  return [...folders].filter((folder) => !ancestorsOf(folder).some((above) => folders.has(above))).sort(compare);
}

export const textIn = (tree: SourceTree, path: string): string => {
  const file = tree.files.get(path);
  return (file && attempt(() => decodedText(file))) ?? '';
};

const isContent = (folder: string, { files }: SourceTree): boolean =>
  ['SKILL.md', 'module.yaml', 'src/module.yaml', 'plugin.yaml'].some((name) => files.has(`${folder}/${name}`));

/** Folders in a source that one of our own commands filled: a trial install, packs, web bundles. */
export const outputFolders = (tree: SourceTree, within = ''): Set<string> =>
  new Set(
    [...pathsBelow(tree, within), ...(tree.ignored?.keys() ?? [])]
      .filter((path) => OUTPUT_MARK.test(path))
      .map(folderOf)
      .filter((folder) => !isContent(folder, tree)),
  );

function isSideline(folder: string, tree: SourceTree): boolean {
  const name = nameOf(folder);
  const has = (path: string): boolean => isPresent(tree, joinPath(folderOf(folder), path));
  // If an installer's lock is present, the dot folders hold installed skills and not the source's own.
  if (name.startsWith('.')) return [LOCK_FILE, SUMMARY, 'skills-lock.json', 'apm.lock'].some(has);
  const hasOwnEntry = has(`${name}/SKILL.md`) || has(`${name}/module.yaml`);
  if (name === 'bmad')
    return ['_cfg/manifest.yaml', '_config/manifest.yaml', 'core/config.yaml'].some((mark) => has(`bmad/${mark}`));
  return /^(_bmad|node_modules$)/.test(name) || (isSampleFolder(name) && !hasOwnEntry);
}

/** The paths of a source, without those in installed copies, outputs, samples and fixtures. */
export function contentPaths(tree: SourceTree): string[] {
  const outputs = outputFolders(tree);
  const isSidelined: (folder: string) => boolean = memoize(
    (folder) => folder !== '' && (outputs.has(folder) || isSidelined(folderOf(folder)) || isSideline(folder, tree)),
  );
  const paths = [...tree.files.keys()].filter((path) => !isSidelined(folderOf(path)));
  // In a plugin or marketplace with other skills, a SKILL.md at the root is an overview page and not a skill.
  const isPlugin = ['marketplace', 'plugin'].some((name) => tree.files.has(`.claude-plugin/${name}.json`));
  const hasOthers = isPlugin && paths.some((path) => isSkillEntry(path) && path.includes('/') && !isHidden(path));
  // `skills/SKILL.md` is an overview page too, if there are skills in the folders beside it.
  const hasNested = paths.some((path) => isSkillEntry(path) && folderOf(folderOf(path)) === 'skills');
  return paths.filter((path) => !(hasOthers && path === 'SKILL.md') && !(hasNested && path === 'skills/SKILL.md'));
}

export const isHidden = (path: string): boolean => /(^|\/)\./.test(path);

export const outsideDotFolders = (paths: string[]): string[] => paths.filter((path) => !isHidden(folderOf(path)));

/** Whether a file is a README, perhaps a translated one such as `README.fr.md` or `README_ZH.md`. */
export const isReadme = (path: string): boolean => /^readme([._-][a-z]{2}([_-][a-z]{2,4})?)?\.\w+$/i.test(nameOf(path));
