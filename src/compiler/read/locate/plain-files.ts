// Finds the files that a plain package ships: those that its items contain or refer to. If a script's needs are
// unclear, more files are taken.

import { unescape as unescapeUrl } from 'node:querystring';
import { isSkillEntry } from '../../../model/items.ts';
import { SKILL_ROOT } from '../../../model/relocate.ts';
import { once, unique } from '../../../support/base/collections.ts';
import { isLitter } from '../../../support/base/litter.ts';
import {
  filesByFolder,
  folderOf,
  holderOf,
  isCode,
  isInside,
  isPrompt,
  joinPath,
  nameOf,
  relativeTo,
  resolvePath,
  topOf,
} from '../../../support/base/paths.ts';
import { pathsBelow, type SourceTree } from '../../../support/base/source-tree.ts';
import { expandedTexts } from '../directives/include.ts';
import { anchoredMentions } from '../mentions/anchored.ts';
import { neighbourFinder } from '../mentions/imports.ts';
import { isInstruction, materialFinder, namedFileFinder, RUNNABLE } from '../mentions/named-files.ts';
import { isHidden, isSampleFolder } from './content-paths.ts';
import type { ModuleRoot, PlainItems } from './root.ts';

/**
 * Matches a path relative to the package's folder or to the current file. In JSON, a quote after the variable is
 * escaped.
 */
const REFERENCE = /(\$\{?(?:CLAUDE_)?PLUGIN_ROOT(?::-[^{}]*)?\}?\\?"?\/|(?<![\w.])(?=\.\.?\/))([\w.@+%/-]+)/g;
/** The package's folder as a whole, handed to a command such as `uv run --directory`. */
const WHOLE_PACKAGE =
  /(--[\w-]+([ =]|",\s*)|cd |PATH=|"cwd":\s*)\\?"?\$\{?(?:CLAUDE_)?PLUGIN_ROOT\b\}?\\?"?(?![/}\\"])/;
/** What an interpreter looks for above a script. */
const RUNTIME_FILE = /^(package(-lock)?\.json|pyproject\.toml|(uv|bun|yarn)\.lock|requirements\.txt)$/;
const FOLDER_NAME = /^[ \t]*(?:from|import) (\w+)|["']([\w-]+)(?=["'/])/gm;
/** A folder's name after a shell variable. */
const FOLDER_AFTER_VARIABLE = /\$\{?\w+\}?"?\/([\w-]+)(?=["'/])/g;
const MARKDOWN_LINK = /\]\(([\w%-][\w.%/-]*\.md)[)#]/g;

/** The data for finding references within one package. All paths are relative to the source. */
interface ReferenceSearch {
  tree: SourceTree;
  root: ModuleRoot;
  /** The files below each folder of the package. */
  below: Map<string, string[]>;
  skillOf: (path: string) => string | undefined;
}

const isScript = (path: string, { tree }: ReferenceSearch): boolean =>
  isCode(path) || /\.(cmd|bat)$/.test(path) || (!nameOf(path).includes('.') && tree.files.has(path));

/** A file, or a folder that is not just a place where skills are kept. A script brings the files beside it. */
function filesAt(path: string, from: string, search: ReferenceSearch): string[] {
  const { tree, root, below, skillOf } = search;
  if (!isInside(path, root.folder) || isInside(from, path)) return [];
  const isFile = tree.files.has(path);
  if (isFile && (!isScript(path, search) || folderOf(path) === root.folder)) return [path];
  const files = below.get(isFile ? folderOf(path) : path) ?? [];
  const holdsSkills = files.some((each) => isSkillEntry(each) && folderOf(each) !== skillOf(from));
  return holdsSkills ? files.filter((each) => each === path) : files;
}

function referencedBy(from: string, text: string, search: ReferenceSearch): string[] {
  const { tree, root, skillOf } = search;
  // In a script, `./x` is relative to wherever the script is run, so it only counts if it names an existing file.
  const isBelieved = (path: string, written: string): boolean =>
    !isScript(from, search) || written.startsWith('../') || tree.files.has(path);
  const nearby = unique([folderOf(from), skillOf(from) ?? folderOf(from)]);
  // The pattern is slow, and most texts have no such path.
  const mayRefer = text.includes('./') || text.includes('PLUGIN_ROOT');
  const paths = Array.from(mayRefer ? text.matchAll(REFERENCE) : []).flatMap(([, variable, written = '']) => {
    const path = unescapeUrl(written.replace(/(?<=\w)\.+$/, ''));
    if (variable) return resolvePath(root.folder, path) ?? [];
    return nearby.flatMap((base) => resolvePath(base, path) ?? []).filter((each) => isBelieved(each, written));
  });
  const linked = Array.from(text.matchAll(MARKDOWN_LINK)).flatMap(
    ([, written = '']) => resolvePath(folderOf(from), unescapeUrl(written)) ?? [],
  );
  return unique([...paths, ...linked]).flatMap((path) => filesAt(path, from, search));
}

/**
 * The files that a prompt names by paths that start at the plugin's or the skill's variable. Unlike `referencedBy`, this
 * takes a path with a placeholder, such as `forms/<kind>.md`, to mean all of `forms`.
 */
function anchoredIn(from: string, text: string, search: ReferenceSearch): string[] {
  return anchoredMentions(text).flatMap(({ means = '' }) => {
    const base = topOf(means) === SKILL_ROOT ? search.skillOf(from) : search.root.folder;
    const path = base === undefined ? undefined : resolvePath(base, relativeTo(means, topOf(means)));
    return path === undefined ? [] : filesAt(path, from, search);
  });
}

const isOwn = (inner: string): boolean => !isHidden(inner) && !inner.split('/').some(isSampleFolder);

/** A plugin's script works out where the plugin is, and then imports a top folder or joins its name to a path. */
function topFoldersNamedBy(script: string, text: string, search: ReferenceSearch): string[] {
  const names = Array.from(text.matchAll(FOLDER_NAME), ([, imported, quoted]) => imported ?? quoted ?? '');
  return unique(names)
    .filter(isOwn)
    .map((name) => joinPath(search.root.folder, name))
    .flatMap((folder) => (search.below.has(folder) ? filesAt(folder, script, search) : []));
}

/** The package's own code, without its tests and its skills. */
function allCode({ root, below, skillOf }: ReferenceSearch): string[] {
  return (below.get(root.folder) ?? []).filter(
    (path) => isCode(path) && skillOf(path) === undefined && isOwn(relativeTo(path, root.folder)),
  );
}

/**
 * Adds the files that prompts and scripts mention by name alone. A name is weaker evidence than a path, so it brings
 * single files and folders of material, and not a whole program.
 */
function withNamedFiles(
  linked: Set<string>,
  search: ReferenceSearch,
  textAt: (path: string) => string,
  neededBy: (path: string) => string[],
): Set<string> {
  const { root, below, skillOf } = search;
  // The finders work with paths from the package's top.
  const inner = (path: string): string => relativeTo(path, root.folder);
  const outer = (path: string): string => joinPath(root.folder, path);
  const pathsIn = (folder: string): string[] => (below.get(folder) ?? []).map(inner);
  const paths = pathsIn(root.folder);
  const [namedIn, materialAround] = [namedFileFinder(paths), materialFinder(paths)];
  const isOutsideSkills = (path: string): boolean => skillOf(outer(path)) === undefined;

  /** A script that a prompt runs may load anything in its own top folder. */
  const loadableBy = (script: string): string[] =>
    RUNNABLE.test(script) && script.includes('/') && isOutsideSkills(script)
      ? pathsIn(outer(topOf(script))).filter((each) => isOwn(each) && isOutsideSkills(each))
      : [];

  const namedBy = (path: string): string[] => {
    const isPage = path.endsWith('.md');
    const named = isPage || isCode(path) ? namedIn(inner(path), textAt(path)) : [];
    const isOwnScript = RUNNABLE.test(path) && skillOf(path) === undefined;
    const folders = isOwnScript ? textAt(path).matchAll(FOLDER_AFTER_VARIABLE) : [];
    return [
      ...named.flatMap(({ targets }) => targets),
      ...(isPage ? named.flatMap(({ targets: [first = ''] }) => loadableBy(first)) : []),
      ...(isInstruction(inner(path)) ? anchoredIn(path, textAt(path), search).map(inner) : []),
      ...Array.from(folders, ([, name]) => materialAround(`${name}/`)).flat(),
    ];
  };

  /** What a file that came by name needs in turn: files at the package's top, and material. */
  const materialFor = (path: string): string[] => [
    ...neededBy(path)
      .map(inner)
      .filter((each) => !each.includes('/') || materialAround(each).length > 0),
    ...materialAround(inner(path)),
  ];

  const files = new Set(linked);
  for (const path of files)
    for (const other of [...namedBy(path), ...(linked.has(path) ? [] : materialFor(path))]) files.add(outer(other));
  return files;
}

/** A package's files, as paths in the source. */
export interface PlainFiles {
  /** The items, and all that paths lead to from there. */
  linked: Set<string>;
  /** The linked files, plus the files that are mentioned by name alone and the material around those. */
  all: Set<string>;
}

/** The items and `seeds`, with all that they need. */
export function plainFiles(
  tree: SourceTree,
  root: ModuleRoot,
  { skills, subagents, commands }: PlainItems,
  seeds: string[],
): PlainFiles {
  const below = filesByFolder(pathsBelow(tree, root.folder).filter((path) => !isLitter(path)));
  const skillSet = new Set(skills);
  const skillOf = (path: string): string | undefined => holderOf(path, skillSet);
  const search: ReferenceSearch = { tree, root, below, skillOf };
  const neighboursOf = neighbourFinder(below, skills);
  const textAt = expandedTexts(tree);
  const ownCode = once(() => allCode(search));
  const topFiles = (below.get(root.folder) ?? []).filter(
    (path) => folderOf(path) === root.folder && !isHidden(nameOf(path)),
  );
  const runtimeFiles = topFiles.filter((path) => RUNTIME_FILE.test(nameOf(path)));

  const neededBy = (path: string): string[] => {
    const skill = skillOf(path);
    // Do not follow the links of a front page, which lead to every other page of the repository.
    if (skill === undefined && /^(readme|index|contributing|changelog)\./i.test(nameOf(path))) return [];
    // Tests and samples name all parts of a repository, and no item runs them.
    if (skill === undefined && relativeTo(path, root.folder).split('/').some(isSampleFolder)) return [];
    const isProgram = isScript(path, search);
    const text = isPrompt(path) || isProgram || path.endsWith('.json') ? textAt(path) : '';
    const isTopScript = isCode(path) && skill === undefined && folderOf(path) === root.folder;
    return [
      isTopScript ? topFiles.filter((each) => isCode(each) || text.includes(nameOf(each))) : [],
      referencedBy(path, text, search),
      isProgram && skill !== undefined ? neighboursOf(skill, text).flatMap((folder) => below.get(folder) ?? []) : [],
      isProgram && skill === undefined ? runtimeFiles : [],
      isTopScript || (isProgram && skill === undefined && root.isClaudePlugin)
        ? topFoldersNamedBy(path, text, search)
        : [],
      text.includes('PLUGIN_ROOT') && WHOLE_PACKAGE.test(text) ? ownCode() : [],
    ].flat();
  };

  const files = new Set([
    ...skills.flatMap((skill) => below.get(skill) ?? []),
    ...subagents,
    ...commands.keys(),
    ...seeds,
  ]);
  for (const path of files) for (const other of neededBy(path)) files.add(other);
  return { linked: files, all: withNamedFiles(files, search, textAt, neededBy) };
}
