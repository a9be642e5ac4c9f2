import js from '@eslint/js';
import globals from 'globals';

const pageScripts = 'crates/pith-browser/page/**/*.js';

export default [
  { ignores: ['**/target/', 'dist/', 'pith-report/', 'crates/pith-browser/page/bundles/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' } },
  {
    // Tests and benchmarks also hold functions that run in a page.
    ignores: [pageScripts],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: [pageScripts],
    languageOptions: { globals: globals.browser },
  },
  {
    files: ['crates/pith-browser/page/track/hook-client.js'],
    languageOptions: { globals: { hookChannel: 'readonly' } },
  },
  {
    // These are not modules: the engine sends each file as it is, and calls the function that it declares.
    files: ['crates/pith-browser/page/main/*.js'],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
