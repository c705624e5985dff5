import { chmodSync, rmSync } from 'node:fs';

import commonjs from '@rollup/plugin-commonjs';
import json from '@rollup/plugin-json';
import { nodeResolve } from '@rollup/plugin-node-resolve';
import { dts } from 'rollup-plugin-dts';
import { embeddedScripts } from './scripts/rollup/embedded-scripts.mjs';
import { handlebars } from './scripts/rollup/handlebars.mjs';
import { lazyLibraries } from './scripts/rollup/lazy-libraries.mjs';
import { licenceFile } from './scripts/rollup/licences.mjs';
import moduleScripts from './scripts/rollup/module-scripts.mjs';
import schemas from './scripts/rollup/schemas.mjs';
import { shrink } from './scripts/rollup/shrink.mjs';
import { typescript } from './scripts/rollup/typescript.mjs';
import { portableYaml } from './scripts/rollup/yaml.mjs';

const LIB = 'dist/lib';

const library = {
  input: {
    cli: 'src/cli/cli.ts',

    index: 'src/index.ts',
  },
  // jiti loads its own files by path, so it cannot be bundled.
  external: ['jiti'],
  // Node 20 takes far longer to load ES modules, and start-up is much of an install's time.
  output: {
    dir: LIB,
    format: 'cjs',
    generatedCode: 'es2015',
    dynamicImportInCjs: false,
    hoistTransitiveImports: false,
    chunkFileNames: 'chunks/[name]-[hash].js',
  },
  plugins: [
    {
      name: 'output-folder',
      // Rollup folds away a parameter that all the calls it sees leave out, and it misses calls through `import()`.
      moduleParsed({ dynamicallyImportedIds }) {
        for (const id of dynamicallyImportedIds.filter((each) => each.endsWith('.ts')))
          this.getModuleInfo(id).moduleSideEffects = 'no-treeshake';
      },
      resolveImportMeta: (property) =>
        property === 'url' ? "require('node:url').pathToFileURL(__filename).href" : null,

      renderStart: () => rmSync(LIB, { recursive: true, force: true }),
      generateBundle(_, bundle) {
        const entry = `export { ${bundle['index.js'].exports.join(', ')} } from './index.js';\n`;
        this.emitFile({ type: 'asset', fileName: 'index.mjs', source: entry });
        this.emitFile({ type: 'asset', fileName: 'package.json', source: '{ "type": "commonjs" }\n' });
      },
      writeBundle: () => chmodSync(`${LIB}/cli.js`, 0o755),
    },
    typescript(),
    handlebars(),
    embeddedScripts(),
    json(),
    portableYaml(),
    nodeResolve({ preferBuiltins: true, exportConditions: ['node'] }),
    shrink(),
    commonjs(),
    lazyLibraries({
      csv: ['csv-parse'],
      diff: ['diff', 'node-diff3'],
      glob: ['picomatch'],
      handlebars: ['handlebars'],
      semver: ['semver'],
      tar: ['tar', 'minipass', 'minizlib'],
      toml: ['smol-toml'],
      'toml-edit': ['toml-eslint-parser', 'eslint-visitor-keys'],
    }),
    licenceFile('THIRD-PARTY-LICENSES.txt'),
  ],
};

const types = {
  input: 'src/index.ts',
  output: { file: `${LIB}/index.d.mts`, format: 'es' },
  external: [/^node:/],
  plugins: [dts()],
};

export default [library, types, schemas, moduleScripts];
