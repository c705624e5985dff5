// The steps that an install cannot leave out, with our libraries and none of our logic.
import { hash } from 'node:crypto';
import { mkdirSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { deserialize } from 'node:v8';
import { parse as parseJson } from 'jsonc-parser';
import { parse as parseYaml } from 'yaml';

/** The files that no install can make again, and which are therefore flushed. */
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

/** Parses each manifest and each item's frontmatter, and searches each prompt once for paths. */
export function parseAll(files) {
  return Array.from(files, ([path, bytes]) => {
    if (MANIFEST.test(path)) return parseJson(bytes.toString());
    if (path.endsWith('/module.yaml')) return parseLeniently(bytes.toString());
    if (!path.endsWith('.md')) return undefined;
    const text = bytes.toString();
    const frontmatter = ITEM_ENTRY.test(path) && /^---\n([\s\S]*?)\n---/.exec(text)?.[1];
    return [frontmatter && parseLeniently(frontmatter), text.match(/\.(md|yaml|py)\b/g)];
  });
}

/** Writes the files of a finished install to a staging folder, and moves them into the working folder. */
export function writeProject(snapshot, { fillsCache }) {
  const stored = readFileSync(snapshot);
  sha256(stored);
  if (fillsCache) writeFileSync(join(process.env.HOME, 'build'), stored);
  const files = new Map([...deserialize(stored), ['journal.json', Buffer.from('{}')]]);
  for (const bytes of new Set(files.values())) sha256(bytes);
  for (const folder of new Set(Array.from(files.keys(), dirname))) mkdirSync(`stage/${folder}`, { recursive: true });
  for (const [path, bytes] of files) writeFileSync(`stage/${path}`, bytes, { flush: RECORD.test(path) });
  for (const name of readdirSync('stage')) renameSync(`stage/${name}`, name);
}
