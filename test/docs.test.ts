import { spawnSync } from 'node:child_process';
import { chmodSync, cpSync, existsSync, readdirSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, it } from 'vitest';
import { CONFIG_KEYS } from '../src/author/bundle-config.ts';
import { flagLabel, usageOf } from '../src/cli/help.ts';
import { TOPICS } from '../src/cli/table/index.ts';
import { hookDialectOf } from '../src/model/tools/hook-dialects.ts';
import { MAJOR_TOOLS } from '../src/model/tools/major.ts';
import { OTHER_TOOLS } from '../src/model/tools/others.ts';
import { CODES } from '../src/support/base/codes.ts';
import { compare, groupBy, unique } from '../src/support/base/collections.ts';
import { CLI, commitAll, git, inFullRun, ROOT, read, scratch, upstreamPackage, write } from './support/index.ts';

const PAGES = ['README.md', 'CONTRIBUTING.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)];
const IDENTITY = Object.fromEntries(
  ['AUTHOR', 'COMMITTER'].flatMap((who) => [
    [`GIT_${who}_NAME`, 'Test'],
    [`GIT_${who}_EMAIL`, 'test@example.com'],
  ]),
);
const row = (...cells) =>
  `| ${cells.map((cell) => cell.replaceAll('|', '\\|').replace(/<(?![^`]*`)/g, '&lt;')).join(' | ')} |`;

/** All that follows `heading` on a page is generated. `vitest -u` rewrites it. */
const expectGenerated = (page, heading, lines) =>
  expect(`${read(ROOT, page).split(`\n${heading}\n`)[0]}\n${heading}\n\n${lines.join('\n')}\n`).toMatchFileSnapshot(
    join(ROOT, page),
  );

it('the diagnostics page has every code', async () => {
  const rows = Object.entries(CODES).map(([code, { level, about, hint }]) => row(`\`${code}\``, level, about, hint));
  await expectGenerated('docs/diagnostics.md', '## Codes', [
    '| Code | Level | Meaning | What to do |',
    '|---|---|---|---|',
    ...rows,
  ]);
});

it('the page on tools has the tool table', async () => {
  const paths = (place) =>
    [place.project, place.user && `~/${place.user}`]
      .filter(Boolean)
      .map((path) => `\`${path}\``)
      .join(', ');
  const skills = (tool) => paths({ project: tool.skills, user: tool.userSkills });
  const kinds = { subagents: 'as skills', commands: 'as skills', rules: 'no', hooks: 'no', servers: 'no' };
  const major = MAJOR_TOOLS.map((tool) =>
    row(
      `${tool.name} (\`${tool.id}\`)`,
      tool.isTested ? 'Run' : 'From its docs',
      skills(tool),
      ...Object.entries(kinds).map(([kind, otherwise]) => (tool[kind] ? paths(tool[kind]) : otherwise)),
    ),
  );
  const others = Array.from(
    groupBy(
      OTHER_TOOLS.toSorted((a, b) => compare(a.id, b.id)),
      skills,
    ),
    ([places, group]) =>
      row(
        group.map(({ id }) => `\`${id}\``).join(', '),
        "From other installers' tables",
        places,
        ...Object.values(kinds),
      ),
  );
  await expectGenerated('docs/tools.md', '## What each tool gets', [
    '"Run" means that `npm run test:tools` starts that tool against a mock model, and looks at what it sends. Paths with `~` are for `--global`. If both are chosen, Copilot reads the subagents, commands and rules of Claude Code, and gets no copies.',
    '',
    '| Tool | Checked | Skills | Subagents | Commands | Rules | Hooks | MCP servers |',
    '|---|---|---|---|---|---|---|---|',
    ...major,
    ...others,
  ]);
});

it("the page on hooks has each tool's events and tool names", async () => {
  const tools = MAJOR_TOOLS.filter(({ id }) => hookDialectOf(id));
  const quoted = (names) => names.map((name) => `\`${name}\``).join(', ');
  const table = (title, keys, namesIn) => [
    row(title, ...tools.map(({ name }) => name)),
    `|${'---|'.repeat(tools.length + 1)}`,
    ...unique(keys).map((key) => row(quoted([key]), ...tools.map((tool) => quoted(namesIn(tool, key))))),
  ];
  const builtInsOf = ({ id }) => {
    const { builtIns, patchTool, serverToolName } = hookDialectOf(id);
    const patches = patchTool ? ['Write', 'Edit'].map((as) => ({ name: patchTool.name, as })) : [];
    return [{ name: serverToolName, as: 'mcp__SERVER__TOOL' }, ...builtIns, ...patches];
  };
  await expectGenerated('docs/hooks.md', '## Events and tool names', [
    'An empty cell means that the tool has no such thing. Claude Code takes all of its own events, also those not listed.',
    '',
    ...table(
      'Event',
      tools.flatMap(({ hooks }) => Object.keys(hooks.events)),
      ({ hooks }, event) => [hooks.events[event] ?? []].flat(),
    ),
    '',
    "A tool that is not listed reaches a hook under its own name. Copilot's column includes the names of VS Code.",
    '',
    ...table(
      'Tool name',
      tools.flatMap(builtInsOf).map(({ as }) => as),
      (tool, key) => builtInsOf(tool).flatMap(({ name, as }) => (as === key ? name : [])),
    ),
  ]);
});

it('the reference has every command, flag and config key', async () => {
  const described = new Set();
  const sectionOf = (command) => {
    const flags = Object.entries(command.flags).map(([name, flag]) => [
      `\`${flagLabel(name, flag)}\``,
      flag.about,
      `\`--${name}\``,
    ]);
    const [fresh, repeated] = [false, true].map((isKnown) =>
      flags.filter((flag) => described.has(flag.join()) === isKnown),
    );
    for (const flag of flags) described.add(flag.join());
    const table =
      fresh.length > 0 &&
      ['| Flag | Meaning |', '|---|---|', ...fresh.map(([label, about]) => row(label, about))].join('\n');
    const also = repeated.length > 0 && `As above: ${repeated.map(([, , name]) => name).join(', ')}.`;
    return [`#### \`${usageOf(command)}\``, `${command.about}.`, table, also].filter(Boolean).join('\n\n');
  };
  const sections = TOPICS.flatMap(({ title, commands }) => [`### ${title}`, ...commands.map(sectionOf)]);
  await expectGenerated('docs/reference.md', '## Commands', [sections.join('\n\n')]);
  expect(CONFIG_KEYS.filter((key) => !read(ROOT, 'docs/reference.md').includes(`\`${key}\``))).toEqual([]);
});

/** What GitHub makes of a page's headings, for links to end in. */
const anchorsOf = (text) =>
  Array.from(text.matchAll(/^#+ (.*)/gm), ([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  );

/** Lets the test architect's npm release answer for its repository, so that `tea` installs without GitHub. */
function standInForGitHub() {
  const name = 'bmad-method-test-architecture-enterprise';
  const forge = scratch({}, 'forge');
  const repository = join(forge, 'bmad-code-org', name);
  cpSync(upstreamPackage(`${name}@1.27.2`), repository, { recursive: true });
  commitAll(repository);
  git(repository, 'tag', 'v1.27.2');
  write(process.env.HOME, { '.gitconfig': `[url "${pathToFileURL(forge)}/"]\ninsteadOf = https://github.com/\n` });
}

/**
 * The commands of a page, and the output that it shows. An `sh` block is all commands, and a `console` block has them
 * after `$`. Blocks that start with npm work on this checkout, and are what runs this test.
 */
function sessionIn(text) {
  const lines = Array.from(text.matchAll(/^```(?:sh\n(?!npm )|console\n(?=\$ ))([\s\S]*?)\n```/gm), ([, block]) =>
    block.split('\n').map((line) => (block.startsWith('$ ') ? line : `$ ${line}`)),
  ).flat();
  return {
    commands: lines.filter((line) => line.startsWith('$ ')).map((line) => line.slice(2)),
    shown: lines.filter((line) => !line.startsWith('$ ') && line !== '…'),
  };
}

/** Versions and counts move with upstream's releases. */
const withoutFigures = (line) => line.replace(/\d+/g, '0');

describe.each(PAGES)('%s', (page) => {
  const text = read(ROOT, page);

  it('links only to files and headings that exist', () => {
    const links = [...text.replace(/```[\s\S]*?```|`.*?`/g, '').matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]+))?\)/g)];
    const dead = links.filter(([, path, anchor]) => {
      const target = path ? join(ROOT, dirname(page), path) : join(ROOT, page);
      return !existsSync(target) || (anchor && !anchorsOf(read(target)).includes(anchor));
    });
    expect(dead.map(([link]) => link)).toEqual([]);
  });

  if (page.startsWith('docs/'))
    it("is in the README's table of pages", () => {
      expect(read(ROOT, 'README.md').split('\n## Manual\n')[1]).toContain(`](${page})`);
    });

  const { commands, shown } = sessionIn(text);
  if (commands.length === 0) return;

  inFullRun('has commands that run, in order, in an empty repository, and print what it shows', () => {
    if (commands.some((command) => /\btea\b/.test(command))) standInForGitHub();
    const bin = scratch({ frostpack: `#!/bin/sh\nexec "${process.execPath}" "${CLI}" "$@"\n` });
    chmodSync(join(bin, 'frostpack'), 0o755);
    const cwd = scratch();
    commitAll(cwd);
    const env = { ...process.env, ...IDENTITY, PATH: bin + delimiter + process.env.PATH };
    const { status, stdout, stderr } = spawnSync('bash', ['-eux', '-c', commands.join('\n')], {
      cwd,
      env,
      encoding: 'utf8',
      timeout: 110_000,
    });
    expect(status, stdout + stderr).toBe(0);
    const printed = (stdout + stderr).split('\n').map(withoutFigures);
    expect(shown.filter((line) => !printed.includes(withoutFigures(line)))).toEqual([]);
  });
});
