// Path variables that a module's files define, and use in their paths.

import { wholeFolderOf } from '../../../model/items.ts';
import { BMAD } from '../../../model/layout.ts';
import { groupBy } from '../../../support/base/collections.ts';
import { perFile, textOf } from '../../../support/base/files.ts';
import { ancestorsOf, folderOf } from '../../../support/base/paths.ts';
import type { Draft, FoundItem } from '../draft.ts';

/** In YAML, or in prose such as "`installed_path` = `…`". */
const DEFINITION =
  /^[ \t]*(?:- +)?[`*]*(\w+)[`*]*(?::| =) *["'`]?(\{[\w-]+\}\/[^\s"'`]*|\.\.?\/[^\s"'`]*|\.)["'`]?[ \t]*(?:#.*)?$/gm;
const MOST_EXPANSIONS = 5;

const definitionsIn = perFile(
  (file) => new Map(Array.from(textOf(file).matchAll(DEFINITION), ([, name = '', value = '']) => [name, value])),
);

/** Returns a function that replaces the variable at the start of a path. Steps inherit from the entry files above them. */
export function variableExpander(
  { code, files }: Draft,
  found: FoundItem[],
): (written: string, file: string) => string {
  const valueIn = (path: string, name: string): string | undefined => {
    const input = files.get(path);
    return input && definitionsIn(input.file).get(name);
  };
  const entries = found
    .filter(({ item }) => wholeFolderOf(item))
    .flatMap(({ path }) => [path, `${folderOf(path)}/workflow.md`]);
  const entriesByFolder = groupBy(entries, folderOf);

  const definitionOf = (name: string, file: string): string | undefined => {
    const scopes = [file, ...ancestorsOf(file).flatMap((folder) => entriesByFolder.get(folder) ?? [])];
    const scope = scopes.find((each) => valueIn(each, name));
    const value = scope && valueIn(scope, name);
    // A relative value starts from the file that defines it, not from the one that uses it.
    return value?.startsWith('.') ? `${BMAD}/${code}/${folderOf(scope ?? '')}/${value}` : value;
  };

  return (written, file) => {
    let path = written;
    for (let round = 0; round < MOST_EXPANSIONS; round++) {
      const [, name, rest] = /^\{(\w+)\}(\/.*)/.exec(path) ?? [];
      const value = name && definitionOf(name, file);
      if (!value) break;
      path = value.replace(/\/$/, '') + rest;
    }
    return path;
  };
}
