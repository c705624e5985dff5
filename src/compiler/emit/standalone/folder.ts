// Lays out a self-contained skill folder. Every standalone export uses this layout.

import { isCommand, isSkillEntry, isSubagent } from '../../../model/items.ts';
import type { Item } from '../../../model/module.ts';
import { rewritten, SKILL_ROOT } from '../../../model/relocate.ts';
import { type File, type FileMap, textFile } from '../../../support/base/files.ts';
import { ancestorsOf, folderOf, isWithin, joinPath, nameOf, relativeTo } from '../../../support/base/paths.ts';
import { promptIn, withFrontmatterField } from '../../../support/syntax/frontmatter.ts';
import { contributedBy, joinFiles } from '../files.ts';

export const ENTRY = 'SKILL.md';

/**
 * The folder that replaces `_bmad` in an export. Git may ignore `_bmad`, and scripts take it as the mark of a project.
 */
export const BUNDLED = 'bundled';

/** Tools would list a second SKILL.md as a skill of its own, and uploads refuse one. */
export const EMBEDDED_ENTRY = 'SKILL.embedded.md';

/** Returns where a path below `_bmad` goes in the skill's folder. The files of the folder `top` go to the top level. */
export function placeIn(top: string | undefined, path: string): string {
  const isOwn = top !== undefined && isWithin(path, top);
  const place = isOwn ? relativeTo(path, top) : joinPath(BUNDLED, path);
  if (!isSkillEntry(path)) return place;
  return folderOf(path) === top ? ENTRY : joinPath(folderOf(place), EMBEDDED_ENTRY);
}

/** Matches a path into `_bmad`, and captures its prefix and the literal part of the rest. */
const INSTALLED_PATH =
  /(\{\{?project[-_]root\}\}?\/|\$\{?CLAUDE_PROJECT_DIR\}?\/|(?<![\w./}-])(?:\.\/)?)_bmad\/((?:[\p{L}\p{N}_.%-]+\/)*(?:[\p{L}\p{N}_.%-]*[\p{L}\p{N}])?)/gu;

// biome-ignore lint/suspicious/noTemplateCurlyInString: Claude Code's own syntax
const CLAUDE_SKILL_FOLDER = '${CLAUDE_SKILL_DIR}';

/** Paths that belong to the project, and so are not redirected even if the export has a first version of the file. */
const WRITTEN_TO = /^(_?memory|custom|render)(\/|$)/;

/** The place in an export of each file or folder, by path below `_bmad`. */
export type FilePlaces = Map<string, string>;

/** Adds the place of each folder above the files. */
export function withFolders(files: FilePlaces): FilePlaces {
  const places = new Map(files);
  for (const [path, place] of files) {
    const above = [...ancestorsOf(place), ''];
    for (const [up, folder] of ancestorsOf(path).entries())
      if (!places.has(folder) && up < above.length) places.set(folder, above[up] ?? '');
  }
  return places;
}

/** How a path starts in place of a placeholder for the model, of a shell's variable, and of no variable at all. */
export interface Anchor {
  forModel: string;
  forShell: string;
  bare: string;
}

/** A path with no variable gets none, since a brace would turn a plain YAML value into a mapping. */
export const AT_SKILL: Anchor = { forModel: SKILL_ROOT, forShell: CLAUDE_SKILL_FOLDER, bare: '' };

/**
 * Returns a function that rewrites paths into `_bmad` so that they lead to the export's files. `placeOf` gives a file's
 * or a folder's path from the anchor, if the export has it.
 */
export function repointer(placeOf: (path: string) => string | undefined, anchor: Anchor): (text: string) => string {
  const find = (path: string): string | undefined => {
    // The rest of a path may be a placeholder or follow a space, so its folder is enough, unless it names a file.
    const folder = /\.\w+$/.test(path) ? undefined : placeOf(folderOf(path));
    const inFolder = folder === undefined ? undefined : joinPath(folder, nameOf(path));
    return placeOf(path) ?? placeOf(`${path}.md`)?.replace(/\.md$/, '') ?? inFolder;
  };
  return (text) =>
    text.replace(INSTALLED_PATH, (whole, start: string, path: string) => {
      const found = WRITTEN_TO.test(path) ? undefined : find(path.replace(/\/$/, ''));
      if (found === undefined) return whole;
      const root = start.startsWith('$') ? anchor.forShell : start.startsWith('{') ? anchor.forModel : anchor.bare;
      const place = joinPath(root, found) || '.';
      return path.endsWith('/') ? `${place}/` : place;
    });
}

/**
 * The frontmatter fields that a generated SKILL.md copies from its item: all that a tool would load from the item's own
 * file.
 */
export const inheritedFields = (item: Item, file: File | undefined): Record<string, unknown> =>
  file && (item.kind === 'skill' || isSubagent(item) || isCommand(item)) ? promptIn(file).fields : {};

/** Sets the skill's name to its folder's, as tools require. A file that already has that name is unchanged. */
const named = (entry: File, name: string): File =>
  promptIn(entry).fields.name === name ? entry : withFrontmatterField(entry, 'name', name);

/** Claude Code runs these commands before any model could fill a placeholder in. */
const withRunnableCommands = (entry: string): string =>
  entry.replace(/!`[^`\n]+`|^```!\n[\s\S]*?^```/gm, (command) =>
    command.replaceAll(SKILL_ROOT, () => CLAUDE_SKILL_FOLDER),
  );

/** A skill's SKILL.md, from a text whose paths have been rewritten. */
export const entryFile = (text: string, name: string): File => named(textFile(withRunnableCommands(text)), name);

export interface SkillContent {
  name: string;
  /** The text of its SKILL.md. */
  entry: string;
  /** The files, by path below `_bmad`. Their texts still refer to each other by those paths. */
  files: FileMap;
  /** The folder among `files` that is the skill's own. */
  top?: string;
  /** Whether a file is one whose paths we may change. */
  isInstruction?: (path: string) => boolean;
}

/** The files of a skill that is exported by itself, by path within its folder. */
export function skillFolder({ name, entry, files, top, isInstruction = () => true }: SkillContent): FileMap {
  const places = withFolders(new Map(Array.from(files.keys(), (path) => [path, placeIn(top, path)])));
  const repoint = repointer((path) => places.get(path), AT_SKILL);
  const placed = [...files].flatMap(([path, file]): [string, File][] => {
    const place = placeIn(top, path);
    return place === ENTRY ? [] : [[place, isInstruction(path) ? rewritten(path, file, repoint) : file]];
  });
  return joinFiles(contributedBy(`A file of ${name}`, [[ENTRY, entryFile(repoint(entry), name)], ...placed]));
}
