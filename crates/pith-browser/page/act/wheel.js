// Scrolling as a person does: with the wheel, and past every screen on the way. These are steps for tab/scroll.rs.

import { matchesCss } from '../dom/aria.js';
import { parentOf } from '../dom/dom.js';
import { overlap } from '../dom/geometry.js';
import { scrollsAcross, scrollsDown } from '../dom/scrolling.js';
import { boxOf, elementAt, isWithin } from '../dom/seen.js';
import { Flag } from '../describe/flags.js';
import { timersLeft } from '../track/hook-client.js';
import { elementOf, entryOf } from '../track/records.js';
import { pageScroller, reversalOf, scrollerOf } from './scroll.js';
import { lastChange, nextFrame } from './settle.js';

/** @import { Entry } from '../track/records.js' */

/** A screen's worth of scrolling is this share of it, so that a line at its edge is seen whole on one side. */
const SCREEN_STEP = 0.9;
/** In ms. What is left of the way after this long is jumped over, and the reply says so. */
const LONGEST_WALK_MS = 8000;
/** In ms. Lazy content may load only once it has been in view for a time, which is no longer than this. */
const LONGEST_DWELL_MS = 300;
/** In ms. A page that sets a timer at every scroll would otherwise be waited for on each screen. */
const MOST_DWELLING_MS = 2000;
/** The end moves away as content loads. It is followed for this share of the first distance, as a feed has none. */
const GROWTH_FOLLOWED = 0.5;
/** What scrolls only by its own script has no known end. The wheel is turned so many times at most. */
const MOST_TURNS = 10;
/** Frames that a page may take to glide to where one turn of the wheel sends it. */
const MOST_GLIDING_FRAMES = 90;
/** Where in an area to turn the wheel, as shares of its width and height. The margins have least that answers hovering. */
const MARGINS = [
  [0.005, 0.5],
  [0.97, 0.5],
  [0.5, 0.97],
  [0.5, 0.03],
];
const MIDDLE = [[0.5, 0.5]];

/** @param {Element} el */
function visibleBox(el) {
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  return el === pageScroller() || el === document.documentElement ? screen : overlap(boxOf(el), screen);
}

/**
 * The first of some spots in an area at which the wheel would reach it, and nothing inside it that scrolls or zooms.
 * @param {Element} area
 * @param {number[][]} spots
 * @param {boolean} mayBeTaken The area does not scroll, so whatever takes the wheel is meant.
 */
function wheelPoint(area, spots, mayBeTaken) {
  const { left, top, right, bottom } = visibleBox(area);
  const isFree = (/** @type {Element | null} */ hit) => {
    if (!hit || !isWithin(hit, area)) return false;
    for (let at = /** @type {Element | null} */ (hit); at && at !== area && !mayBeTaken; at = parentOf(at))
      if (scrollsDown(at) || scrollsAcross(at) || matchesCss(at, 'canvas,iframe,input,select')) return false;
    return true;
  };
  const points = spots.map(([x, y]) => ({ x: left + (right - left) * x, y: top + (bottom - top) * y }));
  return points.find(({ x, y }) => right > left && bottom > top && isFree(elementAt(x, y)));
}

/** Whether an area holds a list that draws only what is in view, and so has nothing on the way. @param {Entry} entry */
function drawsOnlyInView(entry) {
  for (let at = /** @type {Element | null} */ (entry.el); at; at = parentOf(at))
    if (entryOf(at).flags & Flag.VIRTUAL) return true;
  return false;
}

/** One way through an area: down or across. */
class Track {
  /** @param {Element} el @param {boolean} sideways */
  constructor(el, sideways) {
    this.sideways = sideways;
    this.area = scrollerOf(el, sideways ? scrollsAcross : scrollsDown);
  }

  get at() {
    return this.sideways ? this.area.scrollLeft : this.area.scrollTop + reversalOf(this.area);
  }

  get screen() {
    return (this.sideways ? this.area.clientWidth : this.area.clientHeight) * SCREEN_STEP;
  }

  get length() {
    const { scrollWidth, clientWidth, scrollHeight, clientHeight } = this.area;
    return this.sideways ? scrollWidth - clientWidth : scrollHeight - clientHeight;
  }

  /** Scrolls, and says whether that moved it. @param {number} distance */
  move(distance) {
    const from = this.at;
    this.area.scrollBy({ [this.sideways ? 'left' : 'top']: distance, behavior: 'instant' });
    return Math.abs(this.at - from) >= 1;
  }

  /**
   * Has the wheel turned, waits until the area rests, and says whether a script of the page took the turn for itself.
   * @param {{x: number, y: number}} at
   * @param {number} distance
   */
  async *turn(at, distance) {
    /** @type {Event[]} */
    const heard = [];
    const hear = (/** @type {Event} */ event) => heard.push(event);
    window.addEventListener('wheel', hear, { capture: true, passive: true, once: true });
    yield { wheel: { at, across: this.sideways ? distance : 0, down: this.sideways ? 0 : distance } };
    await nextFrame();
    for (let frames = 0, was = NaN; was !== this.at && frames < MOST_GLIDING_FRAMES; frames++) {
      was = this.at;
      await nextFrame().then(nextFrame);
    }
    window.removeEventListener('wheel', hear, true);
    return heard.some((event) => event.defaultPrevented);
  }

  /** Passes every screen of a distance, and says whether time ran out so that some were jumped over. @param {number} distance */
  async *walk(distance) {
    const began = performance.now();
    let dwelt = 0;
    for (let left = Math.abs(distance); left >= 1; left -= this.screen) {
      if (performance.now() - began > LONGEST_WALK_MS) return this.move(left * Math.sign(distance));
      if (!this.move(Math.min(left, this.screen) * Math.sign(distance))) break;
      // What has come into view is worked out after a frame, and the page hears of it in the task after that.
      await nextFrame();
      await new Promise((done) => setTimeout(done));
      const dwell = dwelt < MOST_DWELLING_MS ? timersLeft(LONGEST_DWELL_MS) : 0;
      if (dwell) await new Promise((done) => setTimeout(done, dwell));
      dwelt += dwell;
      yield 'more';
    }
    return false;
  }
}

/**
 * Turns the wheel over something that has no scroll bar, and says whether the page answered.
 * @param {Track} track
 * @param {Element} el
 * @param {number} screens
 */
async function* turnOver(track, el, screens) {
  const at = wheelPoint(el, [...MIDDLE, ...MARGINS], true);
  let isAnswered = false;
  for (let left = Math.min(Math.abs(screens), MOST_TURNS); at && left > 0; left--) {
    const before = lastChange();
    const isTaken = yield* track.turn(at, Math.min(left, 1) * Math.sign(screens) * track.screen);
    const hasChanged = lastChange() !== before;
    isAnswered ||= isTaken || hasChanged;
    if (!hasChanged && (!isTaken || Math.abs(screens) > MOST_TURNS)) break;
  }
  return isAnswered;
}

/** @param {{id: number, screens: number, sideways: boolean}} what Without an id, the page. */
export async function* scrollByWheel({ id, screens, sideways }) {
  const el = id ? elementOf(id) : document.documentElement;
  const track = new Track(el, sideways);
  const isOwn = !id || isWithin(track.area, el);
  const hidesOverflow = [el, ...el.children].some((part) => /hidden|clip/.test(getComputedStyle(part).overflow));
  if (id && (isOwn || hidesOverflow)) el.scrollIntoView({ block: 'nearest', inline: 'nearest', behavior: 'instant' });
  const from = track.at;
  const outcome = (/** @type {boolean} */ hasJumped) => {
    const percent = Math.round((100 * Math.abs(track.at)) / Math.max(track.length, 1));
    return { done: track.at === from ? 'stuck' : { [hasJumped ? 'jumped' : 'reached']: percent } };
  };
  if (track.length < 1 || (!isOwn && hidesOverflow)) {
    const isAnswered = yield* turnOver(track, el, screens);
    if (track.at === from && (isAnswered || track.length < 1)) return { done: isAnswered ? 'answered' : 'stuck' };
  }

  const room = screens > 0 ? track.length - Math.abs(from) : Math.abs(from) || track.length;
  const wanted = Math.min(Math.abs(screens) * track.screen, room * (1 + GROWTH_FOLLOWED) + 2 * track.screen);
  const direction = Math.sign(screens);
  const point = () => wheelPoint(track.area, [...MARGINS, ...MIDDLE], false);
  const first = point();
  if (first) yield* track.turn(first, direction * Math.min(wanted, track.screen));
  const left = direction * Math.max(wanted - Math.abs(track.at - from), 0);
  if (drawsOnlyInView(entryOf(track.area))) {
    track.move(left);
    return outcome(false);
  }
  const hasJumped = yield* track.walk(left);
  // Some feeds load only when the wheel is turned at their end.
  const isAtEnd = direction > 0 ? track.at >= track.length - 1 : track.at <= 0;
  const last = Math.abs(left) >= 1 && track.at !== from && isAtEnd && point();
  if (last) yield* track.turn(last, direction);
  return outcome(hasJumped);
}
