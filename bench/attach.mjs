import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { inFolder, showing, withServer } from './support/client.mjs';
import { median, repeat, sum } from './support/measure.mjs';
import { serve } from './support/site.mjs';

export const about = "Joining someone's browser, alone and beside other agents";

const TABS = 50;
const AGENTS = 8;
const ACTIONS = 1000;
/** One in so many of an agent's actions opens a popup. The next clicks in that, and the one after closes it. */
const ROUND = 25;

/** Each click tells the site whose tab it was in. */
const PAGE = `<title>Desk</title><h1 id="who"></h1><button id="count">Count</button> <a id="more" target="_blank">More</a>
  <p role="status" id="out"></p>
  <script>
    let clicks = 0;
    who.textContent = 'Desk of ' + location.search.slice(1) + '.';
    more.href = location.href;
    count.onclick = () => fetch('/clicked' + location.search).then(() => out.textContent = ++clicks + ' in ' + who.textContent);
  </script>`;

/** @typedef {Awaited<ReturnType<typeof serve>>} Site */

/**
 * Runs `work` beside a browser that has so many tabs open. It is given the flags that reach that by its name.
 * @type {<T>(browser: string, site: Site, tabs: number, work: (flags: string[]) => Promise<T>) => Promise<T>}
 */
function besideUser(browser, site, tabs, work) {
  return inFolder(async (profile) => {
    const [url, portFile] = [site.url('/?user'), path.join(profile, 'DevToolsActivePort')];
    const flags = ['--headless', '--no-sandbox', '--no-first-run', '--disable-background-networking', '--remote-debugging-port=0'];
    const child = spawn(browser, [...flags, `--user-data-dir=${profile}`, url], { stdio: 'ignore' });
    const exited = once(child, 'exit');
    try {
      while (!fs.existsSync(portFile) || !fs.statSync(portFile).size) {
        if (child.exitCode !== null) throw new Error('the browser did not start');
        await sleep(50);
      }
      const endpoint = `http://127.0.0.1:${fs.readFileSync(portFile, 'utf8').split('\n')[0]}`;
      const loaded = async () => {
        const targets = /** @type {{title: string}[]} */ (await (await fetch(`${endpoint}/json/list`)).json());
        return targets.filter(({ title }) => title === 'Desk').length;
      };
      await repeat(tabs - 1, () => fetch(`${endpoint}/json/new?${url}`, { method: 'PUT' }));
      while ((await loaded()) < tabs) await sleep(200);
      const result = await work(['--cdp-endpoint', 'chromium', '--user-data-dir', profile]);
      const left = await loaded();
      if (left !== tabs) throw new Error(`${left} tabs are left of the user's ${tabs}`);
      return result;
    } finally {
      child.kill();
      await exited;
      // Its other processes write to the profile for a moment longer.
      await sleep(1000);
    }
  });
}

/**
 * One agent's share of the actions. It gives the number of its clicks, and of replies about a tab of another's.
 * @type {(command: string[], site: Site, name: string) => Promise<{clicks: number, strays: number}>}
 */
function agent(command, site, name) {
  return withServer(command, async ({ call }) => {
    let [clicks, strays] = [0, 0];
    showing(await call('browser_navigate', { url: site.url(`/?${name}`) }), `Desk of ${name}.`);
    for (let action = 0; action < ACTIONS / AGENTS; action++) {
      const [opens, closes] = [action % ROUND === 0, action % ROUND === 2];
      const { text } = closes
        ? await call('browser_tabs', { action: 'close' })
        : await call('browser_click', { target: opens ? 'More' : 'Count' });
      if (!opens && !closes) clicks++;
      const others = (text.match(/agent\d/g) ?? []).some((each) => each !== name);
      if (others || text.includes('new tab') !== opens) strays++;
    }
    return { clicks, strays };
  });
}

/** @type {import('./support/main.mjs').Topic} */
export default async function ({ pith, browser, rounds }) {
  const site = await serve({ '/': PAGE, '/clicked': '' });
  const times = await besideUser(browser, site, TABS, (flags) => repeat(rounds, () => withServer([pith, ...flags], async ({ call }) => {
    const view = showing(await call('browser_navigate', { url: site.url('/?agent') }), 'Desk of agent.');
    return [view.ms, showing(await call('browser_tabs', { action: 'list' }), `tab ${TABS} `).ms];
  })));

  const crowd = await besideUser(browser, site, 2, async (flags) => {
    const began = performance.now();
    const names = Array.from({ length: AGENTS }, (_, number) => `agent${number}`);
    const results = await Promise.all(names.map((name) => agent([pith, ...flags], site, name)));
    const heard = (/** @type {string} */ name) => site.requests.filter((each) => each === `/clicked?${name}`).length;
    const astray = heard('user') + sum(results.map(({ clicks, strays }, at) => strays + Math.abs(heard(names[at]) - clicks)));
    if (astray) throw new Error(`${astray} actions or replies were about another's tab`);
    return [AGENTS, ACTIONS, astray, (performance.now() - began) / 1000];
  });

  return [{
    title: "Joining the user's browser",
    method: 'The first `browser_navigate` of a new server, which connects, opens a tab and gives a view; then the list of tabs.',
    columns: ["User's tabs", 'First view, ms', 'List, ms'],
    rows: [[TABS, median(times.map(([view]) => view)), median(times.map(([, list]) => list))]],
  }, {
    title: 'Agents side by side in one browser',
    method: 'A server each, in one context, all at once: clicks, popups and closing them. The site counts the clicks in each tab. One run.',
    columns: ['Agents', 'Actions', "In another's tab", 'Seconds'],
    rows: [crowd],
  }];
}
