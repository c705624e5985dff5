import { parse, stringify, TomlError } from 'smol-toml';
import { type Diagnostic, locate, problem, type SourceFile } from '../base/diagnostics.ts';
import { textFile, textOf } from '../base/files.ts';
import { type Document, isParseable, lineFinder, pastingHint, remembering } from './document.ts';
import { nestingProblem, nestsTooDeep } from './nesting.ts';

const parseText = remembering((text): unknown => parse(text));

export function parseToml(input: SourceFile, report: Diagnostic[]): Document | undefined {
  const text = textOf(input.file);
  if (!isParseable(input, text.length, report)) return undefined;
  try {
    const data = parseText(text);
    if (!nestsTooDeep(data)) return { input, data, lineOf: lineFinder(text) };
    report.push(nestingProblem('TOML', input.source));
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const [reason = ''] = error.message.split('\n');
    const details = { ...locate(input, error.line, error.column), hint: pastingHint(text) };
    // The library stops by itself at a greater depth than ours, and only its message tells that from a syntax error.
    const isTooDeep = reason.includes('excessively nested');
    report.push(isTooDeep ? nestingProblem('TOML', input.source) : problem('SYNTAX', `${reason}.`, details));
  }
  return undefined;
}

export const tomlText = (data: unknown): string => stringify(data);

/** The data in a text, or undefined if it does not parse. */
export const peekToml = (text: string): unknown => parseToml({ source: '', file: textFile(text) }, [])?.data;
