// Where the binary, the browser and the peers are.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const root = fileURLToPath(new URL('../..', import.meta.url));

/** The entry point of Playwright MCP, by version. */
export const playwrightMcp = {
  '0.0.86': path.join(root, 'node_modules/@playwright/mcp/cli.js'),
  '0.0.52': path.join(root, 'node_modules/playwright-mcp-2025/cli.js'),
};

/** @type {(profile: 'debug' | 'release', given?: string) => string} */
export function findPith(profile, given = process.env.PITH) {
  const file = path.resolve(given || path.join(process.env.CARGO_TARGET_DIR ?? path.join(root, 'target'), profile, 'pith'));
  if (!fs.existsSync(file)) throw new Error(`${file} is not there; build it with cargo build`);
  return file;
}

/** @type {(given?: string) => string} */
export function findBrowser(given = process.env.PITH_TEST_BROWSER) {
  const folders = (process.env.PATH ?? '').split(path.delimiter);
  const names = ['chromium', 'chromium-browser', 'google-chrome'];
  const places = given ? [path.resolve(given)] : names.flatMap((name) => folders.map((folder) => path.join(folder, name)));
  const found = places.find((file) => fs.existsSync(file));
  if (!found) throw new Error('no browser: install Chromium (apt install chromium) or set PITH_TEST_BROWSER');
  return found;
}

/**
 * The flags that pith and Playwright MCP both get.
 * @param {string} browser
 */
export function browserFlags(browser) {
  return ['--headless', '--isolated', '--no-sandbox', '--executable-path', browser, '--viewport-size', '1280x720'];
}

/**
 * The command of each server that is measured.
 * @param {{pith: string, browser: string}} programs
 * @param {keyof typeof playwrightMcp} [version]
 */
export function commands({ pith, browser }, version = '0.0.86') {
  const playwright = [process.execPath, playwrightMcp[version], ...browserFlags(browser)];
  return { pith: [pith, ...browserFlags(browser)], playwright, proxy: [pith, '--proxy', '--', ...playwright] };
}
