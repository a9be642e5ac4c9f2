import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { inFolder, showing, withServer } from './support/client.mjs';
import { median, repeat } from './support/measure.mjs';
import { article, rows, savedPages, times, words } from './support/pages.mjs';
import { browserFlags, commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'locatorText beside Playwright\'s own call, and `pith explore` on 30 pages';

const CALLS = 21;
const MENU_PAGES = 30;

/** @typedef {import('./support/main.mjs').Bench} Bench */
/** @typedef {[string, Record<string, unknown>, (page: import('playwright-core').Page) => import('playwright-core').Locator]} Read */

/** The same reads in both notations, for a page with this heading. @type {(heading: string) => Read[]} */
const readsOf = (heading) => [
  ['css', { kind: 'css', value: 'h1' }, (page) => page.locator('h1')],
  ['role', { kind: 'role', role: 'heading', name: heading }, (page) => page.getByRole('heading', { name: heading })],
  ['text', { kind: 'text', value: heading }, (page) => page.getByText(heading)],
];

/** @param {Bench} bench */
async function reading(bench) {
  const saved = bench.pages ? savedPages(bench.pages) : [];
  const pages = [['article', article], ...saved.filter(([name]) => name.includes('wikipedia'))];
  const site = await serve(Object.fromEntries(pages.map(([, html], index) => [`/${index}`, html])));
  const browser = await chromium.launch({ executablePath: bench.browser });
  const page = await browser.newPage();
  return withServer([...commands(bench).pith, '--tools', 'locator'], async ({ call }) => {
    const figures = [];
    for (const [index, [name]] of pages.entries()) {
      await page.goto(site.url(`/${index}`));
      await call('pageNavigate', { url: site.url(`/${index}`), waitUntil: 'load' });
      for (const [kind, locator, inPlaywright] of readsOf(await page.locator('h1').first().innerText())) {
        const pairs = await repeat(CALLS, async () => {
          const began = performance.now();
          const text = await inPlaywright(page).first().innerText();
          const theirs = performance.now() - began;
          return [showing(await call('locatorText', { locator }), JSON.stringify(text.trim())).ms, theirs];
        });
        figures.push([name, kind, median(pairs.map(([ours]) => ours)), median(pairs.map(([, theirs]) => theirs))]);
      }
    }
    return figures;
  }).finally(() => browser.close());
}

/** @param {Bench} bench */
async function exploring(bench) {
  const menu = `<nav>${times(MENU_PAGES, (i) => `<a href="/${i}">Section ${i}</a> `)}</nav>`;
  const form = (/** @type {number} */ seed) => `<form>${times(8, (i) => `<label>${words(2, seed + i)} ${i} <input></label>`)}</form>`;
  const sections = Array.from({ length: MENU_PAGES }, (_, i) => [`/${i}`, `${rows(100)}${form(i)}${menu}`]);
  const site = await serve({ '/': `<title>Start</title>${menu}`, ...Object.fromEntries(sections) });
  return inFolder(async (cwd) => {
    const began = performance.now();
    const [code] = await once(spawn(bench.pith, ['explore', site.url('/'), ...browserFlags(bench.browser)], { cwd, stdio: 'ignore' }), 'exit');
    const seconds = (performance.now() - began) / 1000;
    const shots = code ? 0 : fs.readdirSync(path.join(cwd, 'pith-report/screenshots')).length;
    if (shots !== MENU_PAGES + 1) throw new Error(`pith explore ended with ${code} and ${shots} screenshots`);
    return [MENU_PAGES, seconds];
  });
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  return [{
    title: 'Reading one value',
    method: `The page's first heading, by \`locatorText\` over MCP and by playwright-core's \`innerText()\` in process; medians of ${CALLS} calls.`,
    columns: ['Page', 'Kind', 'pith, ms', 'Playwright, ms'],
    rows: await reading(bench),
  }, {
    title: 'Exploring an application',
    method: 'The whole process `pith explore`; each page has a form and a table of 100 rows. One run.',
    columns: ['Menu entries', 'Seconds'],
    rows: [await exploring(bench)],
  }];
}
