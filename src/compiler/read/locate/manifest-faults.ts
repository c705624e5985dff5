// Reports package manifests that do not parse. While packages are being located, such errors are ignored.

import type { ReadError } from '../../../model/compilation.ts';
import { unique } from '../../../support/base/collections.ts';
import type { Diagnostic } from '../../../support/base/diagnostics.ts';
import { isError } from '../../../support/base/diagnostics.ts';
import { joinPath, nameOf } from '../../../support/base/paths.ts';
import { documentIn, MANIFESTS, MARKETPLACES } from '../formats/manifests.ts';
import { componentFiles } from './components.ts';
import type { SourceIndex } from './plain.ts';
import type { ModuleRoot } from './root.ts';

/** `installedPathOf` says where a file of the source would have been installed. */
export function manifestFaults(
  index: SourceIndex,
  root: ModuleRoot,
  installedPathOf: (path: string) => string,
): ReadError[] {
  const { folder, isLater, isClaudePlugin, plain } = root;
  if (isLater) return [];
  const own = MANIFESTS.map((name) => joinPath(folder, name));
  const manifests = plain ? [...(isClaudePlugin && folder !== '' ? [] : MARKETPLACES), ...own] : [];
  const components = componentFiles(index, root);
  return unique([...manifests, ...components]).flatMap((path) => {
    const diagnostics: Diagnostic[] = [];
    documentIn(index.tree, path, diagnostics);
    const item = components.includes(path) ? { name: nameOf(path), path: installedPathOf(path) } : undefined;
    return diagnostics.some(isError) ? [{ source: joinPath(index.tree.label, path), item, diagnostics }] : [];
  });
}
