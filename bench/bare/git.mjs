// A bare install from git: `git.cjs SNAPSHOT URL [SKILL]`.
import { execFile } from 'node:child_process';
import { hash } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { ITEM_ENTRY, loadProduct, MANIFEST, parseAll, writeProject } from './steps.mjs';

const GIT_DIR = `${process.env.HOME}/git`;
const FETCH = ['-c', 'fetch.unpackLimit=1', '-c', 'fetch.negotiationAlgorithm=noop', '-c', 'maintenance.auto=false'];
const MEDIA = /\.(png|jpe?g|gif|webp|svg|mp4|pdf|ttf)$/;

function git(args, lines) {
  const options = { env: { ...process.env, GIT_DIR }, encoding: 'buffer', maxBuffer: 2 ** 30 };
  return new Promise((resolve, reject) => {
    const child = execFile('git', args, options, (error, output) => (error ? reject(error) : resolve(output)));
    child.stdin.end(lines?.join('\n'));
  });
}

async function readBlobs(entries) {
  const output = await git(['cat-file', '--batch', '--buffer'], [...entries.values()]);
  const files = new Map();
  let offset = 0;
  for (const path of entries.keys()) {
    const start = output.indexOf('\n', offset) + 1;
    const size = Number(output.toString('latin1', offset, start).split(' ')[2]);
    files.set(path, output.subarray(start, start + size));
    hash('sha1', files.get(path));
    offset = start + size + 1;
  }
  return files;
}

async function install(snapshot, url, skill) {
  for (const folder of ['refs', 'objects']) mkdirSync(`${GIT_DIR}/${folder}`, { recursive: true });
  writeFileSync(`${GIT_DIR}/HEAD`, 'ref: refs/heads/main\n');
  writeFileSync(`${GIT_DIR}/config`, `[remote "origin"]\nurl = ${url}\npromisor = true\n`);
  const filter = skill ? '--filter=blob:none' : '--filter=blob:limit=256k';
  const fetched = git([...FETCH, 'fetch', '--no-tags', '--depth=1', filter, 'origin', 'HEAD']);
  loadProduct();
  await fetched;

  const listing = String(await git(['ls-tree', '-r', '-z', 'FETCH_HEAD'])).matchAll(/blob (\w+)\t([^\0]+)/g);
  const isTaken = (path) => (skill ? path.includes(`/${skill}/`) : !MEDIA.test(path)) || MANIFEST.test(path);
  // An item's name is in its frontmatter, so every entry is needed to know what a name means.
  const wanted = [...listing].filter(([, , path]) => isTaken(path) || ITEM_ENTRY.test(path));
  const entries = new Map(wanted.map(([, id, path]) => [path, id]));
  if (skill) await git([...FETCH, 'fetch', '--no-tags', filter, '--stdin', 'origin'], [...entries.values()]);
  parseAll([...(await readBlobs(entries))].filter(([path]) => isTaken(path)));
  writeProject(snapshot, { fillsCache: true });
}

install(...process.argv.slice(2));
