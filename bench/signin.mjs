import { refOf, showing, withServer } from './support/client.mjs';
import { median, repeat, sum, tokens } from './support/measure.mjs';
import { signIn } from './support/pages.mjs';
import { commands } from './support/programs.mjs';
import { serve } from './support/site.mjs';
import { percent } from './support/table.mjs';

export const about = 'Tokens and time of each reply in a sign-in flow, beside Playwright MCP and through the proxy';

const STEPS = ['open', 'click', 'type', 'click', 'type', 'submit', 'next page'];

/**
 * The replies of the flow. With `looks`, a snapshot follows each action and counts as part of it.
 * @param {import('./support/client.mjs').Server} server
 * @param {string} url
 * @param {boolean} looks
 */
async function flow({ call }, url, looks) {
  /** @type {(tool: string, input: Record<string, unknown>) => Promise<{text: string, ms: number}>} */
  async function step(tool, input) {
    const replies = [await call(tool, input), ...(looks ? [await call('browser_snapshot')] : [])];
    return { text: replies.map(({ text }) => text).join('\n'), ms: sum(replies.map(({ ms }) => ms)) };
  }
  await call('browser_navigate', { url: 'about:blank' });
  const opened = await step('browser_navigate', { url });
  const [email, password, submit] = ['textbox "Email"', 'textbox "Password"', 'button "Continue"'].map((name) => refOf(opened.text, name));
  const actions = [
    await step('browser_click', { target: email }),
    await step('browser_type', { target: email, text: 'sam@example.com' }),
    await step('browser_click', { target: password }),
    await step('browser_type', { target: password, text: 'correct horse' }),
    await step('browser_click', { target: submit }),
  ];
  const next = looks ? { text: '', ms: 0 } : await call('browser_snapshot');
  showing(looks ? actions[4] : next, 'Welcome back');
  return [opened, ...actions, next];
}

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const site = await serve(signIn);
  const { pith, playwright, proxy } = commands(bench);
  const servers = Object.entries({ pith, 'Playwright MCP': playwright, 'Through the proxy': proxy });
  const figures = [];
  for (const [, command] of servers) {
    const runs = await withServer(command, (server) => repeat(bench.rounds, () => flow(server, site.url('/login'), command === playwright)));
    const texts = runs[0].map(({ text }) => text);
    const ms = STEPS.map((_, step) => median(runs.map((run) => run[step].ms)));
    figures.push([texts.map(tokens), texts.map((text) => Buffer.byteLength(text)), ms]);
  }
  const columns = figures.flat();
  const saved = columns.map((column, index) => {
    const base = sum(columns[3 + (index % 3)]);
    return index >= 3 && index < 6 ? '' : percent(base - sum(column), base);
  });
  return [{
    title: 'A sign-in flow',
    method: 'Each reply, with the browser already running. Playwright MCP 0.0.86 does not say what an action did, so a '
      + 'snapshot follows each of its steps and counts with it; the one after submit is its next page.',
    columns: ['Step', ...servers.flatMap(([name]) => [`${name}: tokens`, 'bytes', 'ms'])],
    rows: [
      ...STEPS.map((step, index) => [step, ...columns.map((column) => column[index])]),
      ['total', ...columns.map(sum)],
      ['less than Playwright MCP', ...saved],
    ],
  }];
}
