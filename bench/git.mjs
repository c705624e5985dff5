// Installs from git beside `npx skills`, on generated repositories that are shaped like popular real ones.
import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { basename } from 'node:path';
import { pathToFileURL } from 'node:url';
import { newerNode, skillsCommand } from '../scripts/upstream/index.mjs';
import { bareRow } from './bare.mjs';
import { CLI, folderWith, race, table } from './measure.mjs';

/** `notes` is the number of further Markdown files in a skill, and `assets` the number of pictures of 250 KB. */
const SHAPES = {
  '15 skills': { skills: 15, notes: 3, assets: 0 },
  '20 skills, 10 MB of assets': { skills: 20, notes: 18, assets: 40 },
  '400 skills, 60 MB of assets': { skills: 400, notes: 2, assets: 240 },
};
const ROUNDS = 5;

const range = (length) => Array.from({ length }, (_, n) => n);

/** Bytes that are the same on each run and do not compress, like a picture's. */
const noise = (seed, outputLength) => createHash('shake128', { outputLength }).update(seed).digest();

const prose = (seed) =>
  range(60)
    .map(
      (line) =>
        `- Step ${line}: read the request, and note \`${noise(`${seed}${line}`, 12).toString('hex')}\` in the report.`,
    )
    .join('\n');

function skillFiles(name, notes) {
  const paths = range(notes).map((n) => `references/note-${n}.md`);
  const links = paths.map((path) => `See [a note](${path}).`).join('\n');
  return [
    [`skills/${name}/SKILL.md`, `---\nname: ${name}\ndescription: Does ${name}.\n---\n${links}\n${prose(name)}\n`],
    ...paths.map((path) => [`skills/${name}/${path}`, prose(name + path)]),
  ];
}

/** Returns the address of a packed repository that allows partial fetches, as GitHub does. */
function repository({ skills, notes, assets }) {
  const cwd = folderWith(
    Object.fromEntries([
      ...range(skills).flatMap((n) => skillFiles(`s${n}`, notes)),
      ...range(assets).map((n) => [`website/picture-${n}.png`, noise(`picture ${n}`, 250_000)]),
    ]),
  );
  for (const command of [
    'init',
    'add --all',
    '-c user.name=Bench -c user.email=bench@example.com commit --message=Start',
    'gc',
    'config uploadpack.allowFilter true',
    'config uploadpack.allowAnySHA1InWant true',
  ]) {
    execFileSync('git', command.split(' '), { cwd, stdio: 'pipe', maxBuffer: 2 ** 24 });
  }
  return pathToFileURL(cwd).href;
}

/** The commands that install one skill, or with none all, from a repository. */
const commandsFor = (node, url, skill) => ({
  theirs: () => ({
    node,
    env: { DISABLE_TELEMETRY: '1', DO_NOT_TRACK: '1' },
    args: [skillsCommand()[1], 'add', url, '-y', '-a', 'claude-code', '-s', skill ?? '*'],
  }),
  ours: () => ({
    node,
    args: [CLI, 'install', `git+${url}`, '--tools', 'claude-code', '--yes', ...(skill ? ['--skill', skill] : [])],
  }),
});

/** The generated repositories, or else those that `REPOSITORIES` names as `FOLDER:SKILL FOLDER:SKILL`. */
function repositories() {
  const given = process.env.REPOSITORIES?.split(' ').map((pair) => pair.split(':'));
  return (
    given?.map(([folder, skill]) => ({ name: basename(folder), url: pathToFileURL(folder).href, skill })) ??
    Object.entries(SHAPES).map(([name, shape]) => ({ name, url: repository(shape), skill: 's1' }))
  );
}

/** The rows for the table beside bare scripts. */
export function bareFromGit(script) {
  const node = newerNode(22);
  const row = (name, target, ...place) =>
    bareRow(name, { target, ...commandsFor(node, ...place), bare: (snapshot) => [script, snapshot, ...place] }, ROUNDS);
  return (node ? repositories() : []).flatMap(({ name, url, skill }) => [
    row(`${name}, one skill`, 1.5, url, skill),
    row(`${name}, all`, 1.1, url),
  ]);
}

export function fromGit() {
  const node = newerNode(22);
  if (!node) return console.log('\nThe comparison with `skills` needs `micromamba`, to get Node 22.');
  const rows = repositories().map(({ name, url, skill }) => {
    const [one, all, home] = [commandsFor(node, url, skill), commandsFor(node, url), folderWith()];
    const warm = () => ({ ...all.ours(), home });
    const times = race({ theirOne: one.theirs, one: one.ours, theirAll: all.theirs, all: all.ours, warm }, ROUNDS);
    const beside = (our, their) => `${our.ms.toFixed(0)} ms (${(their.ms / our.ms).toFixed(1)}×)`;
    return [
      name,
      beside(times.one, times.theirOne),
      beside(times.all, times.theirAll),
      beside(times.warm, times.theirAll),
    ];
  });
  table(
    'From git, on Node 22, and how fast beside `skills` 1.7.4',
    ['Repository', 'One skill', 'All', 'All, warm cache'],
    rows,
  );
}
