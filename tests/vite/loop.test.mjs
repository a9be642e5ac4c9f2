// A coding agent's loop on a real development server: find each bug, edit its file, and see that it is fixed.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { after, test } from 'node:test';
import { setTimeout as pause } from 'node:timers/promises';
import { start } from '../../bench/support/client.mjs';
import { commands, findBrowser, findPith } from '../../bench/support/programs.mjs';
import { serve } from './serve.mjs';

/** In ms. Each update takes this long to build, so that a look which did not wait would show the old page. */
const BUILD_TIME = 400;
let hasEdited = false;
const slowBuild = { name: 'slow-build', transform: () => (hasEdited ? pause(BUILD_TIME) : undefined) };

const { folder, server, url } = await serve({ plugins: [slowBuild] });
const pith = await start(commands({ pith: findPith('debug'), browser: findBrowser() }).pith);
after(async () => {
  await pith.close();
  await server.close();
  fs.rmSync(folder, { recursive: true, force: true });
});

let whenTold = () => {};
const { hot } = server.environments.client;
const send = hot.send.bind(hot);
hot.send = (message, ...rest) => {
  send(message, ...rest);
  if (message.type === 'update' || message.type === 'full-reload') whenTold();
};

async function use(tool, input, ...wanted) {
  const { text } = await pith.call(`browser_${tool}`, input);
  if (process.env.VERBOSE) console.log(`${tool} ${JSON.stringify(input)}\n${text}\n`);
  for (const words of wanted) assert.match(text, words);
  return text;
}

/** Edits a file, and returns as soon as Vite tells the page of it. */
async function edit(file, ...changes) {
  hasEdited = true;
  const noticed = new Promise((done) => (whenTold = done));
  let text = fs.readFileSync(path.join(folder, file), 'utf8');
  for (const [old, replacement] of changes) {
    assert.ok(text.includes(old), old);
    text = text.replace(old, replacement);
  }
  fs.writeFileSync(path.join(folder, file), text);
  await noticed;
}

const widths = { widths: [375, 1280] };

test('one call finds what is drawn wrongly, with the rule behind it', async () => {
  await use('navigate', { url });
  await use('wait_for', { text: 'Autumn boxes', time: 30 });
  const found = await use(
    'inspect',
    widths,
    /^6 problems/m,
    /at 375px: sideways scroll: section\.offer .*width: 720px} src\/shop\.css:24/,
    /covered text: h3 "Damson" .* span\.badge .*src\/shop\.css:46/,
    /cut text: button\.order "Place the order" .*src\/shop\.css:61/,
    /faint text: p\.terms .*src\/shop\.css:67/,
    /broken image: .*logo\.png/,
    /no accessible name: button\.menu/,
  );
  assert.doesNotMatch(found, /fragrant/);
});

test('an error comes with its line, and a refusal with its answer', async () => {
  const thrown = /TypeError.* at src\/prices\.js:3, from src\/Basket\.jsx:18 \(\d+ library frames\)/;
  await use('click', { target: 'Add up' }, thrown);
  await use('click', { target: 'Place the order' }, /HTTP 500 .*has no field .*items.*\(request \d+\)/);
  await use('inspect', {}, /new: script error: TypeError/, /new: HTTP 500/);
  await use('network_requests', {}, /101 ws:.*open WebSocket/);
});

test('a look after an edit waits for the hot update, and says what is fixed', async () => {
  await edit(
    'src/shop.css',
    ['width: 720px', 'max-width: 720px'],
    ['left: 8px', 'right: 8px'],
    ['  width: 72px;\n', ''],
    ['#d5dad3', '#4a5647'],
  );
  const fixed = /fixed or gone: .*sideways scroll.*covered text.*cut text.*faint text/;
  await use('inspect', widths, /hot update of src\/shop\.css/, fixed, /^- script error/m);

  await edit('src/Header.jsx', ['logo.png', 'logo.svg'], ['className="menu"', 'className="menu" aria-label="Menu"']);
  await use('snapshot', {}, /hot update of src\/Header\.jsx/, /button "Menu"/);
  await use('inspect', widths, /^no problems/m, /fixed or gone: broken image.*no accessible name/, /not seen again.*TypeError/);
});

test('the fixes of the errors are confirmed by using the page again', async () => {
  await edit('src/prices.js', ['coupon.amount', '(coupon?.amount ?? 0)']);
  await use('click', { target: 'Add up' }, /hot update/, /Total: 0\.00/);
  await edit('src/Basket.jsx', ['products:', 'items:']);
  await use('click', { target: 'Place the order' }, /hot update/, /Order placed/);
  await use('inspect', {}, /^no problems/);
});

test("Vite's error overlay is its message and place", async () => {
  await edit('src/App.jsx', ['</h2>', '</h3>']);
  const view = await use('snapshot', {}, /could not build/, /App\.jsx:13/);
  assert.doesNotMatch(view, /node_modules/);
  await use('inspect', {}, /dev server error: .*App\.jsx:13/);
  await edit('src/App.jsx', ['Autumn boxes</h3>', 'Winter boxes</h2>']);
  await use('find', { text: 'Winter' }, /hot update/, /Winter boxes/);
});

test('an edit that needs a reload is waited for too', async () => {
  await edit('index.html', ['<title>Orchard', '<title>Grove']);
  await use('snapshot', {}, /reloaded the page/, /page: Grove/, /Winter boxes/);
});
