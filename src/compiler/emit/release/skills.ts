// A repository of self-contained skills, as `skills add` and bmad-method's installer take one.

import type { Compilation } from '../../../model/compilation.ts';
import { programFor } from '../../../model/conditions.ts';
import { HELP_COLUMNS } from '../../../model/help.ts';
import { commandOf, isNamed, isSubagent, launcherName, personaOf } from '../../../model/items.ts';
import type { Module, Variable } from '../../../model/module.ts';
import type { Answers, LinkedItem, Program } from '../../../model/program.ts';
import { skillName } from '../../../model/skill-rules.ts';
import { append, unique, unlessEmpty } from '../../../support/base/collections.ts';
import { type Diagnostic, fail, problem } from '../../../support/base/diagnostics.ts';
import { type File, type FileMap, textFile } from '../../../support/base/files.ts';
import { oneLine, shortList } from '../../../support/base/text.ts';
import { csvFile } from '../../../support/syntax/csv-write.ts';
import { promptFile } from '../../../support/syntax/frontmatter.ts';
import { yamlText } from '../../../support/syntax/yaml-write.ts';
import { MARKETPLACE } from '../../read/formats/plugins.ts';
import { type Contribution, contributedBy, type Emitted, inFolder, joinFiles } from '../files.ts';
import { helpRows } from '../project/help.ts';
import { skillNotices } from '../standalone/notices.ts';
import {
  type ExportChoices,
  type StandaloneSkill,
  type StandaloneSkills,
  standaloneSkills,
} from '../standalone/skill.ts';
import { limitsTools } from '../tools/limits.ts';
import { leadOf, listingOf, marketplaceEntry, marketplaceFile, namingNotices, paperwork } from './listing.ts';

/**
 * The items of the root modules that a user can start, or with `only`, those that it names. A real skill replaces a
 * launcher of the same name.
 */
export function offeredItems({ program: { items }, rootModules, only }: Compilation): LinkedItem[] {
  const skills = new Set(items.flatMap(({ item }) => (item.kind === 'skill' ? item.name : [])));
  const named = items.filter((linked) => only?.some((name) => isNamed(linked, name)));
  // A team is no skill, and stands for its members.
  const isPicked = (linked: LinkedItem): boolean =>
    !only?.length || named.some(({ item }) => item === linked.item || (item.kind === 'team' && personaOf(linked.item)));
  return items.filter(isPicked).filter(({ module, item }) => {
    const name = commandOf(item);
    return name && (item.kind === 'skill' || !skills.has(name)) && rootModules.some(({ code }) => code === module.code);
  });
}

export function exportedSkills(program: Program, choices: ExportChoices, report: Diagnostic[]): StandaloneSkills {
  const exported = standaloneSkills(program, choices, report);
  append(report, skillNotices(exported.skills, programFor(program, choices.readers)));
  return exported;
}

/** A skill with its module's licence, unless it has one of its own. A launcher has that among its bundled files. */
function withLicence(skill: StandaloneSkill): StandaloneSkill {
  const { module, item, files } = skill;
  const hasOwn = item.kind !== 'skill' || [...files.keys()].some((path) => /^licen[cs]e[^/]*$/i.test(path));
  return hasOwn || !module.license ? skill : { ...skill, files: new Map(files).set('LICENSE', module.license) };
}

export const inSkillsFolder = (skills: StandaloneSkill[]): Contribution[] =>
  skills.flatMap(({ name, item, files }) => contributedBy(item.path, inFolder(`skills/${name}`, files)));

/** A question as a `module.yaml` asks it. */
function questionOf(variable: Variable): object {
  const { prompt, default: usual, result, choices, multiple, required, regex, example, personal } = variable;
  const select = choices && { [multiple ? 'multi-select' : 'single-select']: choices };
  const scope = personal ? 'user' : undefined;
  return { prompt, default: usual, result, scope, ...select, required: required || undefined, regex, example };
}

/** The modules' renames, under the names that the items have as skills. */
function renamesOf(rootModules: Module[], skills: StandaloneSkill[]): object | undefined {
  const items = skills.flatMap(({ module, item, name }) =>
    Object.entries(module.formerNames?.items ?? {})
      .filter(([, present]) => present === item.name)
      .map(([former]) => [item.kind === 'skill' ? former : launcherName(item.kind, module.code, former), name]),
  );
  const questions = rootModules.flatMap(({ code, formerNames }) =>
    code === 'core' ? [] : Object.entries(formerNames?.questions ?? {}),
  );
  if (items.length + questions.length === 0) return undefined;
  return { items: unlessEmpty(Object.fromEntries(items)), questions: unlessEmpty(Object.fromEntries(questions)) };
}

/**
 * One module.yaml for all exported modules, so that the installer asks their questions and party mode knows their
 * agents.
 */
function descriptorFile(compilation: Compilation, skills: StandaloneSkill[]): File {
  const { rootModules } = compilation;
  const lead = leadOf(compilation);
  const { description, version } = listingOf(compilation);
  const variables = rootModules.flatMap(({ code, variables }) => (code === 'core' ? [] : variables));
  const agents = skills.flatMap(({ name: code, item }) => {
    const persona = isSubagent(item) ? undefined : personaOf(item);
    if (!persona) return [];
    return {
      code,
      name: persona.displayName,
      title: persona.title,
      icon: persona.icon,
      description: oneLine(persona.identity || persona.role),
    };
  });
  return textFile(
    yamlText({
      code: lead.code,
      name: lead.name || lead.code,
      description,
      module_version: version,
      ...Object.fromEntries(variables.map((variable) => [variable.key, questionOf(variable)])),
      directories: unlessEmpty(rootModules.flatMap(({ directories }) => directories)),
      agents: unlessEmpty(agents),
      renamed: renamesOf(rootModules, skills),
    }),
  );
}

/** The authors' rows, and one for each skill that has none. */
function helpFile(program: Program, lead: Module, rootModules: Module[], skills: StandaloneSkill[]): File {
  const names = new Set(skills.map(({ name }) => name));
  const written = helpRows({ ...program, modules: rootModules }).filter(
    ({ skill }) => skill === '_meta' || names.has(skill ?? ''),
  );
  const described = new Set(written.map(({ skill }) => skill));
  const added = skills
    .filter(({ name }) => !described.has(name))
    .map(({ name, item }) => ({
      module: written[0]?.module || lead.name || lead.code,
      skill: name,
      'display-name': personaOf(item)?.title || item.name,
      description: oneLine(item.description),
      phase: 'anytime',
      required: 'false',
    }));
  return csvFile(HELP_COLUMNS.skills, [...written, ...added], { sparing: true });
}

/** Warns of the parts of these modules that cannot be exported as skills. */
function lossNotices(rootModules: Module[], skills: StandaloneSkill[]): Diagnostic[] {
  const limited = skills.filter(
    ({ module, item }) => isSubagent(item) && limitsTools(module.files.get(item.path)?.file),
  );
  const lost = [
    ...rootModules.flatMap(({ code, components = [] }) =>
      unique(components.map(({ kind }) => `the ${kind}s of ${code}`)),
    ),
    ...limited.map(({ name }) => `the list of tools of ${name}`),
  ];
  const hint = 'A plugin can: frostpack pack --format plugin';
  return lost.length > 0
    ? [problem('EXPORT_NOTICE', `A folder of skills cannot hold ${shortList(lost)}.`, { hint })]
    : [];
}

/** The name of the skill that holds what the other skills share. */
export const holderName = (compilation: Compilation): string => skillName(`${leadOf(compilation).code}-shared-files`);

/** Installers only copy a folder that has a SKILL.md. */
const holderEntry = (name: string, { code }: Module): File =>
  promptFile(
    { name, description: `Holds files for the other skills of ${code}. Not a task.` },
    '\nThere is nothing to do here. The skills beside this one read and run the files in `bundled/`.\n',
  );

/** `answers` are those given for this export. */
export function skillsRepository(compilation: Compilation, answers: Answers): Emitted {
  const { program, rootModules } = compilation;
  const lead = leadOf(compilation);
  const diagnostics = namingNotices(compilation);
  const holder = holderName(compilation);
  // Any tool may load these skills, so no condition holds for them.
  const choices = { items: offeredItems(compilation), answers, readers: [], sharing: { holder } };
  const exported = exportedSkills(program, choices, diagnostics);
  const skills = exported.skills.map(withLicence);
  const shared =
    exported.shared.size > 0
      ? new Map(exported.shared).set(`skills/${holder}/SKILL.md`, holderEntry(holder, lead))
      : undefined;
  if (skills.length === 0)
    fail('NO_MODULE', `The module "${lead.code}" has nothing that could be a skill.`, {
      hint: 'Add an agent, a workflow or a skill.',
    });
  diagnostics.push(...lossNotices(rootModules, skills));
  const names = [...skills.map(({ name }) => name), ...(shared ? [holder] : [])];
  const entry = { source: './', skills: names.map((name) => `./skills/${name}`) };
  const own: FileMap = new Map([
    // The installer looks for these two in the folder that holds the skills.
    ['skills/module.yaml', descriptorFile(compilation, skills)],
    ['skills/module-help.csv', helpFile(program, lead, rootModules, skills)],
    [MARKETPLACE, marketplaceFile(compilation, [marketplaceEntry(compilation, entry)])],
    ...paperwork(compilation, skills, { isPlugin: false }, diagnostics),
  ]);
  return {
    files: joinFiles([
      ...inSkillsFolder(skills),
      ...contributedBy('The shared files', shared ?? []),
      ...contributedBy('The listing', own),
    ]),
    diagnostics,
  };
}
