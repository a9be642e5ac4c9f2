// Parts of a text in real editors, and drags in real sortable lists.
import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';
import { start } from '../../bench/support/client.mjs';
import { serve } from '../../bench/support/site.mjs';
import { pith } from '../clients/listen.mjs';

const { outputFiles } = await build({
  entryPoints: [fileURLToPath(new URL('page.js', import.meta.url))],
  bundle: true,
  write: false,
  define: { 'process.env.NODE_ENV': '"production"' },
});
const site = await serve({ '/': '<!doctype html><main></main><script src=/page.js></script>', '/page.js': outputFiles[0].text });
const { call, close } = await start(pith);
after(close);

/** Opens a sample, does the steps, and gives what the sample then holds. */
async function contentAfter(sample, steps) {
  await call('browser_navigate', { url: site.url(`/?${sample}`) });
  await call('browser_run', { steps });
  return JSON.parse((await call('browser_evaluate', { function: '() => content()' })).text.split('\n')[0]);
}

const type = (text, how) => ({ tool: 'type', target: '[contenteditable=true]', text, ...how });
const drag = (startTarget, endTarget) => ({ tool: 'drag', startTarget, endTarget });

for (const editor of ['tiptap', 'quill', 'lexical']) {
  test(`words are added, made bold, replaced and deleted in ${editor}`, async () => {
    const content = await contentAfter(editor, [
      type('!', { mode: 'insert' }),
      type('times', { mode: 'select' }),
      { tool: 'press_key', key: 'ControlOrMeta+b' },
      type('short', { replace: 'very long' }),
      type('', { replace: 'early and ' }),
    ]);
    assert.equal(content, 'Lead times are short|Order often!; bold: times');
  });
}

test('a line that CodeMirror has not drawn is changed, and the caret stays there', async () => {
  const steps = [type('g(\n[1', { replace: 'f(150, "😀")' }), type('])', { mode: 'insert' })];
  assert.equal(await contentAfter('codemirror', steps), '  limit_150 = g(|[1])');
});

for (const list of ['sortable', 'sortableByPointer']) {
  test(`items go down, up and into an empty lane in ${list}`, async () => {
    const steps = [drag('Ash', 'Birch'), drag('Elm', 'Birch'), drag('Cedar', 'Felled')];
    assert.equal(await contentAfter(list, steps), 'Elm,Birch,Ash|Cedar');
  });
}

test('neighbours change places in dnd-kit, though it asks for a longer way', async () => {
  assert.equal(await contentAfter('dndKit', [drag('Ash', 'Birch'), drag('Elm', 'Cedar')]), 'Birch,Ash,Elm,Cedar');
});
