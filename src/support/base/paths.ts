// Paths inside the pipeline are relative, use forward slashes, and spell the root as ''.
import { append, groupBy, unique } from './collections.ts';

export const folderOf = (path: string): string => path.slice(0, Math.max(0, path.lastIndexOf('/')));
export const nameOf = (path: string): string => path.slice(path.lastIndexOf('/') + 1);
export const topOf = (path: string): string => (path.includes('/') ? path.slice(0, path.indexOf('/')) : path);
export const stemOf = (path: string): string => nameOf(path).replace(/(?<=.)\.[^.]*$/, '');
export const extensionOf = (path: string): string => nameOf(path).slice(stemOf(path).length + 1);
export const joinPath = (...parts: string[]): string => parts.filter(Boolean).join('/');
export const isInside = (path: string, folder: string): boolean =>
  folder === '' || (path[folder.length] === '/' && path.startsWith(folder));
export const isWithin = (path: string, folder: string): boolean => path === folder || isInside(path, folder);
export const relativeTo = (path: string, folder: string): string => (folder ? path.slice(folder.length + 1) : path);
export const toPosix = (path: string): string => path.replaceAll('\\', '/');
export const isAbsolutePath = (path: string): boolean => /^([A-Za-z]:[\\/]|[\\/]|~[\\/])/.test(path);

/** Where a path's copy goes inside a staging or backup folder. `~/` is dropped, and an absolute path goes below `_root`. */
export const nestedPath = (path: string): string => path.replace(/^\/+|^([A-Za-z]):/, '_root/$1').replace(/^~\//, '');

/** Files that a model reads as instructions or settings, as opposed to scripts and assets. */
export const isPrompt = (path: string): boolean => /\.(md|ya?ml|xml|csv|toml|txt)$/i.test(path);

/** The folders above `path`, nearest first, without the root. */
export function ancestorsOf(path: string): string[] {
  const folders: string[] = [];
  for (let folder = folderOf(path); folder; folder = folderOf(folder)) folders.push(folder);
  return folders;
}

/** The nearest of `folders` that holds `path`. The root counts if it is among them. */
export function holderOf(path: string, folders: Pick<Set<string>, 'has'>): string | undefined {
  let folder = folderOf(path);
  while (folder !== '' && !folders.has(folder)) folder = folderOf(folder);
  return folders.has(folder) ? folder : undefined;
}

/** `path` seen from `folder`, with `.` and `..` worked out; undefined if it climbs above the root. */
export function resolvePath(folder: string, path: string): string | undefined {
  if (!/(^|\/)\.{0,2}(\/|$)/.test(path)) return folder ? `${folder}/${path}` : path;
  const segments = folder ? folder.split('/') : [];
  for (const segment of path.split('/')) {
    if (segment === '..') {
      if (segments.pop() === undefined) return undefined;
    } else if (segment !== '.' && segment !== '') segments.push(segment);
  }
  return segments.join('/');
}

// Windows drops trailing dots and spaces, so `.. ` climbs there too.
const UNSAFE = /(^|\/)([. ]*|\.git)(\/|$)|[\\\0]|^[A-Za-z]:/i;

/** Whether `path` stays below the folder it is joined to, on every system, and out of git's own files. */
export const isSafePath = (path: string): boolean => !UNSAFE.test(path);

const DEVICE_NAME = /^(con|prn|aux|nul|(com|lpt)[\d¹²³]|con(in|out)\$) *(\.|$)/i;

/** Whether a file or a folder may have this name on Windows. */
export const isWindowsName = (name: string): boolean => !/[<>:"|?*\p{Cc}]|[. ]$/u.test(name) && !DEVICE_NAME.test(name);

/** Files that a program reads or copies, whatever their type. They may depend on their exact bytes. */
export const isAsset = (path: string): boolean => /(^|\/)(assets|scripts|fixtures|testdata)\//.test(path);

/** A licence at the top of a module's folder. */
export const isLicence = (path: string): boolean => /^[^/]+\/(licen[cs]e|copying|notice)(\.\w+)?$/i.test(path);

export const isCode = (path: string): boolean => /\.(py|[cm]?[jt]s|sh|bash|rb|ps1)$/.test(path);

/** The paths at any depth below each folder, the root included. */
export function filesByFolder(paths: Iterable<string>): Map<string, string[]> {
  const folders = new Map<string, string[]>();
  for (const [parent, files] of groupBy(paths, folderOf)) {
    for (const folder of unique([parent, ...ancestorsOf(parent), ''])) {
      const below = folders.get(folder) ?? [];
      append(below, files);
      folders.set(folder, below);
    }
  }
  return folders;
}

/** The relative path from a folder to `path`. It starts with `./` or `../`, or is `.`. */
export function pathFrom(folder: string, path: string): string {
  const common = [folder, ...ancestorsOf(folder), ''].find((each) => isWithin(path, each)) ?? '';
  const climbs = relativeTo(folder, common).split('/').filter(Boolean);
  return joinPath(climbs.map(() => '..').join('/') || '.', relativeTo(path, common));
}

/** Such as `README.md`, `README_CN.md` or `readme.pt-BR.md`, but not an item called `readme-writer`. */
export const isReadme = (path: string): boolean => /^(README|readme([._]|$)|Readme[._])/.test(nameOf(path));
