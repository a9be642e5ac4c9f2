// What keeps a flow from storing twice, from working on the wrong record, and from giving a secret or a file away.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, beforeEach, test } from 'node:test';
import { start, withServer } from '../../bench/support/client.mjs';
import { playwrightTest } from '../../bench/support/playwright-test.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith, programs } from './listen.mjs';

const site = await serve({
  '/sent': '',
  '/note': `<label>Note <input id=note></label><button onclick="save()">Save</button><div id=said></div><script>
    async function save() {
      await fetch('/sent?' + encodeURIComponent(note.value), { method: 'POST' });
      note.ariaInvalid = note.value.startsWith('bad');
      const alert = note.value === 'mail' ? 'Saved, but the e-mail failed' : note.ariaInvalid === 'true' && 'Cannot be saved';
      said.innerHTML = alert ? '<p role=alert>' + alert : '<p role=status>Saved';
    }</script>`,
  '/socket': `<label>Note <input id=note></label><button onclick="fetch('/sent?' + note.value)">Save</button>`,
  '/in': '<form method=post action=/home><label>Password <input type=password name=p></label></form>',
  '/home': '<p>Ann Lee owes 12</p><p>Bo (Lind) owes 34</p><label>Scan <input type=file></label>',
  '/asks': `<button onclick="fetch('/sent?purge', { method: 'POST' })">Purge</button><label>Password <input type=password></label>
    <button onclick="fetch('/sent?confirm', { method: 'POST' })">Confirm</button>`,
  '/bill': `<label>Sum <input id=sum onblur="if (value === '1250') value = '1,250'"></label>
    <label>Customer <input id=who role=combobox aria-autocomplete=list aria-controls=list oninput="suggest()"></label>
    <ul id=list role=listbox hidden onclick="who.value = event.target.textContent; hidden = true"></ul>
    <button onclick="fetch('/sent?' + who.value, { method: 'POST' })">Send</button><script>
    function suggest() {
      list.innerHTML = ['Acme', 'Bolt'].filter((name) => name.startsWith(who.value)).map((name) => '<li role=option>' + name).join('');
      list.hidden = !list.innerHTML;
    }</script>`,
  '/staff': `<table>${['Ann Lee', 'Bo Lind'].map((name, at) => `<tr id=r${at}><td>${name}<td><button onclick="fetch('/sent?${name}', { method: 'POST' })">Pay</button>`).join('')}</table>`,
  '/post': `<form onsubmit="fetch('/sent?' + note.value + ' ' + event.submitter.textContent, { method: 'POST' }); return false">
    <label>Note <input id=note></label><button>Draft</button><button>Publish</button></form>`,
  '/plain': `<label>Note <input id=note></label><p id=said></p><button onclick="save((words) => (said.textContent = words))">Save</button>
    <button onclick="save(alert)">Send</button><script>
    const save = (say) => fetch('/sent?' + note.value, { method: 'POST' }).then(() => say(note.value === 'bad' ? 'Exists already' : 'Kept'));</script>`,
  '/never': null,
  '/leaves': `<button onclick="fetch('/never', { method: 'POST' }); location = '/home'">Keep</button>`,
  '/tick': '<label><input type=checkbox>Paid</label>',
});
const server = await start([...pith, '--timeout-action', '700']);
const { call, attempt, cwd } = server;
after(() => server.close());

const sent = () => site.requests.splice(0).filter((url) => url.startsWith('/sent?')).map((url) => decodeURIComponent(url.slice('/sent?'.length)));
beforeEach(() => void sent());
const read = (/** @type {string} */ name) => fs.readFileSync(path.join(cwd, name), 'utf8');
const write = (/** @type {string} */ name, /** @type {string} */ text) => fs.writeFileSync(path.join(cwd, name), text);
/** @type {(action: string, name: string, more?: object) => Promise<string>} */
const flow = async (action, name, more) => (await attempt('browser_flow', { action, name, ...more })).text;

/** @type {(name: string, page: string, steps: object[], params?: object) => Promise<string>} */
async function record(name, page, steps, params) {
  await call('browser_run', { steps: [{ tool: 'navigate', url: site.url(page) }, ...steps] });
  const { text } = await call('browser_flow', { action: 'save', name, params });
  sent();
  return text;
}
const saveNote = [{ tool: 'type', target: 'Note', text: 'first' }, { tool: 'click', target: 'Save' }];

test('a row that may be stored despite an alert is held, and one whose field is blamed is tried again', async () => {
  await record('note', '/note', saveNote, { note: 'first' });
  write('notes.csv', 'note\nbad1\nmail\nok1\nbad2\nok2\nbad3\nok3\n');
  assert.match(await flow('run', 'note', { rows: 'notes.csv' }), /may be stored: 2;/);
  assert.equal(sent().length, 7);
  write('pith-flows/.journals/.gitignore', '*.jsonl\n');
  assert.doesNotMatch(await flow('run', 'note', { rows: 'notes.csv' }), /in a row/);
  assert.deepEqual(sent(), ['bad1', 'bad2', 'bad3']);
  assert.equal(read('pith-flows/.journals/.gitignore'), '*.jsonl\n');
});

test('a whole script whose write was cut off by the next page is held, and not sent again', async () => {
  const code = `async (page) => {
    await page.goto('${site.url('/leaves')}?for=first');
    await pith.click('Keep');
  }`;
  await call('browser_run', { code });
  await flow('save', 'leaves', { whole: true, params: { note: 'first' } });
  write('leaves.csv', 'note\nsecond\n');
  assert.match(await flow('run', 'leaves', { rows: 'leaves.csv' }), /may be stored: 1;/);
  site.requests.splice(0);
  await flow('run', 'leaves', { rows: 'leaves.csv' });
  assert.deepEqual(site.requests, []);
});

/** Runs statements on a page, and saves them. @type {(name: string, page: string, code: string, more: object) => Promise<string>} */
async function recordScript(name, page, code, more) {
  await call('browser_run', { code: `await page.goto('${site.url(page)}'); ${code}` });
  sent();
  return flow('save', name, more);
}

test("what a script does to an element by a function is a step on that element's record", async () => {
  await recordScript('pay', '/staff', `await page.locator('#r0 button').dispatchEvent('click')`, { params: { person: 'Ann Lee' } });
  await flow('run', 'pay', { params: { person: 'Bo Lind' } });
  assert.deepEqual(sent(), ['Bo Lind']);
  const code = `await page.getByLabel('Note').fill('first'); await page.getByText('Publish').focus(); await page.keyboard.press('Enter')`;
  await recordScript('publish', '/post', code, { params: { note: 'first' } });
  await flow('run', 'publish', { params: { note: 'second' } });
  assert.deepEqual(sent(), ['second Publish']);
});

test("a script's own check, and an alert that its listener closes, keep a refused row from passing", async () => {
  write('mixed.csv', 'note\ngood\nbad\n');
  const [fill, params] = [`await page.getByLabel('Note').fill('first');`, { note: 'first' }];
  const checking = `${fill} await page.getByText('Save').click(); await expect(page.locator('#said')).toHaveText('Kept')`;
  await recordScript('checked', '/plain', checking, { params });
  assert.match(await flow('run', 'checked', { rows: 'mixed.csv' }), /1 done[^]*Exists already/);
  assert.match(await recordScript('split', '/plain', checking, { params, whole: false }), /without its result and its checks/);
  const listening = `page.on('dialog', (dialog) => dialog.accept()); ${fill} await page.getByText('Send').click()`;
  await recordScript('alerted', '/plain', listening, { params, whole: true });
  assert.match(await flow('run', 'alerted', { rows: 'mixed.csv' }), /1 done[^]*Exists already/);
});

test('a value that a number would change refuses its row', async () => {
  const code = `await page.getByLabel('Note').fill(String(12345)); await page.getByText('Save').click()`;
  await recordScript('zip', '/plain', code, { params: { zip: '12345' }, whole: true });
  write('zips.csv', 'zip\n01234\n54321\n');
  assert.match(await flow('run', 'zip', { rows: 'zips.csv' }), /would not stay as it is/);
  assert.deepEqual(sent(), ['54321']);
});

test('a journal is not written through a link that leads out of the working folder', async () => {
  const [journals, outside] = [path.join(cwd, 'pith-flows/.journals'), fs.mkdtempSync(`${cwd}-outside`)];
  fs.rmSync(journals, { recursive: true });
  fs.symlinkSync(outside, journals);
  const reply = await flow('run', 'note', { rows: 'notes.csv' });
  fs.rmSync(journals);
  const written = fs.readdirSync(outside);
  fs.rmSync(outside, { recursive: true });
  assert.deepEqual([written, sent()], [[], []], reply);
});

test('a flow that stores with no write, and then reads, has a dry run and a journal', async () => {
  await record('socket', '/socket', [...saveNote, { tool: 'find', text: 'Note' }], { note: 'first' });
  write('one.csv', 'note\nonce\n');
  assert.match(await flow('run', 'socket', { rows: 'one.csv', dryRun: true }), /all ready/);
  await flow('run', 'socket', { rows: 'one.csv' });
  await flow('run', 'socket', { rows: 'one.csv' });
  write('pith-flows/socket.toml', read('pith-flows/socket.toml').replace('commits = true', ''));
  assert.match(await flow('run', 'socket', { rows: 'one.csv', dryRun: true }), /nothing was done.*commits = true/);
  assert.deepEqual(sent(), ['once']);
});

test('a dry run makes no write that a password only confirms', async () => {
  const steps = [{ tool: 'click', target: 'Purge' }, { tool: 'type', target: 'Password', text: 'sample-1' }, { tool: 'click', target: 'Confirm' }];
  assert.doesNotMatch(await record('purge', '/asks', [...steps, { tool: 'find', text: 'Purge' }]), /sign in/);
  const dry = { dryRun: true, params: { PASSWORD: 'sample-1' } };
  assert.match(await flow('run', 'purge', dry), /stopped before step 2/);
  write('pith-flows/purge.toml', read('pith-flows/purge.toml').replace(/do = "(open|click|type)"/g, '$&\nsign_in = true'));
  assert.match(await flow('run', 'purge', dry), /before signing in is over/);
  assert.deepEqual(sent(), []);
});

test('a password is not saved, though it is sent as it is typed or stands in a file', async () => {
  const code = `async (page) => {
    await page.goto('${site.url('/in')}');
    await page.getByLabel('Password').focus();
    await page.keyboard.type('letmein\\n');
  }`;
  write('in.js', code);
  assert.match(await flow('save', 'unseen', { filename: 'in.js' }), /not seen to run/);
  await call('browser_run', { code });
  assert.doesNotMatch(await flow('save', 'file', { filename: 'in.js' }), /not seen to run/);
  await flow('save', 'keys', { whole: false });
  await flow('export', 'keys');
  for (const file of ['pith-flows/file.toml', 'pith-flows/keys.toml', 'keys.spec.ts']) {
    assert.match(read(file), /PASSWORD/);
    assert.doesNotMatch(read(file), /letmein/);
  }
  assert.match(read('pith-flows/keys.toml'), /key = "Enter"/);
});

test("a search follows its row's value, and a file stays in its folder", async () => {
  fs.mkdirSync(path.join(cwd, 'scans'));
  write('scans/a.txt', 'A');
  const searches = [{ tool: 'find', regex: '\\bAnn\\s+Lee owes \\d+' }, { tool: 'find', text: 'ann lee' }];
  await record('owes', '/home', searches, { person: 'Ann Lee' });
  write('who.csv', 'person\nBo (Lind)\n');
  const reply = await flow('run', 'owes', { rows: 'who.csv' });
  assert.match(reply, /owes 34.*owes 34/s);
  assert.equal(read('pith-flows/owes.toml').match(/{{person}}/g)?.length, 2);

  await record('scan', '/home', [{ tool: 'file_upload', target: 'Scan', paths: ['scans/a.txt'] }], { doc: 'a.txt' });
  assert.match(await flow('run', 'scan', { params: { doc: '../who.csv' } }), /refused.*leaves its folder/);
  assert.match(await flow('export', 'scan', { params: { doc: '../who.csv' } }), /leads out of its folder/);
});

test('a result says what a field made of a value, and a row needs the option that the recording picked', async () => {
  const steps = (/** @type {string} */ text) => [{ tool: 'type', target: 'Sum', text: '300' }, { tool: 'type', target: 'Customer', text }, { tool: 'click', target: 'Send' }];
  await record('bill', '/bill', steps('Acme'), { sum: '300', customer: 'Acme' });
  write('bills.csv', 'sum,customer\n1250,Bolt\n5,Nobody\n');
  assert.match(await flow('run', 'bill', { rows: 'bills.csv', filename: 'billed.csv' }), /row 1 .* done: .*"1,250".*row 2 .* refused: .*no option/s);
  assert.match(read('billed.csv'), /^1,done,.*1,250/m);
  assert.deepEqual(sent(), ['Bolt']);
  await record('free', '/bill', steps('Newco'), { customer: 'Newco' });
  assert.match(await flow('run', 'free', { params: { customer: 'Nobody' } }), /done; no option/);
  assert.deepEqual(sent(), ['Nobody']);
});

test('an export replaces neither its rows nor a file of the user', async () => {
  assert.match(await flow('export', 'note', { rows: 'one.csv', filename: 'one.csv', overwrite: true }), /would replace the rows/);
  assert.match(await flow('export', 'note', { filename: 'one.csv' }), /was kept/);
  assert.equal(read('one.csv'), 'note\nonce\n');
  await flow('export', 'note');
  const edited = `${read('note.spec.ts')}// Mine.\n`;
  write('note.spec.ts', edited);
  assert.match(await flow('export', 'note'), /kept as note.spec.ts.bak/);
  assert.equal(read('note.spec.ts.bak'), edited);
});

test('an exported test keeps cells as text, gives a function its values, and ticks as a run does', async () => {
  const opening = (/** @type {string} */ page) => `[[step]]\ndo = "open"\nurl = "${site.url(page)}"\n`;
  const sending = (/** @type {string} */ text) => `[[step]]\ndo = "evaluate"\ncode = """async () => {\n await fetch('/sent?' + encodeURIComponent('${text}')) }"""\n`;
  const cell = "<secret>KEY</secret>' + 1 + '";
  write('pith-flows/cell.toml', `version = 1\n[params]\nnote = "x"\n${opening('/tick')}${sending('{{note}}')}${sending('{{note|css}}')}`);
  write('pith-flows/key.toml', `version = 1\n${opening('/tick')}${sending('<secret>KEY</secret>')}`);
  write('pith-flows/paid.toml', `version = 1\n[params]\npaid = "yes"\n${opening('/tick')}[[step]]\ndo = "tick"\ntarget = { role = "checkbox", name = "Paid" }\ntext = "{{paid}}"\n`);
  await flow('export', 'cell', { params: { note: cell }, filename: 'x-cell.spec.ts' });
  await flow('export', 'key', { filename: 'x-key.spec.ts' });
  await flow('export', 'paid', { params: { paid: 'nein' }, filename: 'x-paid.spec.ts' });
  await assert.rejects(playwrightTest('x-.*.spec.ts', { cwd, browser: programs.browser, env: { KEY: 'sample-key' } }), /nein is neither true nor false/);
  assert.deepEqual(sent().sort(), [cell, cell.replaceAll("'", "\\'"), 'sample-key'].sort());
});

test('a client that lacks the tool is not told of flows', () =>
  withServer([...pith, '--tools', 'minimal'], async (minimal) => {
    fs.cpSync(path.join(cwd, 'pith-flows'), path.join(minimal.cwd, 'pith-flows'), { recursive: true });
    assert.doesNotMatch((await minimal.call('browser_navigate', { url: site.url('/note') })).text, /flow/);
  }));
