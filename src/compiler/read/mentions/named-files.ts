// Finds the files that a plain package's prompts mention by name, or by a path from the package's top, as in "Copy
// tea.yaml.example" or "Read roles/judge.md". The package's own tool installs its whole folder, so authors rely on that.

import { isSkillEntry } from '../../../model/items.ts';
import { BMAD } from '../../../model/layout.ts';
import type { Mention } from '../../../model/module.ts';
import { groupBy, memoize, once, sortedUnique, unique } from '../../../support/base/collections.ts';
import { textOf } from '../../../support/base/files.ts';
import { ancestorsOf, filesByFolder, folderOf, isCode, isInside, nameOf, topOf } from '../../../support/base/paths.ts';
import { lineIndex } from '../../../support/base/text.ts';
import type { Draft } from '../draft.ts';
import { isHidden, isReadme, isSampleFolder } from '../locate/content-paths.ts';
import { AUTHORING_GUIDE } from './weigh.ts';

/**
 * A pattern that captures each path in a text that ends in one of `extensions`, given as `md|py`. It matches the
 * extension first and then looks back for the path, which is quicker than trying every word.
 */
const fileNamePattern = memoize(
  (extensions: string) => new RegExp(String.raw`\.(?:${extensions})(?![\w/-]|\.\w)(?<=([\w./<>{}$~:-]{3,200}))`, 'g'),
);
/** Starts at the folder's end, which is rare, and looks back for its path. */
const FOLDER_IN_CODE_SPAN = /\/`(?<=`([\w./-]+)\/`)/g;
/** A folder among a package's subagents or commands, which the user's project is unlikely to have too. */
const BESIDE_ITEMS = /^(agents|commands)\/./;
/** A path that leads somewhere by itself, or an address. */
const EXPLICIT = /^[/~]|\.\.\/|:\/\/|PLUGIN_ROOT|SKILL_DIR/;
/** The start of a path up to its last variable or placeholder, a `./`, or the package's place in a marketplace. */
const UNKNOWN_START = /^(.*[<>{}$:][^/]*\/|\.\/)?(plugins\/[\w-]+\/)?/;
/** The variable for the package's folder with no path after it, as in "Copy these from ${CLAUDE_PLUGIN_ROOT}". */
const BARE_ROOT = /PLUGIN_ROOT\}?(?![\w/}"\\])/;
/** Names that the user's project has too, so that they say nothing without a folder. */
const COMMON_NAME =
  /^(\.|(readme|changelog|contributing|licen[cs]e|security|code_of_conduct|agents|claude|gemini|skill|todo|package|pubspec|pnpm|tsconfig|pyproject|requirements|cargo|go|docker|index|main|app|server|setup|install|config|settings|plugin|marketplace|manifest|hooks|mcp|utils?|types|__init__)\b)|\.(config|lock)\b/i;

/** The extensions of scripts that an interpreter runs with no build step. */
export const RUNNABLE = /\.(sh|py|[cm]?js)$/;

/** These hold documentation, or items that come only if their author offers them. */
const NOT_MATERIAL = ['docs', 'agents', 'commands', 'rules', 'instructions'];
/** A top folder with more files than this is taken to be a program of its own, and not material for the items. */
const MOST_MATERIAL = 100;
/** A top folder with a source file of a compiled language is also taken to be a program of its own. */
const COMPILED = /\.(go|rs|c|cpp|cs|java|kt|swift)$/;

/** A plugin that is built keeps what it runs in `dist`. */
const isSample = (path: string): boolean => path.split('/').some((name) => name !== 'dist' && isSampleFolder(name));

/**
 * Returns a function that gives the files of the top folder in which a path lies, if that folder holds the items'
 * material. Prompts and scripts name such files in too many ways to follow, so one of them brings the others.
 */
export function materialFinder(paths: string[]): (path: string) => string[] {
  const isMaterial = (top: string, files: string[]): boolean =>
    !isHidden(top) &&
    !NOT_MATERIAL.includes(top) &&
    files.length <= MOST_MATERIAL &&
    !files.some((path) => isSkillEntry(path) || COMPILED.test(path));
  const byTop = once(() => groupBy(paths, topOf));
  const materialIn = memoize((top: string) => {
    const files = (byTop().get(top) ?? []).filter((path) => path !== top && !isSample(path));
    return isMaterial(top, files) ? files : [];
  });
  return (path) => materialIn(topOf(path));
}

/** Documentation names all parts of its repository, and a guide to writing plugins names those of the user's plugin. */
export const isInstruction = (path: string): boolean =>
  path.endsWith('.md') && !isReadme(path) && topOf(path) !== 'docs' && !AUTHORING_GUIDE.test(path);

export interface NamedFiles {
  written: string;
  offset: number;
  /** The file that is named, and then those that it brings. */
  targets: string[];
}

/**
 * Returns a function that finds the files which a prompt, or a script outside the skills, names. `paths` are all the
 * package's files, from its top, so that the result does not depend on what is selected.
 */
export function namedFileFinder(paths: string[]): (from: string, text: string) => NamedFiles[] {
  const below = once(() => filesByFolder(paths));
  const skills = new Set(paths.filter(isSkillEntry).map(folderOf));
  const skillOf = (path: string): string | undefined => ancestorsOf(path).find((folder) => skills.has(folder));
  const byName = groupBy(paths, nameOf);
  const materialAround = materialFinder(paths);
  const extensions = sortedUnique(Array.from(byName.keys(), (name) => /\.([a-z]\w*)$/.exec(name)?.[1] ?? 'md'));
  const fileNames = fileNamePattern(extensions.join('|'));

  const pathsEndingIn = memoize((tail: string) =>
    (byName.get(nameOf(tail)) ?? []).filter((path) => `/${path}`.endsWith(`/${tail}`)),
  );

  /** The file at that path from the top, or else the only one whose path ends so, if that lies outside the skills. */
  const fileMeantBy = (written: string, from: string): string | undefined => {
    const tail = written.replace(UNKNOWN_START, '');
    const fitting = pathsEndingIn(tail);
    const skill = skillOf(from);
    if (skill !== undefined && fitting.some((path) => isInside(path, skill))) return undefined;
    if (tail.includes('/') && fitting.includes(tail)) return tail;
    const [only] = fitting;
    const isSpecific = only !== undefined && fitting.length === 1 && !COMMON_NAME.test(nameOf(tail));
    // A source file of a program is only meant if its folder is given, since many programs have one of that name.
    const isLibrary = isCode(tail) && only !== tail && materialAround(only ?? '').length === 0;
    return isSpecific && !isLibrary && skillOf(only) === undefined ? only : undefined;
  };

  return (from, text) => {
    const isOwnScript = RUNNABLE.test(from) && skillOf(from) === undefined;
    if (!isInstruction(from) && !isOwnScript) return [];
    // A folder, or a settings file in a dot folder, is the project's own unless the text names the package's folder.
    const namesRoot = text.includes('PLUGIN_ROOT') && BARE_ROOT.test(text);
    const isOwn = (path: string): boolean =>
      !isSample(path) &&
      (namesRoot || !isHidden(path) || isCode(path) || /^\.((?!github).*\.md$|\w+-plugin\/)/.test(path));
    // An installer's script names every item, and needs none.
    const isInItems = (path: string): boolean => skillOf(path) !== undefined || NOT_MATERIAL.includes(topOf(path));
    const named = Array.from(text.matchAll(fileNames)).flatMap(({ 1: written = '', index: offset }) => {
      const path = byName.has(nameOf(written)) && !EXPLICIT.test(written) ? fileMeantBy(written, from) : undefined;
      return path && path !== from && isOwn(path) && !(isOwnScript && isInItems(path))
        ? { written, offset, targets: unique([path, ...materialAround(path)]) }
        : [];
    });
    const folders = Array.from(text.matchAll(FOLDER_IN_CODE_SPAN)).flatMap(({ 1: written = '', index }) => {
      const path = written.replace(/^\.\//, '');
      const targets = namesRoot || BESIDE_ITEMS.test(path) ? (below().get(path) ?? []) : [];
      const isTaken = targets.length > 0 && isOwn(path) && !targets.some(isSkillEntry);
      return isTaken ? { written: `${written}/`, offset: index, targets } : [];
    });
    return [...named, ...folders];
  };
}

/** The mentions for those files, by the path within the module. `paths` also has the files that are not shipped. */
export function namedFileMentions({ code, files }: Draft, paths: string[]): Map<string, Mention[]> {
  const namedIn = namedFileFinder(paths);
  const mentionsIn = (path: string, text: string): Mention[] => {
    const distinct = new Map(namedIn(path, text).map((each) => [each.written, each]));
    const lineOf = distinct.size > 0 ? lineIndex(text) : () => 1;
    return [...distinct.values()].flatMap(({ written, offset, targets }) =>
      targets.map((target) => ({
        text: written,
        means: `${BMAD}/${code}/${target}`,
        line: lineOf(offset),
        weight: 'loose',
      })),
    );
  };
  const prompts = [...files].filter(([path]) => path.endsWith('.md') || isCode(path));
  return new Map(prompts.map(([path, { file }]) => [path, mentionsIn(path, textOf(file))]));
}
