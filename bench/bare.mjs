// Times installs beside bare scripts, to show how much of a target is left for the product's own logic.
import { writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { serialize } from 'node:v8';
import { portableYaml } from '../scripts/rollup/yaml.mjs';
import { readFolder, sha256 } from './bare/steps.mjs';
import { folderWith, here, race, run } from './measure.mjs';

export const BARE_HEADER = ['Work', 'The target allows', 'Bare script', 'With our code loaded', 'frostpack'];

/** Bundles the scripts as the product is bundled, and returns their folder. */
export async function bareScripts() {
  // Loaded late, since the peak memory of a child process starts at that of its parent.
  const [{ rollup }, { nodeResolve }] = await Promise.all([import('rollup'), import('@rollup/plugin-node-resolve')]);
  const dir = folderWith();
  const bundle = await rollup({
    input: [here('bare/git.mjs'), here('bare/module.mjs')],
    plugins: [portableYaml(), nodeResolve({ mainFields: ['module', 'main'], preferBuiltins: true })],
    onwarn() {},
  });
  await bundle.write({ dir, format: 'cjs', entryFileNames: '[name].cjs', dynamicImportInCjs: false });
  return dir;
}

/** Saves a project's files in one file, with equal contents stored once. */
function snapshotOf(project) {
  const contents = new Map();
  const shared = (bytes) => contents.get(sha256(bytes)) ?? contents.set(sha256(bytes), bytes).get(sha256(bytes));
  const files = Array.from(readFolder(project), ([path, bytes]) => [relative(project, path), shared(bytes)]);
  const snapshot = join(folderWith(), 'snapshot');
  writeFileSync(snapshot, serialize(new Map(files)));
  return snapshot;
}

/** A row of times. `theirs` and `ours` give a command, and `bare` the script's arguments for a snapshot of our output. */
export function bareRow(name, { target, theirs, ours, bare }, rounds) {
  const cwd = folderWith();
  const { node, args, home } = ours();
  const { stdout } = run({ node, home, cwd, args: ['--require', here('loaded.cjs'), ...args] });
  const script = { node, args: bare(snapshotOf(cwd)) };
  const loading = { ...script, env: { CHUNKS: stdout.trimEnd().split('\n').at(-1) } };
  const times = race({ theirs, bare: () => script, loading: () => loading, ours }, rounds);
  const figures = [times.theirs.ms / target, times.bare.ms, times.loading.ms, times.ours.ms];
  return [name, ...figures.map((ms) => `${ms.toFixed(0)} ms`)];
}
