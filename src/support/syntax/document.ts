import { memoize, once } from '../base/collections.ts';
import { type Diagnostic, problem, type SourceFile } from '../base/diagnostics.ts';
import { inMib, LIMITS } from '../base/limits.ts';

export type KeyPath = readonly (string | number)[];

/** Parsed YAML, TOML or JSON that can still say where a value stood. */
export interface Document {
  input: SourceFile;
  data: unknown;
  /** The line of the value at `path`, or of its nearest parent that exists. */
  lineOf: (path: KeyPath) => number;
  /** The parsed text after repairing its syntax errors, if it had any. */
  mended?: string;
}

/** For formats whose parser keeps no positions: finds each key after the one before it. */
export function lineFinder(text: string, firstLine = 1): Document['lineOf'] {
  const keys = once(() => text.split('\n').map((line) => line.split(/[:=#]/, 1)[0] ?? ''));
  return (path) => {
    let at = 0;
    for (const key of path) {
      if (typeof key === 'number') continue;
      const found = keys().findIndex((start, index) => index >= at && start.includes(key));
      at = Math.max(at, found);
    }
    return at + firstLine;
  };
}

const PASTING_SLIPS: [RegExp, string][] = [
  [/^```/, 'is a Markdown fence. Delete it, and the closing one'],
  [/^ *\u00A0|[:=]\u00A0|\u00A0=/, 'has a no-break space, as pasted text often does. Type a plain one'],
  [/^ *\t *\t*[\w-]+:|^ *\t+- /, 'is indented with a tab. Use spaces'],
];

/** A hint for a file that does not parse, if it has a fault that is hard to see in an editor. */
export function pastingHint(text: string, firstLine = 1): string | undefined {
  for (const [index, line] of text.split('\n').entries()) {
    const [, advice] = PASTING_SLIPS.find(([pattern]) => pattern.test(line)) ?? [];
    if (advice) return `Line ${firstLine + index} ${advice}.`;
  }
  return undefined;
}

/** Parsers need far more time and memory than a copy does, so they have a lower limit. */
export function isParseable(input: SourceFile, size: number, report: Diagnostic[]): boolean {
  if (size <= LIMITS.parsedBytes) return true;
  const message = `This file has ${inMib(size)} to parse; the limit is ${inMib(LIMITS.parsedBytes)}.`;
  report.push(problem('LIMIT_EXCEEDED', message, { file: input.source, line: 1 }));
  return false;
}

const MOST_REMEMBERED = 2000;

/**
 * Wraps a parser with a cache by text, since a file is often parsed twice and watch mode parses it again. Callers must
 * not change the result.
 */
export const remembering = <Result>(parse: (text: string) => Result): ((text: string) => Result) =>
  memoize(parse, MOST_REMEMBERED);
