// What the commands that write give back. These types are public.

import type { Diagnostic } from '../support/base/diagnostics.ts';
import { isLater } from '../support/base/semver.ts';
import type { Difference } from './survey.ts';

export type Action =
  | 'create'
  | 'update'
  | 'remove'
  /** The user's edits and the new version's are both in the file. */
  | 'merge'
  /** The edits conflict: the user's file stays, and the new version is saved beside it. */
  | 'conflict'
  /** The user's edit stays, since nothing else changed. */
  | 'keep'
  /** No longer shipped, but edited, so it stays. */
  | 'leave'
  /** Replaced or removed, after saving a copy. */
  | 'backup';

export interface Change {
  action: Action;
  path: string;
  /**
   * The path of the other version: the backup after `backup`, or the new version after `conflict` and while a conflict
   * is open.
   */
  saved?: string;
  /** With the option `diff`: the hunks of a unified diff from the file as it was to the file as it is written. */
  diff?: string;
}

/** What a command does to agents, workflows, skills and tasks, by name. */
export interface ItemChanges {
  added: string[];
  removed: string[];
  renamed: { from: string; to: string }[];
  changed: string[];
  /** The user's overrides, patches and memory files for items that were removed, renamed or changed. `movedTo` is the new path after a rename. */
  overrides: { path: string; movedTo?: string }[];
}

/** Something that runs, or skips a permission prompt, without the model asking. */
export interface Power {
  /** What it is, such as `hook Stop` or `allowed-tools of deploy`. */
  name: string;
  /** What it runs or allows. */
  command: string;
  /** The installed file that declares it, relative to the project. */
  file: string;
  line: number;
}

/** How a module differs from what was approved. The powers are worded as the lock lists them. */
export interface ApprovalChanges {
  gained: string[];
  lost: string[];
  /** The files that the approval covers and that would be written or removed. */
  files: string[];
}

/** The powers of one module, and whether they are on. */
export interface Executables {
  module: string;
  commands: Power[];
  /**
   * `none` is off until someone approves it, and `forbidden` is off by the project's policy. `changed` is no longer what
   * was approved, so a command that is no dry run stops.
   */
  approval: 'approved' | 'none' | 'changed' | 'forbidden';
  /** Present with `changed`. */
  changes?: ApprovalChanges;
}

/** What one tool tells its model about the project's skills at the start of a session. */
export interface ToolListing {
  tool: string;
  characters: number;
  /** Beyond this many characters, the tool leaves descriptions out. */
  allowance?: number;
  /** The skills that are listed without a description, and those that are not listed. */
  nameOnly: string[];
  manual: string[];
}

export interface InstallResult {
  directory: string;
  modules: {
    code: string;
    version: string;
    source: string;
    previousVersion?: string;
    /** For a module from a repository. */
    commit?: string;
    previousCommit?: string;
    /** The items that are selected from its source, unless all are. */
    selected?: string[];
  }[];
  tools: string[];
  /** Where the list of tools came from. */
  toolsFrom: 'options' | 'project' | 'detection' | 'default';
  /** What the chosen tools now offer. A hidden skill is only for the model to start. */
  commands: {
    name: string;
    isAgent: boolean;
    form: 'skill' | 'subagent' | 'command';
    /** True for a skill that only the model can start. */
    isHidden?: boolean;
    /** For a command with a subfolder or a dot: its name in Claude Code and Gemini CLI, such as `git:sync`. */
    nestedName?: string;
  }[];
  /** How many rules there are, how many of them are always on, and the length of what they put into every session. */
  rules?: { count: number; always: number; characters: number };
  /** The tools among them that only this checkout has. */
  localTools?: string[];
  /** The length of the names and descriptions that a tool gives its model at the start of every session. */
  descriptionCharacters?: number;
  executables?: Executables[];
  /** Every file that changed, and every edit that was kept. With a `conflict`, the user has work to do. */
  changes: Change[];
  items: ItemChanges;
  /** Whether anything was written, or with `dryRun` would be. */
  changed: boolean;
  /** Whether this run took over from bmad-method's installer. */
  tookOver: boolean;
  /** What newly added modules have to tell the person installing. */
  notes: string[];
  /** After an update: what the sources that have moved bring. */
  difference?: Difference;
  /** The same for each of the project's workspaces. */
  workspaces?: InstallResult[];
  diagnostics: Diagnostic[];
}

export interface OutputResult {
  /** The output folder. */
  out: string;
  /** Every file made, relative to it. */
  files: string[];
  changes: Change[];
  diagnostics: Diagnostic[];
}

export interface FileProblem {
  path: string;
  problem: 'changed' | 'missing';
}

export interface Edit {
  path: string;
  /** A file is `added` if the user has put it into an installed skill. */
  problem: FileProblem['problem'] | 'added';
  /** The new version that clashed with the edit, while it is still there. */
  clash?: string;
  /** Present if the file is no longer shipped, and only stayed because it was edited. */
  retired?: true;
  /** The hunks of a unified diff from our version to the user's, if our version can still be had. */
  diff?: string;
}

/**
 * A file or item that is left out of a chat bundle's text. `withheld` means that its author marked it as not for the web,
 * and `missing` that a menu offers it although the sources do not have it.
 */
export interface Omission {
  /** As a bundle would call it. */
  path: string;
  reason: 'script' | 'binary' | 'withheld' | 'missing';
}

/** The versions of one source. A commit without a release tag is given as its first seven digits. */
export interface SourceVersions {
  source: string;
  modules: string[];
  locked: string;
  /** What `update` would take. */
  wanted: string;
  /** What `update --latest` would take. */
  latest: string;
  /** The folder of the workspace whose lock has it, unless that is the project's own. */
  workspace?: string;
}

export const isBehind = ({ locked, wanted, latest }: SourceVersions): boolean =>
  locked !== wanted || isLater(latest, locked);

/** One difference between two releases of a module, as its users meet it. */
export interface ReleaseChange {
  module: string;
  action: 'added' | 'removed' | 'renamed' | 'changed';
  /** What differs, such as `skill proofread` or `question team`. */
  subject: string;
  detail?: string;
  /** Whether something that users of the earlier release rely on stops working. */
  isBreaking: boolean;
}
