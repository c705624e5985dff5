// Finds the folders outside a skill that its scripts use. Scripts are not parsed: any occurrence of the folder's name
// counts.

import { isSkillEntry } from '../../../model/items.ts';
import { BMAD } from '../../../model/layout.ts';
import type { Mention } from '../../../model/module.ts';
import { groupBy } from '../../../support/base/collections.ts';
import { textOf } from '../../../support/base/files.ts';
import {
  ancestorsOf,
  filesByFolder,
  folderOf,
  isCode,
  isInside,
  nameOf,
  relativeTo,
  resolvePath,
} from '../../../support/base/paths.ts';
import { lineIndex } from '../../../support/base/text.ts';
import type { Draft } from '../draft.ts';
import { isSampleFolder, skillFolders } from '../locate/content-paths.ts';

const COMMENT_LINE = /^[ \t]*(#|\/\/|\/?\*).*/gm;
const CLIMBING_PATH = /(?<![\w.]|\.\.\/)\.\.\/[\w./-]+/g;

/** The paths that start with `../`, outside comments. */
function climbingPathsIn(script: string): RegExpExecArray[] {
  if (!script.includes('../')) return [];
  return [...script.replace(COMMENT_LINE, (line) => ' '.repeat(line.length)).matchAll(CLIMBING_PATH)];
}

/** Matches code that finds the script's own location and goes up from there. */
const CLIMBS = /\bparents\[[2-9]\]|(\.parent){3}|(dirname\(){3}|(['"]\.\.['"],\s*){2}/;

/** Returns a function that gives the folders of code outside a skill which a script's text names. */
export function neighbourFinder(
  below: Map<string, string[]>,
  skills: string[],
): (skill: string, text: string) => string[] {
  const above = new Set(skills.flatMap((skill) => [folderOf(skill), folderOf(folderOf(skill))]));
  const isLibrary = (folder: string, files: string[]): boolean =>
    folder !== '' && above.has(folderOf(folder)) && files.some(isCode) && !files.some(isSkillEntry);
  const libraries = groupBy(
    [...below].flatMap(([folder, files]) => (isLibrary(folder, files) ? folder : [])),
    folderOf,
  );
  return (skill, text) => {
    const isQuoted = (name: string): boolean => text.includes(`"${name}"`) || text.includes(`'${name}'`);
    const isImported = (name: string): boolean =>
      [`/${name}/`, `/${name}'`, `/${name}"`, `from ${name}`, `import ${name}`].some((each) => text.includes(each));
    // For a skill at the top of a repository, the neighbours are general folders such as `src`, whose names any script
    // might contain.
    const isNamed = (name: string): boolean =>
      name.startsWith('_') || nameOf(folderOf(skill)) === 'skills'
        ? isQuoted(name) || isImported(name)
        : text.includes(`../${name}/`);
    const beside = (libraries.get(folderOf(skill)) ?? []).filter((folder) => isNamed(nameOf(folder)));
    const further = (folderOf(skill) === '' ? [] : (libraries.get(folderOf(folderOf(skill))) ?? [])).filter(
      (folder) => isQuoted(nameOf(folder)) && !below.has(`${skill}/${nameOf(folder)}`),
    );
    return further.length > 0 && CLIMBS.test(text) ? [...beside, ...further] : beside;
  };
}

/** What a module's scripts use outside their skills, by the script's path within the module. */
export function importMentions({ code, files }: Draft): Map<string, Mention[]> {
  const skills = new Set(skillFolders(files.keys()));
  const below = filesByFolder(files.keys());
  const neighboursOf = neighbourFinder(below, [...skills]);
  /** The file at a path, the files of a folder that holds no skill, or the code whose extension the path leaves off. */
  const filesAt = (path: string): string[] => {
    if (files.has(path)) return [path];
    const inside = below.get(path);
    if (inside) return inside.some(isSkillEntry) ? [] : inside;
    return (below.get(folderOf(path)) ?? []).filter((each) => isCode(each) && each.startsWith(`${path}.`));
  };
  const mentions = new Map<string, Mention[]>();
  for (const [path, { file }] of files) {
    const skill = isCode(path) ? ancestorsOf(path).find((folder) => skills.has(folder)) : undefined;
    // A skill's tests are run by its authors, in their repository.
    if (
      skill === undefined ||
      relativeTo(path, skill).split('/').some(isSampleFolder) ||
      /\.(test|spec)\.\w+$/.test(path)
    )
      continue;
    const text = textOf(file);
    const lineOf = lineIndex(text);
    const imported = neighboursOf(skill, text).flatMap((folder) => {
      const place = { text: nameOf(folder), line: lineOf(text.indexOf(nameOf(folder))) };
      return (below.get(folder) ?? []).map((target) => ({ ...place, target }));
    });
    const named = climbingPathsIn(text).flatMap(({ 0: written, index }) =>
      filesAt(resolvePath(folderOf(path), written) ?? '')
        .filter((target) => !isInside(target, skill))
        .map((target) => ({ text: written, target, line: lineOf(index) })),
    );
    const found = [...imported, ...named].map(
      ({ target, ...mention }): Mention => ({ ...mention, means: `${BMAD}/${code}/${target}`, weight: 'loose' }),
    );
    if (found.length > 0) mentions.set(path, found);
  }
  return mentions;
}
