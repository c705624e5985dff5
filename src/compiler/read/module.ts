import * as v from 'valibot';
import type { ModuleReading } from '../../model/compilation.ts';
import { installedPathIn, isModuleCode } from '../../model/layout.ts';
import type { Mention, Module, ModuleData, ModuleFile, RosterEntry } from '../../model/module.ts';
import { append } from '../../support/base/collections.ts';
import { type Diagnostic, isError, locate, problem, type SourceFile } from '../../support/base/diagnostics.ts';
import { textOf } from '../../support/base/files.ts';
import { ancestorsOf, folderOf, isLicence, isWithin, joinPath, nameOf, relativeTo } from '../../support/base/paths.ts';
import { type SourceTree, withFiles } from '../../support/base/source-tree.ts';
import { slug } from '../../support/base/text.ts';
import { decode, decodedText } from '../../support/syntax/decode.ts';
import { textAt } from '../../support/syntax/schema.ts';
import { parseToml } from '../../support/syntax/toml.ts';
import { findKeys, parseYaml, peekYaml } from '../../support/syntax/yaml.ts';
import { licenceFileOf, nearestFile, readAbout } from './about.ts';
import { describeBmod, readBmodExtras, withBmodFiles } from './bmod.ts';
import { type Description, describeModule, describeV4 } from './descriptor.ts';
import { applyDirectives } from './directives/directives.ts';
import type { Draft, FoundItem } from './draft.ts';
import { missedExclusions } from './excluded.ts';
import type { Faults } from './fields.ts';
import { type Member, membersOf, pathMapper, readFiles, shippingRule } from './files.ts';
import { formerFiles } from './former.ts';
import { readHelp } from './help.ts';
import { agentVariables } from './items/agent-questions.ts';
import { readItems, readPlainItems } from './items/items.ts';
import { findComponents } from './locate/components.ts';
import { isHidden } from './locate/content-paths.ts';
import { hasV4Agents } from './locate/described.ts';
import { manifestFaults } from './locate/manifest-faults.ts';
import { isInternal, type SourceIndex, skillNameAt, withoutMirrors } from './locate/plain.ts';
import { type ModuleRoot, mainManifests } from './locate/root.ts';
import { importMentions } from './mentions/imports.ts';
import { namedFileMentions } from './mentions/named-files.ts';
import { scanMentions } from './mentions/scan.ts';
import { repointPluginRoot } from './mounted.ts';
import { convertedFiles, declaredBy } from './package.ts';
import { formerNamesOf } from './renamed.ts';
import { findSupportFiles } from './support-files.ts';
import { versionMismatches, versionPlaces } from './versions.ts';

function describe(path: string, input: SourceFile, faults: Faults): Description {
  const { report } = faults;
  const name = nameOf(path);
  const document = name === 'bmod.toml' ? parseToml(input, report) : parseYaml(input, report);
  if (!document) return { code: textAt(peekYaml(textOf(input.file)), 'code') || undefined };
  if (name === 'bmod.toml') return describeBmod(document, faults);
  const isV4 = !name.startsWith('module.') && !name.startsWith('install-');
  const described = isV4 ? describeV4(document, name === 'core-config.yaml', faults) : describeModule(document, faults);
  return { ...described, data: document.data };
}

function packageVersion(tree: SourceTree, folder: string): string | undefined {
  const file = nearestFile(tree, folder, ['package.json']);
  const parsed = v.safeParse(
    v.pipe(v.string(), v.parseJson(), v.object({ version: v.string() })),
    file && decodedText(file),
  );
  return parsed.success ? parsed.output.version : undefined;
}

/** Where each file is installed: in the module's folder, unless it is an item's source or an agent's memory. */
function place(draft: Draft, found: FoundItem[], members: Member[]): Map<string, ModuleFile> {
  const entries = new Map(found.map(({ path, item }) => [path, item.path]));
  const sidecars = new Map(
    found.flatMap(({ path, item }) =>
      item.kind === 'agent' && item.sidecar ? [[joinPath(folderOf(path), nameOf(item.sidecar)), item.sidecar]] : [],
    ),
  );
  const mentions = new Map([...scanMentions(draft, found), ...importMentions(draft)]);
  const named = draft.isPlain
    ? namedFileMentions(
        draft,
        members.map(({ path }) => path),
      )
    : undefined;
  const files = new Map<string, ModuleFile>();
  for (const [path, input] of draft.files) {
    const sidecar = sidecars.size > 0 ? ancestorsOf(path).find((folder) => sidecars.has(folder)) : undefined;
    const installed = sidecar
      ? `${sidecars.get(sidecar)}/${relativeTo(path, sidecar)}`
      : (entries.get(path) ?? `${draft.code}/${path}`);
    const taken = files.get(installed);
    if (taken)
      draft.report.push(
        problem('NAME_CLASH', `This file and ${taken.source} would both be installed as ${installed}.`, locate(input)),
      );
    const own = [...(mentions.get(path) ?? []), ...(named?.get(path) ?? [])];
    files.set(installed, { ...input, mentions: own, ...(sidecar && { seeded: true }) });
  }
  return files;
}

/** The help table at the module's top or beside its descriptor, else the one that a setup skill carries. */
function helpFileOf(files: Module['files'], code: string, descriptorFolder: string): [string, ModuleFile] | undefined {
  const isOwn = ([path, { source }]: [string, ModuleFile]): boolean =>
    path === `${code}/module-help.csv` || source === joinPath(descriptorFolder, 'module-help.csv');
  return [...files].find(isOwn) ?? [...files].find(([path]) => path.endsWith('-setup/assets/module-help.csv'));
}

export const BLANK_MODULE: Omit<ModuleData, 'code' | 'name' | 'version'> = {
  description: '',
  defaultSelected: false,
  dependencies: [],
  coreFiles: [],
  variables: [],
  directories: [],
  notes: [],
  usesRootToken: false,
  items: [],
  roster: [],
};

/** The code that a descriptor declares, or else one made from the name of the package or its folder. */
function codeOf(
  tree: SourceTree,
  root: ModuleRoot,
  declared: string | undefined,
  descriptor: SourceFile | undefined,
  report: Diagnostic[],
): string {
  const { code: made, description } = root.fallback;
  // A code that we derive from a name is made valid without an error, since no author chose it.
  const code = declared ?? (isModuleCode(made) ? made : slug(`${made.slice(0, 56)}-package`));
  const line = descriptor && findKeys(textOf(descriptor.file), 'code').find(({ topKey }) => topKey === 'code')?.line;
  const place = descriptor ? locate(descriptor, line) : { file: joinPath(tree.label, root.folder) || '.' };
  if (!isModuleCode(code)) {
    const hint = 'Use letters, digits, - and _. custom, modules, render and scripts are taken.';
    report.push(problem('UNSAFE_PATH', `"${code}" cannot be a module code.`, { ...place, hint }));
    return 'invalid';
  }
  if (!descriptor && !root.plain && description === undefined) {
    const hint = 'Add a module.yaml with a code, a name and a version.';
    report.push(
      problem('READ_LENIENTLY', `There is no module.yaml, so this module is called "${code}", after its folder.`, {
        ...place,
        hint,
      }),
    );
  }
  return code;
}

function itemsIn(draft: Draft, roster: RosterEntry[], index: SourceIndex, root: ModuleRoot): FoundItem[] {
  const pathOf = pathMapper(index.tree, root);
  if (root.plain) {
    const { skills, subagents, commands } = root.plain;
    const places = new Map(Array.from(commands, ([path, place]) => [pathOf(path), place]));
    return readPlainItems(draft, { skills: skills.map(pathOf), subagents: subagents.map(pathOf), commands: places });
  }
  const own = index.skills.filter((skill) => isWithin(skill, root.folder) && !isHidden(pathOf(skill)));
  const offered = new Set(
    withoutMirrors(index, own).filter(
      (skill) => !isInternal(index.tree, skill) || index.wanted.includes(skillNameAt(index.tree, skill)),
    ),
  );
  const declined = new Set(own.filter((skill) => !offered.has(skill)).map(pathOf));
  return readItems(draft, roster, (folder) => !declined.has(folder));
}

/** Reads the help table. If it cannot be read, only the help is lost and the module still installs. */
function helpIn(
  files: Module['files'],
  { code, report, readErrors }: Draft,
  descriptorFolder: string,
): ModuleData['help'] {
  const [path, input] = helpFileOf(files, code, descriptorFolder) ?? [];
  const problems: Diagnostic[] = [];
  const help = path && input ? readHelp(path, input, problems) : undefined;
  if (input && problems.some(isError)) readErrors.push({ source: input.source, diagnostics: problems });
  else append(report, problems);
  return help;
}

/** Whether a plain package's items were written for a project that has a BMAD core. */
function refersToCore(files: Module['files']): boolean {
  const isCores = ({ text, weight }: Mention): boolean =>
    weight !== 'loose' && /^(core\/.|_config\/.|config\.toml$|scripts\/.)/.test(installedPathIn(text) ?? '');
  return [...files.values()].some(({ mentions }) => mentions.some(isCores));
}

/** `roots` are all the modules of the source. */
export function readModule(given: SourceIndex, root: ModuleRoot, roots: ModuleRoot[]): ModuleReading {
  const converted = convertedFiles(given, root);
  const tree = withFiles(given.tree, converted);
  const index = { ...given, tree };
  const manifests = root.descriptor ? [] : mainManifests(root);
  const report = manifests.flatMap(({ diagnostics }) => diagnostics);
  const faults: Faults = { report, readErrors: [] };
  const descriptorFile = root.descriptor === undefined ? undefined : tree.files.get(root.descriptor);
  const descriptor = descriptorFile && decode(joinPath(tree.label, root.descriptor ?? ''), descriptorFile, report);
  const undescribed: Description = root.plain
    ? { form: 'plain' }
    : { usesRootToken: hasV4Agents(tree, root.folder), usesPluginRoot: root.isClaudePlugin };
  const {
    exclude = [],
    include = [],
    renames = [],
    data,
    ...described
  } = descriptor ? describe(root.descriptor ?? '', descriptor, faults) : undescribed;
  const code = codeOf(tree, root, described.code, descriptor, report);

  const facts = { usesRootToken: described.usesRootToken ?? false, exclude };
  const members = membersOf(tree, root, facts.usesRootToken);
  report.push(
    ...missedExclusions(
      exclude,
      members.map(({ path }) => path),
      descriptor?.source,
    ),
  );
  const components = findComponents(index, root);
  const rule = shippingRule(tree, root, { ...facts, include }, components);
  const read = readFiles(tree, root, members, rule, report);
  const pathOf = pathMapper(tree, root);
  for (const [path, input] of converted) if (read.files.has(pathOf(path))) read.files.set(pathOf(path), input);
  const draft: Draft = { code, usesRootToken: facts.usesRootToken, isPlain: root.plain !== undefined, report, ...read };
  applyDirectives(tree, members, draft);
  const mount = pathOf(root.folder);
  if (mount && root.isClaudePlugin)
    repointPluginRoot(
      draft,
      mount,
      components.map(({ path }) => pathOf(path)),
    );

  const bmod = readBmodExtras(root.plain ? { ...draft, files: new Map() } : draft);
  const roster = [...(described.roster ?? []), ...bmod.roster];
  const found = itemsIn(draft, roster, index, root);
  const files = withBmodFiles(place(draft, found, members), bmod, draft);
  const license = licenceFileOf(tree, root.folder);
  if (root.plain && license && ![...files.keys()].some(isLicence))
    files.set(`${code}/LICENSE`, { source: joinPath(tree.label, 'LICENSE'), file: license, mentions: [] });

  const installedPathOf = (path: string): string => `${code}/${pathOf(path)}`;
  const installedComponents = components
    .map((each) => ({ ...each, path: installedPathOf(each.path) }))
    .filter(({ path }) => files.has(path));
  const runsPrograms = installedComponents.some(({ kind }) => kind !== 'rule');
  const asked = agentVariables(
    found.map(({ item }) => item),
    described.variables,
  );
  const declared = root.plain && declaredBy(index, root, roots);
  const core = root.plain && refersToCore(files) ? [{ code: 'core', range: '*', optional: true, line: 1 }] : [];
  const stated = Object.fromEntries(Object.entries(described).filter(([, value]) => value !== undefined));
  const module: Module = {
    ...BLANK_MODULE,
    name: code,
    description: root.fallback.description ?? '',
    version:
      (root.plain && root.fallback.version) || (packageVersion(tree, root.folder) ?? root.fallback.version ?? '0.0.0'),
    ...stated,
    ...(declared && { ...declared, dependencies: [...declared.dependencies, ...core] }),
    code,
    roster,
    variables: [...bmod.variables, ...(described.variables ?? declared?.variables ?? []), ...asked],
    items: [...found.map(({ item }) => item), ...bmod.teams],
    help: root.plain ? undefined : helpIn(files, draft, joinPath(tree.label, folderOf(root.descriptor ?? ''))),
    components: installedComponents.length > 0 ? installedComponents : undefined,
    neededSkills: bmod.needed.length > 0 ? bmod.needed : undefined,
    about: readAbout(tree, root, data),
    descriptor,
    license,
    files,
    omitted: draft.omitted,
    supportFiles: root.plain && runsPrograms ? findSupportFiles(tree, members, rule, code) : undefined,
    formerFiles: () => formerFiles(given, root, members, facts, module),
  };
  module.formerNames = formerNamesOf(renames, module, report);
  const versions = versionPlaces(given.tree, root, roots, module.version);
  append(report, versionMismatches(given.tree, versions, module.version));
  const readErrors = [
    ...manifestFaults(index, root, installedPathOf),
    ...manifests.flatMap((manifest) => manifest.readErrors ?? []),
    ...faults.readErrors,
    ...draft.readErrors,
  ];
  // A plugin named core is not BMAD's core, so its code counts as derived and may be changed.
  const hasMadeCode = !descriptor && (root.isClaudePlugin ? root.plain !== undefined && code === 'core' : true);
  const isOptional = manifests.find((manifest) => manifest.isOptional !== undefined)?.isOptional;
  const aliases = root.formerCodes?.length ? [slug(manifests[0]?.name ?? ''), ...root.formerCodes] : undefined;
  return { module, diagnostics: report, readErrors, hasMadeCode, isOptional, aliases, versions };
}
