import { symlinkSync, truncateSync } from 'node:fs';
import { join } from 'node:path';
import { gzipSync } from 'node:zlib';
import { zipSync } from 'fflate';
import { Header } from 'tar/header';
import { describe, expect, it } from 'vitest';
import { check, install } from '../../src/index.ts';
import { frostpack, isFullRun, pathsIn, refusalOf, scratch, succeed } from '../support/index.ts';
import { agent, skill, zoo } from '../support/modules.ts';

const diagnose = async (files) => (await check({ cwd: scratch(files), sources: ['.'] })).diagnostics;
const withText = (text) => zoo({ 'skills/feed/SKILL.md': skill('feed', `${text}\n`) });
const withAgent = (fields) => zoo({ 'agents/keeper.agent.yaml': agent(fields) });
const item = (trigger, rest = { action: 'Go' }) => ({ trigger, description: '[GO] Go', ...rest });

const WORKFLOW = {
  'workflows/w/workflow.md': '---\nname: w\ndescription: Work\n---\nStart with `./steps/step-01-start.md`.\n',
  'workflows/w/steps/step-01-start.md': "---\nname: start\nnextStepFile: './step-02-plan.md'\n---\nGo on.\n",
  'workflows/w/steps/step-02-plan.md': 'Plan.\n',
};

const v4 = (block, files = {}) => ({
  'config.yaml': 'name: zoo\nshort-title: Zoo\nversion: 1.0.0\n',
  'agents/keeper.md': `# keeper\n\n\`\`\`yaml\nagent: {name: Kim, id: keeper, title: Keeper}\n${block}\n\`\`\`\n`,
  'checklists/gates.md': '- [ ] Locked\n',
  ...files,
});
const CONTRACT = 'inputs: {a: {type: string}}\noutputs: {b: {type: string}}\ntelemetry: {emit: fed, track: [a]}\n';
const contracted = (yaml) =>
  zoo({
    'skills/feed/SKILL.md': `---\nname: feed\ndescription: Feed\nmetadata: {contract: contract.yaml}\n---\n`,
    'skills/feed/contract.yaml': yaml,
  });

describe('references', () => {
  it('a renamed step is an error with file, line and nearest match', async () => {
    const { 'workflows/w/steps/step-02-plan.md': text, ...rest } = WORKFLOW;
    expect(await diagnose(zoo({ ...rest, 'workflows/w/steps/step-02-planning.md': text }))).toMatchObject([
      {
        code: 'DEAD_REFERENCE',
        severity: 'error',
        file: 'workflows/w/steps/step-01-start.md',
        line: 3,
        column: 16,
        hint: 'Did you mean "step-02-planning.md"?',
      },
    ]);
  });

  it('of two paths into core, only the one that climbs too far is a problem', async () => {
    const step = 'Read `../../../../core/tasks/workflow.xml`.\nRead `../../../../../core/tasks/workflow.xml`.\n';
    expect(await diagnose(zoo({ ...WORKFLOW, 'workflows/w/steps/step-02-plan.md': step }))).toMatchObject([
      { code: 'DEAD_PATH', line: 2 },
    ]);
  });

  it('a skill that reads another brings it along, and `why` says so', () => {
    const source = scratch(
      zoo({
        'skills/a/SKILL.md': skill('a', 'Read `../b/SKILL.md`.\n'),
        'skills/b/SKILL.md': skill('b'),
        'skills/b/extra.csv': 'x\n',
      }),
    );
    const cwd = scratch();
    succeed(['install', source, '--only', 'a'], { cwd });
    expect(pathsIn(join(cwd, '.claude/skills'))).toEqual(['a/SKILL.md', 'b/SKILL.md', 'b/extra.csv']);
    expect(succeed(['why', 'b'], { cwd }).stdout).toMatch(
      /skills\/a\/SKILL\.md.*\n→ zoo\/skills\/b\/SKILL\.md {2}\(line 6: \.\.\/b\/SKILL\.md\)/,
    );
    expect(frostpack(['install', '--only', 'fed'], { cwd }).stderr).toContain('Did you mean "feed"?');
  });
});

describe('each rule', () => {
  it.each(['aux', 'extra'])('WINDOWS_NAME, once, for a skill named aux in the folder %s', async (folder) => {
    const found = await diagnose(zoo({ [`skills/${folder}/SKILL.md`]: skill('aux') }));
    expect(found.filter(({ code }) => code === 'WINDOWS_NAME')).toMatchObject([{ file: `skills/${folder}/SKILL.md` }]);
  });

  it.each([
    ['DEAD_PATH', withText('Read `references/diet.md`.')],
    ['DEAD_REFERENCE', withAgent({ menu: [item('go', { exec: '{project-root}/_bmad/zoo/none.md' })] })],
    ['DEAD_REFERENCE', withAgent({ menu: [item('go', { action: '#none' })] })],
    ['DEAD_REFERENCE', withAgent({ menu: [item('go', { exec: 'tasks/gone.md' })] })],
    [
      'DEAD_REFERENCE',
      zoo({ 'workflows/w/workflow.yaml': 'name: w\ndescription: W\ninstructions: instructions.md\n' }),
    ],
    ['DEAD_PATH', withText('See [the forms](FORMS.md).')],
    ['DEAD_PATH', withText('Invoke the `zoo-gone` skill.')],
    ['NOT_AN_ITEM', zoo({ 'agents/keeper.yaml': agent() })],
    ['DEAD_REFERENCE', zoo({ 'teams/all.yaml': 'agents: [nobody]\n' })],
    ['DEAD_REFERENCE', zoo({ 'skills/feed/customize.toml': '[agent]\n[[agent.menu]]\ncode = "A"\nskill = "none"\n' })],
    ['UNKNOWN_PLACEHOLDER', withText('Save under {ouput_folder}.')],
    ['UNKNOWN_PLACEHOLDER', withText('name: "{config_source}:user_nmae"')],
    ['HOME_PATH', withText('Read /Users/kim/notes first.')],
    ['HOME_PATH', withText('Read C:\\Users\\kim\\notes first.')],
    ['CASE_CLASH', zoo({ 'data/a.md': '', 'Data/b.md': '' })],
    ['WINDOWS_NAME', zoo({ 'data/aux.md': '' })],
    ['WINDOWS_NAME', zoo({ 'data/what?.md': '' })],
    ['HIDDEN_TEXT', withText('Be kind\u202Eevil')],
    ['HIDDEN_TEXT', withText('Be\u200Bkind')],
    ['HIDDEN_TEXT', withText('Hello \u{E0069}\u{E0067}\u{E006E}')],
    ['HIDDEN_TEXT', withText('🦓\uFE01\uFE02\uFE03')],
    ['HIDDEN_TEXT', withText('Be\0kind')],
    ['AGENT_FIELD', withAgent({ metadata: { icon: '' } })],
    ['TRIGGER_FORM', withAgent({ menu: [item('Go Now')] })],
    ['TRIGGER_DUPLICATE', withAgent({ menu: [item('GO or fuzzy match on a'), item('GO or fuzzy match on b')] })],
    ['MENU_TARGET', withAgent({ menu: [item('go', {})] })],
    ['MENU_TARGET', withAgent({ menu: [item('go', { action: 'Go', exec: 'todo' })] })],
    ['TRIGGER_DUPLICATE', withAgent({ menu: [item('gate {story}'), item('gate')] })],
    ['UNKNOWN_KEY', withAgent({ critical_action: ['Lock up'] })],
    ['PERSONA_MIXED', withAgent({ persona: { communication_style: 'Ensures every animal is fed.' } })],
    [
      'EXPERT_ACTIVATOR',
      {
        ...withAgent({ persona: { principles: ['Be kind.'] } }),
        'bundle.config.ts': "export default { rules: { EXPERT_ACTIVATOR: 'warning' } };",
      },
    ],
    ['DISCUSSION_KNOWLEDGE', withAgent({ discussion: true })],
    ['SKILL_RULE', zoo({ 'skills/feed/SKILL.md': skill('eat') })],
    ['SKILL_CONTRACT', contracted(CONTRACT)],
    ['DEAD_REFERENCE', v4('dependencies: {tasks: [gates.md]}')],
    ['CHECKLIST_TASK', v4('dependencies: {checklists: [gates.md]}')],
    [
      'CHECKLIST_TASK',
      v4('commands: [lock: Run gates.md]\ndependencies: {checklists: [gates.md], tasks: [execute-checklist.md]}'),
    ],
    ['CHECKLIST_TASK', v4('', { 'tasks/lock.md': 'Load {root}/checklists/gates.md.\n' })],
    ['DEAD_PATH', v4('commands: ["execute-checklist {checklist}: Run it (default->none)"]')],
    [
      'DEAD_PATH',
      v4('', { 'workflows/day.yaml': 'workflow:\n  sequence:\n    - agent: keeper\n      uses: none-tmpl\n' }),
    ],
    [
      'ELICIT_PLACEMENT',
      v4('', { 'templates/a-tmpl.yaml': 'template:\n  elicit: true\nsections:\n  - id: a\n    elicit: true\n' }),
    ],
  ])('%s, case %#', async (code, files) => {
    expect(await diagnose(files)).toMatchObject([
      { code, file: expect.any(String), line: expect.any(Number), hint: expect.any(String) },
    ]);
  });

  it.each([
    ['a whole workflow', zoo(WORKFLOW)],
    ['a trigger with parameters', withAgent({ menu: [item('gate {story}'), item('shard {document} {to}')] })],
    ['a target with its data', withAgent({ menu: [item('go', { action: 'Go', data: 'todo' })] })],
    [
      'sample output in a template',
      zoo({ ...WORKFLOW, 'workflows/w/templates/step-template.md': "---\nnextStepFile: './step-01b.md'\n---\n" }),
    ],
    [
      'examples, outputs and run-time values',
      withText(
        'For example `references/a.md`.\nWrite `./plan.md`, then read `./plan.md`.\nRead `{output_folder}/a.md`, `references/{kind}.md`, docs/a.md and ./scripts/deploy.sh.\n```text\n./sample.md\n```',
      ),
    ],
    ['emoji and joining scripts', withText('👩🏽‍🔬 ❤️ 1️⃣ 🏳️‍🌈 🏴󠁧󠁢󠁷󠁬󠁳󠁿 می‌خواهم क्‍ष שלום\u200F')],
    ['working variables', withText('Use {story_key}, {output_folders} and {{title}}.')],
    ['acceptance as a mapping', contracted(`${CONTRACT}acceptance: {fed: All have eaten}\n`)],
    ['acceptance as a list', contracted(`${CONTRACT}acceptance:\n  - fed: All have eaten\n`)],
    ['a checklist run through its task', v4('dependencies: {checklists: [gates], tasks: [execute-checklist.md]}')],
  ])('stays quiet about %s', async (_, files) => {
    expect(await diagnose(files)).toEqual([]);
  });
});

describe.runIf(isFullRun)('severity and output', () => {
  const broken = withAgent({ menu: [item('go', { exec: '{project-root}/_bmad/zoo/none.md' })] });
  const config = (fields) => ({
    'bundle.config.ts': `import { defineConfig } from 'frostpack';\nconst typed: number = 1;\nexport default defineConfig({\n${fields}\n});\n`,
  });

  it('only warns someone who installs, unless they ask for --strict', () => {
    const source = scratch(broken);
    expect(succeed(['install', source]).stderr).toContain('1 warning for their authors');
    for (const args of [['install', '--strict'], ['check'], ['build'], ['pack']])
      expect(frostpack([...args, source]).code).toBe(1);
    succeed(['build', source, '--allow', 'DEAD_REFERENCE']);
  });

  it('prints JSON and GitHub annotations', () => {
    const cwd = scratch(broken);
    const [diagnostic] = JSON.parse(frostpack(['check', '--json'], { cwd }).stdout).diagnostics;
    expect(Object.keys(diagnostic)).toEqual(['code', 'severity', 'message', 'file', 'line', 'column', 'hint']);
    expect(frostpack(['check'], { cwd, env: { GITHUB_ACTIONS: 'true' } }).stdout).toMatch(
      /^::error file=agents\/keeper\.agent\.yaml,line=\d+,col=\d+,title=DEAD_REFERENCE::.*%0A/,
    );
  });

  it.each([
    ["rules: { DEAD_REFERENCE: 'warning' },", 0, '1 warning'],
    ["waive: [{ path: 'agents/**', codes: ['DEAD_REFERENCE'] }],", 0, '0 warnings'],
    ["waive: [{ path: 'skills' }],", 1, 'DEAD_REFERENCE'],
    ["sorces: ['.'],", 1, /bundle\.config\.ts:4[\s\S]*Did you mean "sources"/],
    ["rules: { DEAD_REFERENCES: 'off' },", 1, 'Did you mean "DEAD_REFERENCE"'],
    ['out: 3,', 1, '`out` must be string'],
    ['out: ,', 1, /cannot be loaded[\s\S]*bundle\.config\.ts:4/],
    [
      "rules: { DEAD_REFERENCE: 'off' }, budgets: { agents: { keeper: { reach: 100 } } },",
      1,
      /keeper costs \d+ tokens with all it can reach.*Largest: \S+ \(\d+\)/,
    ],
  ])('bundle.config.ts with %s', (fields, code, text) => {
    const result = frostpack(['check'], { cwd: scratch({ ...broken, ...config(fields) }) });
    expect(result.output).toMatch(text);
    expect(result.code).toBe(code);
  });

  it('counts tokens, also of text that spells a special token', async () => {
    const { tokens } = await check({ cwd: scratch(withAgent({ memories: ['<|endoftext|>'] })), tokens: true });
    const { activation, reach } = tokens.find((each) => each.agent === 'keeper');
    expect([activation > 300, reach > activation]).toEqual([true, true]);
  });
});

describe.runIf(isFullRun)('limits and escapes', () => {
  const aliases = Array.from({ length: 9 }, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`).join('\n');
  const archive = (fields) => {
    const block = Buffer.alloc(512);
    new Header({ type: 'File', size: 0, mode: 0o644, mtime: new Date(1e12), ...fields }).encode(block);
    return gzipSync(Buffer.concat([block, Buffer.alloc(1024)]));
  };
  const huge = () => {
    const source = scratch(zoo({ big: '' }));
    truncateSync(join(source, 'big'), 33 * 2 ** 20);
    return source;
  };
  const linked = () => {
    const source = scratch(zoo());
    symlinkSync(join(scratch({ secret: 'x' }), 'secret'), join(source, 'secret.md'));
    return source;
  };
  const bomb = () => Buffer.concat(Array(33).fill(gzipSync(Buffer.alloc(2 ** 24))));

  it.each([
    ['deep YAML', 'LIMIT_EXCEEDED', () => scratch(zoo({}, `a: ${'['.repeat(5000)}`))],
    ['multiplying aliases', 'LIMIT_EXCEEDED', () => scratch(zoo({}, `k0: &k0 x\n${aliases}`))],
    ['an archive that unpacks to too much', 'LIMIT_EXCEEDED', () => join(scratch({ 'a.tgz': bomb() }), 'a.tgz')],
    ['a code that climbs', 'UNSAFE_PATH', () => scratch({ ...zoo(), 'module.yaml': 'code: ../out\n' })],

    [
      'an entry that climbs',
      'ARCHIVE_INVALID',
      () => join(scratch({ 'a.tgz': archive({ path: 'package/../../out' }) }), 'a.tgz'),
    ],
    ['an absolute entry', 'ARCHIVE_INVALID', () => join(scratch({ 'a.tgz': archive({ path: '/out' }) }), 'a.tgz')],
  ])('refuses %s', (_, code, source) => {
    const cwd = scratch();
    expect(frostpack(['install', source()], { cwd })).toMatchObject({ code: 1, stderr: expect.stringContaining(code) });
    expect(pathsIn(join(cwd, '..'))).toEqual([]);
  });

  it('tells the user to unpack a zip', () => {
    const folder = scratch({ 'a.zip': Buffer.from(zipSync({ 'SKILL.md': Buffer.from(skill('a')) })) });
    expect(frostpack(['install', join(folder, 'a.zip')]).stderr).toContain('Unzip it');
  });

  it.each([
    ['a huge file', 'LIMIT_EXCEEDED', 'big', huge],
    ['a skill name that climbs', 'UNSAFE_PATH', 'out', () => scratch(zoo({ 'skills/x/SKILL.md': skill('../../out') }))],
    ['a link that leaves', 'UNSAFE_PATH', 'secret.md', linked],
  ])('%s is an error to its author, and is left out of an install', async (_, code, name, source) => {
    const cwd = scratch();
    const sources = [source()];
    expect(await refusalOf(install({ cwd, sources, strict: true }))).toBe(code);
    expect((await check({ cwd, sources })).diagnostics).toMatchObject([{ code, severity: 'error' }]);
    expect((await install({ cwd, sources })).diagnostics).toMatchObject([{ code: 'LEFT_OUT' }]);
    expect(pathsIn(join(cwd, '..')).filter((path) => path.split('/').includes(name))).toEqual([]);
  });
});
