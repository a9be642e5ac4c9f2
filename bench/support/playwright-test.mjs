// Running a test file with Playwright's own runner.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { promisify } from 'node:util';
import { root } from './programs.mjs';

/** The package `@playwright/test` only passes on what this one has. */
const PLAYWRIGHT = path.join(root, 'node_modules/playwright');

/**
 * Runs a test file in a folder. It throws, with the runner's report, if a test fails.
 * @param {string} file
 * @param {{cwd: string, browser: string, env?: Record<string, string>}} options
 */
export async function playwrightTest(file, { cwd, browser, env }) {
  const standIn = path.join(cwd, 'node_modules/@playwright/test');
  fs.mkdirSync(standIn, { recursive: true });
  fs.writeFileSync(path.join(standIn, 'index.js'), `module.exports = require(${JSON.stringify(path.join(PLAYWRIGHT, 'test.js'))});`);
  const config = { use: { launchOptions: { executablePath: browser } }, reporter: 'json' };
  fs.writeFileSync(path.join(cwd, 'playwright.config.js'), `module.exports = ${JSON.stringify(config)};`);
  const running = promisify(execFile)(process.execPath, [path.join(PLAYWRIGHT, 'cli.js'), 'test', file], { cwd, env: { ...process.env, ...env } });
  const { stdout } = await running.catch((error) => {
    throw new Error(`${file} failed: ${error.stdout.match(/"message": .*/)?.[0] ?? error.stderr}`);
  });
  /** The time of the test itself, without the start of the runner and of the browser. */
  return { ms: Number(JSON.parse(stdout).suites[0].specs[0].tests[0].results[0].duration) };
}
