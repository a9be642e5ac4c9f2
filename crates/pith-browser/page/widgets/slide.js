// Moving a slider or a spin button to a number, or to a value in words.

import { hasOwnScale, isSegment, isSlider } from '../act/field-parts.js';
import { isOutOfBounds, isPlainNumber, numberIn, numbersOf } from '../act/read-back.js';
import { attr, squash } from '../dom/dom.js';
import { boxOf, checkVisibility } from '../dom/seen.js';
import { outwardsFrom, partsOf } from '../dom/widget-box.js';
import { done, focus, press, reach, refused, takesOnly, whyLocked } from './moves.js';

/** @import { Ending, Moves } from './moves.js' */

/** Keys in one batch, which take about a second. */
const MOST_AT_ONCE = 200;
/** Batches for one value. With the track and the page keys, that reaches any value of a real slider. */
const MOST_BATCHES = 25;
/** With more steps than this to go, larger ones are tried. */
const MANY_STEPS = 30;
/** A widget has no more worded values than this: the quarters of a day's hours, twice over. */
const MOST_WORDS = 200;
/** A thumb's track is within so many wrappers, and at least so many times as wide. */
const TRACK_DEPTH = 3;
const TRACK_WIDTH = 4;
/** Numbers closer than this differ only by rounding. */
const ROUNDING = 1e-9;

/** @param {Element} el @returns {string} */
function countedBy(el) {
  return el instanceof HTMLInputElement ? el.value : (attr(el, 'aria-valuenow') ?? '');
}

/** Its value as it words it. @param {Element} el @returns {string} */
function wordsOf(el) {
  return squash(attr(el, 'aria-valuetext') ?? (countedBy(el) || (el.textContent ?? '')));
}

/** Its value as it counts it. @param {Element} el @returns {number} */
function positionOf(el) {
  return numberIn(countedBy(el) || wordsOf(el));
}

/** The keys that move it one way and the other. @param {Element} el @returns {[string, string]} */
function arrowsOf(el) {
  const isUpright = isSegment(el) || attr(el, 'aria-orientation') === 'vertical';
  if (isUpright) return ['ArrowUp', 'ArrowDown'];
  return getComputedStyle(el).direction === 'rtl' ? ['ArrowLeft', 'ArrowRight'] : ['ArrowRight', 'ArrowLeft'];
}

/** Presses a key, and says whether that moved the widget. @param {Element} el @param {string} key @param {number} times @returns {Moves<boolean>} */
function* nudge(el, key, times) {
  const state = () => `${countedBy(el)} ${wordsOf(el)}`;
  const before = state();
  yield press(key, times);
  if (state() === before || times > 1) yield 'pause';
  return state() !== before;
}

/** Presses the track of a slider where a number lies. @param {Element} el @param {number} goal @returns {Moves} */
function* pressTrack(el, goal) {
  const [min, max] = ['aria-valuemin', 'aria-valuemax'].map((name) => parseFloat(attr(el, name) ?? ''));
  const share = (goal - min) / (max - min);
  const isTrack = (/** @type {Element} */ outer) => boxOf(outer).width >= boxOf(el).height * TRACK_WIDTH;
  const track = outwardsFrom(el, TRACK_DEPTH).find(isTrack);
  // With two thumbs, the press would move whichever is nearer.
  if (!track || Number.isNaN(share) || arrowsOf(el)[0] !== 'ArrowRight') return;
  if (outwardsFrom(track, 2).some((outer) => boxOf(outer).height < 60 && partsOf(outer).filter(isSlider).length > 1))
    return;
  const { left, top, width, height } = boxOf(track);
  yield { clickAt: { x: left + Math.min(Math.max(width * share, 1), width - 1), y: top + height / 2 } };
  yield 'pause';
  if (/** @type {HTMLElement} */ (el).tabIndex >= 0) yield focus(el);
}

/** Moves to a number or as near as it goes, and gives the size of a step. @param {Element} el @param {number} goal @returns {Moves<number>} */
function* moveToNumber(el, goal) {
  const [up, down] = arrowsOf(el);
  const left = () => goal - positionOf(el);
  /** Presses one of two keys so many times, and gives how far each press went. @param {string[]} keys @param {number} times @returns {Moves<number>} */
  function* advance(keys, times) {
    const from = positionOf(el);
    yield* nudge(el, keys[left() > 0 ? 0 : 1], times);
    return Math.abs(positionOf(el) - from) / times;
  }
  if (Math.abs(left()) < ROUNDING) return 0;
  const step = yield* advance([up, down], 1);
  const stepsLeft = () => Math.round(Math.abs(left()) / step);
  if (!step || stepsLeft() > MOST_AT_ONCE) yield* pressTrack(el, goal);
  if (!step) return 0;
  const leap = stepsLeft() > MANY_STEPS ? yield* advance(['PageUp', 'PageDown'], 1) : 0;
  for (
    let batch = 0, distance = Infinity;
    batch < MOST_BATCHES && Math.abs(left()) < distance && stepsLeft() > 0;
    batch++
  ) {
    distance = Math.abs(left());
    const leaps = leap > step ? Math.floor(distance / leap) : 0;
    yield* advance(leaps ? ['PageUp', 'PageDown'] : [up, down], Math.min(leaps || stepsLeft(), MOST_AT_ONCE));
  }
  return step;
}

/**
 * Goes step by step to one end and then the other, until the widget is as wanted. Gives the values that it has seen.
 * @param {Element} el
 * @param {() => boolean} isWanted
 * @returns {Moves<string[]>}
 */
function* walk(el, isWanted) {
  let seen = [wordsOf(el)];
  for (const key of arrowsOf(el).toReversed()) {
    if (isWanted()) break;
    const start = countedBy(el) || wordsOf(el);
    seen = [wordsOf(el)];
    while (!isWanted() && seen.length < MOST_WORDS && (yield* nudge(el, key, 1))) {
      // A spin button may go round.
      if ((countedBy(el) || wordsOf(el)) === start) break;
      seen.push(wordsOf(el));
    }
  }
  return [...new Set(seen)];
}

/** @param {Element} el @param {string} text @returns {Moves<Ending>} */
function* slideOne(el, text) {
  const before = { position: positionOf(el), words: wordsOf(el) };
  const goal = numberIn(text);
  const unitOf = (/** @type {string} */ words) => words.replace(/[\d.,\s−-]|s\b/g, '').toLowerCase();
  const hasWords = unitOf(before.words) !== '' || hasOwnScale(el);
  const isCounted =
    !Number.isNaN(goal) &&
    !Number.isNaN(before.position) &&
    !hasOwnScale(el) &&
    (isPlainNumber(text) || !hasWords || unitOf(text) === unitOf(before.words));
  if (isCounted ? isOutOfBounds(el, goal) : !hasWords) return takesOnly(numbersOf(el));
  const isWanted = () => {
    if (isCounted) return Math.abs(positionOf(el) - goal) < ROUNDING;
    return wordsOf(el).toLowerCase() === text.toLowerCase() || (isPlainNumber(text) && numberIn(wordsOf(el)) === goal);
  };
  yield reach(el);
  if (/** @type {HTMLElement} */ (el).tabIndex >= 0 || attr(el, 'tabindex') !== null) yield focus(el);
  const step = isCounted ? yield* moveToNumber(el, goal) : 0;
  const seen = isCounted ? [] : yield* walk(el, isWanted);
  const hasArrived = isWanted();
  if (!hasArrived) {
    if (isCounted) yield* moveToNumber(el, before.position);
    else yield* walk(el, () => wordsOf(el) === before.words);
  }
  yield 'blur';
  yield 'pause';
  if (hasArrived && (isWanted() || !el.isConnected)) return done(wordsOf(el));
  if (hasArrived || wordsOf(el) !== before.words) return refused(wordsOf(el), wordsOf(el) === before.words);
  if (!isCounted) return takesOnly({ oneOf: seen });
  return step ? takesOnly(numbersOf(el, String(Number(step.toPrecision(9))))) : { fail: 'ignoredKeys' };
}

/** @param {Element} el A slider, a spin button, or what holds the thumbs of a range. @param {string} text @returns {Moves<Ending>} */
export function* slide(el, text) {
  const thumbs =
    isSlider(el) || isSegment(el) ? [el] : partsOf(el).filter((part) => isSlider(part) && checkVisibility.call(part));
  const locked = whyLocked(thumbs[0] ?? el);
  if (locked) return locked;
  if (thumbs.length < 2) return yield* slideOne(thumbs[0] ?? el, squash(text));

  const before = thumbs.map(wordsOf);
  const values = text.split(/,\s+|\s+(?:-|to)\s+|[–;]|(?<=\d)-(?=\d)/).map(squash);
  if (values.length !== thumbs.length) return takesOnly({ example: before.join(', ') });
  // A thumb cannot pass its neighbour.
  const order = numberIn(values[0]) > positionOf(thumbs[0]) ? [...thumbs.keys()].reverse() : [...thumbs.keys()];
  for (const [count, at] of order.entries()) {
    const ending = yield* slideOne(thumbs[at], values[at]);
    if ('done' in ending) continue;
    for (const moved of order.slice(0, count).reverse()) yield* slideOne(thumbs[moved], before[moved]);
    return ending;
  }
  return done(thumbs.map(wordsOf).join(', '));
}
