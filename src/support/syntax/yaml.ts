// Reads YAML as authors write it. The library does all the parsing.

import {
  Composer,
  type CST,
  isAlias,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  Lexer,
  Parser,
  Scalar,
  visit,
  type YAMLMap,
  type Document as YamlDocument,
} from 'yaml';
import { isRecord, memoize } from '../base/collections.ts';
import { type Diagnostic, locate, problem, type SourceFile } from '../base/diagnostics.ts';
import { textOf } from '../base/files.ts';
import { LIMITS, TOO_DEEP } from '../base/limits.ts';
import { lineAt, lineIndex, messageOf } from '../base/text.ts';
import { type Document, isParseable, type KeyPath, pastingHint, remembering } from './document.ts';
import { nestsTooDeep } from './nesting.ts';
import { withValueQuoted } from './yaml-repair.ts';

const MOST_REPAIRS = 50;
const JOIN_THEM = 'This key stands twice. Join the two, or remove one.';
const QUOTE_IT = 'Put the value in quotes.';

/** Why a text is not taken, and where. */
interface Fault {
  code: 'SYNTAX' | 'LIMIT_EXCEEDED';
  message: string;
  offset: number;
  hint?: string;
}

const invalid = (why: string, offset = 0, hint?: string): Fault => ({
  code: 'SYNTAX',
  message: `Invalid YAML: ${why}.`,
  offset,
  hint,
});
const excessive = (why: string): Fault => ({
  code: 'LIMIT_EXCEEDED',
  message: `This YAML is refused: ${why}.`,
  offset: 0,
});

/** The documents in a text, or undefined if it nests so deeply that building them could exhaust the stack. */
function compose(text: string): YamlDocument[] | undefined {
  const parser = new Parser();
  const tokens: CST.Token[] = [];
  for (const lexeme of new Lexer().lex(text)) {
    tokens.push(...parser.next(lexeme));
    // The stack holds the document and a scalar as well as each level.
    if (parser.stack.length > LIMITS.nesting + 2) return undefined;
  }
  // The library compares every key with every other, so `faultIn` looks for repeated ones instead.
  const composer = new Composer({ logLevel: 'silent', merge: true, uniqueKeys: false });
  return [...composer.compose([...tokens, ...parser.end()], true, text.length)];
}

function repeatedKeyIn(map: YAMLMap): Scalar | undefined {
  const seen = new Set<unknown>();
  for (const { key } of map.items) {
    if (!isScalar(key)) continue;
    if (seen.has(key.value)) return key;
    seen.add(key.value);
  }
  return undefined;
}

/**
 * Finds the first fault that the library does not report, such as a repeated key. An exceeded limit takes precedence.
 */
function faultIn(document: YamlDocument): Fault | undefined {
  const anchors = new Map<string, unknown>();
  /** For the document and each node, the aliases inside it. An alias also counts for the aliases that it repeats. */
  const aliasesIn = new Map<unknown, number>();
  const countAlias = (anchor: string, parents: readonly unknown[]): number => {
    const count = 1 + (aliasesIn.get(anchors.get(anchor)) ?? 0);
    for (const parent of parents) aliasesIn.set(parent, count + (aliasesIn.get(parent) ?? 0));
    return aliasesIn.get(document) ?? 0;
  };
  let fault: Fault | undefined;
  visit(document, {
    Node(_, node, above) {
      const repeated = isMap(node) ? repeatedKeyIn(node) : undefined;
      if (repeated) fault ??= invalid('Map keys must be unique', repeated.range?.[0], JOIN_THEM);
      if (!isAlias(node)) anchors.set(node.anchor ?? '', node);
      // The library searches the whole document for each alias, and its own limit misses aliases of empty lists.
      else if (countAlias(node.source, above) > LIMITS.yamlAliasesInFile)
        fault = excessive(`it has more than ${LIMITS.yamlAliasesInFile} aliases`);
      else if (!anchors.has(node.source))
        fault ??= invalid('a value that starts with * must name an anchor', node.range?.[0], QUOTE_IT);
      else if (above.some((parent) => parent === anchors.get(node.source)))
        fault = excessive('an alias contains itself');
      return fault?.code === 'LIMIT_EXCEEDED' ? visit.BREAK : undefined;
    },
  });
  return fault;
}

/** Keeps what the author typed where YAML would change it: `1.10` is not 1.1, and `{date}` is not a mapping. */
function keepSpelling(document: YamlDocument, text: string): void {
  visit(document, {
    Scalar(_, node) {
      if (typeof node.value === 'number' && node.source && String(node.value) !== node.source) node.value = node.source;
    },
    Map(_, { flow, range }) {
      const source = flow && range ? text.slice(range[0], range[1]) : '';
      return /^\{+[\w.-]+\}+$/.test(source) ? Object.assign(new Scalar(source), { range }) : undefined;
    },
  });
}

function dataOf(document: YamlDocument, text: string): { data: unknown } | Fault {
  keepSpelling(document, text);
  try {
    const data: unknown = document.toJS({ maxAliasCount: LIMITS.yamlAliases });
    // Aliases can make the data deeper than the text.
    return nestsTooDeep(data) ? excessive(`it ${TOO_DEEP}`) : { data };
  } catch (error) {
    return error instanceof ReferenceError ? excessive(error.message) : invalid(messageOf(error));
  }
}

const parseText = remembering((text): { document: YamlDocument; data: unknown } | Fault => {
  const [document, second] = compose(text) ?? [];
  if (!document) return excessive(`it ${TOO_DEEP}`);
  const [error] = document.errors;
  if (error) return invalid(error.message, error.pos[0], error.code === 'BAD_ALIAS' ? QUOTE_IT : undefined);
  if (second) return invalid('the file holds more than one document', second.range?.[0]);
  const result = faultIn(document) ?? dataOf(document, text);
  return 'data' in result ? { document, data: result.data } : result;
});

/** Returns a function that gives the offset of the value at a path, or of its nearest parent that exists. */
function offsetFinder({ contents }: YamlDocument): (path: KeyPath) => number {
  const pairsOf = memoize((map: YAMLMap) => new Map(map.items.map((pair) => [String(pair.key), pair])));
  return (path) => {
    let node: unknown = contents;
    let offset = contents?.range?.[0] ?? 0;
    for (const key of path) {
      const child: unknown = isMap(node) ? pairsOf(node).get(String(key)) : isSeq(node) && node.items[Number(key)];
      const start = isPair(child) ? child.key : child;
      if (!isNode(start)) break;
      offset = start.range?.[0] ?? offset;
      node = isPair(child) ? child.value : child;
    }
    return offset;
  };
}

/** Parses a file, or the part of it (`text`) that starts at `firstLine`. Undefined once an error is reported. */
export function parseYaml(
  input: SourceFile,
  report: Diagnostic[],
  text = textOf(input.file),
  firstLine = 1,
): Document | undefined {
  if (!isParseable(input, text.length, report)) return undefined;
  const repairs: Diagnostic[] = [];
  let source = text;
  let result = parseText(source);
  while (!('data' in result)) {
    const { code, message, offset, hint = pastingHint(text, firstLine) } = result;
    const lines = source.split('\n');
    const index = lineAt(source, offset) - 1;
    const place = locate(input, firstLine + index, offset - source.lastIndexOf('\n', offset - 1));
    const mended = code === 'SYNTAX' && repairs.length < MOST_REPAIRS ? withValueQuoted(lines, index) : undefined;
    if (mended === undefined) {
      report.push(problem(code, message, { ...place, hint }));
      return undefined;
    }
    const notice = 'This value is not valid YAML as it stands; we read it as text.';
    repairs.push(problem('READ_LENIENTLY', notice, { ...place, hint: 'Put it in quotes.' }));
    source = mended.join('\n');
    result = parseText(source);
  }
  report.push(...repairs);
  const offsetOf = offsetFinder(result.document);
  const lineOfOffset = lineIndex(source);
  const lineOf = (path: KeyPath): number => firstLine - 1 + lineOfOffset(offsetOf(path));
  return { input, data: result.data, lineOf, mended: source === text ? undefined : source };
}

/** Parses YAML and ignores its errors. Used to tell what kind of file it is before reading it properly. */
export function peekYaml(text: string): unknown {
  if (text.length > LIMITS.parsedBytes) return undefined;
  const sound = parseText(text);
  if ('data' in sound) return sound.data;
  const [document] = sound.code === 'SYNTAX' ? (compose(text) ?? []) : [];
  const isTooMuch = document && faultIn(document)?.code === 'LIMIT_EXCEEDED';
  const result = document && !isTooMuch ? dataOf(document, text) : undefined;
  return result && 'data' in result ? result.data : undefined;
}

/** Whether YAML, however faulty, has one of these keys at its top. */
export function hasTopKey(text: string, ...keys: string[]): boolean {
  if (!keys.some((key) => text.includes(key))) return false;
  const data = peekYaml(text);
  // YAML that is past a limit, or badly broken, gives no data. Its lines then decide, so that the caller parses it and reports why.
  if (data === undefined) return keys.some((key) => `\n${text}`.includes(`\n${key}:`));
  return isRecord(data) && keys.some((key) => Object.hasOwn(data, key));
}

/** Each key with this name, at any depth: its line, its value if that is a scalar, and the top key that it is under. */
export function findKeys(text: string, name: string): { line: number; value: unknown; topKey: string }[] {
  if (text.length > LIMITS.parsedBytes || !text.includes(name)) return [];
  const sound = parseText(text);
  const document = 'document' in sound ? sound.document : compose(text)?.[0];
  const lineOfOffset = lineIndex(text);
  const found: ReturnType<typeof findKeys> = [];
  visit(document ?? null, {
    Pair(_, pair, above) {
      if (!isScalar(pair.key) || pair.key.value !== name) return;
      const topKey = String((above.find(isPair) ?? pair).key);
      const value = isScalar(pair.value) ? pair.value.value : undefined;
      found.push({ line: lineOfOffset(pair.key.range?.[0] ?? 0), value, topKey });
    },
  });
  return found;
}
