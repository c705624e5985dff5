import type { LoadedSource, ModuleReading } from '../../model/compilation.ts';
import { givenNames, renamedTo } from '../../model/given-names.ts';
import { isNamed, selectableOf } from '../../model/items.ts';
import { MANIFEST_FILE } from '../../model/layout.ts';
import type { LinkedItem, Renames } from '../../model/program.ts';
import { unique } from '../../support/base/collections.ts';
import type { Diagnostic } from '../../support/base/diagnostics.ts';
import { fail, problem } from '../../support/base/diagnostics.ts';
import { didYouMean, shortList } from '../../support/base/text.ts';
import { itemsNamed } from '../link/reach.ts';

/** The names of the items that these modules have and that could not be read. */
export const unreadItemNames = (readings: ModuleReading[]): string[] =>
  readings.flatMap(({ readErrors }) => readErrors.flatMap(({ item }) => item?.name ?? []));

/** Reports the names under a source in the manifest that are no item of that source. */
export function unknownItems({ request, modules, tree }: LoadedSource, renames: Renames | undefined): Diagnostic[] {
  const items = selectableOf(modules.map(({ module }) => module));
  const names = items.map(({ item }) => item.name);
  const codes = modules.map(({ module }) => module.code);
  const renamed = givenNames(renames, codes);
  // An item that cannot be read is reported as such.
  const unread = unreadItemNames(modules);
  const unknown = (request.written ?? []).filter(
    (name) => !renamedTo(name, renamed) && !unread.includes(name) && !items.some((item) => isNamed(item, name)),
  );
  return unknown.map((name) =>
    problem('ITEM_UNKNOWN', `${tree.label} has no item "${name}".`, {
      file: MANIFEST_FILE,
      hint: didYouMean(name, names) ?? `It has: ${shortList(unique(names)) || 'none'}.`,
    }),
  );
}

/** Fails unless a name on the command line means an item. A skill that lies outside every module gets its own hint. */
export function checkPicked(name: string, items: LinkedItem[], sources: LoadedSource[]): void {
  const stray = sources.flatMap(({ unselected = [] }) => unselected).find((each) => each.name === name);
  if (stray && !items.some((item) => isNamed(item, name)))
    fail('ITEM_UNKNOWN', `The skill "${name}" in ${stray.folder || '.'}/ belongs to no module of its source.`, {
      hint: 'Name its folder as a source of its own. In a repository: SOURCE#BRANCH:/FOLDER',
    });
  itemsNamed(name, items);
}
