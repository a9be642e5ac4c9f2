// The lines that --codegen prints run in Playwright, and do to the page what pith did.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { chromium } from 'playwright-core';
import { withServer } from '../../bench/support/client.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith, programs } from './listen.mjs';

/** Its request is synchronous, so that the server hears of things in their order. */
const LOG = `<!doctype html><script>function log(text) {
  const request = new XMLHttpRequest();
  request.open('GET', '/log?' + encodeURIComponent(text), false);
  request.send();
}</script>`;

const ORDER = `${LOG}<title>Order</title>
<button id=currency role=combobox aria-label=Currency aria-expanded=false onclick="list.hidden = false; ariaExpanded = true">NOK</button>
<ul id=list role=listbox hidden onclick="log(currency.textContent = event.target.textContent); hidden = true; currency.ariaExpanded = false">
<li role=option>NOK<li role=option>EUR</ul>
<label>Town <input id=town role=combobox value=Oslo></label><ul id=towns role=listbox></ul>
<details><summary>Delivery</summary><label>Floor <input onchange="log('floor ' + value)"></label></details>
<label>Size <select onchange="log('size ' + value)"><option>Small<option value=l>Large</select></label>
<label><input type=checkbox style="position:absolute;opacity:0;width:0;height:0" onchange="log('wrap ' + checked)">Wrap it</label>
<button onclick="log('note ' + prompt('Note?', 'none'))">Add a note</button>
<button onclick="log('cleared ' + confirm('Clear?'))">Clear</button>
<button onclick="picker.click()">Attach</button><input id=picker type=file hidden onchange="log('file ' + files[0].name)">
<p><button draggable=true>Crate</button> <button id=card>Pallet</button></p>
<p><button id=lane style="width:200px;height:80px">Van</button></p>
<textarea aria-label=Remark oninput="log(value)">leave at the door</textarea>
<div contenteditable role=textbox aria-label=Card oninput="log(innerText)">so <i>very</i>, very glad</div>
<a href=/terms target=_blank>Terms</a>
<button style="display:block;margin-top:1500px" ondragover="return false" ondrop="log('crate dropped')">Bay</button>
<script>
town.oninput = () => towns.innerHTML = ['Bergen', 'Oslo'].filter(name => name.startsWith(town.value)).map(name => '<li role=option>' + name).join('');
towns.onclick = event => { log(town.value = event.target.textContent); towns.innerHTML = '' };
let timer, isLifted;
card.onpointerdown = () => timer = setTimeout(() => isLifted = true, 200);
onpointerup = event => { clearTimeout(timer); if (isLifted && event.target === lane) log('pallet moved'); isLifted = false };
</script>`;

const site = await serve({ '/': ORDER, '/terms': `${LOG}<button onclick="log('agreed')">Agree</button>`, '/log': '' });

/** @type {[string, Record<string, unknown>][]} */
const CALLS = [
  ['navigate', { url: site.url('/') }],
  ['select_option', { target: 'Currency', values: ['EUR'] }],
  ['fill_form', { fields: [{ target: 'Town', value: 'Bergen' }, { target: 'Floor', value: '3' }, { target: 'Wrap it', value: 'true' }] }],
  ['press_key', { key: 'Tab' }],
  ['select_option', { target: 'Size', values: ['Large'] }],
  ['click', { target: 'Add a note' }],
  ['handle_dialog', { accept: true, promptText: 'ring "twice"' }],
  ['click', { target: 'Clear' }],
  ['handle_dialog', { accept: false }],
  ['click', { target: 'Attach' }],
  ['file_upload', { paths: ['first.txt'] }],
  ['file_upload', { target: 'Attach', paths: ['second.txt'] }],
  ['type', { target: 'Remark', replace: 'door', text: 'gate' }],
  ['type', { target: 'Card', replace: 'very >> nth=1', text: 'truly' }],
  ['drag', { startTarget: 'Pallet', endTarget: 'Van' }],
  ['drag', { startTarget: 'Crate', endTarget: 'Bay' }],
  ['evaluate', { function: '() => {\n  // The title.\n  log(document.title);\n} // done' }],
  ['evaluate', { function: '(el) => log(el.textContent)', target: 'Clear' }],
  ['evaluate', { function: 'const sum = 1 + 2; log(`sum ${sum}`); return sum' }],
  ['click', { target: 'Terms' }],
  ['click', { target: 'Agree' }],
  ['tabs', { action: 'close' }],
  ['evaluate', { function: 'log("back in " + document.title)' }],
];

const EXPECTED = [
  'EUR', 'Bergen', 'floor 3', 'wrap true', 'size l', 'note ring "twice"', 'cleared false', 'file first.txt',
  'file second.txt', 'leave at the gate', 'so very, truly glad',
  'pallet moved', 'crate dropped', 'Order', 'Clear', 'sum 3', 'agreed', 'back in Order',
];

/** What the pages have logged since this was last asked. */
function takeLog() {
  const logged = site.requests.splice(0).filter((url) => url.startsWith('/log?'));
  return logged.map((url) => decodeURIComponent(url.slice('/log?'.length)));
}

test('the printed code does what pith did', (t) => withServer([...pith, '--codegen', 'typescript'], async ({ call, cwd }) => {
  for (const name of ['first.txt', 'second.txt']) fs.writeFileSync(path.join(cwd, name), name);
  const lines = [];
  for (const [tool, input] of CALLS) {
    const { text } = await call(`browser_${tool}`, input);
    const printed = text.match(/(?<=^code: ).*/gm) ?? assert.fail(`no code in: ${text}`);
    lines.push(...printed);
  }
  assert.deepEqual(takeLog(), EXPECTED);

  const browser = await chromium.launch({ executablePath: programs.browser });
  t.after(() => browser.close());
  const context = await browser.newContext();
  context.setDefaultTimeout(10_000);
  const script = lines.join('\n');
  const AsyncFunction = Object.getPrototypeOf(async () => {}).constructor;
  const [page, home] = [await context.newPage(), process.cwd()];
  // The code names files as the calls did.
  process.chdir(cwd);
  try {
    await new AsyncFunction('page', script)(page);
  } catch (error) {
    assert.fail(`${error}\nin:\n${script}`);
  } finally {
    process.chdir(home);
  }
  assert.deepEqual(takeLog(), EXPECTED, script);
}));
