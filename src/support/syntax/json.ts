// JSON as people write it, with or without comments and trailing commas.

import { type Node, type ParseErrorCode, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import * as v from 'valibot';
import { type Diagnostic, locate, problem, type SourceFile } from '../base/diagnostics.ts';
import { textOf } from '../base/files.ts';
import { LIMITS } from '../base/limits.ts';
import { lineAt } from '../base/text.ts';
import { type Document, isParseable, type KeyPath, pastingHint, remembering } from './document.ts';
import { nestingProblem, nestsTooDeep } from './nesting.ts';

const OPTIONS = { allowTrailingComma: true };

interface Scanned {
  data: unknown;
  comments: { start: number; end: number }[];
}

interface JsonTree extends Pick<Scanned, 'comments'> {
  root: Node;
}

interface JsonFault {
  offset: number;
  reason: string;
  isTooDeep?: boolean;
}

/** Thrown to stop the library, which would go on after a fault and recurse without a limit. */
class Stop extends Error {
  readonly fault: JsonFault;
  constructor(fault: JsonFault) {
    super();
    this.fault = fault;
  }
}

/** A list or an object that has begun and not ended, with the key that it will have in its parent. */
interface OpenContainer {
  key: string;
  entries: [key: string, value: unknown][];
}

/** The text's data and comments. Throws at the first fault. */
function scan(text: string): Scanned {
  const comments: Scanned['comments'] = [];
  const top: OpenContainer = { key: '', entries: [] };
  const open = [top];
  let key = '';
  const onObjectProperty = (name: string): void => {
    key = name;
  };
  const onLiteralValue = (value: unknown): unknown => open.at(-1)?.entries.push([key, value]);
  const begin = (offset: number): void => {
    if (open.push({ key, entries: [] }) > LIMITS.nesting + 1) throw new Stop({ offset, reason: '', isTooDeep: true });
  };
  const end = (toValue: (entries: OpenContainer['entries']) => unknown) => (): void => {
    const closed = open.pop() ?? top;
    open.at(-1)?.entries.push([closed.key, toValue(closed.entries)]);
  };
  const onError = (code: ParseErrorCode, offset: number): never => {
    // The library's names are words run together, such as `CommaExpected`.
    throw new Stop({
      offset,
      reason: printParseErrorCode(code)
        .replace(/(?<=.)[A-Z]/g, ' $&')
        .toLowerCase(),
    });
  };
  const onComment = (start: number, length: number): unknown => comments.push({ start, end: start + length });
  const objects = { onObjectBegin: begin, onObjectProperty, onObjectEnd: end(Object.fromEntries) };
  const lists = { onArrayBegin: begin, onArrayEnd: end((entries) => entries.map(([, value]) => value)) };
  visit(text, { ...objects, ...lists, onLiteralValue, onError, onComment }, OPTIONS);
  return { data: top.entries[0]?.[1], comments };
}

function scanned(text: string): Scanned | JsonFault {
  try {
    return scan(text);
  } catch (error) {
    if (error instanceof Stop) return error.fault;
    throw error;
  }
}

export function parseJsonTree(text: string): JsonTree | JsonFault {
  const result = scanned(text);
  if (!('data' in result)) return result;
  const root = parseTree(text, [], OPTIONS);
  return root ? { root, comments: result.comments } : { offset: 0, reason: 'value expected' };
}

/** The root, and the values that `keys` lead through as far as they exist. Of two equal keys, tools read the last. */
export function nodesAlong(root: Node, keys: KeyPath): Node[] {
  const nodes = [root];
  for (const key of keys) {
    const { type, children = [] } = nodes.at(-1) ?? root;
    const inList = typeof key === 'number' ? children[key] : undefined;
    const next =
      type === 'object' ? children.findLast((each) => each.children?.[0]?.value === key)?.children?.[1] : inList;
    if (!next) break;
    nodes.push(next);
  }
  return nodes;
}

const parseText = remembering(scanned);

/** Only a message needs a value's position, so the tree that has the positions is made apart from the data. */
const treeOf = remembering((text) => parseTree(text, [], OPTIONS));

function lineOfValue(text: string, path: KeyPath): number {
  const root = treeOf(text);
  return lineAt(text, (root && nodesAlong(root, path).at(-1)?.offset) ?? 0);
}

/** The data in a text, or undefined if it does not parse or is past a limit. */
export function peekJson(text: string): unknown {
  const parsed = text === '' || text.length > LIMITS.parsedBytes ? undefined : parseText(text);
  return parsed && 'data' in parsed ? parsed.data : undefined;
}

/** Parses a file. Undefined once an error is reported. */
export function parseJson(input: SourceFile, report: Diagnostic[]): Document | undefined {
  const text = textOf(input.file);
  if (!isParseable(input, text.length, report)) return undefined;
  const parsed = parseText(text);
  if ('data' in parsed) return { input, data: parsed.data, lineOf: (path) => lineOfValue(text, path) };
  const place = { ...locate(input, lineAt(text, parsed.offset)), hint: pastingHint(text) };
  report.push(
    parsed.isTooDeep
      ? nestingProblem('JSON', input.source)
      : problem('SYNTAX', `Invalid JSON: ${parsed.reason}.`, place),
  );
  return undefined;
}

/** The data in JSON that a program wrote, or undefined if it does not parse. */
export function machineJson(text: string): unknown {
  const parsed = v.safeParse(v.pipe(v.string(), v.parseJson()), text);
  return parsed.success && !nestsTooDeep(parsed.output) ? parsed.output : undefined;
}
