// How the page loaded: how long that took, and how much its layout shifted.

import { containerOf } from '../../dom/dom.js';

/** @import { Finding } from './findings.js' */

/** Where the Core Web Vitals stop being good: the largest paint in ms, and the score of layout shifts. */
const SLOWEST_PAINT = 2500;
const MOST_SHIFT = 0.1;
/** In ms. Shifts count together while they follow within a second, for five seconds at most. */
const SHIFT_GAP = 1000;
const LONGEST_BURST = 5000;

/**
 * @typedef {{node: Node | null, previousRect: DOMRect, currentRect: DOMRect}} ShiftSource
 * @typedef {PerformanceEntry & {value: number, hadRecentInput: boolean, sources: ShiftSource[]}} Shift
 */

/** The times at which other widths were tried, whose shifts are not the page's doing. @type {{from: number, to: number}[]} */
export const trials = [];

/** @param {string} type @returns {PerformanceEntry[]} */
function recorded(type) {
  if (!PerformanceObserver.supportedEntryTypes.includes(type)) return [];
  const observer = new PerformanceObserver(() => {});
  observer.observe({ type, buffered: true });
  const entries = observer.takeRecords();
  observer.disconnect();
  return entries;
}

/** The shifts that add up to the most. @returns {{score: number, shifts: Shift[]}} */
function worstBurst() {
  let burst = { score: 0, shifts: /** @type {Shift[]} */ ([]) };
  let worst = burst;
  for (const shift of /** @type {Shift[]} */ (recorded('layout-shift'))) {
    const at = shift.startTime;
    if (shift.hadRecentInput || trials.some(({ from, to }) => at >= from && at <= to)) continue;
    const [first, last] = [burst.shifts[0], burst.shifts.at(-1)];
    if (last && (at - last.startTime > SHIFT_GAP || at - first.startTime > LONGEST_BURST))
      burst = { score: 0, shifts: [] };
    burst.score += shift.value;
    burst.shifts.push(shift);
    if (burst.score > worst.score) worst = burst;
  }
  return worst;
}

/** @param {Node | null | undefined} node @returns {Element | undefined} */
function elementAround(node) {
  if (!node?.isConnected) return undefined;
  return node instanceof Element ? node : (containerOf(node) ?? undefined);
}

export function loadTimes() {
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType('navigation'));
  const paint = /** @type {LargestContentfulPaint | undefined} */ (recorded('largest-contentful-paint').at(-1));
  const { score, shifts } = worstBurst();
  /** @type {Finding[]} */
  const found = [];
  if (paint && paint.startTime > SLOWEST_PAINT)
    found.push({ kind: 'slowPaint', el: elementAround(paint.element), amount: paint.startTime });
  if (score > MOST_SHIFT) {
    const largest = shifts.reduce((a, b) => (b.value > a.value ? b : a));
    found.push({ kind: 'shift', el: elementAround(largest.sources[0]?.node), amount: score });
  }
  const knowsShifts = PerformanceObserver.supportedEntryTypes.includes('layout-shift');
  const times = { load: navigation?.loadEventEnd || null, paint: paint?.startTime, shift: knowsShifts ? score : null };
  return { found, times };
}
