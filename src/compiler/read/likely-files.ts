// Guesses from a source's paths alone which files will be read, so that they can be fetched in one request.

import { isSkillEntry } from '../../model/items.ts';
import { folderOf, holderOf, nameOf } from '../../support/base/paths.ts';

const MEDIA = /\.(png|jpe?g|gif|webp|avif|ico|svg|mp[34]|mov|webm|wav|pdf|zip|ttf|otf|woff2?)$/i;

/** Manifests, licences, READMEs, and the files that define subagents, commands, hooks and servers. */
const DEFINITION =
  /(^|\/)((plugin|marketplace|package|gemini-extension|hooks|\.?mcp)\.json|apm\.yml|licen[cs]e[^/]*|(agents|commands|prompts)\/.+\.(md|toml)|hooks\/[^/]+\.json|readme\.md|[^/]+\.(agent|prompt)\.md)$/i;

/** Up to this many files, all the text of a source takes less time than a second request would. */
const FEW_FILES = 200;

/** With `select`, only the definitions and the selected skills. Otherwise all but the media outside skills. */
export function likelyFiles(paths: string[], select: string[] | undefined): string[] {
  const skills = new Set(paths.filter(isSkillEntry).map(folderOf));
  if (!select) return paths.filter((path) => !MEDIA.test(path) || holderOf(path, skills) !== undefined);
  const selected = new Set([...skills].filter((folder) => folder === '' || select.includes(nameOf(folder))));
  return paths.filter(
    (path) =>
      isSkillEntry(path) ||
      ((paths.length <= FEW_FILES || !path.includes('/')) && !MEDIA.test(path)) ||
      holderOf(path, selected) !== undefined ||
      (holderOf(path, skills) === undefined && DEFINITION.test(path)),
  );
}
