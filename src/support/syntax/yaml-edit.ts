// Changes a user's YAML, keeping its comments and layout.

import {
  isCollection,
  isMap,
  isNode,
  isPair,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  visit,
  type YAMLSeq,
  type Document as YamlDocument,
} from 'yaml';
import { isRecord, isSameData, own } from '../base/collections.ts';
import { type Diagnostic, fail, failOnErrors, type SourceFile } from '../base/diagnostics.ts';
import { textOf } from '../base/files.ts';
import { decode } from './decode.ts';
import type { KeyPath } from './document.ts';
import { parseYaml } from './yaml.ts';
import { yamlValue } from './yaml-write.ts';

export interface YamlEditor {
  /** Puts a word on the list at `path`, or takes it off. */
  setListed: (path: string[], word: string, isListed: boolean) => void;
  /** Gives the last entry that `matches` the values in `changes`. If there is none, adds `entry`. */
  upsert: (
    path: string[],
    matches: (entry: unknown) => boolean,
    changes: Record<string, string>,
    entry: object,
  ) => void;
  /** Makes the value at `path`, which reads as `before`, read as `after`. Undefined removes it. Equal parts are not touched. */
  change: (path: KeyPath, before: unknown, after: unknown) => void;
  /** Adds an item to the list at `path`. */
  append: (path: string[], item: unknown) => void;
  text: () => string;
}

const joined = (...comments: (string | null | undefined)[]): string | undefined =>
  comments.filter(Boolean).join('\n') || undefined;

/** A list of words is written on one line. */
function nodeFor(document: YamlDocument, value: unknown): Node {
  const node = document.createNode(value);
  visit(node, {
    Seq(_, list) {
      list.flow = list.items.every(isScalar);
    },
  });
  return node;
}

/** The comments on a node and on all that it holds. */
function commentsIn(node: unknown): (string | null | undefined)[] {
  if (isPair(node)) return [node.key, node.value].flatMap(commentsIn);
  return isNode(node)
    ? [node.commentBefore, ...(isCollection(node) ? node.items.flatMap(commentsIn) : []), node.comment]
    : [];
}

function ensureTopMapping(document: YamlDocument): void {
  const { contents } = document;
  if (isMap(contents)) return;
  document.commentBefore = joined(document.commentBefore, contents?.commentBefore, contents?.comment) ?? null;
  document.contents = document.createNode({});
}

/** The comments of what is removed go to the end of the collection that held it. */
function removeAt(document: YamlDocument, path: KeyPath): void {
  const parent = path.length > 1 ? document.getIn(path.slice(0, -1)) : document.contents;
  if (!isCollection(parent)) return;
  const key = path.at(-1);
  const item = isMap(parent) ? parent.items.find((pair) => String(pair.key) === key) : parent.items[Number(key)];
  parent.comment = joined(...commentsIn(item), parent.comment);
  parent.delete(key);
}

function changeAt(document: YamlDocument, path: KeyPath, before: unknown, after: unknown): void {
  if (isSameData(before, after)) return;
  ensureTopMapping(document);
  const old = document.getIn(path, true);
  if (after === undefined) removeAt(document, path);
  else if (isMap(old) && isRecord(before) && isRecord(after))
    for (const key of Object.keys({ ...before, ...after }))
      changeAt(document, [...path, key], own(before, key), own(after, key));
  else if (isSeq(old) && Array.isArray(before) && Array.isArray(after)) {
    for (const [index, item] of [...before.entries()].reverse())
      if (!after.includes(item)) removeAt(document, [...path, index]);
    for (const item of after) if (!before.includes(item)) old.add(nodeFor(document, item));
  } else {
    const node = nodeFor(document, after);
    const [above, ...rest] = commentsIn(old);
    // A comment beside a word stays beside that word if it becomes the first value of a mapping.
    const holder = isMap(node) && isScalar(node.items[0]?.value) ? node.items[0].value : node;
    node.commentBefore = above;
    node.spaceBefore = isNode(old) && old.spaceBefore;
    holder.comment = joined(...rest);
    document.setIn(path, node);
  }
}

/**
 * Returns the list at `path`, creating it and its parent mappings if needed. A single value there becomes a list of
 * one.
 */
function listAt(document: YamlDocument, path: string[], file: string): YAMLSeq {
  ensureTopMapping(document);
  for (let depth = 1; depth <= path.length; depth++) {
    const keys = path.slice(0, depth);
    const old = document.getIn(keys, true);
    if (isCollection(old)) continue;
    if (old !== undefined && !isScalar(old))
      fail('CONFIG_INVALID', `${keys.join('.')} is a YAML alias.`, { file, hint: 'Make this change by hand.' });
    const empty = depth < path.length ? {} : [];
    const node = document.createNode(old?.value ? [old.value] : empty);
    node.commentBefore = joined(old?.commentBefore, old?.comment);
    document.setIn(keys, node);
  }
  const list = document.getIn(path);
  return isSeq(list) ? list : fail('CONFIG_INVALID', `${path.join('.')} must be a list.`, { file });
}

export function editYaml({ source, file }: SourceFile): YamlEditor {
  const report: Diagnostic[] = [];
  decode(source, file, report);
  for (const { line } of report)
    fail('CONFIG_INVALID', `${source} is not valid UTF-8, and an edit would damage it.`, {
      file: source,
      line,
      hint: 'Save it as UTF-8.',
    });
  // Check the size and nesting limits first, which `parseDocument` does not do.
  parseYaml({ source, file }, report);
  failOnErrors(report.filter(({ code }) => code === 'LIMIT_EXCEEDED'));
  const before = textOf(file);
  const document: YamlDocument = parseDocument(before, { merge: true });
  if (document.errors.length > 0)
    fail('SYNTAX', `${source} is not strictly valid YAML, so we cannot edit it.`, { file: source });
  return {
    setListed(path, word, isListed) {
      if (!isListed && !document.getIn(path)) return;
      const list = listAt(document, path, source);
      const matches = list.items.filter((item) => isScalar(item) && String(item.value) === word);
      if (isListed) {
        if (matches.length === 0) list.add(document.createNode(word));
        return;
      }
      list.items = list.items.filter((item) => !matches.includes(item));
      const orphans = matches.flatMap((item) => (isNode(item) ? [item.commentBefore, item.comment] : []));
      list.comment = joined(...orphans, list.comment);
    },
    upsert(path, matches, changes, entry) {
      const list = listAt(document, path, source);
      const old = list.items.findLast((item) => isMap(item) && matches(item.toJSON()));
      if (isMap(old)) for (const [key, value] of Object.entries(changes)) old.set(key, value);
      else list.add(document.createNode(entry));
    },
    change: (path, old, value) => changeAt(document, path, old, value),
    append(path, item) {
      const list = listAt(document, path, source);
      if (list.items.length === 0) list.flow = false;
      list.add(nodeFor(document, item));
    },
    // The library lays the whole file out again, so it is told the habits that the file shows.
    text: () =>
      document.toString({
        indent: /^ +(?=[\w-])/m.exec(before)?.[0].length ?? 2,
        indentSeq: !/^( *)[\w-]+:.*\n\1- /m.test(before),
        flowCollectionPadding: /[[{] \S/.test(before),
        lineWidth: 0,
      }),
  };
}

/** YAML with the value of one top key replaced, or with that key added in front. No other byte changes. */
export function withTopKey(yaml: string, key: string, value: string): string {
  const { contents } = parseDocument(yaml);
  const pair = isMap(contents)
    ? contents.items.find((each) => isScalar(each.key) && each.key.value === key)
    : undefined;
  const entry = `${key}: ${yamlValue(value)}`;
  if (!pair) return `${entry}\n${yaml}`;
  const rest = yaml.slice((pair.value ?? pair.key).range[1]);
  return yaml.slice(0, pair.key.range[0]) + entry + (/^(\n| +#|$)/.test(rest) ? rest : `\n${rest}`);
}
