// Which of a source's items a project takes. `select` lists them, with `*` for all that it offers; `exclude` wins over it.

import { type GivenName, namesGivenFor } from '../../model/given-names.ts';
import type { SourceRequest } from '../../model/request.ts';
import { sortedUnique } from '../../support/base/collections.ts';

export interface SelectionChange {
  add?: string[];
  remove?: string[];
  /** Replaces the selection. An empty list goes back to all that the source offers. */
  set?: string[];
}

type Selection = Pick<SourceRequest, 'select' | 'exclude'>;

/** `known` is absent for a source that is new to the project, of which `add` takes nothing else. */
export function changedSelection(
  known: Selection | undefined,
  { add = [], remove = [], set }: SelectionChange,
): Selection {
  const before: Selection | undefined = set ? { select: set.length > 0 ? set : undefined } : known;
  const select = add.length > 0 ? [...(before ? (before.select ?? ['*']) : []), ...add] : before?.select;
  // Adding `review` also takes back the exclusion of `kit:review`.
  const isAdded = (name: string): boolean => add.some((added) => name === added || name.endsWith(`:${added}`));
  const exclude = [...(before?.exclude ?? []).filter((name) => !isAdded(name)), ...remove];
  return {
    select: select && sortedUnique(select.filter((name) => !remove.includes(name))),
    exclude: exclude.length > 0 ? sortedUnique(exclude) : undefined,
  };
}

/** Adds the installed name of each renamed item, so that the user can select it by its original name. */
export function withGivenNames({ add, remove, set }: SelectionChange, renamed: GivenName[]): SelectionChange {
  const both = (names?: string[]): string[] | undefined =>
    names?.flatMap((name) => [name, ...namesGivenFor(name, renamed)]);
  return { add: both(add), remove: both(remove), set: both(set) };
}
