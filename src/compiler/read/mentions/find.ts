// Finds text that looks like a path or a skill's name, with its context. `weigh.ts` decides what each match means.

import { lineIndex } from '../../../support/base/text.ts';
import { fencesIn } from '../../../support/syntax/fences.ts';

export interface Finding {
  /** A `name` is a word with hyphens, in backticks. */
  kind: 'path' | 'name';
  written: string;
  offset: number;
  line: number;
  /** The text on the same line before the match, and after it. */
  before: string;
  after: string;
  /** The text of the paragraph before the match, joined into one line. */
  lead: string;
  /** The nearest heading above it. */
  heading: string;
  /** The language of the fenced block that it stands in, which may be ''. */
  fence?: string;
}

// Every alternative starts with a rare character, so the search skips quickly. A path's start is found by walking back.
const EXTENSION = /\.(?:md|ya?ml|xml|csv|toml|json|py|txt|html|sh|bash|rb|ps1|[cm]?[jt]s)(?!\w|\.\w|[-/]\w)/;
/** A path that climbs has to be rewritten in a copy, so it counts with any extension. */
const CLIMBING = /\.[a-z]\w{0,4}(?!\w|\.\w|[-/]\w)(?<=\.\.\/[\w./-]{2,200})/;
const PREFIX = /_bmad\/|\{root\}\/|(?:SKILL_DIR|baseDir)\}\/(?=\.\.\/)|skill:(?=[a-z])/;
const QUOTED_NAME = /`[a-z0-9]+(?:-[a-z0-9]+)+`/;
const CLUE = [EXTENSION, CLIMBING, PREFIX, QUOTED_NAME].map(({ source }) => source).join('|');

// The two ranges are the letters of other scripts, without the punctuation and symbols between them.
const PATH_HEAD = /(?<=([\w./{}*<>$~@%+\u00C0-\u1FFF\u3040-\uD7FF-]{0,400}))/y;
const PATH_TAIL = /[\w./{}*$+\u00C0-\u1FFF\u3040-\uD7FF-]*/y;
/** An XML tag, Markdown emphasis or the `@` of an import that touches a path. */
const MARKUP = /^(?:.*>(?=[\w.{])|@(?=\.\.\/)|\*+(?=[\w{]|\.\.?\/)|<(?=[^>]*$))/;
/** A line break after which a new paragraph, list item, table row or key starts. */
const BLOCK_START = /\n(?=[ \t]*(?:\n|[-*+] |\d+\. |[#|<]|[\w-]+: ))/;

const MOST_BEFORE = 300;
const MOST_AFTER = 80;

export const hasUsualExtension = (path: string): boolean => EXTENSION.test(path);

function matchAt(pattern: RegExp, text: string, offset: number): RegExpExecArray | null {
  pattern.lastIndex = offset;
  return pattern.exec(text);
}

/** Given the position of a file extension or similar clue, returns the start and end of the whole path. */
function pathAround(text: string, { 0: clue, index }: RegExpExecArray): { start: number; end: number } {
  const clueEnd = index + clue.length;
  const tail = clue.startsWith('.') ? '' : (matchAt(PATH_TAIL, text, clueEnd)?.[0] ?? '');
  const head = clue === 'skill:' ? '' : (matchAt(PATH_HEAD, text, index)?.[1] ?? '');
  // A full stop or emphasis after a path is no part of it.
  const end = clueEnd + (tail.endsWith('/..') ? tail : tail.replace(/(?<![.*])[.*]+$/, '')).length;
  const start = index - head.length;
  return { start: start + (MARKUP.exec(text.slice(start, end))?.[0].length ?? 0), end };
}

/** Returns a function that gives the last of `marks` at or before an offset. The offsets must not decrease. */
function follower<Mark extends { start: number }>(marks: Mark[]): (offset: number) => Mark | undefined {
  let next = 0;
  return (offset) => {
    while ((marks[next]?.start ?? Infinity) <= offset) next++;
    return marks[next - 1];
  };
}

export function findMentions(text: string, isMarkdown: boolean): Finding[] {
  const lineOf = lineIndex(text);
  const fenceBefore = follower(isMarkdown ? fencesIn(text) : []);
  const headings = isMarkdown ? text.matchAll(/^#{2,6} (.{0,100})/gm) : [];
  const headingBefore = follower(Array.from(headings, ({ 1: title = '', index }) => ({ start: index, title })));

  const findings: Finding[] = [];
  const clues = new RegExp(CLUE, 'g');
  for (let clue = clues.exec(text); clue; clue = clues.exec(text)) {
    const isName = clue[0].startsWith('`');
    const { start, end } = isName ? { start: clue.index, end: clues.lastIndex } : pathAround(text, clue);
    clues.lastIndex = end;
    const written = isName ? clue[0].slice(1, -1) : text.slice(start, end);
    if (written.startsWith('//') || written === clue[0]) continue;

    const preceding = text.slice(Math.max(0, start - MOST_BEFORE), start);
    const fence = fenceBefore(clue.index);
    findings.push({
      kind: isName ? 'name' : 'path',
      written,
      offset: start,
      line: lineOf(clue.index),
      before: preceding.slice(preceding.lastIndexOf('\n') + 1),
      after: text.slice(end, end + MOST_AFTER).split('\n', 1)[0] ?? '',
      lead: (preceding.split(BLOCK_START).at(-1) ?? '').replace(/\n[ \t>]*/g, ' '),
      heading: headingBefore(clue.index)?.title ?? '',
      fence: fence && clue.index < fence.end ? fence.language : undefined,
    });
  }
  return findings;
}
