// The names that frostpack gave to items whose own names were taken. Several items of a source may have had one name.

import { own } from '../support/base/collections.ts';
import type { Renames } from './program.ts';

export interface GivenName {
  /** The code of the item's module. */
  code: string;
  /** `skill`, `command` or `subagent`. */
  kind: string;
  /** The item's name in its source. */
  original: string;
  /** The name under which the item is installed. */
  given: string;
}

/** The renamed items of some modules, or of all. */
export const givenNames = (renames: Renames = {}, codes = Object.keys(renames)): GivenName[] =>
  codes.flatMap((code) =>
    Object.entries(own(renames, code) ?? {}).map(([key, given]) => ({
      code,
      kind: key.replace(/:.*/s, ''),
      original: key.replace(/^\w+:/, ''),
      given,
    })),
  );

/** The installed names of the renamed items that an author's name means, as in `review` or `kit:review`. */
export const namesGivenFor = (name: string, renamed: GivenName[]): string[] =>
  renamed.flatMap(({ code, original, given }) => (name === original || name === `${code}:${original}` ? given : []));

/** The renamed item that is installed under this name. */
export const renamedTo = (name: string, renamed: GivenName[]): GivenName | undefined =>
  renamed.find(({ given }) => given === name);
