// How a source's selection is written down. The lock has installed names, each of which means one item. The manifest has
// the authors' names, so that it can be read without the lock.

import type { BuiltSource } from '../model/build.ts';
import type { LoadedSource, ModuleReading } from '../model/compilation.ts';
import { type GivenName, givenNames, namesGivenFor, renamedTo } from '../model/given-names.ts';
import { isNamed, selectableOf, wasNamed } from '../model/items.ts';
import type { LinkedItem, Renames } from '../model/program.ts';
import type { CompileRequest } from '../model/request.ts';
import { sortedUnique, unlessEmpty } from '../support/base/collections.ts';
import { unreadItemNames } from './check/selection.ts';

/** The items of a source's chosen modules, under their authors' names. */
interface Offer {
  items: LinkedItem[];
  /** The names of the items that cannot be read. They stay selected, so that they come back once they are mended. */
  unread: string[];
  renamed: GivenName[];
  /** The renames that the lock had before this command. */
  lockedRenames: GivenName[];
}

/** Whether some item of this name was not renamed. */
const isKept = (name: string, { items, renamed }: Offer): boolean =>
  items.filter((item) => isNamed(item, name)).length > namesGivenFor(name, renamed).length;

/** The installed names for one name of a request. There is none if the source has no such item. */
function installedNames(name: string, offer: Offer): string[] {
  const { items, unread, renamed, lockedRenames } = offer;
  const successors = items
    .filter((linked) => wasNamed(linked, name))
    .map(({ module, item }) => (name.includes(':') ? `${module.code}:${item.name}` : item.name));
  // A shim or another module's item may have the old name too.
  if (successors.length > 0)
    return items.some((linked) => isNamed(linked, name) && !wasNamed(linked, name))
      ? [name, ...successors]
      : successors;
  const isKnown = name === '*' || isKept(name, offer) || renamedTo(name, renamed) || unread.includes(name);
  // Only this command's renames are added. For those in the lock, the request already lists the installed names.
  const newlyGiven = namesGivenFor(name, renamed).filter((given) => !renamedTo(given, lockedRenames));
  return isKnown ? [name, ...newlyGiven] : newlyGiven;
}

/** Spells installed names for the manifest: by the author's name, with the module's code if that would mean more items. */
function declaredNames(installed: string[], offer: Offer): string[] {
  const { items, renamed } = offer;
  const meansNoOther = (name: string): boolean =>
    [...namesGivenFor(name, renamed), ...(isKept(name, offer) ? [name] : [])].every((each) => installed.includes(each));
  const spell = (name: string): string[] => {
    const rename = renamedTo(name, renamed);
    if (rename) return [[rename.original, `${rename.code}:${rename.original}`].find(meansNoOther) ?? name];
    if (meansNoOther(name)) return [name];
    return items
      .filter((item) => isNamed(item, name))
      .map(({ module, item }) => `${module.code}:${item.name}`)
      .filter((qualified) => isKept(qualified, offer));
  };
  return sortedUnique(installed.flatMap(spell));
}

/**
 * The items that the project selects and excludes from a source, as the lock and the manifest each spell them.
 * `readings` are the modules that the project takes from that source.
 */
export function selectionOf(
  { request }: LoadedSource,
  readings: ModuleReading[],
  { only, renames: locked }: CompileRequest,
  renames: Renames,
): Pick<BuiltSource, 'select' | 'exclude' | 'declared'> {
  const modules = readings.map(({ module }) => module);
  const codes = modules.map(({ code }) => code);
  const offer: Offer = {
    items: selectableOf(modules),
    unread: unreadItemNames(readings),
    renamed: givenNames(renames, codes),
    lockedRenames: givenNames(locked, codes),
  };
  const asInstalled = (names: string[]): string[] => sortedUnique(names.flatMap((name) => installedNames(name, offer)));
  const asked = only ?? (request.isSelectedByDependent ? undefined : request.select);
  const selected = asked && asInstalled(asked);
  const select = selected?.join() === '*' ? undefined : selected;
  const exclude = unlessEmpty(asInstalled(request.exclude ?? []));
  const declared = {
    skills: select && declaredNames(select, offer),
    exclude: exclude && declaredNames(exclude, offer),
  };
  return { select, exclude, declared };
}
