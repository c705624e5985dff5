// Lays one manifest over another, and takes the two apart again. The inner one wins, source by source and key by key.

import { mergeAnswers } from '../../model/answers.ts';
import { MANIFEST_FILE } from '../../model/layout.ts';
import { hasSameChoices, isSameList, listingTable, type Manifest, type SourceEntry } from '../../model/manifest.ts';
import type { Answers } from '../../model/program.ts';
import { isSameData, own, unique, unlessEmpty } from '../../support/base/collections.ts';
import { type Diagnostic, problem } from '../../support/base/diagnostics.ts';
import { entryKey } from './words.ts';

/** An entry that takes nothing from its source says that the project goes without that inherited source. */
const optOut = ({ source }: SourceEntry): SourceEntry => ({ source, modules: [] });
const isOptOut = (entry: SourceEntry): boolean => hasSameChoices(entry, optOut(entry));

/** Returns a function that finds the entry among `entries` for the same source as another, in any version. */
const twinFinder =
  (entries: SourceEntry[] | undefined, root: string) =>
  (entry: SourceEntry): SourceEntry | undefined =>
    entries?.find((each) => entryKey(each, root) === entryKey(entry, root));

function sourcesOver(outer: SourceEntry[], inner: SourceEntry[], root: string): SourceEntry[] {
  const [inOuter, inInner] = [twinFinder(outer, root), twinFinder(inner, root)];
  return [
    ...outer.filter((entry) => !inInner(entry)),
    ...inner.filter((entry) => !(isOptOut(entry) && inOuter(entry))),
  ];
}

/** The policy is not joined, since each layer's has to pass. `extends` and `workspaces` are not inherited. */
export function laidOver(outer: Manifest, inner: Manifest, root: string): Manifest {
  const hasTwoListings = outer.listing !== undefined && inner.listing !== undefined;
  return {
    ...inner,
    tools: inner.tools ?? outer.tools,
    sources: outer.sources ? sourcesOver(outer.sources, inner.sources ?? [], root) : inner.sources,
    answers: unlessEmpty(mergeAnswers(outer.answers, inner.answers)),
    generated: inner.generated ?? outer.generated,
    listing: hasTwoListings
      ? { ...listingTable(outer.listing), ...listingTable(inner.listing) }
      : (inner.listing ?? outer.listing),
    indexes: outer.indexes ? unique([...(inner.indexes ?? []), ...outer.indexes]) : inner.indexes,
  };
}

/** The answers that the project has `written` itself, or that differ from the inherited ones. */
export function ownAnswers(answers: Answers | undefined, inherited: Manifest, written: Manifest): Answers | undefined {
  const isOwn = (code: string, key: string, answer: unknown): boolean =>
    own(own(written.answers, code), key) !== undefined || !isSameData(own(own(inherited.answers, code), key), answer);
  const tables = Object.entries(answers ?? {}).map(([code, table]) => {
    const kept = Object.entries(table).filter(([key, answer]) => isOwn(code, key, answer));
    return kept.length > 0 ? { [code]: Object.fromEntries(kept) } : {};
  });
  return unlessEmpty(mergeAnswers(...tables));
}

/** The entries of `sources` that are exactly as they were inherited, and that the project has not written itself. */
export function inheritedEntries(
  sources: SourceEntry[],
  inherited: Manifest,
  written: Manifest,
  root: string,
): SourceEntry[] {
  const inWritten = twinFinder(written.sources, root);
  return sources.filter(
    (entry) =>
      inherited.sources?.some((each) => each.source === entry.source && hasSameChoices(each, entry)) &&
      isOptOut(inWritten(entry) ?? optOut(entry)),
  );
}

/** The reverse of `laidOver`: what the project's file has to say so that the layers together give `whole`. */
export function ownPart(whole: Manifest, inherited: Manifest, written: Manifest, root: string): Manifest {
  const { sources = [], tools } = whole;
  const given = inheritedEntries(sources, inherited, written, root);
  const dropped = inherited.sources?.filter((entry) => !twinFinder(sources, root)(entry)) ?? [];
  const entries = [
    ...sources.filter((entry) => !given.includes(entry)),
    ...dropped.map((entry) => optOut(twinFinder(written.sources, root)(entry) ?? entry)),
  ];
  return {
    ...whole,
    tools: !written.tools && inherited.tools && isSameList(tools, inherited.tools) ? undefined : tools,
    sources: inherited.sources && !written.sources ? unlessEmpty(entries) : whole.sources && entries,
    answers: ownAnswers(whole.answers, inherited, written),
    generated: inherited.generated ? written.generated : whole.generated,
    listing: inherited.listing ? written.listing : whole.listing,
    indexes: written.indexes,
  };
}

/** Warns of each inherited source that a command gives an entry of the project's own, which hides the layer's. */
export function detachedNotices(after: Manifest, inherited: Manifest, written: Manifest, root: string): Diagnostic[] {
  const [inInherited, inWritten] = [twinFinder(inherited.sources, root), twinFinder(written.sources, root)];
  return (after.sources ?? [])
    .filter((entry) => inInherited(entry) && !inWritten(entry) && !isOptOut(entry))
    .map(({ source }) =>
      problem('PROJECT_NOTICE', `${source} now has an entry here, so changes to the inherited entry will not arrive.`, {
        file: MANIFEST_FILE,
        hint: 'To follow the inherited entry again, delete this one.',
      }),
    );
}
