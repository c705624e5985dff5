// What the compiler hands to a project. It is plain data, so the store can keep it, and `project/` sees nothing else.

import type { Diagnostic } from '../support/base/diagnostics.ts';
import type { File } from '../support/base/files.ts';
import type { Module } from './module.ts';
import type { Output } from './output.ts';
import type { Answers, Patch, Program } from './program.ts';
import type { CompileRequest, Pin } from './request.ts';
import type { InstallResult } from './results.ts';
import type { Spec } from './spec.ts';
import type { LockedPlugins } from './stored/plugin-lock.ts';
import type { Target } from './target.ts';

export interface BuiltSource extends Pin {
  spec: Spec;
  trust?: string[];
  /** The method plugins that are taken from it. */
  plugins: string[];
  hasOtherPlugins: boolean;
  /** The items that the project selected or excluded, by their installed names. */
  select?: string[];
  exclude?: string[];
  /** The same items as the manifest spells them, by their authors' names. */
  declared: { skills?: string[]; exclude?: string[] };
  /** The modules that an entry of the manifest gets without listing any. */
  implied: string[];
  /** True if the request names this source directly, and not through a module's name or a dependency. */
  isNamed: boolean;
  /** Whether the request said which version to fetch. */
  wasPinned: boolean;
}

/** What the approval of one module covers. */
export interface ApprovalScope {
  /** The codes of the module and of all that it depends on. */
  codes: string[];
  hash: string;
  /** With `hasFormerApprovals`: the approval's hash as locks of version 2 computed it. */
  formerHash?: string;
}

export interface BuiltModule extends Pick<Module, 'code' | 'version' | 'form' | 'notes' | 'formerNames'> {
  source: BuiltSource;
  /** Whether it is only there because another module needs it. */
  isIndirect: boolean;
  needsCore: boolean;
  integrity: string;
  /** The module's integrity as locks of versions 1 and 2 computed it, if it may have to be compared with one. */
  formerIntegrities?: string[];
  /** Present if the request has its powers on. */
  approval?: ApprovalScope;
  renamed?: Record<string, string>;
  patches: Patch[];
}

/** An item as BMAD's manifests list it. */
export interface ListedItem {
  name: string;
  module: string;
  /** The item's entry file, relative to the project. */
  path: string;
}

/** The files on this machine that a compile's sources consist of. Each key is the `pathKey` of a real path. */
export interface Inputs {
  /** The sources themselves. */
  roots: string[];
  /** The label for messages of each file that the output is made from. */
  used: Map<string, string>;
  /** The label of every file in the sources. */
  all: Map<string, string>;
}

/** What the config files are made from, besides the settings. */
export interface Configurable {
  /** The modules, without their items and file contents. */
  modules: Module[];
  /** By code: the table of each agent in config.toml. */
  agents: Record<string, Record<string, string>>;
  /** The codes of the modules that bring a config.yaml of their own. */
  withOwnConfig: string[];
  usesToml: boolean;
  /** Whether an agent or a plugin has answers written into its text, so that other answers need another compile. */
  hasAnswersInText: boolean;
}

/** A build without what differs from project to project: the settings, the config files and the lists of files. */
export interface SharedBuild extends Omit<Build, 'settings' | 'extras'> {
  configurable: Configurable;
  /**
   * A hash of the parts of the settings that this build depends on. Other answers with the same hash can reuse the
   * build.
   */
  settingsHash: string;
  /** Whether a source was named and gave nothing, so that the lock will not have it. */
  hasUnusedSources: boolean;
}

export interface Build {
  output: Output;
  /** The sources that supply a module or a plugin. */
  sources: BuiltSource[];
  /** In link order. */
  modules: BuiltModule[];
  /** By name: the codes of the modules that an index gave for it. */
  lookedUp: Record<string, string[]>;
  settings: Program['settings'];
  extras?: Answers;
  shims?: boolean;
  plugins?: LockedPlugins;
  /** By old name: the new name of each item that its author renamed. */
  successors: Program['successors'];
  /** By former path below `_bmad`: the present path of each file or folder that is named after a renamed item. */
  movedPaths: Map<string, string>;
  /** By name: whether each skill has a `customize.toml`. */
  customizable: Map<string, boolean>;
  items: ListedItem[];
  commands: InstallResult['commands'];
  descriptionCharacters: number;
  rules: InstallResult['rules'];
  /** What messages call each file on this machine that the output is made from, as in `Inputs`. */
  inputs: Inputs['used'];
  diagnostics: Diagnostic[];
}

export type BuildRequest = CompileRequest & Target;

/** A build that has just been compiled, with what the cache has to know about it. */
export interface CompiledBuild {
  shared: SharedBuild;
  /** True if the same request gives the same result, as long as the refs of its unpinned git sources have not moved. */
  isRepeatable: boolean;
  /** The sources that are on this machine. */
  folders: string[];
  hasLocalPlugins: boolean;
  /** The files of the modules that come from packages and repositories. */
  remoteFiles: File[];
}
