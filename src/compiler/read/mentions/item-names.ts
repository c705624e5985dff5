// Finds where a prompt names an item: as `plugin:item` or `/item`, in an order, by its place in the user's home, or in
// a table's column "Skill". `find.ts` finds paths and `skill:NAME`.

import type { Mention } from '../../../model/module.ts';
import { groupBy } from '../../../support/base/collections.ts';
import { lineIndex } from '../../../support/base/text.ts';
import { fencesIn } from '../../../support/syntax/fences.ts';
import { tablesWith } from '../../../support/syntax/tables.ts';
import type { Draft } from '../draft.ts';
import { EXAMPLE_WORDS } from './weigh.ts';

/** Starts at the colon, which is rare, and looks back for the plugin's name. */
const QUALIFIED_NAME = /:(?<=(?:^|[\s`"'(*])\/?([a-z][\w-]{0,63}):)([a-z][\w-]*)(?![\w:/-]|\.\w)/g;
const NAMES_A_KIND = /\b(skill|(sub)?agent|subagent_type)\b/i;
const ORDER = /\b(use|invoke|run|call|load|launch|dispatch)( the)? [`*"]*$/i;

/** Returns a function that says whether an offset lies in a code fence. */
function fenceTest(text: string): (offset: number) => boolean {
  const fences = fencesIn(text);
  return (offset) => fences.some(({ start, end }) => start < offset && offset < end);
}

/**
 * Each `plugin:item`. Labels and npm scripts have that form too, so the item only has to exist if the text gives an
 * order to use a skill or an agent of the module `code` itself.
 */
function qualifiedNames(text: string, code: string): Mention[] {
  const matches = [...text.matchAll(QUALIFIED_NAME)].filter(([, plugin]) => plugin !== 'skill');
  if (matches.length === 0) return [];
  const [lineOf, isFenced] = [lineIndex(text), fenceTest(text)];
  return matches.map(({ 0: rest, 1: plugin = '', index }): Mention => {
    const start = index - plugin.length;
    const before =
      text
        .slice(Math.max(0, start - 120), start)
        .split('\n')
        .at(-1) ?? '';
    const after = text.slice(index + rest.length, index + rest.length + 12);
    const isOrder = plugin === code && ORDER.test(before) && NAMES_A_KIND.test(`${before} ${after}`);
    const isRequired = isOrder && !EXAMPLE_WORDS.test(before) && !isFenced(index);
    return {
      text: plugin + rest,
      means: `item:${plugin}${rest}`,
      line: lineOf(index),
      weight: isRequired ? 'prose' : 'loose',
    };
  });
}

const SLASH_NAME = /\/(?<=[\s`]\/)([a-z][a-z0-9-]*)(?![\w:/-]|\.\w)/g;
const STARTS_AN_ITEM = /\b(run|us(e|ing)|invok|call|start|launch)\w*( an?| the)? [`*]*$/i;

/** Each `/item` that the text tells the model to start. A folder or a route has that form too, so it need not exist. */
function slashNames(text: string): Mention[] {
  const lineOf = lineIndex(text);
  return Array.from(text.matchAll(SLASH_NAME))
    .filter(({ index }) => STARTS_AN_ITEM.test(text.slice(Math.max(0, index - 20), index)))
    .map(({ 0: written, 1: name, index }) => ({
      text: written,
      means: `skill:${name}`,
      line: lineOf(index),
      weight: 'loose',
    }));
}

const INVOKED_SKILL = /\bInvoke (?:the )?skill:? [`*"]*([a-z0-9]+(?:-[a-z0-9]+)+)(?![\w:/{<-]|\.\w)/g;

/** Each skill in an order such as "Invoke skill: pour-tea". In a fence, that order is a subagent's prompt. */
function invokedNames(text: string): Mention[] {
  const lineOf = lineIndex(text);
  return Array.from(text.matchAll(INVOKED_SKILL), ({ 1: name = '', index }) => ({
    text: name,
    means: `skill:${name}`,
    line: lineOf(index),
    weight: 'prose',
  }));
}

/** A skill's folder where an install for all of a user's projects has it. */
export const IN_USER_SKILLS = /(?:~|\$HOME|\$\{HOME\})\/\.(?:claude|agents|codex)\/skills\/([\w-]+)/g;

/** Each skill that the text expects in the user's home. It may be another package's, so it need not exist. */
function homeNames(text: string): Mention[] {
  const lineOf = lineIndex(text);
  return Array.from(text.matchAll(IN_USER_SKILLS), ({ 0: written, 1: name, index }) => ({
    text: written,
    means: `skill:${name}`,
    line: lineOf(index),
    weight: 'loose',
  }));
}

const SKILL_COLUMN = /^skills?$/i;

/** The names in each table's column "Skill". An agent offers those skills, so they have to exist. */
function tabledNames(text: string, isAgent: boolean): Mention[] {
  // Finding tables is slow, and most texts have no such column.
  if (!/\|[\s`*]*skill/i.test(text)) return [];
  return tablesWith(SKILL_COLUMN, text).flatMap(({ titles, rows, isFenced }) => {
    const column = titles.findIndex((title) => SKILL_COLUMN.test(title));
    return rows.flatMap(({ cells, line }): Mention[] => {
      const name = cells[column]?.replace(/^\//, '') ?? '';
      if (!/^[a-z][a-z0-9-]*$/.test(name)) return [];
      // A single word may be a remark, such as "none".
      const isRequired = isAgent && !isFenced && name.includes('-');
      return [{ text: name, means: `skill:${name}`, line, weight: isRequired ? 'prose' : 'loose' }];
    });
  });
}

/** One mention for each name in a Markdown text: the first that requires the item, or else the first of all. */
export function itemNamesIn(
  text: string,
  { code, isPlain }: Pick<Draft, 'code' | 'isPlain'>,
  isAgent: boolean,
): Mention[] {
  // A BMAD module's prompts tell the user which command comes next, and do not need that command themselves.
  const ofPlain = isPlain ? [...slashNames(text), ...homeNames(text)] : [];
  const found = [...qualifiedNames(text, code), ...invokedNames(text), ...tabledNames(text, isAgent), ...ofPlain];
  const byName = groupBy(found, (mention) => mention.text);
  return [...byName.values()].flatMap((all) => all.find(({ weight }) => weight !== 'loose') ?? all.slice(0, 1));
}
