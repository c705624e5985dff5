// Notes that are appended to a tool's copy of a plain package's skill, subagent or command. They tell the model where
// the package's other files and items are, in the cases where we cannot rewrite the path or the name itself.

import { givenNames } from '../../../model/given-names.ts';
import { BMAD, promptPath } from '../../../model/layout.ts';
import type { Program } from '../../../model/program.ts';
import { groupBy, memoize, perObject, unique } from '../../../support/base/collections.ts';
import { bytesAsText, textOf } from '../../../support/base/files.ts';
import { ancestorsOf, folderOf, isCode, topOf } from '../../../support/base/paths.ts';
import { IN_USER_SKILLS } from '../../read/mentions/item-names.ts';
import { AUTHORING_GUIDE } from '../../read/mentions/weigh.ts';
import { skillPlacements } from './copies.ts';
import { tiedSkills } from './path-rewrites.ts';
import { BARE_NAME } from './plugin-names.ts';
import type { Setup } from './setup.ts';

type Note = [entry: string, text: string];

/** The entry of the skill that holds a file, or else the file itself. */
const entryFinder =
  ({ files }: Program) =>
  (path: string): string =>
    ancestorsOf(path)
      .map((folder) => `${folder}/SKILL.md`)
      .find((entry) => files.has(entry)) ?? path;

/** A bare name, or a path from the package's top, is not rewritten, since it may also mean a copy in the project. */
function namedFileNotes(program: Program): Note[] {
  const { files, references } = program;
  const entryOf = entryFinder(program);
  const notes = references.flatMap(({ from, to, mention }): Note[] => {
    const code = topOf(from);
    const isByName = mention?.means === `${BMAD}/${to}` && files.get(from)?.module.form === 'plain';
    if (!isByName || isCode(from) || entryOf(from) === entryOf(to)) return [];
    const text = `To read or run a file such as \`${mention.text}\` that the project lacks, look under \`${promptPath(code)}/\`.`;
    return [[entryOf(from), text]];
  });
  // Each item's first such path is its example.
  return [...new Map(notes.toReversed())];
}

/** A prompt may build a script's path from a variable of its own, which no rewrite sees. */
const scriptNotes = (program: Program): Note[] =>
  [...tiedSkills(program, skillPlacements(program))].flatMap((skill): Note[] => {
    const entry = `${skill}/SKILL.md`;
    const text = `Run this skill's scripts from \`${promptPath(skill ?? '')}/\`, where they find the files that they load.`;
    return program.files.get(entry)?.module.form === 'plain' ? [[entry, text]] : [];
  });

/** A prompt's own ways to find its package: in a tool's cache, by a variable that nothing sets, or in words. */
const SEEKS_ROOT = /\/plugins\/(cache|marketplaces)\/|\.gemini\/extensions\/|PLUGIN_ROOT:-|[Pp]lugin(?:'s)?[ -]root/;

const rootNotes = ({ items, files }: Program): Note[] =>
  items.flatMap(({ module, item: { path } }): Note[] => {
    const file = module.form === 'plain' && !AUTHORING_GUIDE.test(path) ? files.get(path)?.file : undefined;
    const text = `Here the root of the plugin ${module.code} is \`${promptPath(module.code)}/\`, and no tool has it in a folder of plugins.`;
    return file && SEEKS_ROOT.test(bytesAsText(file)) ? [[path, text]] : [];
  });

/** Matches `roles/judge.md`, but not the command `/judge`. */
const PATH_WITH_FOLDER = /.\//;

/** Only a tool's copies get the installed names, so an item that leads to other files says how to read theirs. */
function prefixNotes(program: Program): Note[] {
  const { files, references } = program;
  const entryOf = entryFinder(program);
  const hasPrefixedName = memoize((path: string) =>
    files.get(path)?.mentions.some(({ means }) => means?.startsWith(`item:${topOf(path)}:`)),
  );
  const entries = references.flatMap(({ from, to, mention }) =>
    files.get(from)?.module.form === 'plain' &&
    PATH_WITH_FOLDER.test(mention?.text ?? '') &&
    entryOf(from) !== entryOf(to) &&
    hasPrefixedName(to)
      ? entryOf(from)
      : [],
  );
  return unique(entries).map((entry) => [
    entry,
    `Where another file of this package says \`${topOf(entry)}:NAME\`, the installed name is \`NAME\`.`,
  ]);
}

/** A prompt may expect its package's skills in the user's home, where a project's install does not put them. */
function homeNotes(program: Program): Note[] {
  const entryOf = entryFinder(program);
  const folders = new Map(
    program.items.flatMap(({ item }) => (item.kind === 'skill' ? [[`skill:${item.name}`, folderOf(item.path)]] : [])),
  );
  const notes = [...program.files].flatMap(([path, { mentions }]) =>
    mentions.flatMap(({ text, means = '' }): Note[] => {
      const folder = folders.get(means);
      if (!folder || !text.match(IN_USER_SKILLS)) return [];
      const note = `If a skill is not in a folder such as \`${text}\`, read and run its files from one such as \`${promptPath(folder)}\`.`;
      return [[entryOf(path), note]];
    }),
  );
  return [...new Map(notes.toReversed())];
}

/** Whether a text has a name in backticks or in bold, where no English word shows that it means an item. */
const hasUnplacedName = (text: string, name: string): boolean =>
  text.includes(`**${name}**`) || (text.includes(`\`${name}\``) && text.replace(BARE_NAME, '').includes(`\`${name}\``));

/** Gives the new name of a renamed item that is installed, where `withItemNames` leaves the old one. */
const renameNotes = ({ items, files, renames }: Program): Note[] =>
  items.flatMap(({ module, item: { path } }) =>
    givenNames(renames, [module.code]).flatMap(({ kind, original, given }): Note[] => {
      const file = files.get(path)?.file;
      const text = `Here this package's ${kind} \`${original}\` is called \`${given}\`.`;
      const isInstalled = module.items.some((item) => item.name === given);
      return isInstalled && file && hasUnplacedName(textOf(file), original) ? [[path, text]] : [];
    }),
  );

const notesOf = perObject((program: Program) => ({
  places: [...namedFileNotes(program), ...scriptNotes(program), ...homeNotes(program)],
  asNoPlugin: [...rootNotes(program), ...prefixNotes(program), ...renameNotes(program)],
}));

/** The note for each item that needs one, by the path of its entry. */
export function locationNotes({ program, keepsPluginNames }: Setup): Map<string, string> {
  if (!program.modules.some(({ form }) => form === 'plain')) return new Map();
  const { places, asNoPlugin } = notesOf(program);
  const byEntry = groupBy([...places, ...(keepsPluginNames ? [] : asNoPlugin)], ([entry]) => entry);
  return new Map(Array.from(byEntry, ([entry, notes]) => [entry, notes.map(([, text]) => text).join(' ')]));
}
