// Items as skills that work in a coding tool with no `_bmad` in the project. `layout.ts` says where their files go.

import renderNote from '../../../../templates/standalone.hbs';
import { programFor, type Readers } from '../../../model/conditions.ts';
import { commandOf, isSkillEntry } from '../../../model/items.ts';
import { BMAD, HELP_TABLE, promptPath } from '../../../model/layout.ts';
import type { Item } from '../../../model/module.ts';
import type { Answers, LinkedItem, Program } from '../../../model/program.ts';
import { rewritten, SKILL_ROOT } from '../../../model/relocate.ts';
import { AGENT_PLUGIN } from '../../../model/tools/plugin-hosts.ts';
import { memoize, sortedUnique } from '../../../support/base/collections.ts';
import type { Diagnostic } from '../../../support/base/diagnostics.ts';
import { type File, type FileMap, isText, textFile, textOf } from '../../../support/base/files.ts';
import { folderOf, isCode, isWithin, joinPath, nameOf, pathFrom, relativeTo } from '../../../support/base/paths.ts';
import { promptFile, promptIn } from '../../../support/syntax/frontmatter.ts';
import { configFiles, configurableOf, settingsOf } from '../project/config.ts';
import { helpFile } from '../project/help.ts';
import { itemManifests } from '../project/manifests.ts';
import { isInstruction, moduleFiles } from '../project/modules.ts';
import { ROOT_NOTE } from '../tools/entries.ts';
import { launcherFile } from '../tools/skills.ts';
import {
  type Anchor,
  AT_SKILL,
  BUNDLED,
  EMBEDDED_ENTRY,
  ENTRY,
  entryFile,
  type FilePlaces,
  inheritedFields,
  repointer,
  withFolders,
} from './folder.ts';
import { ALL_SETTINGS } from './known-steps.ts';
import { type Annex, type ExportLayout, exportedName, exportLayout, type Sharing, type SkillLayout } from './layout.ts';
import { addGenerated } from './needs.ts';
import { type PromptMaker, promptMaker } from './prompts.ts';
import { exportedSettings, settingsText } from './settings.ts';

export interface StandaloneSkill extends LinkedItem {
  name: string;
  /** The skill's files, by path within its folder. */
  files: FileMap;
  /** The paths below `_bmad` of the modules' files that it holds. */
  held: string[];
  /** The names of the other exported skills that it needs. */
  needs: string[];
  /** Whether it needs the export's shared files. */
  isSharing: boolean;
}

export interface StandaloneSkills {
  skills: StandaloneSkill[];
  /** The shared annex, by path in the export. */
  shared: FileMap;
  /** Where the skills' own files and folders are in the export. */
  addresses: FilePlaces;
}

/** What every skill of one export is made from. */
interface Material {
  program: Program;
  installed: FileMap;
  generated: Map<string, string>;
  layout: ExportLayout;
  promptAt: PromptMaker;
}

/**
 * The texts that an install would generate, by path. Their tables list every item of the program, since a user may
 * install the other exported skills too.
 */
export function generatedTexts(program: Program): Map<string, string> {
  const shared = new Map(
    Array.from(program.settings, ([code, list]) => [code, list.map((setting) => ({ ...setting, personal: false }))]),
  );
  const allSettings = configFiles({ ...configurableOf(program), settings: shared }).get(ALL_SETTINGS)?.file;
  const files = new Map([...program.generated, ...itemManifests(program, [])]);
  files.set(HELP_TABLE, helpFile(program));
  const texts = new Map([...files].flatMap(([path, file]) => (isText(file) ? [[path, textOf(file)]] : [])));
  if (allSettings) texts.set(ALL_SETTINGS, textOf(allSettings).replace(/^(#.*\n)+\n/, ''));
  for (const { code } of program.modules) {
    if (!program.files.has(`${code}/config.yaml`))
      texts.set(`${code}/config.yaml`, `${settingsText(settingsOf(code, program))}\n`);
  }
  return texts;
}

/** Takes the paths of files that the export lacks out of the tables. An item gets its skill's name, since that may be installed too. */
function withoutAbsentPaths(
  texts: Map<string, string>,
  { items, files }: Program,
  { skills }: ExportLayout,
): Map<string, string> {
  const held = new Set(skills.flatMap(({ reached }) => [...reached.keys()]));
  const names = new Map(
    items.flatMap(({ item }) => (commandOf(item) ? [[item.path, `skill:${exportedName(item)}`]] : [])),
  );
  const cleared = (table: string): string =>
    table.replace(/(?:\{project-root\}\/)?_bmad\/([^",\n]+)/g, (whole, path: string) =>
      files.has(path) && !held.has(path) ? (names.get(path) ?? '') : whole,
    );
  return new Map(Array.from(texts, ([path, text]) => [path, path.endsWith('.csv') ? cleared(text) : text]));
}

/** The note that tells the model how to read the folder. A skill that was already self-contained gets none. */
function noteFor(skill: SkillLayout, annexed: FileMap, gainsRoot: boolean, { program, layout }: Material): string {
  const { module, item, annex, reached, siblings } = skill;
  const hasAnnex = annexed.size > 0 || item.kind !== 'skill';
  if (!hasAnnex && siblings.size === 0 && !gainsRoot) return '';
  const embedded = program.items.filter(({ item: { path } }) => reached.has(path) && !layout.addresses.has(path));
  const called = program.references.filter(
    ({ from, mention }) =>
      embedded.length > 0 && reached.has(from) && /^(skill|item):/.test(mention?.means ?? mention?.text ?? ''),
  );
  const settings = `${module.code}/config.yaml`;
  const isSharing = annex === layout.shared;
  const isInPlugin = annex.folder === BMAD;
  return renderNote({
    hasAnnex,
    isInPlugin,
    // A plain skill may have good reasons to write elsewhere, as in a temporary folder.
    namesProject: module.form !== 'plain' || item.kind !== 'skill',
    annex: isSharing ? `${SKILL_ROOT}/${pathFrom(skill.folder, annex.folder)}/` : `${BUNDLED}/`,
    isBmad: hasAnnex && module.form !== 'plain',
    settings: annexed.has(settings) && promptPath(settings),
    embedded: !isInPlugin && [...annexed.keys()].some(isSkillEntry) && EMBEDDED_ENTRY,
    siblings: needsOf(skill),
    skills: embedded.flatMap(({ item: other }) => {
      const name = commandOf(other);
      const isCalled = name && (other.kind === 'skill' || called.some(({ to }) => to === other.path));
      return isCalled ? { name, path: promptPath(other.path) } : [];
    }),
  });
}

/** The names of the skills that a skill needs beside it: those that it refers to, and the one that holds its annex. */
function needsOf({ siblings, annex, name }: SkillLayout): string[] {
  const holder = nameOf(folderOf(annex.folder));
  return sortedUnique([
    ...Array.from(siblings, ({ item }) => exportedName(item)),
    ...(holder && holder !== name ? [holder] : []),
  ]);
}

/** A launcher, with the frontmatter of the subagent or command that it starts. */
function launcherOf(item: Item, name: string, file: File | undefined): string {
  const launcher = launcherFile(name, item, file);
  const inherited = inheritedFields(item, file);
  const { fields, body } = promptIn(launcher);
  const description = inherited.description || fields.description;
  const merged = promptFile({ ...fields, ...inherited, name, description }, body);
  return textOf(Object.keys(inherited).length > 0 ? merged : launcher).replace(ROOT_NOTE, '');
}

/** The licence of each module that has files in an annex, by path below `_bmad`. */
const licencesFor = (paths: Iterable<string>, { files }: Program): [string, File][] =>
  [...paths].flatMap((path) => {
    const { code, license } = files.get(path)?.module ?? {};
    return license ? [[`${code}/LICENSE`, license]] : [];
  });

const mayChange = (path: string, file: File, { files }: Program): boolean =>
  isInstruction(path, files.get(path)?.module) && isText(file);

/** Looks a path up in each list of places in turn. */
const firstOf =
  (...lists: FilePlaces[]) =>
  (path: string): string | undefined =>
    lists.find((places) => places.has(path))?.get(path);

/** The files at `places`, in which each path that would break there has become a path into `_bmad`. */
function prepared(
  places: FilePlaces,
  annex: Annex,
  lookIn: FilePlaces[],
  isEmbedded: boolean,
  material: Material,
): FileMap {
  const { program, installed, promptAt } = material;
  const placeOf = (path: string): string => firstOf(...lookIn)(path) ?? joinPath(annex.folder, path);
  return new Map(
    [...places.keys()].flatMap((path) => {
      const file = installed.get(path);
      const text = file && mayChange(path, file, program) && promptAt(path, textOf(file), placeOf, isEmbedded);
      return file ? [[path, text ? textFile(text, file.executable) : file]] : [];
    }),
  );
}

/** An annex's files, with the settings, the licences, and the generated files that it or its skills' files name. */
function annexFiles(annex: Annex, users: Map<SkillLayout, FileMap>, material: Material): FileMap {
  const { program, generated, layout } = material;
  const files = prepared(annex.places, annex, [withFolders(annex.places), layout.addresses], true, material);
  const launched = [...users.keys()].flatMap(({ item, own }) => (item.kind === 'skill' ? [] : [...own.keys()]));
  const held = [...files.keys(), ...launched];
  const modules = [
    ...[...users.keys()].flatMap(({ module }) => (held.length > 0 ? module : [])),
    ...held.flatMap((path) => (isCode(path) && program.files.get(path)?.module) || []),
  ];
  const settings = modules.flatMap(({ form, code }) => (form === 'plain' ? [] : `${code}/config.yaml`));
  const prompts = [files, ...users.values()].flatMap((each) =>
    [...each].filter((entry) => mayChange(...entry, program)),
  );
  const texts = new Map([
    ...prompts.map(([path, file]): [string, string] => [path, textOf(file)]),
    ...[...generated].filter(([path]) => settings.includes(path)),
  ]);
  addGenerated(texts, generated);
  for (const [path, text] of texts) if (generated.has(path)) files.set(path, textFile(text));
  return new Map([...files, ...licencesFor(held, program)]);
}

/** The places of an annex's files, those that `annexFiles` has added included. */
const allPlaces = ({ folder, places }: Annex, files: FileMap): FilePlaces =>
  new Map(Array.from(files.keys(), (path) => [path, places.get(path) ?? `${folder}/${path}`]));

/** The files by place, with their paths into `_bmad` rewritten. */
const placed = (
  files: FileMap,
  places: FilePlaces,
  repoint: (text: string) => string,
  program: Program,
): [string, File][] =>
  Array.from(files, ([path, file]) => [
    places.get(path) ?? path,
    mayChange(path, file, program) ? rewritten(path, file, repoint) : file,
  ]);

function skillOf(skill: SkillLayout, ownFiles: FileMap, annexed: FileMap, material: Material): StandaloneSkill {
  const { program, layout } = material;
  const { module, item, name, folder, own, annex, addresses, reached } = skill;
  const isSharing = annex === layout.shared;
  const annexPlaces = allPlaces(annex, annexed);
  const inAnnex = withFolders(annexPlaces);
  const repointing = (start: string, ...lookIn: FilePlaces[]): ((text: string) => string) =>
    repointer((path) => {
      const place = firstOf(...lookIn)(path);
      return place && (isWithin(place, folder) ? joinPath(start, relativeTo(place, folder)) : pathFrom(folder, place));
    }, AT_SKILL);
  const fromOwn = [addresses, layout.addresses, inAnnex, ...(item.kind === 'skill' ? [] : [withFolders(own)])];
  // A sibling opens a workflow's files without starting its skill, so their paths must hold from any skill's folder.
  const isOpened =
    item.kind !== 'skill' && layout.skills.some(({ siblings }) => [...siblings].some((each) => each.item === item));
  const start = isOpened ? `../${name}` : '';

  const file = ownFiles.get(item.path);
  const text = item.kind === 'skill' && file ? textOf(file) : launcherOf(item, name, file);
  const placedOwn = placed(ownFiles, own, repointing(start, ...fromOwn), program);
  const namesRoot = (each: File | undefined): boolean => each?.bytes.includes(SKILL_ROOT) ?? false;
  const gainsRoot =
    placedOwn.some(([, each]) => namesRoot(each)) &&
    ![...own.keys()].some((path) => namesRoot(material.installed.get(path)));
  const note = noteFor(skill, annexed, gainsRoot, material);
  const entry = entryFile(repointing('', ...fromOwn)(note ? `${text.trimEnd()}\n\n${note}` : text), name);
  const files = new Map([
    ...(isSharing ? [] : placed(annexed, annexPlaces, repointing(start, inAnnex, layout.addresses), program)),
    ...placedOwn,
  ]).set(`${folder}/${ENTRY}`, entry);
  return {
    module,
    item,
    name,
    files: new Map(Array.from(files, ([place, each]) => [relativeTo(place, folder), each])),
    held: [...reached.keys()],
    needs: needsOf(skill),
    isSharing,
  };
}

/** In a plugin's `_bmad`, a file may be read by a subagent or a command, which has no skill's folder. */
const AT_PLUGIN: Anchor = { forModel: AGENT_PLUGIN, forShell: AGENT_PLUGIN, bare: AGENT_PLUGIN };

export interface ExportChoices {
  items: LinkedItem[];
  /** The answers that were given for this export. */
  answers: Answers;
  readers: Readers;
  sharing: Sharing;
}

export function standaloneSkills(whole: Program, choices: ExportChoices, report: Diagnostic[]): StandaloneSkills {
  const { items, answers, readers, sharing } = choices;
  const program = { ...programFor(whole, readers), settings: exportedSettings(whole, answers, {}, report) };
  const installed = moduleFiles(program, readers);
  const layout = exportLayout(program, installed, items, sharing);
  const material = {
    program,
    installed,
    layout,
    generated: withoutAbsentPaths(generatedTexts(program), program, layout),
    promptAt: promptMaker(program, installed),
  };
  const ownFilesOf = memoize(({ own, annex, addresses }: SkillLayout) =>
    prepared(own, annex, [addresses, layout.addresses, annex.places], false, material),
  );
  const annexFilesOf = memoize((annex: Annex) => {
    const users = layout.skills.filter((skill) => skill.annex === annex);
    return annexFiles(annex, new Map(users.map((skill) => [skill, ownFilesOf(skill)])), material);
  });
  const skills = layout.skills.map((skill) => skillOf(skill, ownFilesOf(skill), annexFilesOf(skill.annex), material));

  const inShared = allPlaces(layout.shared, annexFilesOf(layout.shared));
  const placeOf = firstOf(withFolders(inShared), layout.addresses);
  // Every skill's folder lies beside the holder's, so these paths hold for whichever skill reads the file.
  const fromAnySkill = (path: string): string | undefined => placeOf(path)?.replace(/^skills\//, '../');
  const repoint = sharing.parts ? repointer(placeOf, AT_PLUGIN) : repointer(fromAnySkill, AT_SKILL);
  const shared = new Map(placed(annexFilesOf(layout.shared), inShared, repoint, program));
  return { skills, shared, addresses: layout.addresses };
}
