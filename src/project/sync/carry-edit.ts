// Carries a user's edit from an installed copy back to the file that the copy was made from.

import { diff3Merge, diffIndices } from 'node-diff3';
import { hasConditions, type Variant, variantsOf } from '../../model/conditions.ts';
import { append } from '../../support/base/collections.ts';
import { type File, textFile, textOf } from '../../support/base/files.ts';
import { linesApart, mergeFiles } from './merge.ts';

const linesOf = (file: File): string[] => textOf(file).split(/\r?\n/);

/** Puts the lines that differ between a variant and its edited form into the file with the conditions. */
function spliced(original: File, { file, kept }: Pick<Variant, 'file' | 'kept'>, edited: File): File {
  /** What each of the original's lines becomes. */
  const slots = linesOf(original).map((line) => [line]);
  const top: string[] = [];
  for (const { buffer1, buffer2Content: added } of diffIndices(linesOf(file), linesOf(edited))) {
    const [start, length] = buffer1;
    const replaced = kept.slice(start, start + length);
    for (const [at, index] of replaced.entries()) slots[index] = added.slice(at, at + 1);
    // Further lines follow the line above them, into its branch.
    append(slots[kept[start + length - 1] ?? -1] ?? top, added.slice(length));
  }
  return textFile([top, ...slots].flat().join('\n'), original.executable);
}

/** A file's lines, without the empty one that follows its last line end. */
function fullLinesOf(file: File): string[] {
  const lines = linesOf(file);
  return lines.length > 1 && lines.at(-1) === '' ? lines.slice(0, -1) : lines;
}

/**
 * Carries an edit that touches the lines in which a copy differs from its original, such as a note at its end. A
 * three-way merge refuses that. Undefined if the edit changes one of those lines.
 */
function carriedBeside(original: File, copy: File, mine: File): File | undefined {
  const differences = diffIndices(fullLinesOf(copy), fullLinesOf(original));
  const differs = (line: number): boolean =>
    differences.some(({ buffer1: [start, length] }) => start <= line && line < start + length);
  const edits = diffIndices(linesOf(copy), linesOf(mine));
  if (edits.some(({ buffer1: [start, length] }) => Array.from({ length }, (_, at) => start + at).some(differs)))
    return undefined;
  // For each line of the copy, the index of the same line in the original. A line that we rewrote or added gets the
  // index of the original's last line up to that point, so that text which the user adds below it lands there.
  const kept = linesOf(copy).map((_, line) => {
    const { buffer1 = [0, 0], buffer2 = [0, 0] } = differences.findLast(({ buffer1: [start] }) => start <= line) ?? {};
    const [copyEnd, originalEnd] = [buffer1[0] + buffer1[1], buffer2[0] + buffer2[1]];
    return originalEnd + Math.max(-1, line - copyEnd);
  });
  return spliced(original, { file: copy, kept }, mine);
}

/** By the index of a line of `from` that was replaced: the index of the line that takes its place in `to`. */
const replacedLines = (from: string[], to: string[]): Map<number, number> =>
  new Map(
    diffIndices(from, to).flatMap(({ buffer1: [start, length], buffer2: [newStart, newLength] }) =>
      Array.from({ length: Math.min(length, newLength) }, (_, at): [number, number] => [start + at, newStart + at]),
    ),
  );

const wordsOf = (line: string): string[] => line.split(/\b|(?<=\W)/);

/** Both sets of changes to a line, unless they touch the same words. */
function mergedLine(mine: string, base: string, theirs: string): string | undefined {
  const regions = diff3Merge(wordsOf(mine), wordsOf(base), wordsOf(theirs));
  return regions.every(({ ok }) => ok) ? regions.flatMap(({ ok }) => ok).join('') : undefined;
}

/** Carries an edit to a line in which we rewrote other words, such as a path or a name. */
function carriedWithin(original: File, copy: File, mine: File): File | undefined {
  const [originalLines, copyLines, myLines] = [linesOf(original), linesOf(copy), linesOf(mine)];
  const rewrites = replacedLines(copyLines, originalLines);
  for (const [inCopy, inMine] of replacedLines(copyLines, myLines)) {
    const authors = originalLines[rewrites.get(inCopy) ?? -1];
    if (authors === undefined) continue;
    const merged = mergedLine(myLines[inMine] ?? '', copyLines[inCopy] ?? '', authors);
    if (merged === undefined) return undefined;
    // With our rewrite undone on both sides, this is an ordinary edit of the author's line.
    copyLines[inCopy] = authors;
    myLines[inMine] = merged;
  }
  return carriedBeside(original, textFile(copyLines.join('\n')), textFile(myLines.join('\n')));
}

const carried = (original: File, copy: File, mine: File): File | undefined =>
  mergeFiles(mine, copy, original) ?? carriedBeside(original, copy, mine) ?? carriedWithin(original, copy, mine);

/**
 * The original with the edit that turned `written` into `mine`, or undefined if the edit does not fit. If the original
 * has conditions, the edit goes into the branches that the copy has.
 */
export function withEdit(path: string, original: File, written: File, mine: File): File | undefined {
  if (!hasConditions(path, original)) return carried(original, written, mine);
  const [variant] = variantsOf(path, original).sort(
    (a, b) => linesApart(written, a.file) - linesApart(written, b.file),
  );
  const edited = variant && carried(variant.file, written, mine);
  return edited && spliced(original, variant, edited);
}
