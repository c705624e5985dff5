// Keeps a module's derived code stable, so that it stays the code that the project's lock has.

import { isAsset } from '../../../support/base/paths.ts';
import type { SourceTree } from '../../../support/base/source-tree.ts';
import { codeIn } from './described.ts';
import { type ModuleRoot, rootAt } from './root.ts';

/**
 * Gives modules the codes that the project's lock has for them. A locked code may differ from today's derived code: it
 * may start with the repository owner's name, the plugin may have been renamed, or an earlier frostpack release may
 * have used the folder's name. `formerFolders` are other folders in which the modules may have been.
 */
export function withKnownCodes(
  tree: SourceTree,
  roots: ModuleRoot[],
  knownCodes: string[],
  formerFolders: string[] = [],
): ModuleRoot[] {
  const codeOf = ({ descriptor, fallback }: ModuleRoot): string =>
    (descriptor && codeIn(tree, descriptor)) ?? fallback.code;
  const current = new Set(knownCodes.length > 0 ? roots.map(codeOf) : []);
  const lacking = knownCodes.filter((code) => !current.has(code));
  return roots.map((root) => {
    const byFolder = [root.folder, ...formerFolders].map((folder) => rootAt(tree, folder).fallback.code);
    const made = [root.fallback.code, ...byFolder, ...(root.formerCodes ?? [])];
    const code = lacking.find((each) => made.includes(each) || each.endsWith(`-${root.fallback.code}`));
    if (code === undefined || knownCodes.includes(codeOf(root))) return root;
    // A descriptor that declares a code at its top outranks the fallback.
    const descriptor = root.descriptor !== undefined && isAsset(root.descriptor) ? undefined : root.descriptor;
    return { ...root, descriptor, fallback: { ...root.fallback, code } };
  });
}
