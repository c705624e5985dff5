// Starts git and npm, with no shell in between, so that no argument is ever interpreted.

import { execFile, spawnSync } from 'node:child_process';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import { once } from '../base/collections.ts';
import { withoutCredentials } from '../base/credentials.ts';
import { attempt, type FrostpackError, fail, refusal, systemCodeOf } from '../base/diagnostics.ts';
import { LIMITS } from '../base/limits.ts';
import { killTree, onProcessEnd } from './children.ts';
import { namesIn, readFile } from './files.ts';
import { npmCommand, programPath } from './programs.ts';

export interface RunResult {
  ok: boolean;
  stdout: Buffer;
  /** The program's error output, with credentials removed. */
  complaint: string;
}

export interface RunOptions {
  cwd?: string;
  env?: NodeJS.ProcessEnv;
  input?: string;
  /** Is given the program's error output as it comes. */
  onComplaint?: (text: string) => void;
}

/** What the programs of one fetch may use. All of it is gone when the fetch ends. */
export interface Fetch {
  /** Fails, naming the source, if the program is silent for too long. */
  run: (program: string, args: string[], options?: RunOptions) => Promise<RunResult>;
  /** Makes an empty scratch folder. */
  folder: () => string;
}

/** The fetches of one command. */
export interface Fetches {
  /** Runs `work` when it is its turn. `source` is what messages call the thing that it fetches. */
  start: <T>(source: string, work: (fetch: Fetch) => Promise<T>) => Promise<T>;
  /** Fails every fetch that is running or waiting, and ends its programs. */
  cancel: () => void;
}

/** How long a program may say nothing. */
function timeoutSeconds(): number {
  const given = process.env.FROSTPACK_TIMEOUT || LIMITS.silentSeconds;
  // Node's timers overflow after 24 days.
  if (Number(given) > 0) return Math.min(Number(given), 1e6);
  return fail('USAGE', `FROSTPACK_TIMEOUT cannot be "${given}".`, { hint: 'Give a number of seconds.' });
}

const notInstalled = (program: string): RunResult => ({
  ok: false,
  stdout: Buffer.alloc(0),
  complaint: `${program} is not installed`,
});

/** `onOutput` is called at the start, and whenever the program prints. */
function runUntil(
  signal: AbortSignal,
  onOutput: () => void,
  ...[program, args, { cwd, env, input, onComplaint } = {}]: Parameters<Fetch['run']>
): Promise<RunResult> {
  signal.throwIfAborted();
  const path = programPath(program);
  if (!path) return Promise.resolve(notInstalled(program));
  return new Promise((resolve, reject) => {
    const options = { cwd, env, encoding: 'buffer', maxBuffer: LIMITS.unpackedBytes, windowsHide: true } as const;
    const child = execFile(path, args, options, (error, stdout, stderr) => {
      signal.removeEventListener('abort', end);
      const complaint = withoutCredentials(String(stderr).trim() || (error?.message ?? ''));
      resolve(error?.code === 'ENOENT' ? notInstalled(program) : { ok: !error, stdout, complaint });
    });
    const end = (): void => {
      if (child.pid && child.exitCode === null) killTree(child.pid);
      // A descendant that has left the tree may still hold these open.
      for (const stream of child.stdio) stream?.destroy();
      reject(signal.reason);
    };
    signal.addEventListener('abort', end);
    for (const stream of [child.stdout, child.stderr]) stream?.on('data', onOutput);
    child.stderr?.on('data', (chunk) => onComplaint?.(String(chunk)));
    onOutput();
    // A program that exits early breaks the pipe; its exit code already says so.
    child.stdin?.on('error', () => undefined).end(input);
  });
}

export const scratchFolder = (): string => mkdtempSync(join(tmpdir(), 'frostpack-'));

/** A virus scanner may still have a download open, which is no reason to fail. */
export const removeScratch = (folder: string): void =>
  attempt(() => rmSync(folder, { recursive: true, force: true, maxRetries: 3 }));

/** A fetch with its own timer and scratch folders. `end` kills its programs, which then fail with `reason`. */
function openFetch(source: string): { fetch: Fetch; end: (reason?: FrostpackError) => void } {
  const stop = new AbortController();
  const folders: string[] = [];
  const seconds = timeoutSeconds();
  let timer: NodeJS.Timeout | undefined;
  const end = (reason?: FrostpackError): void => {
    clearTimeout(timer);
    stop.abort(reason);
    for (const folder of folders.splice(0)) removeScratch(folder);
  };
  const restartTimer = (): void => {
    clearTimeout(timer);
    timer = setTimeout(
      () => end(refusal('SOURCE_TIMEOUT', `${source} gave no answer for ${seconds} s.`)),
      seconds * 1000,
    );
  };
  const folder = (): string => {
    const made = scratchFolder();
    folders.push(made);
    return made;
  };
  return { fetch: { run: (...command) => runUntil(stop.signal, restartTimer, ...command), folder }, end };
}

export function createFetches(): Fetches {
  const inTurn = once(() => pLimit(LIMITS.fetchesAtOnce));
  /** The function that ends each fetch which is running or waiting. */
  const pending = new Set<(reason: FrostpackError) => void>();
  let stopListening = (): void => undefined;
  const cancel = (): void => {
    for (const end of pending) end(refusal('CANCELLED', 'The fetch was cancelled.'));
  };
  return {
    cancel,
    async start(source, work) {
      const { fetch, end } = openFetch(source);
      if (pending.size === 0) stopListening = onProcessEnd(cancel);
      pending.add(end);
      try {
        return await inTurn()(work, fetch);
      } finally {
        end();
        pending.delete(end);
        if (pending.size === 0) stopListening();
      }
    },
  };
}

/** For a program that answers at once. */
export function runNow(program: string, args: string[], { cwd, env, input }: RunOptions): RunResult {
  const path = programPath(program);
  if (!path) return notInstalled(program);
  const limits = { maxBuffer: LIMITS.unpackedBytes, timeout: Math.ceil(timeoutSeconds() * 1000) };
  const { status, stdout, stderr, error } = spawnSync(path, args, { cwd, env, input, ...limits, windowsHide: true });
  if (systemCodeOf(error) === 'ENOENT') return notInstalled(program);
  return { ok: status === 0, stdout, complaint: withoutCredentials(error?.message ?? String(stderr).trim()) };
}

export function runNpm({ run }: Fetch, args: string[], cwd: string | undefined): Promise<RunResult> {
  const [program, ...script] = npmCommand();
  return run(program, [...script, ...args], { cwd });
}

/** Has npm write one file to a scratch folder, and returns that file or else npm's complaint. */
export async function fileFromNpm(
  fetch: Fetch,
  argsFor: (folder: string) => string[],
  cwd: string | undefined,
): Promise<Buffer | { complaint: string }> {
  const folder = fetch.folder();
  const { ok, complaint } = await runNpm(fetch, argsFor(folder), cwd);
  const [name] = namesIn(folder);
  return ok && name ? readFile(join(folder, name)).bytes : { complaint };
}
