import { type Location, locate } from '../support/base/diagnostics.ts';
import { sha256 } from '../support/base/files.ts';
import { ancestorsOf, folderOf, isInside, nameOf, relativeTo } from '../support/base/paths.ts';
import { oneLine, slug } from '../support/base/text.ts';
import { OVERRIDES } from './layout.ts';
import type { Agent, Item, MenuItem, Module, Persona, RosterEntry, Route, Task, Variable } from './module.ts';
import type { LinkedItem } from './program.ts';
import { LONGEST } from './skill-rules.ts';

/** Upstream's launcher names, such as `bmad-agent-bmm-pm`, kept within the rules for skill names. */
export function launcherName(kind: Item['kind'], code: string, name: string): string {
  const parts = ['bmad', kind === 'agent' ? 'agent' : '', code === 'core' ? '' : code, name];
  const full = slug(parts.join('-'));
  if (full.length <= LONGEST.name && slug(name) !== '') return full;
  return slug(`${full.slice(0, LONGEST.name - 9)}-${sha256(`${code}/${name}`).slice(0, 8)}`);
}

/** The name a coding tool knows the item by, if it is offered there. */
export function commandOf(item: Item): string | undefined {
  if (item.kind === 'team') return undefined;
  return item.kind === 'skill' ? item.name : item.launcher;
}

/** The folder that ships whole with the item, because its files find each other in ways we cannot see. */
export function wholeFolderOf(item: Item): string | undefined {
  if (item.kind === 'skill') return folderOf(item.path);
  return item.kind === 'workflow' ? item.folder : undefined;
}

/** Whether a roster entry means this skill. A roster may give the whole name, or only the part after `-agent-`. */
export const isListedAs = (name: string, { code }: RosterEntry): boolean =>
  name === code || name.endsWith(`-agent-${code}`);

export const personaOf = (item: Item): Persona | undefined =>
  item.kind === 'agent' || item.kind === 'skill' ? item.persona : undefined;

/** The file that holds an item's menu. For a skill that is the customize.toml beside its SKILL.md. */
export const menuFileOf = (item: Item): string =>
  item.kind === 'skill' ? `${folderOf(item.path)}/customize.toml` : item.path;

/** A menu with its multi items opened up. */
export const routesOf = (menu: MenuItem[]): Route[] => menu.flatMap((item) => item.routes ?? [item]);

export const BLANK_PERSONA: Persona = {
  displayName: '',
  title: '',
  icon: '',
  capabilities: '',
  role: '',
  identity: '',
  communicationStyle: '',
  principles: [],
};

export function locateInModule(module: Module, path: string, line?: number, text?: string): Location {
  const entry = module.files.get(path);
  return entry ? locate(entry, line, text) : { file: path };
}

export const locateInDescriptor = (module: Module, line?: number): Location | undefined =>
  module.descriptor && locate(module.descriptor, line);

export const locateVariable = (module: Module, { askedIn, line }: Variable): Location | undefined =>
  askedIn ? locateInModule(module, askedIn, line) : locateInDescriptor(module, line);

/** Where a user changes a compiled agent, relative to `_bmad`. */
export const overridePath = (code: string, name: string): string => `${OVERRIDES}/${code}-${name}.customize.yaml`;

/** The agents that a team's member stands for: its own module's first, and all of them for `*`. */
export function membersNamed(name: string, team: Module, modules: Module[]): LinkedItem[] {
  const agentsOf = (module: Module): LinkedItem[] =>
    module.items.filter((item) => personaOf(item)).map((item) => ({ module, item }));
  if (name === '*') return agentsOf(team);
  return [team, ...modules]
    .flatMap(agentsOf)
    .filter(({ item }) => item.name === name)
    .slice(0, 1);
}

const PARTY_WORKFLOW = 'core/workflows/party-mode/workflow.md';

/** What a compiled agent's party mode item runs, in whichever form the chosen core has it. */
export const partyModeOf = (items: LinkedItem[]): Item | undefined =>
  (
    items.find(({ item }) => item.path === PARTY_WORKFLOW) ??
    items.find(({ item }) => commandOf(item) === 'bmad-party-mode')
  )?.item;

export const itemsOf = (modules: Module[]): LinkedItem[] =>
  modules.flatMap((module) => module.items.map((item) => ({ module, item })));

export const isSubagent = (item: Item): item is Agent & { form: 'subagent' } =>
  item.kind === 'agent' && item.form === 'subagent';

export const asksQuestions = (item: Item): item is Agent & { questions: Variable[] } =>
  item.kind === 'agent' && item.questions !== undefined;

export const isCommand = (item: Item): item is Task & { form: 'command' } =>
  item.kind === 'task' && item.form === 'command';

/** The v7 module that holds the shared scripts, and so takes the place of a core. */
export const isHub = ({ form, files }: Module): boolean =>
  form === 'bmod' && [...files.keys()].some((path) => isInside(path, 'scripts'));

/** Whether a module cannot work without a core. */
export const needsCore = ({ form, dependencies }: Module): boolean =>
  form === undefined || dependencies.some(({ code }) => code === 'core');

export const isShim = (item: Item): boolean => item.kind === 'skill' && item.shim;

/** The names that an item had before its author renamed it. */
export const earlierNamesOf = ({ module, item }: LinkedItem): string[] =>
  Object.entries(module.formerNames?.items ?? {}).flatMap(([from, to]) => (to === item.name ? from : []));

/** Whether a user meant this item by `name` before its author renamed it. */
export function wasNamed(linked: LinkedItem, name: string): boolean {
  const {
    module: { code },
    item: { kind },
  } = linked;
  return earlierNamesOf(linked).some((earlier) =>
    [earlier, `${code}:${earlier}`, kind !== 'skill' && launcherName(kind, code, earlier)].includes(name),
  );
}

export const isNamed = ({ module, item }: LinkedItem, name: string): boolean =>
  [item.name, `${module.code}:${item.name}`, commandOf(item), item.path].includes(name) ||
  wasNamed({ module, item }, name);

/** The names that select a rule: its own, and those of its file and folders. `path` is relative to its module. */
export const ruleNames = (name: string, path: string): string[] => [name, path, ...ancestorsOf(path)];

/** All that `--skill` and `--exclude` can name. A rule stands in the list as a task under each of its names. */
export function selectableOf(modules: Module[]): LinkedItem[] {
  const rules = modules.flatMap((module) =>
    (module.components ?? []).flatMap(({ kind, name: ruleName, path }) =>
      (kind === 'rule' ? ruleNames(ruleName, relativeTo(path, module.code)) : []).map(
        (name): LinkedItem => ({
          module,
          item: { kind: 'task', form: 'task', name, displayName: name, description: '', path },
        }),
      ),
    ),
  );
  return [...itemsOf(modules), ...rules];
}

export const isSkillEntry = (path: string): boolean => nameOf(path).toLowerCase() === 'skill.md';

/** Every name and description, as a tool lists them for its model at the start of a session. */
export const listingOf = (items: LinkedItem[]): string =>
  items.flatMap(({ item }) => (commandOf(item) ? `${commandOf(item)}: ${oneLine(item.description)}\n` : [])).join('');
