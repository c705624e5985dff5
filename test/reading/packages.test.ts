// What the manifests of other tools' packages do to an install: options, dependencies, renames, rules and limits.
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { install, update } from '../../src/index.ts';
import { entriesOf } from '../support/guards.ts';
import { pathsIn, read, write } from '../support/index.ts';
import { inKit, variable } from '../support/kit.ts';
import { skill } from '../support/modules.ts';
import { said } from '../support/projects.ts';
import { installed, marketplace, skills, source, subagent } from './support.ts';

const plugin = (keys, file = '.claude-plugin/plugin.json') => ({ [file]: JSON.stringify({ name: 'kit', ...keys }) });
const run = (line, cwd, env = {}, input = '{}') =>
  spawnSync('/bin/sh', ['-c', line], {
    cwd,
    input,
    env: { ...process.env, CLAUDE_PROJECT_DIR: cwd, ...env },
    encoding: 'utf8',
  });

describe("a plugin's options", () => {
  const LEAF = `it's "green" $(touch ran) \`touch ran\``;
  const [leaf, token] = ['leaf', 'token'].map((key) => variable(`user_config.${key}`));
  const setUp = (handler) =>
    installed(
      {
        ...plugin({
          userConfig: { leaf: { type: 'string', default: 'black' }, token: { sensitive: true, required: true } },
          mcpServers: { pot: { command: 'pot', args: [leaf], env: { TOKEN: token } } },
          hooks: { Stop: [{ hooks: [{ type: 'command', ...handler }] }] },
        }),
        'skills/brew/SKILL.md': `---\nname: brew\ndescription: Brews.\n---\nBrew ${leaf}.\n`,
        'log.mjs': "import fs from 'node:fs';\nfs.writeFileSync('log', process.argv.slice(2).join('|'));\n",
      },
      { tools: ['claude-code', 'gemini'], approve: ['kit'], answers: { kit: { leaf: LEAF } } },
    );

  it('reach prompts and servers, and a secret stays a reference', async () => {
    const { cwd, said } = await setUp({ command: 'true' });
    expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain(`Brew ${LEAF}.`);
    expect(JSON.parse(read(cwd, '.mcp.json')).mcpServers.pot).toMatchObject({
      args: [LEAF],
      env: { TOKEN: variable('KIT_TOKEN') },
    });
    expect(said('NOT_SET_UP')).toContain('KIT_TOKEN');
  });

  it.each([
    ['as arguments', { command: 'node', args: [inKit('log.mjs'), leaf, token] }],
    [
      'as variables',
      { command: `node ${inKit('log.mjs')} "$CLAUDE_PLUGIN_OPTION_LEAF" "$CLAUDE_PLUGIN_OPTION_TOKEN"` },
    ],
  ])('reach a hook %s, and no shell parses them', async (_, handler) => {
    const { cwd } = await setUp(handler);
    for (const [tool, event] of [
      ['claude-code', 'Stop'],
      ['gemini', 'AfterAgent'],
    ]) {
      run(entriesOf(cwd, tool, event)[0].command, cwd, { KIT_TOKEN: `for ${tool}` });
      expect([read(cwd, 'log'), existsSync(join(cwd, 'ran'))]).toEqual([`${LEAF}|for ${tool}`, false]);
    }
  });
});

it.each([
  ['cursor', '.cursor-plugin/plugin.json', 'beforeShellExecution', [{ command: 'sh ./say.sh', loop_limit: 2 }]],
  ['github-copilot', 'plugin.json', 'preToolUse', [{ type: 'command', bash: `sh ${inKit('say.sh')}`, timeoutSec: 9 }]],
  [
    'gemini',
    'gemini-extension.json',
    'BeforeModel',
    [{ hooks: [{ type: 'command', command: `sh ${variable('extensionPath')}/say.sh`, timeout: 9000 }] }],
  ],
])('a hook that is written for %s runs there untranslated, and is named elsewhere', async (tool, file, event, list) => {
  const { cwd, said } = await installed(
    {
      ...plugin({}, file),
      ...skills('skills/brew'),
      'hooks/hooks.json': JSON.stringify({ hooks: { [event]: list } }),
      'say.sh': 'cat; exit 3\n',
    },
    { tools: ['claude-code', tool], approve: ['kit'] },
  );
  const [{ command, bash, ...kept }] = entriesOf(cwd, tool, event);
  const { command: _, bash: __, ...given } = list[0].hooks?.[0] ?? list[0];
  expect(kept).toMatchObject(given);
  expect(run(command ?? bash, cwd, {}, '{"own":1}')).toMatchObject({ status: 3, stdout: '{"own":1}' });
  expect(said('TOOL_LIMIT')).toContain(`Claude Code cannot run the hooks: kit:${event}`);
});

describe('a marketplace', () => {
  const entry = (name, keys) => ({ name, source: `./${name}`, ...keys });
  const shop = (plugins, keys) => ({
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'shop', plugins, ...keys }),
    ...skills('tea/skills/brew', 'mate/skills/brew', 'kettle/skills/boil', 'cups/skills/rinse'),
  });

  it('gives a plugin with what it depends on, and names what it lacks', async () => {
    const plugins = [entry('tea', { dependencies: ['kettle', 'milk@dairy'] }), entry('kettle'), entry('cups')];
    const got = await installed(shop(plugins), { modules: ['tea'] });
    expect(got.skills).toEqual(['boil', 'brew']);
    expect(got.said('NOT_SET_UP')).toContain('milk@dairy');
  });

  it('is named in a spec, once the project knows it', async () => {
    const { cwd } = await installed(shop([entry('tea'), entry('cups')]), { modules: ['tea'] });
    expect((await installed('cups@shop', { cwd })).skills).toEqual(['brew', 'rinse']);
  });

  it('is followed when it renames a plugin, and when it removes one', async () => {
    const folder = source(shop([entry('tea'), entry('cups')]));
    const { cwd } = await installed(folder);
    write(folder, shop([entry('mate')], { renames: { tea: 'mate', cups: null } }));
    const result = await update({ cwd });
    expect(pathsIn(join(cwd, '.claude/skills'))).toEqual(['brew/SKILL.md']);
    expect(said(result, 'RENAMED')).toContain('tea is now called mate');
    expect(said(result, 'DEPRECATED')).toContain('cups');
  });

  it('has its new plugin named by an update, once', async () => {
    const folder = source(shop([entry('tea')]));
    const { cwd } = await installed(folder);
    write(folder, shop([entry('tea'), entry('cups')]));
    expect(said(await update({ cwd }), 'NOT_TAKEN')).toContain('not taken: cups');
    expect(said(await update({ cwd }), 'NOT_TAKEN')).toBe('');
    expect((await installed('cups', { cwd })).skills).toEqual(['brew', 'rinse']);
  });

  it('of one plugin may be added to a source that had none', async () => {
    const folder = source(skills('kit/brew'));
    const { cwd } = await installed(folder);
    write(folder, marketplace({ name: 'brewer', source: './kit' }));
    expect(await update({ cwd })).toMatchObject({ modules: [{ code: 'tea' }], items: { removed: [] } });
  });

  it('may have comments', async () => {
    const files = marketplace(entry('tea'));
    const [path] = Object.keys(files);
    expect((await installed({ ...shop([]), [path]: `// Ours\n${files[path]}` })).modules).toEqual(['tea']);
  });
});

describe("a hook that assigns the plugin's folder", () => {
  const ROOT = variable('CLAUDE_PLUGIN_ROOT');
  const missing = async (command) => {
    const hooks = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
    const files = { ...plugin(), ...skills('skills/brew'), 'hooks/hooks.json': hooks, 'lib/stop.sh': '' };
    return (await installed(files)).said('SCRIPT_MISSING');
  };

  it.each([
    [`export CLAUDE_PLUGIN_ROOT="${ROOT}/lib"; sh "$CLAUDE_PLUGIN_ROOT/stop.sh"`, /^$/],
    [`export CLAUDE_PLUGIN_ROOT="${ROOT}/lib" A=1; sh "${ROOT}/gone.sh"`, /runs lib\/gone.sh/],
    [`PLUGIN_ROOT=/opt/kit && sh $PLUGIN_ROOT/other.sh && sh ${ROOT}/gone.sh`, /^[^\n]*runs gone.sh[^\n]*$/],
    // The shell expands a command's words before it applies an assignment in front of them.
    [`CLAUDE_PLUGIN_ROOT=${ROOT}/lib sh ${ROOT}/stop.sh`, /runs stop.sh/],
  ])('has its scripts looked for there: %s', async (command, expected) => {
    expect(await missing(command)).toMatch(expected);
  });
});

describe('a rule', () => {
  const RULES = {
    'rules/always.mdc': '---\nalwaysApply: true\n---\nALWAYS-WORD\n',
    'rules/glob.mdc': '---\nglobs: *.py\n---\nGLOB-WORD\n',
    'rules/chosen.mdc': '---\ndescription: When brewing\n---\nCHOSEN-WORD\n',
    'rules/manual.mdc': 'MANUAL-WORD\n',
  };

  it('keeps its mode in Cursor', async () => {
    const { cwd, result } = await installed(RULES, { tools: ['cursor'] });
    const heads = ['always', 'glob', 'chosen', 'manual'].map((name) =>
      read(cwd, `.cursor/rules/tea-${name}.mdc`).split('---\n')[1].trim().split('\n'),
    );
    expect(heads).toEqual([
      ['globs: ', 'alwaysApply: true'],
      ['globs: *.py', 'alwaysApply: false'],
      ['description: When brewing', 'globs: ', 'alwaysApply: false'],
      ['globs: ', 'alwaysApply: false'],
    ]);
    expect(result.rules).toMatchObject({ count: 4, always: 1 });
  });

  it.each([
    ['codex', 'AGENTS.md'],
    ['gemini', 'GEMINI.md'],
  ])('is only a pointer in %s, unless it always applies', async (tool, path) => {
    const text = read((await installed(RULES, { tools: [tool] })).cwd, path);
    expect(text.match(/[A-Z]+-WORD/g)).toEqual(['ALWAYS-WORD']);
    for (const name of ['glob', 'chosen', 'manual']) expect(text).toContain(`_bmad/tea/rules/${name}.mdc`);
  });

  it("that the package's own tool would not load is named, and comes when asked for", async () => {
    const folder = source({ ...plugin({}), ...skills('skills/brew'), 'rules/tidy.md': 'Be tidy.\n' });
    const { cwd, said } = await installed(folder);
    expect([existsSync(join(cwd, '.claude/rules')), said('NOT_TAKEN')]).toEqual([
      false,
      expect.stringContaining('tidy'),
    ]);
    await install({ cwd, sources: [folder], skill: ['tidy'] });
    expect(read(cwd, '.claude/rules/kit-tidy.md')).toBe('Be tidy.\n');
    expect(pathsIn(join(cwd, '.claude/skills'))).toEqual(['brew/SKILL.md']);
  });
});

it.each([
  ['Cursor', 'readonly: true', { disallowedTools: expect.arrayContaining(['Write', 'Edit']) }],
  ['Copilot', "tools: ['search/codebase', 'fetch']", { tools: ['Grep', 'Glob', 'WebFetch'] }],
  ['Gemini CLI', 'tools: [read_file]', { tools: ['Read'] }],
  ['OpenCode', 'permission: {bash: deny}', { disallowedTools: ['Bash'] }],
])("a subagent's limit in the spelling of %s holds in Claude Code", async (_, limit, expected) => {
  const { cwd } = await installed({
    'agents/judge.md': `---\nname: judge\ndescription: Judges.\n${limit}\n---\nJudge.\n`,
  });
  expect(parseYaml(read(cwd, '.claude/agents/judge.md').split('---\n')[1])).toMatchObject(expected);
});

it("a Gemini extension's commands are converted, and one that does not parse costs only itself", async () => {
  const got = await installed({
    ...plugin({}, 'gemini-extension.json'),
    'commands/tea/brew.toml': 'description = "Brews."\nprompt = "Brew {{args}}."\n',
    'commands/burn.toml': 'prompt = \n',
  });
  expect(got.commands).toEqual(['tea/brew.md']);
  expect(read(got.cwd, '.claude/commands/tea/brew.md')).toContain('Brew $ARGUMENTS.');
  expect(got.said('LEFT_OUT')).toContain('burn.toml');
});

it('a listed path may start at the folder of its manifest', async () => {
  const got = await installed({
    ...plugin({ agents: 'agents/' }, '.github/plugin/plugin.json'),
    '.github/plugin/agents/judge.agent.md': subagent('judge'),
  });
  expect([got.agents, got.said('KEY_IGNORED')]).toEqual([['judge.md'], '']);
});

it("what only a package's further manifests list is named", async () => {
  const got = await installed({
    ...plugin({}),
    ...plugin({}, 'gemini-extension.json'),
    ...plugin({ skills: ['skills/', 'copilot/'] }, '.github/plugin/plugin.json'),
    ...skills('skills/brew', 'copilot/brew'),
    'GEMINI.md': 'Brew.\n',
  });
  expect(got.said('NOT_TAKEN')).toMatch(
    /GEMINI \(another tool's context file\), copilot \(it is another tool's version\)\. .*--skill GEMINI$/,
  );
});

it("a skill calls its plugin's items by the names that they have here", async () => {
  const { cwd } = await installed({
    ...plugin({}),
    'agents/judge.md': subagent('judge'),
    'skills/brew/SKILL.md': skill('brew', 'Ask `kit:judge`.\n'),
  });
  expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain('Ask `judge`.');
});

describe("a package's layout", () => {
  const hooks = (command) => JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
  const wired = ({ cwd }) =>
    JSON.parse(read(cwd, '.claude/settings.json')).hooks.Stop.flatMap((group) =>
      group.hooks.map(({ command }) => command),
    );

  it('may have files of any type above a skill', async () => {
    const { cwd, said } = await installed({
      'skills/brew/SKILL.md': skill('brew', 'Read ../../lib/Pot.tsx, and not ../../lib/Gone.tsx.'),
      'lib/Pot.tsx': 'export {};',
      ...plugin({}),
    });
    expect(read(cwd, '.claude/skills/brew/SKILL.md')).toContain('Read ../../../_bmad/kit/lib/Pot.tsx, and');
    expect(said('DEAD_PATH')).toBe('');
  });

  it("may have Copilot's version of its hooks at the top, which is not wired as well", async () => {
    const result = await installed(
      { ...plugin({}), 'hooks/hooks.json': hooks('echo ours'), 'hooks.json': hooks('echo theirs') },
      { approve: ['kit'] },
    );
    expect(wired(result)).toEqual([expect.stringContaining('echo ours')]);
  });

  it("may name a hook's script without ./, and show its subagents through a link", async () => {
    const result = await installed(
      {
        'apm.yml': 'name: kit\nversion: 1.0.0\n',
        '.apm/hooks/stop.json': hooks('node scripts/stop.mjs'),
        'scripts/stop.mjs': "console.log('stopped');",
        'agents/judge.agent.md': subagent('judge'),
        '.apm/agents': { link: '../agents' },
      },
      { approve: ['kit'] },
    );
    expect(run(wired(result)[0], result.cwd).stdout).toBe('stopped\n');
    expect(result.agents).toEqual(['judge.md']);
  });

  it('keeps calling its own subagent when that gets another name', async () => {
    const files = (name) => ({
      [`${name}/agents/judge.md`]: subagent('judge'),
      [`${name}/skills/${name}/SKILL.md`]: skill(
        name,
        'Start the `judge` agent, with subagent_type: "judge". Be a `judge`.',
      ),
    });
    const entries = ['one', 'two'].map((name) => ({ name, source: `./${name}` }));
    const { cwd } = await installed(
      { ...marketplace(...entries), ...files('one'), ...files('two') },
      { modules: ['one', 'two'] },
    );
    expect(read(cwd, '.claude/skills/one/SKILL.md')).toContain('the `judge` agent');
    expect(read(cwd, '.claude/skills/two/SKILL.md')).toContain(
      'Start the `two-judge` agent, with subagent_type: "two-judge". Be a `judge`.',
    );
  });

  it('has named what its server needs from above its folder', async () => {
    const pot = { command: 'node', args: ['pot.js'], cwd: `${variable('CLAUDE_PLUGIN_ROOT')}/..` };
    const { said } = await installed({ ...plugin({ mcpServers: { pot } }), ...skills('skills/brew') });
    expect(said('SCRIPT_MISSING')).toContain('needs .., which lies above the folder of kit');
  });

  it("gives a Gemini setting to the extension's hooks", async () => {
    const { cwd } = await installed(
      {
        ...plugin({ settings: [{ name: 'Leaf', envVar: 'LEAF' }] }, 'gemini-extension.json'),
        'hooks/hooks.json': hooks('echo $LEAF > log').replace('Stop', 'SessionStart'),
      },
      { tools: ['gemini'], approve: ['kit'], answers: { kit: { LEAF: 'green' } } },
    );
    run(JSON.parse(read(cwd, '.gemini/settings.json')).hooks.SessionStart[0].hooks[0].command, cwd);
    expect(read(cwd, 'log')).toBe('green\n');
  });

  it("has a module's installer code and its own config.yaml named", async () => {
    const { said } = await installed({
      'module.yaml': 'code: kit\nname: Kit\nversion: 1.0.0\n',
      'config.yaml': 'level: 3\n',
      '_module-installer/installer.js': '',
      ...skills('skills/brew'),
    });
    expect(said('NOT_TAKEN')).toMatch(/installer\.js \(installer code is never run\), config\.yaml \(it is generated/);
  });
});
