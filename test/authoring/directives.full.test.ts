// Includes and conditions.
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { accept, check, install, pack, verify, web } from '../../src/index.ts';
import { forReaders, variantsOf } from '../../src/model/conditions.ts';
import { textFile, textOf } from '../../src/support/base/files.ts';
import { commitAll, pathsIn, read, refusalOf, scratch, write } from '../support/index.ts';
import { agent, FEED, skill, zoo } from '../support/modules.ts';
import { said, skillsIn } from '../support/projects.ts';

/** Lines that start with `@` become directives. */
const md = (...lines) => `${lines.map((line) => line.replace(/^(\s*)@(.*)/, '$1<!-- frostpack:$2 -->')).join('\n')}\n`;
const feeding = (...lines) => ({ 'skills/feed/SKILL.md': skill('feed', md(...lines)) });
const bodyAt = (...parts) => read(...parts).replace(/^---\n.*?---\n\n?/s, '');

async function installed(files, tools = ['claude-code']) {
  const [source, cwd] = [scratch(files, 'zoo'), scratch()];
  return { source, cwd, ...(await install({ cwd, sources: [source], tools })) };
}

const checked = async (files) => (await check({ cwd: scratch(zoo(files), 'zoo') })).diagnostics;

describe('an include', () => {
  const files = {
    ...feeding('First.', '', '- Then:', '  @include ../../shared/tone.md', '', 'Last.'),
    'shared/tone.md': `---\ntitle: Tone\n---\n\n${md('Be calm.', '', '@include deep/more.md')}`,
    'shared/deep/more.md': 'Speak low.',
  };
  const expanded = 'First.\n\n- Then:\n  Be calm.\n\n  Speak low.\n\nLast.\n';

  it('that is missing is the one error, although other items name its skill', async () => {
    const user = skill('clean', 'Invoke the `feed` skill.\n\nRead ../feed/SKILL.md\n');
    const found = await checked({ ...feeding('@include gone.md'), 'skills/clean/SKILL.md': user });
    expect(found.map(({ code }) => code)).toEqual(['DIRECTIVE']);
  });

  it('nests, keeps the indent, and drops frontmatter', async () => {
    const { cwd } = await installed(zoo(files));
    expect([bodyAt(cwd, FEED), bodyAt(cwd, '_bmad/zoo/skills/feed/SKILL.md')]).toEqual([expanded, expanded]);
  });

  it('is expanded in a pack and in an export', async () => {
    const sources = [scratch(zoo(files, 'exclude: [shared]\n'), 'zoo')];
    const [packed, cwd] = [await pack({ cwd: scratch(), sources }), scratch()];
    await install({ cwd, sources: [packed.out], tools: ['claude-code'] });
    const { out } = await pack({ cwd: scratch(), sources, format: 'skills' });
    expect([bodyAt(cwd, FEED), bodyAt(out, 'skills/feed/SKILL.md')]).toEqual([expanded, expanded]);
  });

  it('is read again when only the included file has changed', async () => {
    const { cwd, source } = await installed(zoo(files, 'exclude: [shared]\n'));
    write(source, { 'shared/deep/more.md': 'Sing.' });
    await install({ cwd });
    expect(read(cwd, FEED)).toContain('  Sing.\n');
  });

  it('works in a file saved with a byte order mark and CRLF', async () => {
    const saved = Object.entries(zoo(files)).map(([path, text]) => [path, `\uFEFF${text.replaceAll('\n', '\r\n')}`]);
    expect(bodyAt((await installed(Object.fromEntries(saved))).cwd, FEED)).toBe(expanded);
  });

  it.each([
    ['Read `./map.md`.', 'Read `../../shared/map.md`.'],
    [
      'See [the map](map.md#pond) and ![it](img/a%20b.png).',
      'See [the map](../../shared/map.md#pond) and ![it](../../shared/img/a%20b.png).',
    ],
    ['Load `map.md`, then list ./img/.', 'Load `../../shared/map.md`, then list ../../shared/img/.'],
    ['Follow ../skills/feed/menu.md.', 'Follow ./menu.md.'],
    ['Read `menu.md` and `{skill-root}/menu.md`.', 'Read `menu.md` and `{skill-root}/menu.md`.'],
    [
      'A zoo keeps its `map.md` short: https://example.com/map.md',
      'A zoo keeps its `map.md` short: https://example.com/map.md',
    ],
  ])('keeps paths working: %s', async (written, moved) => {
    const { cwd, diagnostics } = await installed(
      zoo({
        ...feeding('@include ../../shared/tone.md'),
        'skills/feed/menu.md': 'Hay.',
        'shared/tone.md': written,
        'shared/map.md': 'Pond.',
        'shared/img/a b.png': '',
      }),
    );
    expect([bodyAt(cwd, '_bmad/zoo/skills/feed/SKILL.md'), diagnostics]).toEqual([`${moved}\n`, []]);
  });

  it('brings a plain package what the included text reaches, and not the included file', async () => {
    const { cwd } = await installed({
      ...feeding('@include ../../shared/tone.md'),
      'shared/tone.md': 'Read `./map.md`.',
      'shared/map.md': 'Pond.',
    });
    expect(pathsIn(join(cwd, '_bmad/zoo'))).toEqual(['shared/map.md', 'skills/feed/SKILL.md']);
  });

  it('has its problems reported where they were written, also after a name is added to the frontmatter', async () => {
    const diagnostics = await checked({
      'skills/feed/SKILL.md': `---\ndescription: Feeds.\n---\n${md('Read `./a.md`.', '@include ../../shared/tone.md', 'Read `./c.md`.')}`,
      'shared/tone.md': 'Be calm.\nRead `./b.md`.\n',
    });
    expect(diagnostics.flatMap(({ code, file, line }) => (code === 'DEAD_PATH' ? `${file}:${line}` : []))).toEqual([
      'shared/tone.md:2',
      'skills/feed/SKILL.md:4',
      'skills/feed/SKILL.md:6',
    ]);
  });

  it('is text in a fence or a code span', async () => {
    const lines = [
      '```',
      '@include a.md',
      '```',
      '~~~',
      '@if chat',
      '~~~',
      'Write `<!-- frostpack:else -->`.',
      '<!-- frostpack: end -->',
    ];
    const { cwd, diagnostics } = await installed(zoo(feeding(...lines)));
    expect([bodyAt(cwd, FEED), diagnostics]).toEqual([md(...lines), []]);
  });
});

describe('a wrong directive', () => {
  const doubling = Array.from({ length: 30 }, (_, at) => [
    `d/${at}.md`,
    md(`@include ${at + 1}.md`, `@include ${at + 1}.md`),
  ]);

  it.each([
    [
      ['@include ../../tone.md'],
      { 'shared/tone.md': '' },
      /^DIRECTIVE skills\/feed\/SKILL.md:6 There is no file.*"..\/..\/shared\/tone.md"/,
    ],
    [['@include ../../../x.md'], {}, /SKILL.md:6 .* outside the source/],
    [['@include /x.md'], {}, /outside the source/],
    [['@include ../../a.md'], { 'a.md': md('', '@include b.md'), 'b.md': md('@include a.md') }, /a.md → b.md → a.md/],
    [
      ['@include ../../d/0.md'],
      { ...Object.fromEntries(doubling), 'd/30.md': 'x'.repeat(999) },
      /^LIMIT_EXCEEDED d\/\d+.md:\d .* 2 MiB/,
    ],
    [['@include ../../.env'], { '.env': 'KEY=1' }, /^SECRET skills\/feed\/SKILL.md:6/],
    [['@include ../../a.bin'], { 'a.bin': 'ab\0' }, /not text/],
    [['@include ../../a.txt'], { 'a.txt': '```\nopen' }, /inside a code fence/],
    [['@include'], {}, /names no file/],
    [['@inlcude a.md'], {}, /no directive "inlcude".*"include"/],
    [['Then <!-- frostpack:include a.md -->'], {}, /line of its own/],
    [['<!-- frostpack: if chat -->'], {}, /line of its own/],
    [['@if chat', 'x'], {}, /:6 This "if" has no "end"/],
    [['x', '@end'], {}, /:7 This "end" has no "if"/],
    [['@if chat', '@else', '@else', '@end'], {}, /:8 .* already/],
    [['@if chat', '@else codex', '@end'], {}, /Nothing may follow/],
    [['@if', '@end'], {}, /names no tool/],
    [['@if codx', '@end'], {}, /^CONDITION_UNKNOWN .*"codex"/],
    [['x'], { 'skills/feed/a.md': md('---', '@if chat', '@end', '---') }, /a.md:2 .*frontmatter/],
    [['x'], { 'data/a.yaml': md('a: |', '  @include b.md') }, /^READ_LENIENTLY data\/a.yaml:2/],
  ])('is reported: %j', async (lines, files, expected) => {
    const reports = (await checked({ ...feeding(...lines), ...files })).map(
      ({ code, file, line, message, hint }) => `${code} ${file}:${line} ${message} ${hint}`,
    );
    expect(reports).toContainEqual(expect.stringMatching(expected));
  });

  it('cannot publish a file that git ignores', async () => {
    const cwd = scratch(
      zoo({ ...feeding('@include ../../notes.md'), 'notes.md': 'Mine.', '.gitignore': 'notes.md\n' }),
    );
    commitAll(cwd);
    expect(said(await check({ cwd }), 'DIRECTIVE')).toContain('Git ignores that file');
  });

  it('keeps its skill out of an install, and stops an update of that skill', async () => {
    const files = zoo({ 'skills/walk/SKILL.md': skill('walk'), 'skills/walk/steps.md': md('@include gone.md') });
    const result = await installed(files);
    expect([skillsIn(result.cwd), said(result, 'LEFT_OUT')]).toEqual([['feed'], expect.stringContaining('gone.md')]);
    write(result.source, feeding('@include gone.md'));
    expect(await refusalOf(install({ cwd: result.cwd }))).toBe('DIRECTIVE');
  });
});

describe('a condition', () => {
  const lines = [
    'Start.',
    '',
    '@if chat',
    'Ask.',
    '@else',
    '@if claude-code, codex',
    'Delegate.',
    '@else',
    'Do it.',
    '@end',
    '@end',
    '',
    'Stop.',
  ];
  const saying = (word) => `Start.\n\n${word}.\n\nStop.\n`;
  const COPIES = [FEED, '.agents/skills/feed/SKILL.md', '_bmad/zoo/skills/feed/SKILL.md'];
  const copiesIn = (cwd) => COPIES.map((path) => bodyAt(cwd, path));

  it.each([
    [
      ['claude-code', 'codex'],
      ['Delegate', 'Delegate', 'Delegate'],
    ],
    [
      ['claude-code', 'codex', 'cursor'],
      ['Delegate', 'Do it', 'Do it'],
    ],
  ])('holds in a folder only if it holds for all that read there: %j', async (tools, words) => {
    const { cwd, source } = await installed(zoo(feeding(...lines)), tools);
    const [{ out }, other] = [await pack({ cwd: scratch(), sources: [source] }), scratch()];
    await install({ cwd: other, sources: [out], tools });
    expect([copiesIn(cwd), copiesIn(other)]).toEqual([words.map(saying), words.map(saying)]);
  });

  it('is resolved in rules, commands and subagents', async () => {
    const text = `---\nname: scout\ndescription: Looks.\npaths: ["*.ts"]\n---\n${md('@if claude-code', 'OURS', '@else', 'THEIRS', '@end')}`;
    const files = { 'rules/a.md': text, 'commands/b.md': text, 'agents/scout.md': text, ...feeding('x') };
    const { cwd } = await installed(files, ['claude-code', 'gemini']);
    const wordsIn = (folder) =>
      pathsIn(join(cwd, folder)).flatMap((path) => read(cwd, folder, path).match(/OURS|THEIRS|frostpack:\w/g) ?? []);
    expect([wordsIn('.claude'), wordsIn('.gemini')]).toEqual([
      ['OURS', 'OURS', 'OURS'],
      ['THEIRS', 'THEIRS'],
    ]);
  });

  it('decides which files a chat and an export get', async () => {
    const cwd = scratch(
      zoo({
        ...feeding('@if chat', 'Read `../../data/chat.md`.', '@else', 'Read `../../data/tool.md`.', '@end'),
        'agents/keeper.agent.yaml': agent({ menu: [{ trigger: 'feed', exec: 'skill:feed', description: 'Feed' }] }),
        'data/chat.md': 'IN-A-CHAT',
        'data/tool.md': 'IN-A-TOOL',
      }),
    );
    const { out, bundles } = await web({ cwd });
    expect(read(out, bundles[0].file).match(/IN-A-\w+|frostpack:\w|tool\.md/g)).toEqual(['IN-A-CHAT']);
    const { files } = await pack({ cwd, format: 'skills', out: scratch() });
    expect(files.filter((path) => /feed.*data/.test(path))).toEqual(['skills/feed/bundled/zoo/data/tool.md']);
  });

  it('does not hide a power from approval', async () => {
    const powered = (command) => feeding('@if claude-code', `!\`${command}\``, '@end');
    const { cwd, source, executables } = await installed(zoo(powered('date')), ['claude-code', 'codex']);
    expect(executables[0].commands.map(({ command }) => command)).toEqual(['date']);
    expect(read(cwd, FEED)).not.toContain('!`date`');
    await install({ cwd, approve: ['zoo'] });
    expect(read(cwd, FEED)).toContain('!`date`');
    write(source, powered('whoami'));
    expect(await refusalOf(install({ cwd }))).toBe('APPROVAL_CHANGED');
  });

  it('keeps an accepted edit in its branch, whatever tools come later', async () => {
    const { cwd } = await installed(zoo(feeding(...lines)), ['claude-code', 'cursor']);
    write(cwd, { [FEED]: read(cwd, FEED).replace('Delegate', 'Delegate twice').replace('Stop.', 'Halt.') });
    await accept({ cwd });
    const halting = (word) => saying(word).replace('Stop', 'Halt');
    expect(copiesIn(cwd)).toEqual(['Delegate twice', 'Do it', 'Do it'].map(halting));
    rmSync(join(cwd, '.agents'), { recursive: true });
    await install({ cwd, tools: ['claude-code', 'codex'] });
    expect(copiesIn(cwd)).toEqual(COPIES.map(() => halting('Delegate twice')));
    expect(await verify({ cwd })).toMatchObject({ ok: true });
  });

  it('leaves one blank line where a whole passage is dropped', () => {
    const file = textFile(md('A', '', '@if chat', 'B', '@end', '', 'C', '', '', 'D'));
    expect(textOf(forReaders('a.md', file, ['codex']))).toBe('A\n\nC\n\n\nD\n');
  });

  it('has a variant for every group of readers', () => {
    const ids = ['codex', 'cursor', 'gemini', 'chat'];
    const groups = Array.from({ length: 16 }, (_, bits) => ids.filter((_id, at) => bits & (1 << at)));
    const file = textFile(
      groups
        .slice(1)
        .map((group, at) => md(`@if ${group.join()}`, `${at}`, '@end'))
        .join(''),
    );
    const texts = (files) => new Set(files.map(textOf));
    expect(texts(variantsOf('a.md', file).map((each) => each.file))).toEqual(
      texts(groups.map((group) => forReaders('a.md', file, group))),
    );
  });
});
