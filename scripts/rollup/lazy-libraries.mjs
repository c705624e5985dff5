/** Matches the `require` that rollup writes for a library's chunk, or for Node's zlib. */
const LIBRARY_REQUIRE = /^const ([\w$]+) = (require\('(?:\.\/(?:chunks\/)?library-[^']+|node:zlib)'\));$/gm;

/**
 * Loads each of these libraries when one of its exports is first used, since most commands never use them. `libraries`
 * has, for each chunk, the npm packages that go into it.
 */
export function lazyLibraries(libraries) {
  const chunkOf = (id) =>
    Object.keys(libraries).find((chunk) =>
      libraries[chunk].some((name) => id.replaceAll('\\', '/').includes(`/node_modules/${name}/`)),
    );
  return {
    name: 'lazy-libraries',
    outputOptions: (options) => ({
      ...options,
      onlyExplicitManualChunks: true,
      manualChunks: (id) => chunkOf(id) && `library-${chunkOf(id)}`,
    }),
    renderChunk: (code) => code.replace(LIBRARY_REQUIRE, 'const $1 = new Proxy({}, { get: (_, name) => $2[name] });'),
  };
}
