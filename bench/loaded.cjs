// Preloaded to list the chunks that a process has loaded.
const isChunk = (path) => path.includes('/chunks/');
process.on('exit', () => console.log(`\n${JSON.stringify(Object.keys(require.cache).filter(isChunk))}`));
