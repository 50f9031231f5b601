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
  { files: ['tools/**/in-deno.mjs'], languageOptions: { globals: { Deno: 'readonly' } } },
  {
    files: ['**/*.ts'],
    extends: [typescript.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
  },
);
