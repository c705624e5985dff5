// Accepting an edit in a tool's copy that differs from its original.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { accept } from '../../src/index.ts';
import { installed } from '../reading/support.ts';
import { read } from '../support/index.ts';

const COPY = '.claude/skills/brew/SKILL.md';
const HEAD = '---\nname: brew\ndescription: Brews.\n---\n';

/** The copy has `brew` for `kit:brew`, and ends with a note that says where the roles lie. */
async function edited(body, change) {
  const { cwd } = await installed({
    '.claude-plugin/plugin.json': '{"name": "kit"}',
    'skills/brew/SKILL.md': HEAD + body,
    'roles/taster.md': 'Taste.\n',
  });
  writeFileSync(join(cwd, COPY), change(read(cwd, COPY)));
  return cwd;
}

const BODY = 'Boil.\nThis is kit:brew.\nRead roles/taster.md.\n';

it.each([
  ['after the note', BODY, (text) => `${text}Cite.\n`, `${BODY}Cite.\n`],
  ['after the note, with no last line end', BODY.trim(), (text) => `${text}Cite.\n`, `${BODY}Cite.`],
  ['above the note', BODY, (text) => text.replace('taster.md.\n', '$&Cite.\n'), `${BODY}Cite.\n`],
  [
    'after a rewritten line',
    BODY,
    (text) => text.replace('This is brew.\n', '$&Cite.\n'),
    BODY.replace('kit:brew.\n', '$&Cite.\n'),
  ],
  [
    'in place of the line before a rewritten one',
    BODY,
    (text) => text.replace('Boil.\n', 'Cite.\nSimmer.\n'),
    BODY.replace('Boil.\n', 'Cite.\nSimmer.\n'),
  ],
  [
    'with a rewritten name',
    BODY,
    (text) => text.replace('This is brew.', 'Now this is brew. Cite.'),
    BODY.replace('This is kit:brew.', 'Now this is kit:brew. Cite.'),
  ],
])('a line %s reaches the original', async (_, body, change, expected) => {
  const cwd = await edited(body, change);
  await accept({ cwd });
  expect(read(cwd, '_bmad/kit/skills/brew/SKILL.md')).toBe(HEAD + expected);
  expect(read(cwd, COPY).match(/Cite\.|look under/g)).toEqual(['Cite.', 'look under']);
});

it.each(['look under', /(?<=This is )brew/])('an edit to our own %s is refused, and stays', async (ours) => {
  const cwd = await edited(BODY, (text) => text.replace(ours, 'search'));
  await expect(accept({ cwd, paths: [COPY] })).rejects.toThrow('words that we wrote for this tool');
  expect(read(cwd, COPY)).toContain('search');
});
