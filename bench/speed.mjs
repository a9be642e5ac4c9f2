import fs from 'node:fs';
import path from 'node:path';
import { chart } from './support/chart.mjs';
import { launch, pithsFlags } from './support/chromium.mjs';
import { inFolder, refOf, showing, withServer } from './support/client.mjs';
import { median, repeat } from './support/measure.mjs';
import { LAST_WORDS, article, rows, small } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'Start, open and click, beside Playwright MCP and the time that Chromium itself needs';

/** @typedef {{readyMs: number, open(url: string): Promise<number>, click(): Promise<number>}} Driver */

const PAGES = { '/small': small, '/article': article, '/500': rows(500), '/5000': rows(5000) };
/** How long pith waits for a page to be quiet; `QUIET_MS` in the page script settle.js. */
const QUIET_MS = 30;
const STEPS = ['start to first page', 'click, small page', 'open an article', 'click, article', 'open 500 rows', 'open 5,000 rows'];

/**
 * The time of each of the steps.
 * @type {(driver: Driver, url: (path: string) => string) => Promise<number[]>}
 */
async function steps({ readyMs, open, click }, url) {
  const clicks = async () => median(await repeat(3, click));
  const first = readyMs + (await open(url('/small')));
  return [first, await clicks(), await open(url('/article')), await clicks(), await open(url('/500')), await open(url('/5000'))];
}

/**
 * With `looks`, a step needs a snapshot before its result is seen.
 * @type {(server: import('./support/client.mjs').Server, looks: boolean) => Driver}
 */
function driverOf({ call, readyMs }, looks) {
  let [target, count] = ['', 0];
  /** @type {(tool: string, input: Record<string, unknown>) => Promise<{text: string, ms: number}>} */
  async function step(tool, input) {
    const done = await call(tool, input);
    const seen = looks ? await call('browser_snapshot') : { ...done, ms: 0 };
    return { text: seen.text, ms: done.ms + seen.ms };
  }
  return {
    readyMs,
    async open(url) {
      const { text, ms } = await step('browser_navigate', { url });
      if (text.includes('Orders')) showing({ text }, LAST_WORDS);
      [target, count] = [refOf(text, 'Count one'), 0];
      return ms;
    },
    click: async () => showing(await step('browser_click', { target }), `Counted ${++count} times`).ms,
  };
}

/**
 * @param {import('./support/main.mjs').Bench} bench
 * @param {string} other
 * @param {(path: string) => string} url
 */
async function against(bench, other, url) {
  /** @param {string} pith */
  const timed = (pith) => withServer(commands({ ...bench, pith }).pith, (server) => steps(driverOf(server, false), url));
  const runs = await repeat(bench.rounds, async () => [await timed(other), await timed(bench.pith)]);
  return [{
    title: 'Speed beside another build',
    method: 'Milliseconds until the agent has seen the result. The two builds take turns.',
    columns: ['Step', 'The other', 'This one', 'This / the other'],
    rows: STEPS.map((label, step) => {
      const [before, now] = [0, 1].map((who) => median(runs.map((run) => run[who][step])));
      return [label, before, now, (now / before).toFixed(2)];
    }),
  }];
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const { url } = await serve(PAGES);
  if (bench.against) return against(bench, path.resolve(bench.against), url);
  const flags = await pithsFlags(bench);
  const runs = await repeat(bench.rounds, async () => [
    await inFolder(async (profile) => {
      const chromium = await launch(bench.browser, flags, profile);
      return steps(chromium, url).finally(chromium.close);
    }),
    await withServer(commands(bench).pith, (server) => steps(driverOf(server, false), url)),
    await withServer(commands(bench).playwright, (server) => steps(driverOf(server, true), url)),
  ]);
  const series = ['Chromium alone', 'pith', 'Playwright MCP'];
  const groups = STEPS.map((label, step) => ({ label, values: series.map((_, who) => median(runs.map((run) => run[who][step]))) }));
  if (bench.chart) fs.writeFileSync(bench.chart, chart('Milliseconds until the result is seen; each step has its own scale', series, groups));
  return [{
    title: 'Speed',
    method: 'Milliseconds until the agent has seen the result, which takes Playwright MCP a snapshot. Chromium alone is '
      + 'the same browser with the same flags on a bare DevTools pipe, until the page is laid out. pith\'s share is its time '
      + `less Chromium's and less the ${QUIET_MS} ms for which it waits for quiet, over its time.`,
    columns: ['Step', ...series, 'pith\'s share', 'Playwright MCP / pith'],
    rows: groups.map(({ label, values: [floor, ours, theirs] }) => [label, floor, ours, theirs, `${Math.round((100 * (ours - floor - QUIET_MS)) / ours)}%`, theirs / ours]),
  }];
}
