import js from '@eslint/js';
import { defineConfig, globalIgnores } from 'eslint/config';
import globals from 'globals';
import typescript from 'typescript-eslint';

export default defineConfig(
  // testdata/ holds inputs for V8, odd on purpose. The rest is build output.
  globalIgnores(['testdata/', 'bin/', 'dist/', '.bench/', 'editors/vscode/out/']),
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['**/*.js'], languageOptions: { sourceType: 'commonjs' } },
  // Some of these scripts also run on Node 8, which needs a name in every catch.
  { files: ['tools/**/*.js'], rules: { 'no-unused-vars': ['error', { caughtErrors: 'none' }] } },
  // A Go test runs this as the body of a function, under `node -e`, which has the modules as globals.
  { files: ['internal/diff/testdata/edits.js'], languageOptions: { globals: { input: 'readonly', fs: 'readonly', v8: 'readonly', vm: 'readonly' } } },
  { files: ['tools/**/in-deno.mjs'], languageOptions: { globals: { Deno: 'readonly' } } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
