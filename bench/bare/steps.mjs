// The steps that an install cannot leave out, with our libraries and none of our logic.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, extname, join } from 'node:path';
import { deserialize } from 'node:v8';
import { stringify as writeCsv } from 'csv-stringify/sync';
import { parse as parseJson } from 'jsonc-parser';
import { parseDocument, parse as parseYaml } from 'yaml';

/** The files that a compile cannot make again, and which are therefore flushed. */
const RECORD = /^frostpack\.|state\.json$|journal\.json$/;
export const ITEM_ENTRY = /(^|\/)(SKILL\.md|(agents|commands)\/[^/]+\.md)$/;
export const MANIFEST = /(^|\/)(plugin|marketplace)\.json$/;

export const sha256 = (bytes) => hash('sha256', bytes);

/** Loads the product's code that an install loads, and runs none of it. */
export function loadProduct() {
  for (const chunk of JSON.parse(process.env.CHUNKS ?? '[]')) require(chunk);
}

export function readFolder(folder) {
  const entries = readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  const paths = entries.map(({ parentPath, name }) => join(parentPath, name));
  return new Map(paths.map((path) => [path, readFileSync(path)]));
}

function parseLeniently(yaml) {
  try {
    return parseYaml(yaml, { logLevel: 'silent' });
  } catch {
    return undefined;
  }
}

/** One search each for paths, names of items, old install folders, hidden characters and private keys. */
const SEARCHES = [
  /\.(md|ya?ml|csv|toml|json|py|sh)\b|_bmad\//g,
  /`[a-z]+(-[a-z]+)+`|\b[a-z-]+:[a-z]/g,
  /\{root\}|(?<!_)bmad\/|PLUGIN_ROOT/g,
  /[\u200B-\u200F\u202A-\u202E]/g,
  /-----BEGIN /g,
];

/** Parses each manifest and each item's frontmatter, and searches each prompt. */
export function parseAll(files) {
  return Array.from(files, ([path, bytes]) => {
    if (MANIFEST.test(path)) return parseJson(bytes.toString());
    if (path.endsWith('/module.yaml')) return parseLeniently(bytes.toString());
    if (!path.endsWith('.md')) return undefined;
    const text = bytes.toString();
    const frontmatter = ITEM_ENTRY.test(path) && /^---\n([\s\S]*?)\n---/.exec(text)?.[1];
    return [frontmatter && parseLeniently(frontmatter), SEARCHES.map((pattern) => text.match(pattern))];
  });
}

/** The table of every file's hash, and the project's manifest. */
function makeRecords(files) {
  const hashes = new Map(Array.from(new Set(files.values()), (bytes) => [bytes, sha256(bytes)]));
  const rows = Array.from(files, ([path, bytes]) => [extname(path), basename(path), '', path, hashes.get(bytes)]);
  return [writeCsv(rows, { quoted: true }), parseDocument(String(files.get('frostpack.yaml'))).toString()];
}

/** Writes the files of a finished install to a staging folder, and moves them into the working folder. */
export function writeProject(snapshot, { fillsCache }) {
  const stored = readFileSync(snapshot);
  sha256(stored);
  if (fillsCache) writeFileSync(join(process.env.HOME, 'build'), stored);
  const files = new Map([...deserialize(stored), ['journal.json', Buffer.from('{}')]]);
  makeRecords(files);
  for (const folder of new Set(Array.from(files.keys(), dirname))) mkdirSync(`stage/${folder}`, { recursive: true });
  for (const [path, bytes] of files) writeFileSync(`stage/${path}`, bytes, { flush: RECORD.test(path) });
  for (const name of readdirSync('stage')) renameSync(`stage/${name}`, name);
}
