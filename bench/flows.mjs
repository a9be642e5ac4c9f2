import fs from 'node:fs';
import path from 'node:path';
import { showing, withServer } from './support/client.mjs';
import { peakMegabytes, repeat } from './support/measure.mjs';
import { PASSWORD, raiseSteps, servePayroll } from './support/payroll.mjs';
import { playwrightTest } from './support/playwright-test.mjs';
import { commands } from './support/programs.mjs';

export const about = 'A flow over up to 1,000 rows ($PITH_BENCH_ROWS), beside its exported test';

const MOST_ROWS = Number(process.env.PITH_BENCH_ROWS ?? 1000);
const SIZES = [MOST_ROWS / 10, MOST_ROWS / 2, MOST_ROWS].map(Math.ceil);
const PEOPLE = Array.from({ length: 30 }, (_, index) => `Member ${10 + index}`);

/** @type {import('./support/main.mjs').Topic} */
export default async function (bench) {
  const app = await servePayroll(PEOPLE);
  const rows = await repeat(SIZES.length, (index) => withServer(commands(bench).pith, async ({ call, cwd, pid }) => {
    const wanted = Array.from({ length: SIZES[index] }, (_, row) => [PEOPLE[row % PEOPLE.length], `${row + 1}`]);
    const checkStored = () => {
      if (app.stored.splice(0).join() !== wanted.map((row) => row.join(' ')).join()) throw new Error('other rows were stored');
    };
    fs.writeFileSync(path.join(cwd, 'rows.csv'), ['person,salary', ...wanted].join('\n'));
    await call('browser_run', { steps: raiseSteps(app.url, PEOPLE[0], '4100') });
    await call('browser_flow', { action: 'save', name: 'raise', params: { person: PEOPLE[0], salary: '4100' } });
    app.stored.length = 0;

    let reply = await call('browser_flow', { action: 'run', name: 'raise', rows: 'rows.csv', params: { PASSWORD } });
    let ms = reply.ms;
    while (app.stored.length < wanted.length || reply.text.includes('resume')) {
      reply = await call('browser_run', { resume: true });
      ms += reply.ms;
    }
    showing(reply, 'all done');
    checkStored();
    const peak = peakMegabytes(pid);

    await call('browser_flow', { action: 'export', name: 'raise', rows: 'rows.csv' });
    await call('browser_close');
    const test = await playwrightTest('raise.spec.ts', { cwd, browser: bench.browser, env: { PASSWORD } });
    checkStored();
    return [wanted.length, ms / 1000, ms / wanted.length, peak, test.ms / 1000, test.ms / wanted.length];
  }));
  return [{
    title: 'A flow over rows',
    method: 'Each row opens a list of 30 people, edits one and saves, in a new server for each size; one run. The test is the '
      + 'export of the same flow and rows, timed by Playwright\'s runner. Neither time has the start of the browser.',
    columns: ['Rows', 'pith, s', 'A row, ms', 'Server\'s peak, MB', 'Exported test, s', 'A row, ms'],
    rows,
  }];
}
