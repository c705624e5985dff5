// A bundle in text form cannot run the module's scripts. Each call is marked, so that the model does not pretend to.

import { type File, isText, textOf } from '../../../support/base/files.ts';
import { isPrompt, nameOf } from '../../../support/base/paths.ts';
import { oneLine, shortened } from '../../../support/base/text.ts';

const CODE = /\.(py|sh|bash|ps1|bat|cmd|rb|[cm]?[jt]s)$/i;
/** Code in these folders is there to be read or copied, not run. */
const SAMPLES = /\/(templates?|assets|examples?|references?|resources|data)\//;

function isScript(path: string, text: string): boolean {
  // A page with scripts is a program for a browser, unless the model is to fill it in.
  if (/\.html?$/i.test(path)) return text.includes('<script') && !/template/i.test(path);
  if (SAMPLES.test(path)) return false;
  return /(^|\/)scripts\//.test(path) ? !isPrompt(path) : CODE.test(path) || text.startsWith('#!');
}

/** Returns the reason that the file cannot be a section of a text, or undefined if it can. */
export function obstacleOf(path: string, file: File): 'script' | 'binary' | undefined {
  if (!isText(file)) return 'binary';
  return isScript(path, textOf(file)) ? 'script' : undefined;
}

export const isRunnable = (path: string, file: File): boolean => CODE.test(path) && obstacleOf(path, file) === 'script';

/** The words that replace a script's command in a prompt. They need no escaping in YAML, CSV or XML. */
export const notRunMark = (path: string): string => `(${nameOf(path)} cannot run here; say so or label your estimate)`;

const RUNNER = '(?:uv run|uvx|python3?|node|bun|deno run|npx tsx|bash|sh|pwsh|ruby)';
const SCRIPT_CALL = RegExp(
  `(?<![^\\s\`"'(>])(?:${RUNNER}(?: --?[\\w-]+)* +){0,2}(["']?)([\\w{}$./-]+\\.(?:py|sh|bash|ps1|bat|cmd|rb|[cm]?[jt]s))\\1(?![\\w/-])`,
  'g',
);

const ORDER_TO_RUN = /\b(run|execut|call|invok|launch)\w*\W+$/i;

/**
 * Marks each call of the module's `scripts` as not run. Calls of any other script stay, for the user to run. So does a
 * bare file name with no interpreter, no argument and no order to run it.
 */
export function withCallsMarked(text: string, scripts: string[]): string {
  if (scripts.length === 0) return text;
  return text.replace(SCRIPT_CALL, (whole: string, _quote, written: string, offset: number) => {
    const isCall =
      /[ /]/.test(whole) ||
      text.startsWith(text[offset - 1] === '`' ? ' ' : ' -', offset + whole.length) ||
      ORDER_TO_RUN.test(text.slice(Math.max(0, offset - 20), offset));
    const tail = written.replace(/^(\$?\{[^}]*\}\/|\.{1,2}\/)+/, '');
    return isCall && scripts.some((path) => `/_bmad/${path}`.endsWith(`/${tail}`)) ? notRunMark(written) : whole;
  });
}

const LONGEST_SUMMARY = 160;

/** What a script says it does: the start of its docstring, or its first comment that is a sentence. */
export function summaryOf(script: File): string | undefined {
  const head = textOf(script).slice(0, 2000);
  const [, docstring, comment] = /^"""\s*([^\n"]+)|^(?:#|\/\/|\/?\s?\*+) +([A-Z][^\n]+ [^\n]+)/m.exec(head) ?? [];
  return shortened(oneLine(docstring ?? comment ?? ''), LONGEST_SUMMARY) || undefined;
}
