import { CONTEXT_FILES } from '../../../model/layout.ts';
import { bytesAsText, type File, perFile } from '../../../support/base/files.ts';
import { isCode, nameOf, topOf } from '../../../support/base/paths.ts';
import { globMatcher } from '../../../support/syntax/glob.ts';
import { isHidden } from './content-paths.ts';

/** The first line of a PEM or PGP key, any headers, and the start of the key. In a string, a line break is `\n`. */
const KEY_BLOCK =
  /-----BEGIN [A-Z\d ]*PRIVATE KEY[A-Z ]*-----(?:[\s"'`+,#>]|\\+[rn]|&#\w+;|[\w-]+: [^\n\\]*[\n\\]n?){1,200}([\w+/]+)/g;
/** As bytes, because `includes` with the encoding `utf16le` can loop for ever in a buffer at an odd offset. */
const KEY_WORDS = [Buffer.from('PRIVATE KEY'), Buffer.from('PRIVATE KEY', 'utf16le')];
/** No real key has a shorter first line. */
const SHORTEST_KEY_LINE = 40;

/** A key is known by its content, since `keygen` takes any name. */
export const isPrivateKey = ({ bytes }: File): boolean =>
  /^(-----BEGIN [A-Z\d ]*PRIVATE KEY|PuTTY-User-Key-File)/.test(bytes.toString('latin1', 0, 60));

const hasKeyWords = perFile(({ bytes }) => KEY_WORDS.some((words) => bytes.includes(words)));

/** Whether a key starts further into a file. Prose and code may well quote a key's first line, without a key. */
function holdsPrivateKey(path: string, file: File): boolean {
  if (!hasKeyWords(file)) return false;
  const shortest = isProseOrCode(path) ? SHORTEST_KEY_LINE : 1;
  const blocks = bytesAsText(file).replaceAll('\0', '').matchAll(KEY_BLOCK);
  return Array.from(blocks).some(([, start = '']) => start.length >= shortest);
}

const isProseOrCode = (path: string): boolean => path.endsWith('.md') || isCode(path);

/**
 * The reason given for a prompt or script that holds a key. The author means to ship that file, so this is an error and
 * not an omission.
 */
export const HOLDS_A_KEY = 'it holds a private key';

export const IS_INSTALLER_CODE = 'installer code is never run';
export const IS_GENERATED = 'it is generated from the answers';

const REPOSITORY_FILES =
  /^(package(-lock)?\.json|bundle\.config\.[cm]?[jt]s|frostpack\.(lock|yaml)|bmad-config\.yaml|SHA256SUMS|dist|.*\.(tgz|key|pem|pub))$/;

/** What a coding tool loads for those who work on the repository, such as `CLAUDE.md` or `AGENTS.override.md`. */
const isContextFile = (path: string): boolean => CONTEXT_FILES.includes(path.replace(/\.\w+(?=\.md$)/, ''));

const isRealEnv = (path: string): boolean =>
  /^\.env(\.(?!.*(example|sample|template|dist|defaults))[^/]+)?$/.test(nameOf(path));

/** Returns the reason that a file is secret and must never be shipped, if it is. */
export function secrecyOf(path: string, file: File): string | undefined {
  if (isRealEnv(path)) return 'it may hold secrets';
  if (!isPrivateKey(file) && !holdsPrivateKey(path, file)) return undefined;
  return isProseOrCode(path) && !isPrivateKey(file) ? HOLDS_A_KEY : 'it is a private key';
}

/** Git stores this in place of a large file, whose content is on another server. */
export const isLfsPointer = ({ bytes }: File): boolean =>
  bytes.toString('latin1', 0, 42) === 'version https://git-lfs.github.com/spec/v1';

export interface ShippingFacts {
  /** Path of the descriptor within the module. */
  descriptor: string | undefined;
  usesRootToken: boolean;
  exclude: string[];
  /** Whether a path ships regardless of its name, because it is inside a skill or a tool would load it. */
  isHeld: (path: string) => boolean;
}

/** Returns a function that says why a path of a BMAD module is not installed, if it is not. */
export function omissionRule({
  descriptor,
  usesRootToken,
  exclude,
  isHeld,
}: ShippingFacts): (path: string) => string | undefined {
  const isExcluded = globMatcher(exclude);
  return (path) => {
    const top = topOf(path);
    if (isExcluded(path)) return 'module.yaml excludes it';
    if (top === '_module-installer') return IS_INSTALLER_CODE;
    if (path === descriptor && top === path && !usesRootToken && top !== 'bmod.toml') return 'it describes the module';
    if (top.startsWith('_bmad') || (top === 'bmad' && /^bmad\/(_cfg|_config|core)\//.test(path)))
      return 'it is an installed copy or its output';
    if (isHeld(path)) return undefined;
    if (path === 'config.yaml' && !usesRootToken) return IS_GENERATED;
    if (top === 'sub-modules') return 'it is for one tool, and needs installer code';
    if (REPOSITORY_FILES.test(top) || isContextFile(path)) return 'it belongs to the repository, not to the module';
    if (isHidden(path) && nameOf(path) !== '.gitkeep') return 'it is hidden';
    return undefined;
  };
}
