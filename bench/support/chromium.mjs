// Chromium on a bare DevTools pipe: the time that no server can go below.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { inFolder, withServer } from './client.mjs';
import { commands } from './programs.mjs';

/**
 * The flags with which pith starts the browser, but for its profile.
 * @param {{pith: string, browser: string}} programs
 */
export function pithsFlags({ pith, browser }) {
  return inFolder(async (folder) => {
    const [recorder, record] = [path.join(folder, 'chromium'), path.join(folder, 'flags')];
    const quoted = (/** @type {string} */ file) => `'${file.replaceAll("'", "'\\''")}'`;
    const script = `#!/bin/sh\nprintf '%s\\n' "$@" >${quoted(record)}\nexec ${quoted(browser)} "$@"\n`;
    fs.writeFileSync(recorder, script, { mode: 0o755 });
    await withServer(commands({ pith, browser: recorder }).pith, ({ call }) => call('browser_navigate', { url: 'about:blank' }));
    return fs.readFileSync(record, 'utf8').trim().split('\n').filter((flag) => !flag.startsWith('--user-data-dir'));
  });
}

/**
 * Starts the browser with one tab. `open` and `click` give the milliseconds that they took.
 * @param {string} browser
 * @param {string[]} flags
 * @param {string} profile
 */
export async function launch(browser, flags, profile) {
  const began = performance.now();
  const child = spawn(browser, [...flags, `--user-data-dir=${profile}`], { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] });
  const [input, output] = /** @type {import('node:stream').Duplex[]} */ (child.stdio.slice(3));
  const messages = new EventEmitter();
  const ended = new AbortController();
  const exited = once(child, 'exit').finally(() => ended.abort());
  let [rest, last] = ['', 0];
  output.setEncoding('utf8').on('data', (chunk) => {
    const whole = (rest + chunk).split('\0');
    rest = whole.pop() ?? '';
    for (const message of whole.map((text) => JSON.parse(text))) messages.emit(String(message.id ?? message.method), message);
  });

  /** @type {(method: string, params?: object, sessionId?: string) => Promise<any>} */
  async function send(method, params, sessionId) {
    input.write(`${JSON.stringify({ id: ++last, method, params, sessionId })}\0`);
    const [{ result, error }] = await once(messages, String(last), { signal: ended.signal });
    if (error) throw new Error(`${method}: ${error.message}`);
    return result;
  }

  const { targetId } = await send('Target.createTarget', { url: 'about:blank' });
  const { sessionId } = await send('Target.attachToTarget', { targetId, flatten: true });
  /** @type {(method: string, params?: object) => Promise<any>} */
  const tab = (method, params) => send(method, params, sessionId);
  /** @param {string} expression */
  const evaluate = async (expression) => (await tab('Runtime.evaluate', { expression, returnByValue: true })).result.value;
  await tab('Page.enable');
  await tab('Emulation.setDeviceMetricsOverride', { width: 1280, height: 720, deviceScaleFactor: 1, mobile: false });

  return {
    readyMs: performance.now() - began,
    /** Until the page has loaded and is laid out. @param {string} url */
    async open(url) {
      const began = performance.now();
      await Promise.all([once(messages, 'Page.loadEventFired', { signal: ended.signal }), tab('Page.navigate', { url })]);
      await evaluate('document.body.offsetHeight');
      return performance.now() - began;
    },
    /** A click on the first button, until the status that it sets is laid out. */
    async click() {
      const { x, y } = await evaluate('document.querySelector("button").getBoundingClientRect().toJSON()');
      const began = performance.now();
      const mouse = { x: x + 5, y: y + 5, button: 'left', clickCount: 1 };
      await Promise.all(['mousePressed', 'mouseReleased'].map((type) => tab('Input.dispatchMouseEvent', { type, ...mouse })));
      if (!(await evaluate('out.innerText')).startsWith('Counted')) throw new Error('the bare click missed');
      return performance.now() - began;
    },
    async close() {
      input.end();
      await exited;
    },
  };
}
