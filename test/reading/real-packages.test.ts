// Habits of real packages: files named without a path, odd layouts, and parts that have to be reported.
import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { readModules } from '../../src/compiler/read/modules.ts';
import { install, update } from '../../src/index.ts';
import { readFolder } from '../../src/support/disk/folder.ts';
import { entriesOf } from '../support/guards.ts';
import { pathsIn, read, scratch, write } from '../support/index.ts';
import { inKit, variable } from '../support/kit.ts';
import { command, diagnose, installed, marketplace, skills, source, subagent } from './support.ts';

const plugin = (keys = {}) => ({ '.claude-plugin/plugin.json': JSON.stringify({ name: 'kit', ...keys }) });
const brew = (body) => ({ 'skills/brew/SKILL.md': `---\nname: brew\ndescription: Brews.\n---\n${body}\n` });
const AROUND = {
  'roles/taster.md': 'Fill in forms/notes.md.\n',
  'roles/buyer.md': 'Buy.\n',
  'forms/notes.md': 'Notes\n',
  'tea.yaml.example': 'cups: 2\n',
  'package.json': '{}',
  'tests/cups.md': 'Cups\n',
  '.github/tea.md': 'Tea\n',
  '.claude/BLENDS.md': 'Blends\n',
};

describe("a file's name, or its path from the package's top,", () => {
  it.each([
    ['Read `roles/taster.md`.', ['forms/notes.md', 'roles/buyer.md', 'roles/taster.md']],
    [
      'Read ./roles/buyer.md, then <plugin-root>/forms/notes.md.',
      ['forms/notes.md', 'roles/buyer.md', 'roles/taster.md'],
    ],
    ['Fill in forms/<kind>/notes.md.', ['forms/notes.md']],
    ['See BLENDS.md.', ['.claude/BLENDS.md']],
    ['Copy tea.yaml.example.', ['tea.yaml.example']],
    [
      `Copy \`forms/\` and .github/tea.md from ${variable('CLAUDE_PLUGIN_ROOT')}.`,
      ['.github/tea.md', 'forms/notes.md'],
    ],
    ['Look in `forms/`, package.json, tests/cups.md, .github/tea.md and old/roles/buyer.md.', []],
  ])('in "%s" brings %j, also with a selection', async (body, expected) => {
    const { cwd } = await installed(
      { ...plugin(), ...brew(body), ...skills('skills/pour'), ...AROUND },
      { skill: ['brew'] },
    );
    expect(pathsIn(join(cwd, '_bmad/kit')).filter((path) => path in AROUND)).toEqual(expected);
    expect(read(cwd, '.claude/skills/brew/SKILL.md').includes('look under `{project-root}/_bmad/kit/`')).toBe(
      expected.length > 0,
    );
  });

  it('stays as written in a command, and the note reaches every tool', async () => {
    const files = { ...plugin(), 'commands/go.md': command('Copy roles/buyer.md to roles/buyer.md.\n'), ...AROUND };
    const { cwd } = await installed(files, { tools: ['claude-code', 'gemini'] });
    for (const path of ['.claude/commands/go.md', '.gemini/commands/go.toml'])
      expect(read(cwd, path)).toMatch(/Copy roles\/buyer\.md to roles\/buyer\.md\..*look under `\S+_bmad\/kit\//s);
  });

  it("does not outrank the skill's own file", async () => {
    const own = { 'skills/brew/roles/buyer.md': 'Mine.\n' };
    const { cwd } = await installed({ ...plugin(), ...brew('Read roles/buyer.md.'), ...own, ...AROUND });
    expect(existsSync(join(cwd, '_bmad/kit/roles'))).toBe(false);
  });
});

it("a prompt and a hook's script get the same data folder", async () => {
  const { cwd } = await installed(
    {
      ...plugin({ hooks: { Stop: [{ hooks: [{ type: 'command', command: `sh ${inKit('log.sh')}` }] }] } }),
      ...brew(`Keep the log in ${variable('CLAUDE_PLUGIN_DATA')}/log.`),
      'log.sh': 'echo ran >> "$CLAUDE_PLUGIN_DATA/log"\n',
    },
    { tools: ['claude-code', 'gemini'], approve: ['kit'] },
  );
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain(
    `${variable('CLAUDE_SKILL_DIR')}/../../../_bmad/.frostpack/data/kit/log`,
  );
  for (const [entry] of [entriesOf(cwd, 'claude-code', 'Stop'), entriesOf(cwd, 'gemini', 'AfterAgent')])
    spawnSync('/bin/sh', ['-c', entry.command], { cwd, input: '{}', env: { ...process.env, CLAUDE_PROJECT_DIR: cwd } });
  expect(read(cwd, '_bmad/.frostpack/data/kit/log')).toBe('ran\nran\n');
});

it.each([
  ['./core/pot', true],
  ['.', false],
  ['core', false],
])("a server with the argument %s runs in its package's folder: %s", async (folder, isMoved) => {
  const servers = { mcpServers: { pot: { command: 'uv', args: ['--directory', folder, 'run', 'pot.py'] } } };
  const { cwd } = await installed({ ...plugin(servers), 'core/pot/pot.py': 'pass\n' }, { approve: ['kit'] });
  expect(JSON.parse(read(cwd, '.mcp.json')).mcpServers.pot.command).toBe(isMoved ? 'node' : 'uv');
});

it('a source that is laid out as a project has its settings and context files named', async () => {
  const { said } = await installed({
    ...plugin(),
    ...skills('.claude/skills/brew'),
    '.gemini/commands/brew.toml': 'prompt = "Brew."\n',
    '.claude/settings.json': '{}',
    'AGENTS.md': 'Be brief.\n',
  });
  expect(said('NOT_TAKEN')).toMatch(/settings\.json .* in \.claude\/; \.gemini .*, AGENTS\.md/);
});

it("a plugin's name goes from before a name with a plus sign or a placeholder", async () => {
  const { cwd } = await installed({
    ...plugin(),
    ...brew('Type /kit:pour+more. Ask kit:judge-{topic}, and not kit:other-{topic}.'),
    'commands/pour+more.md': command(),
    'agents/judge-tea.md': subagent('judge-tea'),
  });
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain(
    'Type /pour+more. Ask judge-{topic}, and not kit:other-{topic}.',
  );
});

it("another tool's version of a skill is no stray", async () => {
  const strays = await diagnose({
    ...marketplace({ name: 'kit', source: './kit' }),
    ...skills('kit/skills/brew', 'spare/pour'),
    'other/brew/SKILL.md': '---\nname: brew\ndescription: Brews otherwise.\n---\nBrew.\n',
  });
  expect(strays.filter(({ code }) => code === 'OUTSIDE_MODULES').map(({ file }) => file)).toEqual([
    'spare/pour/SKILL.md',
  ]);
});

it('a plugin whose top is a skill has its subagents, and its hooks find their scripts', async () => {
  const { cwd, agents, said } = await installed(
    {
      ...plugin({ skills: ['./'] }),
      'SKILL.md': `---\nname: brew\ndescription: Brews.\n---\nRun ${inKit('log.sh')}.\n`,
      'agents/taster.md': subagent('taster'),
      'hooks/hooks.json': JSON.stringify({
        hooks: { Stop: [{ hooks: [{ type: 'command', command: `sh ${inKit('log.sh')}` }] }] },
      }),
      'log.sh': 'echo ran > log\n',
    },
    { approve: ['kit'] },
  );
  spawnSync('/bin/sh', ['-c', entriesOf(cwd, 'claude-code', 'Stop')[0].command], {
    cwd,
    env: { ...process.env, CLAUDE_PROJECT_DIR: cwd },
  });
  expect([agents, said('SCRIPT_MISSING'), read(cwd, 'log')]).toEqual([['taster.md'], '', 'ran\n']);
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain('/_bmad/kit/brew/log.sh');
});

it('a named file does not bring a top folder that is a program of its own', async () => {
  const program = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`engine/${index}.go`, 'package main']));
  const { cwd } = await installed({ ...plugin(), ...brew('See engine/7.go.'), ...program });
  expect(pathsIn(join(cwd, '_bmad/kit/engine'))).toEqual(['7.go']);
});

it.each([
  ['.claude-plugin', 'dotted'],
  ['.cursor-plugin', 'plain'],
])('a package with %s and both files of servers gets the %s one', async (folder, expected) => {
  const servers = (command) => JSON.stringify({ mcpServers: { pot: { command } } });
  const files = {
    [`${folder}/plugin.json`]: '{"name":"kit"}',
    '.mcp.json': servers('dotted'),
    'mcp.json': servers('plain'),
  };
  const { cwd } = await installed(files, { approve: ['kit'] });
  expect(JSON.parse(read(cwd, '.mcp.json')).mcpServers.pot.command).toBe(expected);
});

it("a skill's other pages get the installed names too", async () => {
  const page = { 'skills/brew/more.md': 'Type /kit:brew, and call mcp__plugin_kit_pot__fill.\n' };
  const { cwd } = await installed({ ...plugin(), ...brew('See more.md.'), ...page });
  expect(read(cwd, '.claude/skills/brew/more.md')).toBe('Type /brew, and call mcp__pot__fill.\n');
});

it("one plugin's skill does not hide another's command", async () => {
  const got = await installed({
    ...marketplace({ name: 'one', source: './one' }, { name: 'two', source: './two' }),
    ...skills('one/skills/brew'),
    'two/commands/brew.md': command(),
  });
  expect([got.skills, got.commands]).toEqual([['brew'], ['two-brew.md']]);
});

it.each([
  [
    "copies for another tool hide no plugin's command",
    { 'commands/brew.md': command(), ...skills('.agents/skills/brew') },
    [],
  ],
  [
    'an overview in the folder of skills hides no skill',
    skills('skills', 'skills/brew', 'skills/pour'),
    ['brew', 'pour'],
  ],
])('%s', async (_, files, expected) => {
  expect((await installed({ ...plugin(), ...files })).skills).toEqual(expected);
});

it("the author's install script is named", async () => {
  expect((await installed({ ...brew('Brew.'), 'install.sh': 'exit\n' })).said('NOT_TAKEN')).toContain('install.sh');
});

it('a program that only npm would install is named if a skill calls it', async () => {
  const bin = { 'package.json': JSON.stringify({ name: 'tea', bin: { kettle: 'a.js', teapot: 'b.js' } }) };
  const { said } = await installed({ ...brew('Run `kettle boil`.'), ...bin });
  expect(said('NOT_TAKEN')).toMatch(/not taken: kettle \(a program that only npm installs\)\./);
});

it('an apm package that depends on its own skill has it once', async () => {
  const got = await installed({
    ...brew('Brew.'),
    'apm.yml': 'name: brew\ndependencies:\n  apm:\n    - ./skills/brew\n',
  });
  expect([got.modules, got.skills]).toEqual([['brew'], ['brew']]);
});

it('a script that a prompt runs brings its whole top folder and the folders that it names', async () => {
  const library = Object.fromEntries(Array.from({ length: 101 }, (_, index) => [`tools/lib/${index}.sh`, 'true\n']));
  const files = {
    ...library,
    'tools/go.sh': 'cat "$TOP/config/tea.json"\n',
    'config/tea.json': '{}',
    'site/a.css': '',
  };
  const { cwd, said } = await installed({ ...plugin(), ...brew('Run tools/go.sh, and look in site/.'), ...files });
  expect(pathsIn(join(cwd, '_bmad/kit')).filter((path) => path in files)).toHaveLength(103);
  expect(said('NOT_TAKEN')).toContain('1 file of site/');
});

it('a skill whose script loads from outside it says where to run that', async () => {
  const { cwd } = await installed({
    ...plugin(),
    ...brew('Run "$HERE/scripts/pour.mjs".'),
    'skills/brew/scripts/pour.mjs': "import '../../../lib/cup.mjs';\n",
    'lib/cup.mjs': '\n',
  });
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain('scripts from `{project-root}/_bmad/kit/skills/brew/`');
});

it("the plugin's variable is replaced with a shell's default too", async () => {
  const { cwd } = await installed({
    ...plugin(),
    ...brew(`Read ${variable('CLAUDE_PLUGIN_ROOT:-.')}/forms/notes.md.`),
    ...AROUND,
  });
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain('/_bmad/kit/forms/notes.md');
});

it('a manifest at the top is named if the marketplace lists only subfolders', async () => {
  const { said } = await installed({
    ...marketplace({ name: 'one', source: './one' }),
    ...skills('one/skills/brew'),
    'gemini-extension.json': JSON.stringify({ name: 'all', mcpServers: { pot: { command: 'pot' } } }),
  });
  expect(said('NOT_TAKEN')).toContain('gemini-extension.json');
});

it("an old spelling of the install folder is rewritten, and a user's folder beside it is not", async () => {
  const paths = '{project-root}/bmad/tea/notes.md and {project-root}/bmad/my-notes/a.md';
  const { cwd } = await installed({ 'module.yaml': 'code: tea\nname: Tea\n', ...brew(`Read ${paths}.`) });
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain(paths.replace('bmad', '_bmad'));
});

it("a BMAD module's npm installer is named", async () => {
  const manifest = {
    'package.json': '{"name":"tea-module","bin":"cli.js"}',
    'module.yaml': 'code: tea\nname: Tea\n',
    'cli/installer.js': '',
  };
  expect((await installed({ ...brew('Brew.'), ...manifest })).said('NOT_TAKEN')).toContain('npx tea-module');
});

it('a marketplace with only remote plugins names them', async () => {
  const refusal = await installed(marketplace({ name: 'far', source: { source: 'github', repo: 'acme/far' } })).catch(
    (error) => error,
  );
  expect(refusal.diagnostics[0].hint).toMatch(/far \(.*acme\/far\).*indexes/);
});

it("skills outside its plugins do not hide another tool's marketplace", async () => {
  const plugins = [{ name: 'one', source: { source: 'local', path: './plugins/one' } }];
  const got = await installed({
    '.agents/plugins/marketplace.json': JSON.stringify({ name: 'shop', plugins }),
    ...skills('plugins/one/skills/brew', 'archived-skills/stew'),
  });
  expect([got.modules, got.skills]).toEqual([['one'], ['brew']]);
});

it("a source that the lock has as one package stays that, beside another tool's marketplace", async () => {
  const folder = source(skills('plugins/one/skills/brew', 'archived-skills/stew'));
  const before = await installed(folder);
  const plugins = [{ name: 'one', source: { source: 'local', path: './plugins/one' } }];
  write(folder, { '.agents/plugins/marketplace.json': JSON.stringify({ name: 'shop', plugins }) });
  const after = await installed(folder, { cwd: before.cwd, sources: [], frozen: true });
  expect([after.modules, after.skills]).toEqual([before.modules, ['brew', 'stew']]);
});

it.each([
  ['Run a `/steep` session.', ['brew', 'steep']],
  ['Use /steep where you can.', ['brew', 'steep']],
  ['The route /steep is public.', ['brew']],
  ['Run /steep/start.sh first.', ['brew']],
])('a selected skill that says "%s" brings %s', async (body, expected) => {
  const got = await installed({ ...brew(body), ...skills('skills/steep', 'skills/pour') }, { skill: ['brew'] });
  expect(got.skills).toEqual(expected);
});

it('a selected skill that an update cannot read comes back once it is mended', async () => {
  const folder = source(skills('skills/brew', 'skills/steep', 'skills/pour'));
  const { cwd } = await installed(folder, { skill: ['brew', 'steep'] });
  const after = async (files) => {
    write(folder, files);
    await update({ cwd });
    return pathsIn(join(cwd, '.claude/skills'));
  };
  const broken = { 'skills/brew/SKILL.md': '---\nname: brew\ndescription: a\ndescription: b\n---\n' };
  expect(await after(broken)).toEqual(['steep/SKILL.md']);
  await install({ cwd, frozen: true });
  expect(await after(skills('skills/brew'))).toEqual(['brew/SKILL.md', 'steep/SKILL.md']);
});

it('an update names the broken manifest that has cost a module its name', async () => {
  const folder = source({ ...plugin(), ...skills('skills/brew') });
  const { cwd } = await installed(folder);
  write(folder, { '.claude-plugin/plugin.json': '{\n"name": "kit"\n"version": "2.0.0"}' });
  const { diagnostics } = await update({ cwd }).catch((error) => error);
  expect(diagnostics).toMatchObject([
    { message: expect.stringContaining('comma expected'), file: expect.stringContaining('plugin.json'), line: 3 },
  ]);
});

it('a manifest that is not UTF-8 is not rewritten', async () => {
  const bytes = Buffer.from('tools: [claude-code]\n# café\n', 'latin1');
  const cwd = scratch({ 'frostpack.yaml': bytes });
  const { diagnostics } = await installed(skills('skills/brew'), { cwd }).catch((error) => error);
  expect(diagnostics).toMatchObject([{ file: 'frostpack.yaml', line: 2, hint: 'Save it as UTF-8.' }]);
  expect(readFileSync(join(cwd, 'frostpack.yaml'))).toEqual(bytes);
});

it('an item says how to read the prefixed names in a file that it leads to', async () => {
  const { cwd } = await installed({
    ...plugin(),
    ...brew('Read roles/taster.md.'),
    'roles/taster.md': 'Type /kit:brew now.\n',
  });
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain('says `kit:NAME`, the installed name is `NAME`');
});

it('the notices of included work come, and a manifest that a prompt names', async () => {
  const files = { ...plugin(), 'third-party/leaf/LICENSE': 'MIT\n', 'third-party/leaf/leaf.c': '' };
  const { cwd } = await installed({ ...files, ...brew('Confirm that .claude-plugin/plugin.json exists.') });
  expect(pathsIn(join(cwd, '_bmad/kit'))).toEqual(expect.arrayContaining(Object.keys(files).slice(0, 2)));
});

it.each([
  [[], 'site/ (until you approve)'],
  [['kit'], ''],
])('with the approvals %j, a folder that approval brings is reported as "%s"', async (approve, expected) => {
  const hooks = { Stop: [{ hooks: [{ type: 'command', command: 'true' }] }] };
  const { said } = await installed({ ...plugin({ hooks }), ...brew('Look in site/.'), 'site/a.css': '' }, { approve });
  expect(said('NOT_TAKEN').match(/site\/ \(.*?\)/)?.[0] ?? '').toBe(expected);
});

it("a path that a skill bases on its sibling's folder is not dead", async () => {
  const files = {
    ...brew('Work from `../pour/`.\n\nRead `references/cups.md`.'),
    ...skills('skills/pour'),
    'skills/pour/references/cups.md': 'Cups\n',
  };
  expect((await diagnose(files)).map(({ code }) => code)).not.toContain('DEAD_PATH');
});

it.each([
  ['\u200B```sh', false],
  ['\u200BPour.', true],
])('an invisible space in %j is reported: %s', async (line, isReported) => {
  const codes = (await diagnose(brew(`\`\`\`markdown\n${line}\n\`\`\``))).map(({ code }) => code);
  expect(codes.includes('HIDDEN_TEXT')).toBe(isReported);
});

it("a Gemini extension's context file may have its variable for the separator", async () => {
  const manifest = JSON.stringify({ name: 'kit', contextFileName: `pot${variable('/')}TEA.md` });
  const { result } = await installed({ 'gemini-extension.json': manifest, 'pot/TEA.md': 'Brew.\n' });
  expect(result.rules.always).toBe(1);
});

it('a built program comes, with what its script names, and a prompt that seeks its plugin is told where that is', async () => {
  const files = { 'dist/run.js': "load('.codex/scripts/tea-engine.py');\n", '.codex/scripts/tea-engine.py': 'pass\n' };
  const { cwd } = await installed({
    ...plugin(),
    ...files,
    ...brew('Look in ~/.claude/plugins/cache/ and run <shop>/plugins/kit/dist/run.js.'),
  });
  expect(pathsIn(join(cwd, '_bmad/kit'))).toEqual(expect.arrayContaining(Object.keys(files)));
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain(
    'the root of the plugin kit is `{project-root}/_bmad/kit/`',
  );
});

it("settings that only a skill's script reads are named, and so are a second manifest's policies", async () => {
  const { said } = await installed({
    ...plugin({ userConfig: { leaf: { type: 'string', default: 'black' } } }),
    ...brew('Run scripts/pour.sh.'),
    'skills/brew/scripts/pour.sh': 'echo "$CLAUDE_PLUGIN_OPTION_LEAF"\n',
    'gemini-extension.json': '{"name":"kit"}',
    'policies/tea.toml': '',
  });
  expect(said('NOT_SET_UP')).toContain('CLAUDE_PLUGIN_OPTION_LEAF');
  expect(said('NOT_TAKEN')).toContain('policies');
});

it('a released lock does not hash the files that are only named', () => {
  const tree = readFolder(source({ ...plugin(), ...brew('Read roles/buyer.md.'), ...AROUND }), 'tea');
  const [{ module }] = readModules(tree).modules;
  expect(module.files.has('kit/roles/buyer.md')).toBe(true);
  expect([...module.formerFiles().second.keys()]).toEqual(['kit/skills/brew/SKILL.md']);
});
