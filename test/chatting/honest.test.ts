// What a bundle says of the things that a chat cannot do, and of the things that it lacks.
import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { unzipSync } from 'fflate';
import { parse } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { tableMenuOf } from '../../src/compiler/emit/chat/menu-table.ts';
import { NOTHING_SAVED, withReminders } from '../../src/compiler/emit/chat/reminders.ts';
import { withNamedValues, withSettings } from '../../src/compiler/emit/chat/rewrite.ts';
import { withCallsMarked } from '../../src/compiler/emit/chat/scripts.ts';
import { withCustomization } from '../../src/compiler/emit/standalone/values.ts';
import { textFile } from '../../src/support/base/files.ts';
import { tomlText } from '../../src/support/syntax/toml.ts';
import { withCommentsOf } from '../../src/support/syntax/toml-comments.ts';
import { zipFile } from '../../src/support/syntax/zip.ts';
import { pathsIn, read, scratch } from '../support/index.ts';
import { agent, numberedLines, skill } from '../support/modules.ts';
import { bundledZoo, menuItemsIn, preambleOf, runs } from './support.ts';

const KEEPER = { 'agents/keeper.agent.yaml': agent({ menu: [runs('feed', 'skills/feed/SKILL.md')] }) };

describe('a step that needs a script', () => {
  const PICTURE = Buffer.from([0x89, 0x50, 0, 1]);
  const SCRIPT = `// Adds up the weights for _bmad/zoo/skills/feed/SKILL.md.
import { readFileSync } from 'node:fs';
import { sum } from './sum.mjs';
console.log(sum(readFileSync(new URL('../weights.csv', import.meta.url), 'utf8').trim().split('\\n')));
`;
  const files = {
    ...KEEPER,
    'skills/feed/SKILL.md': skill('feed', 'Run `node {skill-root}/scripts/weigh.mjs --all`, and report its total.'),
    'skills/feed/scripts/weigh.mjs': SCRIPT,
    'skills/feed/scripts/sum.mjs': 'export const sum = (all) => all.reduce((a, b) => a + Number(b), 0);',
    'skills/feed/weights.csv': '40\n2\n',
    'skills/feed/assets/map.png': PICTURE,
    ...Object.fromEntries(Array.from({ length: 20 }, (_, n) => [`skills/feed/notes/${n}.md`, `Note ${n}`])),
  };
  const HOME = 'bundled/zoo/skills/feed';
  async function unzipped(skillEntries, more = {}) {
    const { out, diagnostics } = await bundledZoo({ ...files, ...more }, { limits: { claude: { skillEntries } } });
    const folder = join(scratch(unzipSync(readFileSync(join(out, 'claude/zoo/agents/keeper.zip')))), 'zoo-keeper');
    const prompts = pathsIn(folder).filter((path) => /\.(md|txt)$/.test(path));
    return { folder, diagnostics, all: prompts.map((path) => read(folder, path)).join('\n') };
  }

  it('says in a text, and in a project, that the script cannot run', async () => {
    const { out, text } = await bundledZoo(files);
    const kit = join(out, 'gemini/zoo/agents/keeper');
    const project = pathsIn(kit).map((path) => read(kit, path));
    for (const all of [text('zoo/agents/keeper'), project.join('')]) {
      expect(all).toContain(
        'Run `(weigh.mjs cannot run here; say so or label your estimate) --all`, and report its total.',
      );
      expect(all).toContain("Never invent a script's output");
      expect(all).toContain('- `weigh.mjs`: Adds up the weights');
      expect(all).not.toMatch(/emulate|silently|readFileSync/);
    }
  });

  it.each([
    ['as files', 200, `node ${HOME}/scripts/weigh.mjs --all`],
    ['with its texts joined', 20, 'node _bmad/zoo/skills/feed/scripts/weigh.mjs --all'],
  ])('finds the very script in a zip %s, where it runs', async (_, limit, call) => {
    const { folder, all, diagnostics } = await unzipped(limit);
    expect([diagnostics, read(folder, HOME, 'scripts/weigh.mjs')]).toEqual([[], SCRIPT]);
    expect(readFileSync(join(folder, HOME, 'assets/map.png'))).toEqual(PICTURE);
    expect(all).toContain(call);
    expect(all).not.toMatch(/cannot run here|Left out/);
    expect(read(folder, 'SKILL.md').includes('`bundled` folder, which takes the place of `_bmad`')).toBe(limit < 200);
    expect(String(execFileSync(process.execPath, [`${HOME}/scripts/weigh.mjs`], { cwd: folder })).trim()).toBe('42');
  });

  it('keeps the script in a zip that has no room for its tests, which are no steps', async () => {
    const tests = Array.from({ length: 20 }, (_, n) => [`skills/feed/scripts/tests/${n}.json`, '{}']);
    const report = { 'skills/feed/scripts/tests/report.md': '---\ngate: ./0.json\n---\n' };
    const { folder, diagnostics } = await unzipped(20, { ...Object.fromEntries(tests), ...report });
    expect(pathsIn(join(folder, HOME, 'scripts'))).toEqual(['sum.mjs', 'weigh.mjs']);
    expect(diagnostics).toMatchObject([{ message: expect.stringContaining('without the tests of its scripts') }]);
  });

  it.each([
    ['Edit `weigh.mjs` so that it rounds.', false],
    ['├── weigh.mjs', false],
    ['Run `weigh.mjs`.', true],
    ['Then `weigh.mjs --all`.', true],
    ['Log it through `weigh.mjs append`.', true],
    ['node weigh.mjs', true],
    ['./weigh.mjs', true],
  ])('is told from a mention in: %s', (text, isCall) => {
    expect(withCallsMarked(text, ['zoo/scripts/weigh.mjs']).includes('cannot run here')).toBe(isCall);
  });

  it('is marked in a zip that has no room for the script, and the command says so', async () => {
    const { folder, all, diagnostics } = await unzipped(8);
    expect(pathsIn(folder).filter((path) => path.startsWith('bundled/'))).toEqual([]);
    expect(all).toContain('(weigh.mjs cannot run here;');
    expect(diagnostics).toMatchObject([
      { code: 'EXPORT_NOTICE', message: expect.stringContaining('without its scripts') },
    ]);
  });
});

describe('a setting in a sentence', () => {
  const data = { workflow: { memory: true, mode: 'auto', home: 'pens', after: '', rooms: [{ id: 'a' }] } };
  const settings = [
    { key: 'wet', value: false },
    { key: 'who', value: 'Ada', personal: true },
    { key: 'language', value: 'Welsh' },
  ];
  const fill = (text) => withSettings(withCustomization(text, data), settings, true);
  it.each([
    ['The default room follows `{workflow.memory}`.', 'The default room follows `workflow.memory` (set to `true`).'],
    ['If `{workflow.mode}` is `solo`, stop.', 'If `workflow.mode` (set to `auto`) is `solo`, stop.'],
    [
      'If {wet} is true, or `{{.wet}}` is, dry.',
      'If `wet` (set to `false`) is true, or `wet` (set to `false`) is, dry.',
    ],
    ['Speak {language} in `{workflow.home}/a.md`.', 'Speak Welsh in `pens/a.md`.'],
    ['Run `{workflow.after}` for `{{.who}}`.', 'Run `workflow.after` (empty) for `{who}`.'],
    ['Pick from `{workflow.rooms}` or `{other}`.', 'Pick from `{workflow.rooms}` or `{other}`.'],
    ['```sh\nwash --wet {wet}\n```', '```sh\nwash --wet false\n```'],
    ['---\nwet: {wet}\n---\n', '---\nwet: false\n---\n'],
  ])('still makes sense: %j', (text, result) => {
    expect(withNamedValues(text, fill)).toBe(result);
  });

  it('keeps its name in a bundle', async () => {
    const { text } = await bundledZoo({
      'skills/feed/SKILL.md': skill('feed', 'The default room follows `{workflow.memory}`.'),
      'skills/feed/customize.toml': '[workflow]\nmemory = true\n',
    });
    expect(text('zoo/skills/feed')).toContain('The default room follows `workflow.memory` (set to `true`).');
  });
});

describe('the rule that nothing is saved', () => {
  it.each([
    ['Write it. Tell the user the path. Rest.', 'Write it. Tell the user the path. @ Rest.'],
    ['Share artifact paths (e.g. a link). Rest.', 'Share artifact paths (e.g. a link). @ Rest.'],
    ['| 1 | Report the file path | Rest |', '| 1 | Report the file path @ | Rest |'],
    ['<output>Saved to {file}</output>\n<next/>', '<output>Saved to {file}</output> @\n<next/>'],
    ['Say:\n\n  ```\n  Saved to: {file}\n  ```\n', 'Say:\n\n  @\n  ```\n  Saved to: {file}\n  ```\n'],
    ['---\nabout: Tell the user the path\n---\nRest.', '---\nabout: Tell the user the path\n---\nRest.'],
    ['Ask the user to share a file path.', 'Ask the user to share a file path.'],
  ])('stands at the step that would break it: %j', (text, result) => {
    expect(withReminders(text, 'zoo/step.md')).toBe(result.replace('@', NOTHING_SAVED));
  });

  it.each(['zoo/templates/report.md', 'zoo/steps.yaml'])('is not written into %s', (path) => {
    expect(withReminders('Saved to {file}', path)).toBe('Saved to {file}');
  });

  it('is in the text and in the zip, however far the step is from the instructions', async () => {
    const step = `${numberedLines(1200)}\nTell the user the path.\n`;
    const { out, text } = await bundledZoo({ ...KEEPER, 'skills/feed/SKILL.md': skill('feed', step) });
    const zip = unzipSync(readFileSync(join(out, 'claude/zoo/agents/keeper.zip')));
    const zipped = Buffer.from(zip['zoo-keeper/bundled/zoo/skills/feed/SKILL.embedded.md']).toString();
    for (const copy of [text('zoo/agents/keeper'), zipped]) expect(copy).toContain(`the path. ${NOTHING_SAVED}\n`);
  });
});

describe("an agent's table of skills", () => {
  const table = (...rows) =>
    `| Code | Description | Skill |\n|---|---|---|\n${rows.map((row) => `| ${row} |\n`).join('')}`;
  const coach = (...rows) => ({
    'skills/coach/SKILL.md': skill('coach', `${table(...rows)}\nWait for a choice.`),
    'skills/coach/bmad-skill-manifest.yaml': 'type: agent\ndisplayName: Cal\ntitle: Coach\n',
  });

  it.each([
    ['feed', { exec: 'skill:feed' }],
    ['`/wash-up`', { exec: 'skill:wash-up' }],
    ['skill: dig', { exec: 'skill:dig' }],
    ['**feed** (twice)', { exec: 'skill:feed' }],
    ['TODO', { exec: 'TODO' }],
    ['prompt: write-up.md', { action: 'prompt: write-up.md' }],
    ['follow-up questions', { action: 'follow-up questions' }],
    ['-', { action: '-' }],
  ])('reads the cell %s', (cell, targets) => {
    expect(tableMenuOf(`Hi.\n\n${table(`F | Hay \\| oats | ${cell}`)}`, (name) => name === 'feed')).toEqual([
      { trigger: 'F', description: 'Hay | oats', targets, line: 5 },
    ]);
  });

  it.each([`\`\`\`md\n${table('F | Feed | feed')}\`\`\``, '| Name | Skill |\n|---|---|\n| Kim | feed |\n'])(
    'is no menu if it is a sample or has no codes: %j',
    (text) => expect(tableMenuOf(text, () => true)).toEqual([]),
  );

  it('is its menu, and each row leads to text or is named as left out', async () => {
    const { out, text, bundles, diagnostics } = await bundledZoo({
      ...coach('F | Feed | feed', 'S | Swim | zoo-swim', 'T | Train | todo'),
      'teams/crew.yaml': 'agents: [coach]',
    });
    for (const { file, omitted } of bundles) {
      expect(menuItemsIn(read(out, file)).map(({ fate }) => fate)).toEqual(['held', 'left out', 'left out']);
      expect(omitted).toEqual([
        { path: '_bmad/zoo/skills/coach/SKILL.md#T', reason: 'missing' },
        { path: 'skill:zoo-swim', reason: 'missing' },
      ]);
    }
    expect(bundles).toHaveLength(2);
    expect(preambleOf(text('zoo/agents/coach'))).toContain(
      '1. `F` Feed → `_bmad/zoo/skills/feed/SKILL.md`\n2. `S` Swim (left out)\n3. `T` Train (left out)\n',
    );
    expect(read(out, 'index.html')).toMatch(/<li>Feed<\/li>\s*<li>Swim \(not included\)<\/li>/);
    expect(diagnostics).toMatchObject([{ severity: 'warning', message: expect.stringContaining('zoo-swim') }]);
  });

  it('loses a row whose skill is not for the web', async () => {
    const { text, bundles } = await bundledZoo({
      ...coach('D | Dig | dig', 'F | Feed | feed'),
      'skills/dig/SKILL.md': '---\nname: dig\ndescription: Digs.\nmetadata: { web_bundle: "false" }\n---\n',
    });
    expect(preambleOf(text('zoo/agents/coach'))).toContain('1. `F` Feed');
    expect(bundles[0].omitted).toEqual([{ path: '_bmad/zoo/skills/dig/SKILL.md', reason: 'withheld' }]);
  });
});

it('a comment of a TOML file stays with its key or its entry, or else goes to the end', () => {
  const original = `# Top
agent.name = "Kim" # Beside
agent.facts = [
  # Within
  "a # b",
]
# About digging
[[agent.menu]]
code = "D"
# About feeding
[[agent.menu]]
code = "F"
# Last
`;
  const data = { agent: { name: 'Bo', facts: ['a # b', 'c'], menu: [{ code: 'F' }] } };
  const result = withCommentsOf(original, tomlText(data), ['code']);
  expect(parse(result)).toEqual(data);
  expect(result).toMatch(
    /# Top\n# Beside\nname = "Bo"\n# Within\nfacts = .*\n\n# About feeding\n\[\[agent\.menu]]\ncode = "F"\n\n# About digging\n# Last\n$/,
  );
});

it('the comments of a TOML file that only a lenient parser reads go to the end', () => {
  expect(withCommentsOf('# When\nday = 2023-02-30\n', 'day = 2023-03-02\n', [])).toBe('day = 2023-03-02\n\n# When');
});

it('a zip keeps the mode of an executable script', () => {
  const { bytes } = zipFile(new Map([['run.sh', textFile('true', true)]]));
  // The mode is the upper half of the external attributes, 40 bytes into the entry in the zip's directory.
  expect(bytes.readUInt16LE(bytes.indexOf('PK\x01\x02') + 40)).toBe(0o100755);
});

it("holds none of the repository's own notes in place of the user's", async () => {
  const notes = ['CLAUDE.md', 'CLAUDE.local.md', 'TODO.md'];
  const { text } = await bundledZoo({
    ...KEEPER,
    'skills/feed/SKILL.md': skill('feed', notes.map((name) => `Read \`${name}\`.\n`).join('')),
    ...Object.fromEntries(notes.map((name) => [name, 'MAINTAINER-WORD'])),
  });
  expect(text('zoo/agents/keeper')).not.toContain('MAINTAINER-WORD');
});
