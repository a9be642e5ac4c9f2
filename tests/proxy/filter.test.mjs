import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { test } from 'node:test';
import { inFolder } from '../../bench/support/client.mjs';
import { tokens } from '../../bench/support/measure.mjs';
import { times } from '../../bench/support/pages.mjs';
import { findPith } from '../../bench/support/programs.mjs';

const run = (input, ...args) => spawnSync(findPith('debug'), ['filter', ...args], { input });
const filter = (input, ...args) => run(input, ...args).stdout.toString();

const TREE = '[0-1] RootWebArea: Café\n  [0-2] div\n    [0-3] button: Pay\n      [0-4] StaticText: Pay\n';
const COMPACT = '[0-1] RootWebArea: Café\n  [0-3] button: Pay\n';
const LONG = `[0-0] RootWebArea: Orders\n${times(200, (i) => `  [1-${i}] button: Open order ${i} 🦀\n`)}`;

test('a tree reads the same however it was saved', () => {
  const windows = `\ufeff${TREE.replaceAll('\n', '\r\n')}`;
  for (const input of [TREE, windows, Buffer.from(windows, 'utf16le')]) assert.equal(filter(input), COMPACT);
});

test('a linked snapshot is read from beside its reply', () => inFolder(async (folder) => {
  fs.writeFileSync(path.join(folder, 'page-1.yml'), '- generic [ref=e1]:\n  - button "Go" [ref=e2]');
  fs.writeFileSync(path.join(folder, 'reply.md'), '### Snapshot\n- [Snapshot](page-1.yml)\n');
  assert.equal(filter('', path.join(folder, 'reply.md')), '### Snapshot\n```yaml\n- button "Go" [ref=e2]\n```\n');
}));

test('--raw and unknown text keep every byte, up to the cap', () => {
  const bytes = Buffer.from([0xff, 0xfe, 0x00, 0xd8, 0x0d, 0x0a, 0x80]);
  assert.deepEqual(run(bytes, '--raw').stdout, bytes);
  assert.equal(filter('Dear reader,\r\nhello'), 'Dear reader,\r\nhello');
  assert.match(filter('x'.repeat(200_000)), /^x{102400}\n\[TRUNCATED: Response exceeded 102400 bytes \(200000 total\)\]$/);
});

test('--max-chars includes its marker', () => {
  const cut = filter(LONG, '--max-chars', '500');
  assert.ok(cut.length <= 500 && cut.length > 400 && cut.includes('🦀\n[TRUNCATED'), cut);
});

test('--max-tokens folds, and --open goes on', () => {
  const view = filter(LONG, '--max-tokens', '300');
  const more = filter(LONG, '--max-tokens', '300', '--open', view.match(/\[\+(p\d+)\]/)[1]);
  assert.ok(tokens(view) <= 300 && tokens(more) <= 300);
  const ids = (text) => text.match(/\[1-\d+\]/g);
  assert.ok(ids(more).some((id) => !ids(view).includes(id)));
  assert.equal(filter(TREE, '--max-tokens', '300'), COMPACT);
});

test('mistakes are named', () => {
  for (const [args, words] of [[['gone.txt'], /cannot read gone.txt/], [['--max-chars', '0'], /above 0/], [['--max-tokens=300', '--open=p999'], /p999/]]) {
    const { status, stderr } = run(LONG, ...args);
    assert.notEqual(status, 0);
    assert.match(stderr.toString(), words);
  }
});
