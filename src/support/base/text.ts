import { distance } from 'fastest-levenshtein';
import { once } from './collections.ts';

export const oneLine = (text: string): string => text.replace(/\s+/g, ' ').trim();

/** Cut at a word, with an ellipsis, if it is longer than `most` characters. */
export const shortened = (text: string, most: number): string =>
  text.length > most ? `${text.slice(0, most - 1).replace(/\s\S*$|\p{Surrogate}$/u, '')}…` : text;

export const count = (n: number, noun: string): string => `${n} ${noun}${n === 1 ? '' : 's'}`;

export const slug = (text: string): string =>
  text
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, '-')
    .replace(/^-|-$/g, '');

export const KEBAB_CASE = /^[a-z0-9]+(-[a-z0-9]+)*$/;

/** The offset at which each line starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at !== -1; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}

/** Indexes a text once, and returns a function that gives the 1-based line of an offset. */
export function lineIndex(text: string): (offset: number) => number {
  const starts = once(() => lineStarts(text));
  return (offset) => {
    let low = 1;
    for (let high = starts().length; low < high; ) {
      const middle = Math.ceil((low + high) / 2);
      if ((starts()[middle - 1] ?? 0) <= offset) low = middle;
      else high = middle - 1;
    }
    return low;
  };
}

/** The 1-based line that holds `offset`. For many offsets in one text, use `lineIndex`. */
export const lineAt = (text: string, offset: number): number => lineStarts(text.slice(0, Math.max(0, offset))).length;

/** The candidate most like `word`, if one is near enough to be what was meant. */
export function nearest(
  word: string,
  candidates: Iterable<string>,
  within = Math.max(Math.min(2, word.length / 2), word.length * 0.4),
): string | undefined {
  let best: string | undefined;
  let bound = within;
  for (const candidate of candidates) {
    if (Math.abs(candidate.length - word.length) > bound) continue;
    const edits = distance(word.toLowerCase(), candidate.toLowerCase());
    if (edits < bound || (edits === bound && best === undefined)) [best, bound] = [candidate, edits];
  }
  return best;
}

export function didYouMean(word: string, candidates: Iterable<string>): string | undefined {
  const match = nearest(word, candidates);
  return match === undefined ? undefined : `Did you mean "${match}"?`;
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export function isPattern(pattern: string): boolean {
  try {
    return RegExp(pattern) instanceof RegExp;
  } catch {
    return false;
  }
}

/**
 * The most suggestions that one rule looks for. Each search scans every candidate, so an unlimited number would take
 * quadratic time.
 */
export const MOST_SUGGESTIONS = 200;

/** Returns a `didYouMean` that stops suggesting after a number of calls, for rules that may report very many words. */
export function suggester(candidates: string[]): (word: string) => string | undefined {
  let left = MOST_SUGGESTIONS;
  return (word) => (left-- > 0 ? didYouMean(word, candidates) : undefined);
}

const MOST_NAMED = 8;

/** A list that stays one line however long it is. */
export function shortList(names: string[]): string {
  const shown = names.slice(0, MOST_NAMED).join(', ');
  return names.length > MOST_NAMED ? `${shown} and ${names.length - MOST_NAMED} more` : shown;
}

/** Matches any of the names, but not as a part of a longer name or path. */
export function namePattern(names: string[]): RegExp {
  const escaped = names.map((name) => name.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&'));
  return new RegExp(`(?<![\\w./{}-])(?:${escaped.join('|')})(?![\\w/-]|\\.\\w|(?<=/)\\.\\.(?!\\.))`, 'g');
}
