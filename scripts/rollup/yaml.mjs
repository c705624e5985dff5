import { fileURLToPath } from 'node:url';

const PORTABLE_BUILD = fileURLToPath(new URL('../../node_modules/yaml/browser/index.js', import.meta.url));

/** Takes yaml's portable build. The one for Node cannot be tree-shaken, and reads the environment at every token. */
export const portableYaml = () => ({
  name: 'portable-yaml',
  resolveId: (id) => (id === 'yaml' ? PORTABLE_BUILD : null),
});
