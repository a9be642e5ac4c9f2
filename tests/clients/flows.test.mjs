// Flows are recorded, replayed, repaired and exported. What counts is what the application was sent.
import assert from 'node:assert/strict';
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { promisify } from 'node:util';
import { start } from '../../bench/support/client.mjs';
import { PASSWORD, raiseSteps, servePayroll } from '../../bench/support/payroll.mjs';
import { playwrightTest } from '../../bench/support/playwright-test.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith, programs } from './listen.mjs';

/** Its signs mean something in a selector, a pattern, an address and a script. */
const ODD = 'Zoë "O\'Neil" >> *, `${x}` & Co';
const app = await servePayroll(['Ann Lee', 'Bo Lind', 'Cy Park', ODD]);
const server = await start([...pith, '--timeout-action', '700']);
const { call, attempt, cwd } = server;
after(() => server.close());
beforeEach(() => void Object.assign(app, { stored: [], change: (/** @type {string} */ html) => html, onStored: () => {} }));

const read = (/** @type {string} */ name) => fs.readFileSync(path.join(cwd, name), 'utf8');
const write = (/** @type {string} */ name, /** @type {string} */ text) => fs.writeFileSync(path.join(cwd, name), text);
/** @type {(input: Record<string, unknown>) => ReturnType<typeof attempt>} */
const flow = (input) => attempt('browser_flow', { name: 'raise', ...input });
const raise = (person = 'Bo Lind') => flow({ action: 'run', params: { person, salary: '52', PASSWORD } });
/** @type {(rows: string, more?: object) => ReturnType<typeof attempt>} */
const batch = (rows, more) => flow({ action: 'run', rows, params: { PASSWORD }, ...more });

/** @type {(reply: {text: string, isError: boolean}, isError: boolean, pattern: RegExp) => void} */
function expectReply(reply, isError, pattern) {
  assert.equal(reply.isError, isError, reply.text);
  assert.match(reply.text, pattern);
}

test('a task is saved without its password or its detour, and an older flow is kept', async () => {
  const steps = raiseSteps(app.url, 'Ann Lee', '4100');
  steps.splice(2, 0, { tool: 'click', target: 'a[href$=Park]' }, { tool: 'navigate_back' });
  await call('browser_run', { steps });
  const params = { person: 'Ann Lee', salary: '4100' };
  expectReply(await flow({ action: 'save', params: { ...params, bonus: '900' } }), true, /bonus is in no step/);
  expectReply(await flow({ action: 'save', name: '../raise', params }), true, /cannot be called/);
  expectReply(await flow({ action: 'save', params }), false, /^3 click .*Cy Park.*\n4 back/m);
  expectReply(await flow({ action: 'save', params, skip: [3, 4] }), true, /overwrite/);
  assert.match(read('pith-flows/raise.toml'), /Cy Park/);
  expectReply(await flow({ action: 'save', params, skip: [3, 4], overwrite: true }), false, /^3 click link "Edit" in row "{{person}}"/m);
  assert.doesNotMatch(read('pith-flows/raise.toml'), new RegExp(`${PASSWORD}|Cy Park`));
  expectReply(await flow({ action: 'list' }), false, /raise\(person, salary\): 5 steps.*PASSWORD/);
  expectReply(await flow({ action: 'run', params }), true, /secret PASSWORD/);
  assert.deepEqual(app.stored, ['Ann Lee 4100']);
});

test('other values pass on a restyled page, and stay text', async () => {
  app.change = (html) => `<nav><h2>Menu</h2><a href=/news>News</a></nav><div><div>${html}</div></div>`;
  const signIns = app.signIns;
  expectReply(await raise(ODD), false, /done/);
  expectReply(await flow({ action: 'run', params: { person: 'Bo Lind', salary: '1', bonus: '2' } }), true, /no parameter bonus/);
  assert.deepEqual([app.stored, app.signIns], [[`${ODD} 52`], signIns]);
});

test('it stops before a target that is missing, doubled or means something else', async () => {
  /** @type {[string | RegExp, string, RegExp][]} */
  const drifts = [
    // He is still in another row, as its deputy.
    ['<tr><td>Bo Lind', '<tr><td>Bo Lindgren', /row "Bo Lind".*Bo Lindgren/s],
    [/<tr><td>Bo Lind.*?<\/tr>/s, '$&$&', /2 elements/],
    ['<h1>Bo Lind', '<h1>Cy Park', /under "Bo Lind".*under "Cy Park"/],
    ['<button>', '<button formaction=/dismiss>', /\/save.*\/dismiss/],
  ];
  for (const [old, now, words] of drifts) {
    app.change = (html) => html.replace(old, now);
    expectReply(await raise(), true, words);
  }
  expectReply(await attempt('browser_run', { resume: true, target: 'Save' }), true, /\/dismiss/);
  assert.deepEqual(app.stored, []);
});

test('a repair is saved once the flow has passed, with the checks that the step had', async () => {
  const saved = read('pith-flows/raise.toml');
  app.change = (html) => html.replace('>Save<', '>Apply<');
  expectReply(await raise(), true, /"Save".*"Apply"/s);
  assert.equal(read('pith-flows/raise.toml'), saved);
  expectReply(await attempt('browser_run', { resume: true, target: 'Apply' }), false, /repair is saved/);
  assert.equal(read('pith-flows/raise.toml'), saved.replace('"Save"', '"Apply"'));
  assert.deepEqual(app.stored, ['Bo Lind 52']);
  write('pith-flows/raise.toml', saved);
});

test('a batch goes on after a refusal, and does no row twice', async () => {
  write('bad.csv', 'person,pay\nBo Lind,1\n');
  expectReply(await batch('bad.csv'), true, /column for salary; it has person, pay/);
  write('rows.csv', '\ufeffRaises;\r\nPerson;SALARY\r\nBo Lind;10\r\n;\r\nCy Park;many\r\n');
  expectReply(await batch('rows.csv', { dryRun: true }), false, /2 rows, all ready/);
  assert.deepEqual(app.stored, []);
  expectReply(await batch('rows.csv', { filename: 'results.csv' }), true, /row 2 .* refused.*out of range/);
  assert.match(read('results.csv'), /^1,done,.*\n2,refused,.*out of range/m);
  write('rows.csv', 'person,salary\nCy Park,20\nBo Lind,10\n');
  expectReply(await batch('rows.csv'), false, /1 done \(1\), 1 done in an earlier run \(2\)/);
  expectReply(await batch('rows.csv', { restart: true, skip: [1] }), false, /1 skipped/);
  assert.deepEqual(app.stored, ['Bo Lind 10', 'Cy Park 20', 'Bo Lind 10']);
});

test('three rows in a row stop a batch, and what may be stored is not sent again', async () => {
  write('rows.json', JSON.stringify([1, 2, 3, 4].map((salary) => ({ person: 'Bo Lind', salary }))));
  app.onStored = () => 500;
  expectReply(await batch('rows.json'), true, /3 rows in a row.*HTTP 500/s);
  app.onStored = () => {};
  expectReply(await batch('rows.json'), true, /3 of unknown outcome/);
  assert.deepEqual(app.stored, ['Bo Lind 1', 'Bo Lind 2', 'Bo Lind 3', 'Bo Lind 4']);
});

test('the command outlives a kill, and its exit code says how it went', async () => {
  write('secrets.env', `PASSWORD=${PASSWORD}\n`);
  write('killed.csv', 'person,salary\nAnn Lee,1\nBo Lind,2\nCy Park,3\n');
  const words = (/** @type {string} */ rows) => ['flow', 'run', 'raise', '--rows', rows, '--secrets', 'secrets.env', '--session', `flows-${process.pid}`, ...pith.slice(1)];
  const command = (/** @type {string} */ rows) => promisify(execFile)(pith[0], words(rows), { cwd }).catch((error) => error);
  const first = spawn(pith[0], words('killed.csv'), { cwd, stdio: 'ignore' });
  app.onStored = () => void (app.stored.length === 2 && first.kill('SIGKILL'));
  await once(first, 'exit');
  const second = await command('killed.csv');
  assert.match(second.stdout, /row 2 \("Bo Lind"\) of unknown outcome/);
  assert.match(second.stderr, /row 3 of 3 .* done/);
  assert.deepEqual([second.code, (await command('bad.csv')).code], [1, 2]);
  assert.deepEqual(app.stored, ['Ann Lee 1', 'Bo Lind 2', 'Cy Park 3']);
});

test('a script with a loop is kept whole, and gives its result', async () => {
  const code = `async (page) => {
    await page.goto('${app.url}people');
    for (const row of await pith.rows()) if (row.Name === 'Bo Lind') return row.Deputy;
  }`;
  await call('browser_run', { code });
  await call('browser_flow', { action: 'save', name: 'deputy', params: { person: 'Bo Lind' } });
  write('names.csv', 'person\nAnn Lee\nCy Park\n');
  expectReply(await flow({ action: 'run', name: 'deputy', rows: 'names.csv' }), false, /Ann Lee.*Zoë.*Cy Park.*"Bo Lind"/s);
  expectReply(await flow({ action: 'export', name: 'deputy' }), true, /Playwright lacks/);
});

const ORDER = `<!doctype html><title>Order</title><h1>Order</h1>
<button id=currency role=combobox aria-label=Currency aria-expanded=false onclick="list.hidden = false; ariaExpanded = true">NOK</button>
<ul id=list role=listbox hidden onclick="currency.textContent = event.target.textContent; hidden = true; currency.ariaExpanded = false">
<li role=option>NOK<li role=option>EUR<li role=option>SEK</ul>
<details><summary>Delivery</summary><label>Note <input id=note></label></details>
<label><input id=wrap type=checkbox>Wrap it</label>
<button onclick="confirm('Send the order?') && fetch('/sent?' + encodeURIComponent([currency.textContent, note.value, wrap.checked]), {method: 'POST'})">Send</button>`;

test('exported tests do what the flows do, and a new session hears of them', async () => {
  const site = await serve({ '/': ORDER, '/sent': '' });
  const sent = () => site.requests.splice(0).filter((url) => url.startsWith('/sent')).map((url) => decodeURIComponent(url.slice('/sent?'.length)));
  const fields = Object.entries({ Currency: 'EUR', Note: 'Ring twice', 'Wrap it': 'true' }).map(([target, value]) => ({ target, value }));
  await call('browser_run', { steps: [{ tool: 'navigate', url: site.url('/') }, { tool: 'fill_form', fields }, { tool: 'click', target: 'Send' }, { tool: 'handle_dialog', accept: true }] });
  await call('browser_flow', { action: 'save', name: 'order', params: { currency: 'EUR', note: 'Ring twice', wrap: true } });
  const params = { currency: 'SEK', note: ODD, wrap: false };
  await call('browser_flow', { action: 'run', name: 'order', params });
  await call('browser_flow', { action: 'export', name: 'order', params });
  write('two.json', JSON.stringify([{ person: ODD, salary: 7 }, { person: 'Cy Park', salary: 8 }]));
  await call('browser_flow', { action: 'export', name: 'raise', rows: 'two.json' });
  await playwrightTest('.spec.ts', { cwd, browser: programs.browser, env: { PASSWORD } });
  assert.deepEqual(sent(), ['EUR,Ring twice,true', `SEK,${ODD},false`, `SEK,${ODD},false`]);
  assert.deepEqual(app.stored, [`${ODD} 7`, 'Cy Park 8']);

  const other = app.url.replace('127.0.0.1', 'localhost');
  write('pith-flows/other.toml', read('pith-flows/raise.toml').replace(app.url, other));
  assert.match((await call('browser_navigate', { url: other })).text, /browser_flow .* other\(person, salary\)/);
  assert.doesNotMatch((await call('browser_navigate', { url: other })).text, /browser_flow/);
});

test('a link that is called after its record is found by its row, and a reworded question is asked about', async () => {
  const row = (/** @type {string} */ id) => `<tr><td><a href=/member/${id}>Member ${id}</a><td>${id}@a.test<td><a href=/mail/${id}>Write</a>`;
  const member = (/** @type {string} */ question) => `<dialog open><h2>${question}</h2><button onclick="fetch(location, {method: 'POST'})">Yes</button></dialog>`;
  const pages = { '/': `<table><tr><th>Name<th>Mail<th>Action${['ann', 'bob'].map(row).join('')}</table>`, '/member/ann': member('Archive?'), '/member/bob': member('Put away?') };
  const site = await serve(pages);
  await call('browser_run', { steps: [{ tool: 'navigate', url: site.url('/') }, { tool: 'click', target: 'Member ann' }, { tool: 'click', target: 'Yes' }] });
  await call('browser_flow', { action: 'save', name: 'archive', params: { mail: 'ann@a.test' } });
  const timesAsked = () => site.requests.filter((url) => url === '/member/bob').length;
  expectReply(await flow({ action: 'run', name: 'archive', params: { mail: 'bob@a.test' } }), true, /"Archive\?".*"Put away\?"/);
  assert.equal(timesAsked(), 1);
  expectReply(await attempt('browser_run', { resume: true, target: 'Yes' }), false, /done/);
  assert.equal(timesAsked(), 2);
  assert.match(read('pith-flows/archive.toml'), /under = "Put away\?"/);
});

test('a flow that signs in at a record\'s own address opens each row\'s', async () => {
  await call('browser_close');
  const steps = raiseSteps(`${app.url}edit?who=Ann+Lee`, 'Ann Lee', '4100');
  steps.splice(2, 1);
  await call('browser_run', { steps });
  await call('browser_flow', { action: 'save', name: 'direct', params: { person: 'Ann Lee', salary: '4100' } });
  await call('browser_close');
  write('direct.json', JSON.stringify([{ person: ODD, salary: 1 }, { person: 'Cy Park', salary: 2 }]));
  expectReply(await batch('direct.json', { name: 'direct' }), false, /all done/);
  assert.deepEqual(app.stored.splice(0), ['Ann Lee 4100', `${ODD} 1`, 'Cy Park 2']);

  // The record's address need not be the first that is opened.
  write('pith-flows/direct.toml', read('pith-flows/direct.toml').replace('[[step]]', `$&\ndo = "open"\nurl = "${app.url}"\nsign_in = true\n\n$&`));
  await call('browser_flow', { action: 'export', name: 'direct', rows: 'direct.json' });
  await playwrightTest('direct.spec.ts', { cwd, browser: programs.browser, env: { PASSWORD } });
  assert.deepEqual(app.stored, [`${ODD} 1`, 'Cy Park 2']);
});
