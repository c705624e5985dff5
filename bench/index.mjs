// `npm run bench [part…]`. The method is in docs/performance.md.
import { execFileSync } from 'node:child_process';
import { appendFileSync, cpSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { cpus, networkInterfaces } from 'node:os';
import { join } from 'node:path';
import { hasNamespaces, runOnLoopback, skip } from '../scripts/loopback.mjs';
import {
  newerNode,
  skillsCommand,
  upstreamCommand,
  upstreamInstaller,
  upstreamPackage,
} from '../scripts/upstream/index.mjs';
import { readFolder, sha256 } from './bare/steps.mjs';
import { BARE_HEADER, bareRow, bareScripts } from './bare.mjs';
import { catalogBench } from './catalog.mjs';
import { firstRun } from './first-run.mjs';
import { bareFromGit, fromGit } from './git.mjs';
import { hookRunner } from './hook-runner.mjs';
import { CLI, folderWith, here, median, RUNS, race, run, table } from './measure.mjs';

const FLAGS = ['--tools', 'claude-code', '--user-name', 'Ada', '--yes'];
const source = (version) => upstreamPackage(`bmad-method@${version}`);
const installOf = (...sources) => ({ args: [CLI, 'install', ...sources, ...FLAGS] });
const [ms, mib] = [({ ms: time }) => `${time.toFixed(0)} ms`, ({ mib: memory }) => `${memory.toFixed(0)} MiB`];

function upstream(version) {
  const [cwd, home] = [folderWith(), folderWith()];
  return { ...upstreamCommand(version, cwd, home), cwd, home };
}

const changeTimes = (...folders) =>
  folders
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((path) => statSync(join(folder, path)).ctimeMs))
    .join();

/** A project that has had `change`, and then the installs that take note of it. */
function settled(change = () => {}) {
  const project = { cwd: folderWith(), home: folderWith() };
  const again = () => ({ ...installOf(source('6.12.0')), ...project });
  run(again());
  change(project);
  for (const _ of [1, 2]) run(again());
  return { ...project, again };
}

function customise({ cwd, home }) {
  appendFileSync(join(cwd, '.claude/skills/bmad-prd/SKILL.md'), '\nA patch.\n');
  run({ args: [CLI, 'accept'], cwd, home });
  run({ args: [CLI, 'plugins', 'enable', 'decision-methods'], cwd, home });
  appendFileSync(join(cwd, '.claude/skills/bmad-help/SKILL.md'), '\nAn edit.\n');
}

function install() {
  const packs = folderWith();
  run({ args: [CLI, 'pack', source('6.12.0'), '--out', packs] });
  const [plain, customised, warm] = [settled(), settled(customise), settled()];
  const written = () => changeTimes(plain.cwd, plain.home, customised.cwd, customised.home);
  const before = written();
  const results = race({
    'upstream 6.12.0': () => upstream('6.12.0'),
    '6.12.0 from a folder': () => installOf(source('6.12.0')),
    '6.12.0 from packs': () => installOf(join(packs, 'core-6.12.0.tgz'), join(packs, 'bmm-6.12.0.tgz')),
    '6.12.0 into a new project, warm cache': () => ({ ...installOf(source('6.12.0')), home: warm.home }),
    '6.12.0 again, nothing changed': plain.again,
    '6.12.0 again, with an edit, a patch and a plugin': customised.again,
    '6.12.0 `verify`': () => ({ args: [CLI, 'verify'], cwd: plain.cwd, home: plain.home }),
    'upstream 6.0.4': () => upstream('6.0.4'),
    '6.0.4 from a folder': () => installOf(source('6.0.4')),
    '`--version`': () => ({ args: [CLI, '--version'] }),
    'bare Node': () => ({ args: [join(folderWith({ 'empty.cjs': '' }), 'empty.cjs')] }),
  });
  const rows = Object.entries(results).map(([name, result]) => {
    const theirs = results[`upstream ${name.split(' ')[0]}`];
    return [name, ms(result), mib(result), theirs ? `${(theirs.ms / result.ms).toFixed(1)}×` : ''];
  });
  table('Installing', ['Work', 'Time', 'Peak memory', 'As fast as upstream'], rows);
  console.log(`\nInstalling again and verifying wrote ${written() === before ? 'no file' : 'FILES'}.`);
}

async function bare() {
  const scripts = await bareScripts();
  const [folder, packs, home] = [source('6.12.0'), folderWith(), folderWith()];
  run({ args: [CLI, 'pack', folder, '--out', packs] });
  run({ ...installOf(folder), home });
  const archives = ['core', 'bmm'].map((code) => join(packs, `${code}-6.12.0.tgz`));
  const row = (name, target, ours, kind, from) =>
    bareRow(`6.12.0 ${name}`, {
      target,
      ours,
      theirs: () => upstream('6.12.0'),
      bare: (snapshot) => [join(scripts, 'module.cjs'), kind, snapshot, from],
    });
  table('Beside bare scripts', BARE_HEADER, [
    row('from a folder', 2.3, () => installOf(folder), 'folder', join(folder, 'src')),
    row('from packs', 3.5, () => installOf(...archives), 'packs', packs),
    row('into a second project', 6, () => ({ ...installOf(folder), home }), 'warm', join(folder, 'src')),
    ...bareFromGit(join(scripts, 'git.cjs')),
  ]);
}

const skills = (count, stem = 's') =>
  Array.from({ length: count }, (_, n) => [
    [
      `skills/${stem}${n}/SKILL.md`,
      `---\nname: ${stem}${n}\ndescription: Skill ${n}.\n---\nRead \`references/a.md\`, then \`../${stem}${(n + 1) % count}/SKILL.md\`.\n${'Some words.\n'.repeat(200)}`,
    ],
    [`skills/${stem}${n}/references/a.md`, `Notes ${n}.\n${'More words.\n'.repeat(200)}`],
  ]).flat();

function plain() {
  const node = newerNode(22);
  if (!node) return console.log('\nThe comparison with `skills` needs `micromamba`, to get Node 22.');
  const env = { DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1' };
  const rows = [30, 400].map((count) => {
    const folder = folderWith(Object.fromEntries(skills(count)));
    const { theirs, ours } = race({
      theirs: () => ({ node, env, args: [skillsCommand()[1], 'add', folder, '-y', '-a', 'claude-code'] }),
      ours: () => ({ node, args: [CLI, 'install', folder, '--tools', 'claude-code', '--yes'] }),
    });
    return [`${count} skills`, ms(theirs), ms(ours), `${(theirs.ms / ours.ms).toFixed(1)}×`];
  });
  table('A plain package, cold, on Node 22', ['Package', '`skills` 1.7.4', 'frostpack', 'As fast'], rows);
}

const TAGS = '[TRIGGER]: Doubt. [STEPS]: (1) Ask. [FORCED]: Answer. [KEY QUESTION]: Why? [ANTI-PATTERN]: Guessing.';
const plugins = (count) =>
  Array.from({ length: count }, (_, n) => [
    [
      `plugins/p${n}/plugin.yaml`,
      `plugin:\n  id: plugin-${n}\n  name: Plugin ${n}\n  version: 1.0.0\n  author: Bench\n  description: Plugin ${n}.\n`,
    ],
    [
      `plugins/p${n}/methods.csv`,
      `num,category,method_name,description,output_pattern\n${[1, 2, 3].map((m) => `,bench,Method ${n} ${m},${TAGS},a → b\n`).join('')}`,
    ],
  ]).flat();

function scale() {
  const withSkills = (count) => folderWith({ 'module.yaml': 'code: many\n', ...Object.fromEntries(skills(count)) });
  const [few, many] = [withSkills(300), withSkills(3000)];
  const sourcesOf = (each) =>
    Array.from({ length: 30 }, (_, n) =>
      folderWith({ 'module.yaml': `code: m${n}\n`, ...Object.fromEntries(skills(each, `m${n}s`)) }),
    );
  const [smallSources, sources] = [sourcesOf(10), sourcesOf(100)];
  const forSixTools = (folders) => ({
    args: [CLI, 'install', ...folders, '--yes', '--tools', 'claude-code,codex,gemini,opencode,github-copilot,cursor'],
  });
  const withPlugins = (count) => ({
    args: [...installOf('builtin:core').args, '--strict'],
    cwd: folderWith(Object.fromEntries(plugins(count))),
  });
  const cases = {
    '300 skills': () => installOf(few),
    '3,000 skills': () => installOf(many),
    '3,000 skills in 30 sources': () => installOf(...sources),
    '300 skills in 30 sources, six tools': () => forSixTools(smallSources),
    '3,000 skills in 30 sources, six tools': () => forSixTools(sources),
    '100 plugins': () => withPlugins(100),
    '1,000 plugins': () => withPlugins(1000),
  };
  table(
    'Scale',
    ['Install', 'Time', 'Peak memory'],
    Object.entries(race(cases, 3)).map(([name, result]) => [name, ms(result), mib(result)]),
  );
}

async function rebuildTime(options, file) {
  const { watch } = await import('frostpack');
  const times = [];
  let wake = () => {};
  const onEvent = (event) => {
    if (event.event === 'output:failed') throw new Error(JSON.stringify(event.diagnostics));
    if (event.event === 'output:updated' && event.changes.length > 0) wake(event.duration_ms);
  };
  const watcher = await watch({ ...options, onEvent });
  for (let edit = 0; edit < RUNS; edit++) {
    const updated = new Promise((resolve) => {
      wake = resolve;
    });
    appendFileSync(file, `\nEdit ${edit}.\n`);
    times.push(await updated);
  }
  await watcher.close();
  return `${median(times)} ms`;
}

/** What any rebuild does that trusts content and not file times: it hashes the source and the output, and writes a file. */
function bareRebuildTime(...folders) {
  const times = Array.from({ length: RUNS }, () => {
    const started = performance.now();
    for (const folder of folders) for (const bytes of readFolder(folder).values()) sha256(bytes);
    writeFileSync(join(folders[0], 'journal.json'), '{}', { flush: true });
    return performance.now() - started;
  });
  return `${median(times).toFixed(0)} ms`;
}

async function watching() {
  Object.assign(process.env, { HOME: folderWith(), XDG_CACHE_HOME: folderWith() });
  const rows = [];
  for (const [name, folder, file] of [
    [
      '10 skills',
      folderWith({ 'module.yaml': 'code: few\n', ...Object.fromEntries(skills(10)) }),
      'skills/s1/SKILL.md',
    ],
    ['our `delivery`', here('../modules/delivery'), 'tasks/by-hand.md'],
    ['bmad-method 6.12.0', source('6.12.0'), 'src/core-skills/bmad-help/SKILL.md'],
  ]) {
    const copy = folderWith();
    cpSync(folder, copy, { recursive: true });
    const options = { cwd: folderWith(), sources: [copy] };
    const times = [];
    for (const command of ['build', 'install'])
      times.push(await rebuildTime({ ...options, command }, join(copy, file)));
    rows.push([name, ...times, bareRebuildTime(copy, join(options.cwd, 'dist'))]);
  }
  table('One changed file, after the debounce', ['Source', '`build --watch`', '`install --watch`', 'Bare build'], rows);
}

async function catalogue() {
  const rows = (await catalogBench()).map(({ name, medianMs, targetMs }) => [
    name,
    `${medianMs.toFixed(2)} ms`,
    targetMs ? `${targetMs} ms` : '',
  ]);
  table('The catalogue, in process', ['Work', 'Time', 'Target'], rows);
}

function delivery() {
  const cwd = folderWith({ 'a.js': '', 'a.test.js': '' });
  run({ ...installOf(), cwd });
  for (const args of [['init'], ['add', '--all'], ['commit', '--message=Start']]) {
    execFileSync('git', ['-c', 'user.name=Bench', '-c', 'user.email=bench@example.com', ...args], {
      cwd,
      stdio: 'pipe',
    });
  }
  for (const name of ['a.js', 'a.test.js']) writeFileSync(join(cwd, name), 'changed();\n');
  const script = (...args) => run({ args: ['_bmad/delivery/scripts/delivery.mjs', ...args], cwd, weighs: false });
  const calls = [
    'route implement --factors 40,70,40,40,40',
    'guard implement --strategy standard',
    'telemetry record implement --status success',
  ];
  const rounds = Array.from({ length: RUNS }, () => calls.map((call) => script(...call.split(' '))));
  const total = (timeOf) =>
    `${median(rounds.map((round) => round.reduce((sum, call) => sum + timeOf(call), 0))).toFixed(0)} ms`;
  table(
    'The delivery script',
    ['`route`, `guard` and `telemetry` together', 'Time'],
    [
      ['As three processes', total((call) => call.ms)],
      ['Inside the script, without starting Node', total((call) => JSON.parse(call.stdout).telemetry.duration_ms)],
    ],
  );
}

const PARTS = {
  install,
  git: fromGit,
  plain,
  'first-run': firstRun,
  scale,
  watching,
  catalogue,
  delivery,
  hooks: hookRunner,
  bare,
};
const chosen = process.argv.slice(2);

// Other installers call the network. So all is fetched first, and the rest runs where there is only loopback.
if (Object.keys(networkInterfaces()).join() !== 'lo') {
  for (const version of ['6.12.0', '6.0.4']) for (const fetch of [source, upstreamInstaller]) fetch(version);
  newerNode(22);
  skillsCommand();
  if (!hasNamespaces()) skip('the benchmark needs a network namespace, made by `unshare` and `ip`.');
  runOnLoopback(here('index.mjs'));
}
console.log(`Node ${process.version}, ${cpus().length} cores of ${cpus()[0].model}; medians of ${RUNS} runs.`);
for (const [name, part] of Object.entries(PARTS)) if (chosen.length === 0 || chosen.includes(name)) await part();
