// A person, in a second browser, works the agent's tab through the live view.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { chromium } from 'playwright-core';
import { withServer } from '../../bench/support/client.mjs';
import { addressIn, openView } from '../../bench/support/person.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith, programs } from '../clients/listen.mjs';
import { GROUNDS, pages, row } from './bank.mjs';

const site = await serve(pages, '');
const browser = await chromium.launch({ executablePath: programs.browser });
after(() => browser.close());

const firefox = [programs.pith, '--browser', 'firefox', '--headless', '--isolated', '--cdp-timeout', '90000'];

/** Runs `work` once the page at `path` is handed over, and a person has the view open. */
const handedOver = (command, path, work) => withServer(command, async ({ call, attempt }) => {
  const say = async (tool, input) => (await call(`browser_${tool}`, input)).text;
  await say('navigate', { url: site.url(path) });
  const address = addressIn(await call('browser_handover', { reason: 'Sign in to <b>Harbour</b> Bank' }));
  const person = await openView(browser, address);
  await work({ say, attempt, address, person, keyboard: person.page.keyboard }).finally(() => person.page.close());
});

for (const [name, command] of Object.entries({ Chromium: pith, Firefox: firefox })) {
  test(`a sign-in with a second factor is finished in ${name}`, () => handedOver(command, '/', async ({ say, address, person, keyboard }) => {
    assert.equal(await person.page.getByRole('heading', { level: 1 }).textContent(), 'Sign in to <b>Harbour</b> Bank');
    await person.sees(GROUNDS.signIn);
    await person.click(...row(0));
    await keyboard.type('sam');
    await keyboard.press('Tab');
    await keyboard.type('Tr0ub');
    await person.click(...row(2));
    await person.click(...row(1));
    await keyboard.type('4dor&x');
    await keyboard.press('Backspace');
    await keyboard.type('3');
    await keyboard.press('Enter');
    await person.sees(GROUNDS.code);
    assert.ok(site.requests.includes('/session?user=sam&password=Tr0ub4dor%263'));
    assert.match(await say('wait_for', { time: 0.2 }), /the person is not done.*wait again with browser_wait_for/);

    const waiting = say('wait_for');
    await person.click(120, row(0)[1]);
    await person.page.evaluate(() => navigator.clipboard.writeText('492817'));
    await keyboard.press('ControlOrMeta+v');
    await person.sees(GROUNDS.home);
    await person.press('Done');
    let reply = await waiting;
    while (reply.includes('not done')) reply = await say('wait_for');
    assert.match(reply, /the person pressed Done[^]*Signed in as sam with <secret>password<\/secret>/);
    assert.doesNotMatch(await say('network_requests', { static: true, all: true }), /Tr0ub/);
    await person.page.getByText('Thank you').waitFor();
    await assert.rejects(fetch(address));
  }));

  test(`keys, lists, dialogs, popups, drags and the wheel work in ${name}`, () => handedOver(command, '/desk', async ({ say, person, keyboard }) => {
    const { page } = person;
    await person.click(...row(0));
    await keyboard.type('old');
    await keyboard.press('ControlOrMeta+a');
    const input = await page.context().newCDPSession(page);
    await input.send('Input.dispatchKeyEvent', { type: 'keyDown', key: 'ж', code: 'Semicolon', text: 'ж' });
    await input.send('Input.imeSetComposition', { text: 'にほん', selectionStart: 3, selectionEnd: 3 });
    await keyboard.insertText('日本');
    await keyboard.insertText('🙂');
    await page.evaluate(() => navigator.clipboard.writeText(' été'));
    await keyboard.press('ControlOrMeta+v');

    await person.click(...row(1));
    await page.getByRole('option', { name: '<b>SMS' }).click();
    await person.click(...row(2));
    await page.getByText('<img src=x>Who?').waitFor();
    assert.match(await say('wait_for', { time: 0 }), /a dialog is open, for the person to answer/);
    await page.getByLabel('Answer').fill('Ann');
    await person.press('OK');
    await page.getByRole('alertdialog').waitFor({ state: 'hidden' });
    await page.mouse.move(...(await person.placeOf(200, row(2)[1])));

    await person.click(...row(3));
    await person.sees(GROUNDS.popup);
    await person.click(...row(0));
    await person.sees(GROUNDS.signIn);

    await page.mouse.move(...(await person.placeOf(108, row(4)[1])));
    await page.mouse.down();
    await page.mouse.move(...(await person.placeOf(500, row(4)[1])), { steps: 5 });
    await page.mouse.up();
    await page.mouse.wheel(0, 100);
    await person.sees(GROUNDS.end);
    await keyboard.press('F8');
    await keyboard.press('Enter');
    const digest = await say('wait_for');
    for (const change of ['"ж日本🙂 été"', 'by <b>SMS. named Ann. allowed.', '100']) assert.ok(digest.includes(change), digest);
  }));
}

test('a password is hidden though its frame went at the last key', () => handedOver(pith, '/framed', async ({ say, person, keyboard }) => {
  await person.click(...row(0));
  await keyboard.type('739154');
  assert.match(await say('wait_for', { text: 'PIN' }), /not done/);
  await person.press('Done');
  await say('wait_for');
  assert.match(await say('snapshot'), /PIN <secret>password<\/secret>/);
}));

test('the agent goes on in the popup that the person was in, and hears that they gave up', () => handedOver(pith, '/desk', async ({ say, person }) => {
  await person.click(...row(3));
  await person.sees(GROUNDS.popup);
  await person.page.getByRole('button', { name: '/desk' }).click();
  await person.sees(GROUNDS.signIn);
  await person.page.getByRole('button', { name: '/popup' }).click();
  await person.press('I can’t do it');
  assert.match(await say('wait_for'), /could not do it[^]*a new tab opened and is now current[^]*Allow access/);
}));

test('looking leaves the tab with the person, and working it takes it back', () => handedOver(pith, '/', async ({ say, attempt, address, person }) => {
  assert.doesNotMatch(await say('snapshot'), /handover/);
  assert.equal(addressIn({ text: await say('handover', { reason: 'Only the name' }) }), address);
  await person.page.getByText('Only the name').waitFor();
  assert.match(await say('type', { target: 'Name', text: 'sam' }), /ended the handover before the person was done/);
  await person.page.getByText('The agent has gone on').waitFor();
  await assert.rejects(fetch(address));
  assert.match((await attempt('browser_flow', { action: 'save', name: 'in' })).text, /handed the tab to a person/);

  await person.page.goto(addressIn({ text: await say('handover', { reason: 'Once more' }) }));
  await person.page.getByText('Once more').waitFor();
  assert.match(await say('close'), /the handover ended with the browser/);
  await person.page.getByText('The browser is closed').waitFor();
}));

test('a press lands in its place on a phone that shrinks the page', () => handedOver([...pith, '--device', 'Pixel 7', '--viewport-size', '400x700'], '/', async ({ say, person, keyboard }) => {
  await person.click(...row(0));
  await keyboard.type('sam');
  await person.press('Done');
  assert.match(await say('wait_for'), /"Name".*"sam"/);
}));

const runs = {
  run: { code: `await page.goto('${site.url('/code')}'); await pith.handover('The code'); return page.url().endsWith('/home') && page.title()` },
  minimal: { steps: [{ tool: 'navigate', url: site.url('/code') }, { tool: 'handover', reason: 'The code' }, { tool: 'find', text: 'accounts' }] },
};
for (const [tools, run] of Object.entries(runs)) {
  test(`a run pauses for the person and goes on after them, with --tools ${tools}`, () => withServer([...pith, '--tools', tools], async ({ call }) => {
    const paused = await call('browser_run', run);
    assert.match(paused.text, /paused for the person; \{resume:true\}/);
    const person = await openView(browser, addressIn(paused));
    const resumed = call('browser_run', { resume: true });
    await person.click(120, row(0)[1]);
    await person.page.keyboard.type('492817');
    await person.sees(GROUNDS.home);
    await person.press('Done');
    assert.match((await resumed).text, /Your accounts/);
    await person.page.close();
  }));
}
