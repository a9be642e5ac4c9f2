import { chromium } from 'playwright-core';
import { withServer } from './support/client.mjs';
import { median, repeat } from './support/measure.mjs';
import { addressIn, openView } from './support/person.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';

export const about = 'How soon a key press shows in the live view';

const KEYS = 40;
const GROUNDS = [[255, 255, 255], [200, 220, 255]];

/** Each character turns the ground to the other colour. @param {string} type */
const form = (type) => `<!doctype html><h1>Sign in</h1><p>${'Some words to draw and to encode. '.repeat(60)}</p>
  <input type=${type} autofocus oninput="document.body.style.background = this.value.length % 2 ? 'rgb(${GROUNDS[1]})' : ''">`;

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve({ '/text': form('text'), '/password': form('password') });
  const browser = await chromium.launch({ executablePath: bench.browser });
  const rows = [];
  try {
    for (const type of ['text', 'password']) {
      rows.push(await withServer(commands(bench).pith, async ({ call }) => {
        await call('browser_navigate', { url: site.url(`/${type}`) });
        const reply = await call('browser_handover', { reason: 'Sign in' });
        const { page, sees } = await openView(browser, addressIn(reply));
        const pressed = await page.evaluateHandle(() => {
          const last = { at: 0 };
          addEventListener('keydown', (event) => (last.at = event.timeStamp), true);
          return last;
        });
        let typed = 0;
        const times = await repeat(KEYS, async () => {
          const [shown] = await Promise.all([sees(GROUNDS[++typed % 2]), page.keyboard.press('a')]);
          return shown - (await pressed.jsonValue()).at;
        });
        await page.close();
        return [type, reply.ms, median(times), times.toSorted((a, b) => a - b)[Math.floor(KEYS * 0.9)], Math.max(...times)];
      }));
    }
  } finally {
    await browser.close();
  }
  return [{
    title: 'The live view',
    method: `A second Chromium on the same machine types ${KEYS} keys in the view. Each is timed there, from its \`keydown\` `
      + 'until a picture that shows it has been decoded. The target is 150 ms.',
    columns: ['Field', 'browser_handover, ms', 'A key: median, ms', '90th percentile', 'Slowest'],
    rows,
  }];
}
