// The pages that the benchmark generates. They are the same on every run.
import fs from 'node:fs';
import path from 'node:path';

const WORDS = `harbour lantern copper meadow signal timber orchard ledger granite compass willow furnace market
  river archive bridge season engine valley pattern council journey the of and in a to was with for from by its`.split(/\s+/);

/** @type {(count: number, each: (index: number) => string) => string} */
export const times = (count, each) => Array.from({ length: count }, (_, index) => each(index)).join('');

/** @type {(count: number, seed: number) => string} */
export function words(count, seed) {
  let state = (seed * 7919 + 1) % 2147483647;
  return times(count, () => `${WORDS[(state = (state * 48271) % 2147483647) % WORDS.length]} `).trim();
}

/** @type {(count: number, seed: number) => string} */
const links = (count, seed) => `<ul>${times(count, (i) => `<li><a href="/topic/${seed}/${i}">${words(2, seed + i)}</a>`)}</ul>`;

/**
 * A page with a site's header, menu and footer around it.
 * @type {(title: string, main: string) => string}
 */
export const framed = (title, main) => `<!doctype html><title>${title}</title>
  <style>header li, footer li { display: inline-block; margin: 4px }</style>
  <header><a href="/">Harbour Supply</a><nav aria-label="Main">${links(14, 100)}</nav></header>
  <main><h1>${title}</h1>${main}</main>
  <footer>${times(4, (i) => `<h2>${words(1, i)}</h2>${links(8, 200 + 10 * i)}`)}<p>${words(40, 9)}</p></footer>`;

export const counter = `<button onclick="out.textContent = 'Counted ' + ++this.value + ' times'" value="0">Count one</button>
  <p id="out" role="status"></p>`;

export const small = `<!doctype html><title>Counter</title>${counter}`;

/** @param {number} seed */
const paragraph = (seed) =>
  `<p>${times(4, (i) => `${words(14, seed * 9 + i)} <a href="/topic/${seed}/${i}">${words(2, seed + i)}</a>. `)}<sup>[${seed}]</sup></p>`;

/** An encyclopaedia article of about 2,700 elements. */
export const article = framed(
  'The harbour',
  `${counter}${times(50, (i) => `<section><h2>${words(3, i)}</h2>${times(5, (j) => paragraph(i * 5 + j))}${links(10, i)}</section>`)}`,
);

export const ELEMENTS_PER_ROW = 6;
/** A view of `rows` that shows these was taken of the whole page. */
export const LAST_WORDS = 'End of orders';

/** @param {number} count */
export const rows = (count) => `<!doctype html><title>Orders</title><h1>Orders</h1>${counter}
  <table><tr><th>Order<th>Customer<th>Total<th>Action</tr>
  ${times(count, (i) => `<tr><td>No. ${i}<td>Customer ${i * 7}<td>$${i}.50<td><button>Open ${i}</button></tr>`)}</table>
  <h2>${LAST_WORDS}</h2>`;

export const signIn = {
  '/login': framed(
    'Sign in',
    `<form action="/account"><p><label>Email <input name="email"></label>
    <p><label>Password <input type="password"></label><p><button>Continue</button></form>`,
  ),
  '/account': framed('Your account', `<p>Welcome back.</p><h2>Recent orders</h2>${links(10, 7)}`),
};

/**
 * An ARIA grid that keeps only the rows in view in the document, and draws them a frame after each scroll.
 * @param {number} count
 */
export const grid = (count) => `<!doctype html><title>Shipments</title><h1>Shipments</h1>
  <style>[role=row] { display: flex; height: 28px } [role=row] > * { width: 160px } #rows > * { position: absolute }</style>
  <div role="grid" aria-label="Shipments" aria-rowcount="${count + 1}">
    <div role="row" aria-rowindex="1">${['Shipment', 'Port', 'Crates', 'Status'].map((name) => `<div role="columnheader">${name}</div>`).join('')}</div>
    <div id="pane" style="height: 560px; overflow: auto"><div id="rows" role="rowgroup" style="position: relative; height: ${count * 28}px"></div></div>
  </div>
  <script>
    function draw() {
      const first = Math.floor(pane.scrollTop / 28);
      let html = '';
      for (let i = first; i < Math.min(first + 24, ${count}); i++) {
        const cells = ['SH-' + i, 'Port ' + (i % 37), (i * 13) % 500, i % 3 ? 'At sea' : 'Landed'];
        html += '<div role="row" aria-rowindex="' + (i + 2) + '" style="top: ' + i * 28 + 'px">';
        html += cells.map((cell) => '<div role="gridcell">' + cell + '</div>').join('') + '</div>';
      }
      rows.innerHTML = html;
    }
    pane.onscroll = () => requestAnimationFrame(draw);
    draw();
  </script>`;

/** The names and texts of the pages in a folder. @type {(folder: string) => string[][]} */
export function savedPages(folder) {
  return fs.readdirSync(folder).flatMap((name) => {
    const file = name.endsWith('.html') ? path.join(folder, name) : path.join(folder, name, 'page.html');
    return fs.existsSync(file) ? [[name, fs.readFileSync(file, 'utf8')]] : [];
  });
}
