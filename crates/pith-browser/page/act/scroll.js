// Scrolling an area, and bringing out the rows of a list that draws only what is in view.

import { attr, parentOf } from '../dom/dom.js';
import { scrollsAcross, scrollsDown } from '../dom/scrolling.js';
import { boxOf, isWithin } from '../dom/seen.js';
import { activity } from '../track/activity.js';
import { elementOf, entryOf, noteMutations, observer } from '../track/records.js';
import { nextFrame } from './settle.js';

/** @import { Entry } from '../track/records.js' */

/**
 * The element that scrolls this one's content: one inside it, itself, one around it, or the page.
 * @param {Element} el
 * @param {(el: Element) => boolean} scrolls
 * @returns {Element}
 */
function scrollerOf(el, scrolls) {
  const page = document.scrollingElement ?? document.documentElement;
  const whole = el === document.documentElement;
  if (!whole && scrolls(el)) return el;
  if (
    whole &&
    (scrolls === scrollsDown ? page.scrollHeight > page.clientHeight + 20 : page.scrollWidth > page.clientWidth + 20)
  )
    return page;
  /** @type {Element[]} */
  const inner = [];
  for (const stack = [entryOf(el)]; stack.length;) {
    const entry = /** @type {Entry} */ (stack.pop());
    if (entry.clips && scrolls(entry.el)) inner.push(entry.el);
    else if (entry.kids.length < 200) stack.push(...entry.kids);
  }
  const area = (/** @type {Element} */ scroller) => scroller.clientWidth * scroller.clientHeight;
  if (inner.length) return inner.reduce((a, b) => (area(b) > area(a) ? b : a));
  for (let at = parentOf(el); at && at !== document.documentElement; at = parentOf(at)) if (scrolls(at)) return at;
  return page;
}

/**
 * Scrolls an element's content, waits for it to be drawn, and says where it is.
 * @param {{id: number, top: number | null, left: number | null}} to Without an id, the page.
 */
export async function scrollArea({ id, top, left }) {
  const el = id ? elementOf(id) : document.documentElement;
  const [down, across] = [scrollerOf(el, scrollsDown), scrollerOf(el, scrollsAcross)];
  // A reversed column, such as a chat, counts back from its end.
  const { display, flexDirection } = getComputedStyle(down);
  const reversed = display.endsWith('flex') && flexDirection === 'column-reverse' && down !== document.scrollingElement;
  const origin = () => (reversed ? down.scrollHeight - down.clientHeight : 0);
  for (const stretch of stretches) stretch.currentTime = 0;
  if (top !== null || left !== null) {
    const before = `${down.scrollTop} ${across.scrollLeft}`;
    const began = performance.now();
    if (top !== null) down.scrollTo({ top: top - origin(), behavior: 'instant' });
    if (left !== null) across.scrollTo({ left, behavior: 'instant' });
    // Scroll events wait for a frame; sent now, most lists draw at once.
    for (const area of new Set([down, across]))
      (area === document.scrollingElement ? document : area).dispatchEvent(new Event('scroll'));
    if (before !== `${down.scrollTop} ${across.scrollLeft}`) await redrawn(began);
    // A grid that numbers its rows shows when it has filled the screen, however slow it is.
    const filled = () =>
      drawnBelow(el, down) >= down.clientHeight * 0.8 || down.scrollTop + down.clientHeight >= down.scrollHeight - 2;
    while (stretches.length && !filled() && performance.now() - began < 3000) await redrawn(performance.now());
  }
  return {
    top: down.scrollTop + origin(),
    height: down.clientHeight,
    bottom: down.scrollHeight - down.clientHeight,
    drawn: drawnBelow(el, down),
    left: across.scrollLeft,
    width: across.clientWidth,
    right: across.scrollWidth - across.clientWidth,
  };
}

/**
 * What keeps a grid enlarged. Animations leave the DOM alone, and end by themselves if the call is cancelled.
 * @type {Animation[]}
 */
let stretches = [];

/**
 * Makes a grid as wide as its columns and many screens tall, so that it draws far more at a time. A grid that does not
 * fill the room is put back at once. Without an id, the grid that was enlarged is put back.
 * @param {number} id
 */
export async function stretchGrid(id) {
  const relax = async () => {
    const began = performance.now();
    if (stretches.splice(0).map((stretch) => stretch.cancel()).length) await redrawn(began);
  };
  await relax();
  const grid = id ? elementOf(id) : null;
  if (!grid?.querySelector('[aria-rowindex]')) return;
  const [down, across] = [scrollerOf(grid, scrollsDown), scrollerOf(grid, scrollsAcross)];
  if (!isWithin(down, grid)) return;
  const size = {
    minHeight: `${Math.min(4000, down.scrollHeight / 2)}px`,
    minWidth: `${isWithin(across, grid) ? Math.min(12000, across.scrollWidth + 20) : 0}px`,
  };
  const columns = () =>
    new Set(Array.from(grid.querySelectorAll('[aria-colindex]'), (cell) => attr(cell, 'aria-colindex'))).size;
  const began = performance.now();
  down.scrollTo({ top: 0, behavior: 'instant' });
  stretches = [...new Set([grid, down])].map((part) => part.animate([size, size], 8000));
  await nextFrame().then(nextFrame);
  await redrawn(began);
  if (drawnBelow(grid, down) < down.clientHeight * 0.9 || columns() < Number(attr(grid, 'aria-colcount')))
    await relax();
}

/**
 * How far to scroll a grid for a numbered row to be in its middle; null if it is in view.
 * @param {{id: number, row: number}} what
 * @returns {number | null}
 */
export function distanceToRow({ id, row }) {
  const grid = elementOf(id);
  const area = scrollerOf(grid, scrollsDown);
  const rows = [...grid.querySelectorAll('[role=row i][aria-rowindex]')];
  const away = (/** @type {Element} */ each) => row - Number(attr(each, 'aria-rowindex'));
  const nearest = rows.reduce((best, each) => (Math.abs(away(each)) < Math.abs(away(best)) ? each : best), rows[0]);
  if (!nearest) return null;
  const box = boxOf(nearest);
  const by =
    box.top +
    away(nearest) * box.height -
    (area === document.scrollingElement ? 0 : boxOf(area).top) -
    area.clientHeight / 2;
  const stuck = by < 0 ? area.scrollTop <= 0 : area.scrollTop >= area.scrollHeight - area.clientHeight - 1;
  return stuck || (!away(nearest) && Math.abs(by) < area.clientHeight / 3) ? null : by;
}

/**
 * How far below the top of a scrolling area a grid's numbered rows are drawn without a gap; 0 if that is not known.
 * @param {Element} grid
 * @param {Element} area
 * @returns {number}
 */
function drawnBelow(grid, area) {
  const top = area === document.scrollingElement ? 0 : boxOf(area).top;
  const filled = [...grid.querySelectorAll('[role=row i][aria-rowindex]')]
    .slice(0, 1000)
    .filter((row) => row.firstElementChild);
  const rows = filled.map(boxOf).sort((a, b) => a.top - b.top);
  return rows.reduce((end, row) => (row.top <= end + 2 ? Math.max(end, row.bottom) : end), top) - top;
}

/**
 * Waits until the page has changed since a time and then rested for a frame, or for a few frames if it does not change.
 * @param {number} since
 */
async function redrawn(since) {
  for (let frames = 0; frames < (stretches.length ? 60 : 12); frames++) {
    noteMutations(observer.takeRecords());
    const last = activity.latest;
    await nextFrame();
    noteMutations(observer.takeRecords());
    if (activity.latest === last && (last >= since || frames >= 3)) return;
  }
}
