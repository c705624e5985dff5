// What each phase of the compiler hands on, and what comes out.

import type { Diagnostic } from '../support/base/diagnostics.ts';
import type { SourceTree } from '../support/base/source-tree.ts';
import type { Catalogue, ConflictOverride, FoundPlugin, Method, PluginConfig, Registry } from './methods.ts';
import type { Module } from './module.ts';
import type { LinkedItem, Program, SettingsInput } from './program.ts';
import type { Pin, Requirements, SourceRequest } from './request.ts';
import type { Spec } from './spec.ts';
import type { LockedPlugins } from './stored/plugin-lock.ts';

export interface Fetched extends Pin {
  tree: SourceTree;
  /** The spec as the lock is to store it, if fetching made it more exact. */
  spec?: Spec;
  /** What the registry says, if this version is deprecated. */
  deprecation?: string;
}

/** A method plugin's folder, not yet parsed. */
export interface PluginSource {
  id: string;
  tree: SourceTree;
  /** The key whose signature on its pack was checked. */
  signer?: string;
}

/** A part of a module that is left out because it cannot be read. */
export interface ReadError {
  /** The path that messages show for it. */
  source: string;
  /** The part of that file that is left out, as the start of a sentence. Absent if all of it is. */
  part?: string;
  /** For an item: what it would have been called, and where its entry file would have been installed. */
  item?: { name: string; path: string };
  diagnostics: Diagnostic[];
}

/** A value in a source that states a module's version. */
export interface VersionPlace {
  /** The file's path in the source, and the keys that lead to the value. */
  path: string;
  keys: (string | number)[];
  version: string;
}

/** The result of reading one module. Its diagnostics are only reported if the module is chosen. */
export interface ModuleReading {
  module: Module;
  diagnostics: Diagnostic[];
  readErrors: ReadError[];
  /** True if the module declares no code and we derived one from a name, which another source may have too. */
  hasMadeCode?: boolean;
  /** Whether it has nothing to give, as when it has just been scaffolded. */
  isEmpty?: boolean;
  /** True for a plugin that its author offers only to those who ask for it. */
  isOptional?: boolean;
  /** For a plugin that was renamed: the code of its present name, and then those of its former names. */
  aliases?: string[];
  versions?: VersionPlace[];
  signer?: string;
}

/** An item that a source holds but its author does not offer by default. */
export interface UnselectedItem {
  name: string;
  /** Where it lies in the source. */
  folder: string;
  /** Whether `--skill` can take it all the same. */
  isAvailable: boolean;
  isRule?: boolean;
  /** The code of the module whose approval brings it. */
  comesWith?: string;
  /** What it is, if its name does not say. */
  remark?: string;
}

/** What one source holds. */
export interface Contents {
  modules: ModuleReading[];
  unselected?: UnselectedItem[];
  /** The codes of the plugins that its marketplace says were removed. */
  removed?: string[];
  plugins: PluginSource[];
  diagnostics: Diagnostic[];
}

export interface LoadedSource extends Fetched, Contents {
  spec: Spec;
  request: SourceRequest;
}

/** A module as one source provides it. */
export interface Candidate extends ModuleReading {
  source: LoadedSource;
  /** The trusted keys that the module keeps from its previous source. */
  trust?: string[];
}

/** The modules and plugins that meet the requirements. */
export interface Resolution {
  /** In link order. */
  chosen: Candidate[];
  /** Modules that the project had, and that v7 modules have taken the place of. */
  superseded: string[];
  /** Plugins that were asked for, and that their marketplace has removed. */
  removed: string[];
  /** The codes of modules that are only present as dependencies. Core is never listed. */
  indirect: string[];
  /** By a dependent's code: the modules that it needs for a skill or as a package, and not by their code. */
  included: Map<string, string[]>;
  plugins: (PluginSource & { source: LoadedSource })[];
  named: LoadedSource[];
  lookedUp: Requirements['lookedUp'];
}

/** The plugins that were found, before their conflicts are resolved. */
export interface Discovery {
  config: PluginConfig;
  found: FoundPlugin[];
  /** Folders that were looked into and hold no plugin. */
  empty: string[];
  diagnostics: Diagnostic[];
}

/** The method plugins of one compile. */
export interface Plugins {
  discovery: Discovery;
  /** The context in which the plugins were resolved. It lets `resolvePlugins` try another set of plugins. */
  surroundings: Surroundings;
  /** The core's table of methods, if it has one. */
  catalogue?: Catalogue;
  registry: PluginResolution;
}

export interface Compilation {
  program: Program;
  resolution: Resolution;
  /** The modules that the request is about, without their dependencies. */
  rootModules: Module[];
  /** The answers that the settings were made from. */
  answers: SettingsInput;
  only?: string[];
  shims?: boolean;
  plugins: Plugins;
  costs?: ItemCost[];
  /** All diagnostics, with their final severity. The caller decides whether errors stop the command. */
  diagnostics: Diagnostic[];
}

/** What plugins are resolved against. */
export interface Surroundings {
  core: Method[];
  coreVersion: string;
  /** The methods of our own core, whose numbers the authors of plugins are likely to have meant. */
  usualCore: () => Method[];
  overrides: ConflictOverride[];
  locked?: LockedPlugins;
}

export interface PluginResolution extends Registry {
  locked?: LockedPlugins;
  /** Diagnostics about the config. Each plugin's own are in its entry. */
  diagnostics: Diagnostic[];
}

export interface Cost {
  tokens: number;
  /** Largest first. */
  files: { path: string; tokens: number }[];
}

export interface ItemCost extends LinkedItem {
  activation: Cost;
  reach: Cost;
}

/** A source that an index lists under a name. */
export interface IndexEntry {
  name: string;
  aliases: string[];
  description: string;
  /** Absent for a plugin that lies in the index itself. */
  source?: string;
  /** The module to take from it. Without this, its default ones. */
  code?: string;
  /** True if the index pins no version, so the newest stable tag is used. */
  followsTags: boolean;
  deprecation?: string;
}
