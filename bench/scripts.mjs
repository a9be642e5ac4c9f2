import fs from 'node:fs';
import path from 'node:path';
import { chromium } from 'playwright-core';
import { showing, withServer } from './support/client.mjs';
import { median, peakMegabytes, repeat } from './support/measure.mjs';
import { article, small, times } from './support/pages.mjs';
import { commands, root } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'A script\'s start, reads inside a script, a search of AG Grid, and a form of 100 fields';

/** @typedef {import('./support/main.mjs').Bench} Bench */

const CALLS = 21;
const READS = 100;
const FIELDS = 100;
const GRID_ROWS = 5000;
const GRID_COLUMNS = 12;

const form = `<!doctype html><title>Survey</title><form>${times(FIELDS, (i) => `<p><label>Answer ${i} <input></label>`)}</form>`;

function agGrid() {
  const library = fs.readFileSync(path.join(root, 'node_modules/ag-grid-community/dist/ag-grid-community.min.js'), 'utf8');
  return `<!doctype html><meta charset="utf-8"><title>Shipments</title><div id="grid" style="height: 600px"></div>
    <script>${library.replaceAll('</script', '<\\/script')}</script>
    <script>
      const fields = Array.from({ length: ${GRID_COLUMNS} }, (_, column) => 'field' + column);
      const value = (row, column) => (column ? ['Port', 'Dock', 'Quay'][(row + column) % 3] + ' ' + ((row * column) % 97) : 'SH-' + (10000 + row));
      const rowData = Array.from({ length: ${GRID_ROWS} }, (_, row) => Object.fromEntries(fields.map((field, column) => [field, value(row, column)])));
      agGrid.createGrid(grid, { rowData, defaultColDef: { filter: true, width: 190 }, columnDefs: fields.map((field) => ({ field })) });
    </script>`;
}

/** What an empty script adds to a call that does nothing. @param {Bench} bench @param {string} url */
function starting(bench, url) {
  return withServer(commands(bench).pith, async ({ call, pid }) => {
    await call('browser_navigate', { url });
    const idle = median(await repeat(CALLS, async () => (await call('browser_tabs', { action: 'list' })).ms));
    const before = peakMegabytes(pid);
    const run = median(await repeat(CALLS, async () => showing(await call('browser_run', { code: 'return 6 * 7' }), '42').ms));
    return [run - idle, peakMegabytes(pid) - before];
  });
}

/** @param {Bench} bench @param {string} url */
async function reading(bench, url) {
  const locators = ["locator('h1')", "getByRole('heading', { name: 'The harbour' }).first()", "getByText('Count one')"];
  const browser = await chromium.launch({ executablePath: bench.browser });
  const page = await browser.newPage();
  await page.goto(url);
  return withServer(commands(bench).pith, async ({ call }) => {
    await call('browser_navigate', { url });
    const figures = [];
    for (const locator of locators) {
      const code = `let text; for (let i = 0; i < ${READS}; i++) text = await page.${locator}.innerText(); return text;`;
      const inPlaywright = new Function('page', `return (async () => { ${code} })()`);
      const pairs = await repeat(bench.rounds, async () => {
        const began = performance.now();
        const text = await inPlaywright(page);
        const theirs = performance.now() - began;
        return [showing(await call('browser_run', { code }), text).ms, theirs];
      });
      figures.push([`\`${locator}\``, ...[0, 1].map((who) => median(pairs.map((pair) => pair[who])) / READS)]);
    }
    return figures;
  }).finally(() => browser.close());
}

/** @param {Bench} bench @param {(path: string) => string} url */
function working(bench, url) {
  const fields = Array.from({ length: FIELDS }, (_, i) => ({ target: `Answer ${i}`, value: `Yes ${i}` }));
  return withServer(commands(bench).pith, async ({ call }) => {
    /** @type {(page: string, work: () => Promise<{ms: number}>) => Promise<number>} */
    const seconds = async (page, work) => {
      const all = await repeat(bench.rounds, () => call('browser_navigate', { url: url(page) }).then(work));
      return median(all.map(({ ms }) => ms)) / 1000;
    };
    /** @param {number} row */
    const finding = (row) => async () => showing(await call('browser_find', { text: `SH-${10000 + row}` }), `SH-${10000 + row} |`);
    async function filling() {
      const reply = await call('browser_fill_form', { fields });
      showing(await call('browser_evaluate', { function: '() => [...document.forms[0]].filter((field, i) => field.value === `Yes ${i}`).length' }), `${FIELDS}`);
      return reply;
    }
    return [
      ['Find the middle row of AG Grid', await seconds('/grid', finding(GRID_ROWS / 2))],
      ['Find its last row', await seconds('/grid', finding(GRID_ROWS - 1))],
      [`Fill a form of ${FIELDS} fields`, await seconds('/form', filling)],
    ];
  });
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const { url } = await serve({ '/small': small, '/article': article, '/form': form, '/grid': agGrid() });
  return [{
    title: 'A script\'s start',
    method: `What \`return 6 * 7\` costs beyond a call that lists the tabs; medians of ${CALLS} calls.`,
    columns: ['Added time, ms', 'Added to the server\'s peak, MB'],
    rows: [await starting(bench, url('/small'))],
  }, {
    title: 'A read inside a script',
    method: `One \`innerText()\` of ${READS} in a loop on the article, in \`browser_run\` and in playwright-core in process.`,
    columns: ['Locator', 'pith, ms', 'Playwright, ms'],
    rows: await reading(bench, url('/article')),
  }, {
    title: 'Large jobs',
    method: `One call each. The grid is AG Grid Community with ${GRID_ROWS.toLocaleString('en')} rows and ${GRID_COLUMNS} columns.`,
    columns: ['Job', 'Seconds'],
    rows: await working(bench, url),
  }];
}
