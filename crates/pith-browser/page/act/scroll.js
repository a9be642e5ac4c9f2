// Scrolling an area, and bringing out the rows of a list that draws only what is in view.

import { closestOf } from '../dom/aria.js';
import { attr, parentOf } from '../dom/dom.js';
import { drawnRows, follow, skimRows } from '../dom/drawn-rows.js';
import { scrollsAcross, scrollsDown } from '../dom/scrolling.js';
import { boxOf, elementAt, isWithin } from '../dom/seen.js';
import { register } from '../registry.js';
import { activity } from '../track/activity.js';
import { elementOf, entryOf, noteMutations, observer, touch } from '../track/records.js';
import { nextFrame } from './settle.js';

/** @import { Entry } from '../track/records.js' */

/** In pixels. A page that overflows by less only has a margin too many. */
const LEAST_OVERFLOW = 20;
/** An element with more children than this is a list of rows, none of which is the box that scrolls it. */
const MOST_WRAPPED = 200;
/** In pixels: the size of an enlarged grid, which then draws about 100 rows and 60 columns. More is no faster. */
const STRETCHED_HEIGHT = 4000;
const STRETCHED_WIDTH = 12000;
/** In ms. An enlarged grid that is not asked about for this long goes back, since its call was cancelled. */
const STRETCH_LASTS = 8000;
/** The share of its height that an enlarged grid must fill with rows, for which it has so many ms. */
const FILLED_SHARE = 0.8;
const FILL_PATIENCE = 3000;
/** Only so many rows of a grid are measured; one with more draws them all. */
const MOST_MEASURED = 1000;
/** In frames: how long a list is given to start drawing, and to finish; an enlarged grid draws over many frames. */
const FRAMES_TO_START = 3;
const FRAMES_TO_DRAW = 12;
const FRAMES_TO_DRAW_STRETCHED = 60;

export const pageScroller = () => document.scrollingElement ?? document.documentElement;

/**
 * What to add to `scrollTop` for the distance from the start. A reversed column, such as a chat, counts back from its end.
 * @param {Element} scroller
 * @returns {number}
 */
export function reversalOf(scroller) {
  const { display, flexDirection } = getComputedStyle(scroller);
  const reversed = display.endsWith('flex') && flexDirection === 'column-reverse' && scroller !== pageScroller();
  return reversed ? scroller.scrollHeight - scroller.clientHeight : 0;
}

/** Where on the screen a scroller's visible part starts. @param {Element} scroller @returns {number} */
function topOf(scroller) {
  return scroller === pageScroller() ? 0 : boxOf(scroller).top;
}

/** Scroll events wait for a frame; sent now, most lists draw at once. @param {Element} scroller */
function announceScroll(scroller) {
  const isPage = scroller === pageScroller();
  // The page's event goes on to the window, where most lists listen.
  (isPage ? document : scroller).dispatchEvent(new Event('scroll', { bubbles: isPage }));
}

/** A grid that is drawn on a canvas is scrolled by a box that lies over that. @param {Element} el @returns {Element | null} */
function surfaceOver(el) {
  const canvas = closestOf(el, 'canvas');
  if (!canvas) return null;
  canvas.scrollIntoView({ block: 'nearest', behavior: 'instant' });
  const { left, top, width, height } = boxOf(canvas);
  return elementAt(left + width / 2, top + height / 2);
}

/**
 * The element that scrolls this one's content: one inside it, itself, one around it, or the page.
 * @param {Element} el
 * @param {(el: Element) => boolean} scrolls
 * @returns {Element}
 */
export function scrollerOf(el, scrolls) {
  const page = pageScroller();
  const whole = el === document.documentElement;
  if (!whole && scrolls(el)) return el;
  if (
    whole &&
    (scrolls === scrollsDown
      ? page.scrollHeight > page.clientHeight + LEAST_OVERFLOW
      : page.scrollWidth > page.clientWidth + LEAST_OVERFLOW)
  )
    return page;
  /** @type {Element[]} */
  const inner = [];
  for (const stack = [entryOf(el)]; stack.length;) {
    const entry = /** @type {Entry} */ (stack.pop());
    if (entry.clips && scrolls(entry.el)) inner.push(entry.el);
    else if (entry.kids.length < MOST_WRAPPED) stack.push(...entry.kids);
  }
  const area = (/** @type {Element} */ scroller) => scroller.clientWidth * scroller.clientHeight;
  if (inner.length) return inner.reduce((a, b) => (area(b) > area(a) ? b : a));
  for (let at = surfaceOver(el) ?? parentOf(el); at && at !== document.documentElement; at = parentOf(at)) {
    if (scrolls(at)) return at;
  }
  return page;
}

/**
 * Scrolls an element's content, waits for it to be drawn, and says where it is.
 * @param {{id: number, top: number | null, left: number | null}} to Without an id, the page.
 */
export async function scrollArea({ id, top, left }) {
  const el = id ? elementOf(id) : document.documentElement;
  const [down, across] = [scrollerOf(el, scrollsDown), scrollerOf(el, scrollsAcross)];
  keepStretched();
  if (top !== null || left !== null) {
    const before = `${down.scrollTop} ${across.scrollLeft}`;
    const began = performance.now();
    if (top !== null) down.scrollTo({ top: top - reversalOf(down), behavior: 'instant' });
    if (left !== null) across.scrollTo({ left, behavior: 'instant' });
    for (const area of new Set([down, across])) announceScroll(area);
    if (before !== `${down.scrollTop} ${across.scrollLeft}`) await redrawn(began);
    // A grid that numbers its rows shows when it has filled the screen, however slow it is.
    const filled = () =>
      drawnBelow(el, down) >= down.clientHeight * FILLED_SHARE ||
      down.scrollTop + down.clientHeight >= down.scrollHeight - 2;
    while (stretches.length && !filled() && performance.now() - began < FILL_PATIENCE) await redrawn(performance.now());
  }
  return {
    top: down.scrollTop + reversalOf(down),
    height: down.clientHeight,
    bottom: down.scrollHeight - down.clientHeight,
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

function keepStretched() {
  for (const stretch of stretches) stretch.currentTime = 0;
}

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
    minHeight: `${Math.min(STRETCHED_HEIGHT, down.scrollHeight / 2)}px`,
    minWidth: `${isWithin(across, grid) ? Math.min(STRETCHED_WIDTH, across.scrollWidth + LEAST_OVERFLOW) : 0}px`,
  };
  const columns = () =>
    new Set(Array.from(grid.querySelectorAll('[aria-colindex]'), (cell) => attr(cell, 'aria-colindex'))).size;
  const began = performance.now();
  down.scrollTo({ top: 0, behavior: 'instant' });
  stretches = [...new Set([grid, down])].map((part) => part.animate([size, size], STRETCH_LASTS));
  await nextFrame().then(nextFrame);
  await redrawn(began);
  if (drawnBelow(grid, down) < down.clientHeight * FILLED_SHARE || columns() < Number(attr(grid, 'aria-colcount')))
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
  const by = box.top + away(nearest) * box.height - topOf(area) - area.clientHeight / 2;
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
  const top = topOf(area);
  const filled = [...grid.querySelectorAll('[role=row i][aria-rowindex]')]
    .slice(0, MOST_MEASURED)
    .filter((row) => row.firstElementChild);
  const rows = filled.map(boxOf).sort((a, b) => a.top - b.top);
  return rows.reduce((end, row) => (row.top <= end + 2 ? Math.max(end, row.bottom) : end), top) - top;
}

/**
 * Waits until the page has changed since a time and then rested for a frame, or for a few frames if it does not change.
 * @param {number} since
 */
async function redrawn(since) {
  for (let frames = 0; frames < (stretches.length ? FRAMES_TO_DRAW_STRETCHED : FRAMES_TO_DRAW); frames++) {
    noteMutations(observer.takeRecords());
    const last = activity.latest;
    await nextFrame();
    noteMutations(observer.takeRecords());
    if (activity.latest === last && (last >= since || frames >= FRAMES_TO_START)) return;
  }
}

/** The list whose rows captures note. @type {Element | null} */
let followedList = null;

/** Has captures note where a list's rows stand. An id of 0 ends that. @param {number} id */
function followRows(id) {
  if (followedList) touch(followedList, false);
  followedList = id ? elementOf(id) : null;
  if (!followedList) return follow(null);
  touch(followedList, false);
  const scroller = scrollerOf(followedList, scrollsDown);
  const origin = () => topOf(scroller) - scroller.scrollTop - reversalOf(scroller);
  follow({ list: entryOf(followedList), scroller, origin });
}

/** Where the page was before `showEnd`. @type {{scroller: Element, top: number} | null} */
let beforeEnd = null;

/**
 * Scrolls to where an endless list would load more.
 * @param {number} lastRow
 * @returns {Promise<boolean>} Whether anything scrolls the list.
 */
async function showEnd(lastRow) {
  const row = elementOf(lastRow);
  let scroller = parentOf(row);
  while (scroller && scroller !== document.documentElement && !scrollsDown(scroller)) scroller = parentOf(scroller);
  if (!scroller || scroller === document.documentElement) scroller = pageScroller();
  if (scroller.scrollHeight <= scroller.clientHeight + LEAST_OVERFLOW) return false;
  beforeEnd = { scroller, top: scroller.scrollTop };
  // Some lists watch for what follows their last row, and others for the end of the page, below a tall footer.
  const toMiddle = boxOf(row).bottom - topOf(scroller) - scroller.clientHeight / 2;
  for (const top of [scroller.scrollTop + toMiddle, scroller.scrollHeight]) {
    const from = scroller.scrollTop;
    const height = scroller.scrollHeight;
    scroller.scrollTo({ top, behavior: 'instant' });
    if (scroller.scrollTop !== from) await nextFrame().then(nextFrame);
    else if (from === beforeEnd.top) announceScroll(scroller);
    if (scroller.scrollHeight !== height) break;
  }
  return true;
}

function leaveEnd() {
  beforeEnd?.scroller.scrollTo({ top: beforeEnd.top, behavior: 'instant' });
  beforeEnd = null;
}

register({
  followRows,
  drawnRows() {
    keepStretched();
    return drawnRows();
  },
  skimRows,
  showEnd,
  leaveEnd,
});
