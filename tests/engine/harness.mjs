// A real Chromium with the page scripts loaded into its pages, beside Playwright's own engine.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { chromium } from 'playwright-core';

const PAGES = new URL('pages/', import.meta.url);
const [{ text: EXPOSED }] = buildSync({
  entryPoints: [fileURLToPath(new URL('exposed.mjs', import.meta.url))],
  bundle: true,
  globalName: 'pith',
  write: false,
}).outputFiles;

export const pageNames = fs.readdirSync(PAGES);

export async function launch() {
  const onPath = ['chromium', 'chromium-browser', 'google-chrome'].flatMap((name) =>
    process.env.PATH.split(path.delimiter).map((folder) => path.join(folder, name)),
  );
  const executablePath = process.env.PITH_TEST_BROWSER ?? onPath.find((file) => fs.existsSync(file));
  if (!executablePath) throw new Error('No Chromium found: install it (apt install chromium) or set PITH_TEST_BROWSER');
  return chromium.launch({ executablePath });
}

/** Serves a folder on loopback. */
export async function serve(folder = PAGES) {
  const server = http.createServer((request, response) => {
    fs.readFile(new URL(`.${new URL(request.url, 'http://host').pathname}`, folder), (error, body) => {
      response.writeHead(error ? 404 : 200, { 'content-type': 'text/html; charset=utf-8' }).end(body);
    });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  return { url: (name) => `http://127.0.0.1:${server.address().port}/${name}`, close: () => server.close() };
}

/** Gives the page `pith`, our functions, and `everything`, its elements with those of open shadow roots. */
export async function inject(page) {
  await page.evaluate(`(() => { 'use strict'; ${EXPOSED}; window.pith = pith; })()`);
  await page.evaluate(() => {
    const under = (root) =>
      [...root.querySelectorAll('*')].flatMap((el) => [
        el,
        ...(el.shadowRoot instanceof ShadowRoot ? under(el.shadowRoot) : []),
      ]);
    window.everything = under(document);
    window.numberOf = new Map(window.everything.map((el, number) => [el, number]));
  });
}

/** Starts a browser and a server for the tests of one file, and gives a function that opens a page. */
export async function pagesFor(after) {
  const [browser, site] = [await launch(), await serve()];
  after(async () => {
    await browser.close();
    site.close();
  });
  const page = await browser.newPage();
  return async (nameOrHtml) => {
    await page.goto(
      nameOrHtml.startsWith('<')
        ? `data:text/html;charset=utf-8,${encodeURIComponent(nameOrHtml)}`
        : site.url(nameOrHtml),
    );
    await inject(page);
    return page;
  };
}
