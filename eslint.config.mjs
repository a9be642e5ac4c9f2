import js from '@eslint/js';
import globals from 'globals';

const pageScripts = 'crates/pith-browser/page/**/*.js';

export default [
  { ignores: ['**/target/', 'dist/', 'pith-report/'] },
  js.configs.recommended,
  { rules: { eqeqeq: ['error', 'smart'], 'no-var': 'error', 'prefer-const': 'error' } },
  {
    // Tests and benchmarks also hold functions that run in a page.
    ignores: [pageScripts],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    // Page scripts share one scope. ESLint sees a file at a time, so undefined names are left to tsc.
    files: [pageScripts],
    languageOptions: { sourceType: 'script' },
    rules: { 'no-undef': 'off', 'no-unused-vars': ['error', { vars: 'local' }] },
  },
];
