// A bare install of a module: `module.cjs folder|packs|warm SNAPSHOT SOURCE`.
import { loadProduct, parseAll, readFolder, sha256, writeProject } from './steps.mjs';

async function unpack(archives) {
  const { Parser } = await import('tar/parse');
  const files = new Map();
  const onReadEntry = (entry) => {
    const chunks = [];
    entry.on('data', (chunk) => chunks.push(chunk)).on('end', () => files.set(entry.path, Buffer.concat(chunks)));
  };
  for (const [path, archive] of archives) if (path.endsWith('.tgz')) new Parser({ onReadEntry }).end(archive);
  return files;
}

/** The tables of help and of methods, and the agents' settings. */
async function parseTables(files) {
  const [csv, toml] = await Promise.all([import('csv-parse/sync'), import('smol-toml')]);
  for (const [path, bytes] of files) {
    if (/(module-help|methods)\.csv$/.test(path)) csv.parse(bytes, { relax_column_count: true, relax_quotes: true });
    if (/-agent-[\w-]+\/customize\.toml$/.test(path)) toml.parse(bytes.toString());
  }
}

async function install(kind, snapshot, source) {
  loadProduct();
  const files = kind === 'packs' ? await unpack(readFolder(source)) : readFolder(source);
  for (const bytes of files.values()) sha256(bytes);
  if (kind !== 'warm') await parseTables(files);
  if (kind === 'folder') parseAll(files);
  writeProject(snapshot, { fillsCache: kind !== 'warm' });
}

install(...process.argv.slice(2));
