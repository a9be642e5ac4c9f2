// Whether a person can see some words: they are painted, not clipped away, and nothing opaque lies over them.

import { isUnseenText, resetSurroundings } from '../describe/unseen.js';
import { isCodeTag } from '../dom/aria.js';
import { colourOf } from '../dom/colour.js';
import { childrenOf, isTextDrawn, parentOf, tagOf, treeOf } from '../dom/dom.js';
import { overlap } from '../dom/geometry.js';
import { boxOf, checkVisibility, isTuckedAway, isWithin } from '../dom/seen.js';
import { entries } from '../track/records.js';

/** So many places that have the words are tried, and so many lines of each. */
const MOST_PLACES = 50;
const MOST_LINES = 5;
/** Where a line is tried for a cover, as parts of its width. It is hidden only if all of them are. */
const SAMPLES = [0.5, 0.1, 0.9];
/** A cover this opaque lets nothing be read. The veil behind a dialog is about half of it. */
const OPAQUE = 0.95;
/** What words are compared without. */
const IGNORED = /[\s\p{Default_Ignorable_Code_Point}]/gu;

/** @typedef {{node: Text, start: number, end: number}} Piece */

/**
 * @param {Element} root
 * @param {string} words
 * @returns {boolean | null} Null if no text that is laid out has them.
 */
export function textSight(root, words) {
  const places = placesOf(root, comparable(words));
  if (!places.length) return null;
  return withEverythingHit(() => places.some((pieces) => pieces.every(isPieceSeen)));
}

/** @param {string} text @returns {string} */
function comparable(text) {
  return text.replace(IGNORED, '').toLowerCase().replaceAll('ς', 'σ');
}

/** Each place that has the words, as the pieces of text nodes that make them up. @param {Element} root @param {string} words */
function placesOf(root, words) {
  /** @type {{node: Text, from: number, to: number}[]} */
  const texts = [];
  let whole = '';
  /** @type {Node[]} */
  const pending = [root];
  for (let node; (node = pending.pop());) {
    if (node instanceof Text) {
      const from = whole.length;
      whole += comparable(node.data);
      if (whole.length > from) texts.push({ node, from, to: whole.length });
    } else if (node instanceof Element && !isCodeTag(tagOf(node))) {
      if (!checkVisibility.call(node) && getComputedStyle(node).display !== 'contents') continue;
      for (const child of childrenOf(node).reverse()) pending.push(child);
    }
  }
  /** @type {Piece[][]} */
  const places = [];
  for (let at = whole.indexOf(words); at >= 0 && places.length < MOST_PLACES; at = whole.indexOf(words, at + 1)) {
    const end = at + words.length;
    const pieces = texts
      .filter(({ from, to }) => from < end && to > at)
      .map(({ node, from }) => ({ node, start: offsetIn(node, at - from), end: offsetIn(node, end - from) }));
    if (pieces.some(({ node }) => isTextDrawn(node))) places.push(pieces);
  }
  return places;
}

/** The offset in a text node after so many of the characters that are compared. @param {Text} node @param {number} count */
function offsetIn(node, count) {
  let offset = 0;
  for (const character of node.data) {
    if (count <= 0) break;
    count -= comparable(character).length;
    offset += character.length;
  }
  return offset;
}

/** @param {Piece} piece @returns {boolean} */
function isPieceSeen({ node, start, end }) {
  const el = /** @type {Element} */ (parentOf(node));
  const entry = entries.get(el);
  resetSurroundings();
  if (!entry || getComputedStyle(el).visibility !== 'visible' || isUnseenText(entry, node)) return false;
  const range = new Range();
  range.setStart(node, start);
  range.setEnd(node, end);
  const lines = Math.min(range.getClientRects().length, MOST_LINES);
  for (let index = 0; index < lines; index++) {
    if (isLineSeen(el, () => range.getClientRects()[index])) return true;
  }
  return false;
}

/**
 * Scrolls a line into view as a person could, tests it, and scrolls back before anything is painted.
 * @param {Element} el
 * @param {() => DOMRect} measure Where the line is now.
 * @returns {boolean}
 */
function isLineSeen(el, measure) {
  const clippers = clippersOf(el);
  if (clippers.some((clipper) => isTuckedAway(clipper, getComputedStyle(clipper)))) return false;
  if (isShownNow(el, measure(), clippers)) return true;
  const page = document.scrollingElement ?? document.documentElement;
  const scrolled = [...clippers, page].map((scroller) => ({
    scroller,
    left: scroller.scrollLeft,
    top: scroller.scrollTop,
  }));
  try {
    for (const { scroller } of scrolled) {
      const line = measure();
      const frame = scroller === page ? new DOMRect(0, 0, innerWidth, innerHeight) : boxOf(scroller);
      const style = getComputedStyle(scroller);
      const scrolls = (/** @type {string} */ overflow) => scroller === page || /auto|scroll/.test(overflow);
      const left = scrolls(style.overflowX) ? line.x + line.width / 2 - (frame.x + frame.width / 2) : 0;
      const top = scrolls(style.overflowY) ? line.y + line.height / 2 - (frame.y + frame.height / 2) : 0;
      scroller.scrollBy({ left, top, behavior: 'instant' });
    }
    return isShownNow(el, measure(), clippers);
  } finally {
    for (const { scroller, left, top } of scrolled) scroller.scrollTo({ left, top, behavior: 'instant' });
  }
}

/** The element and those around it that may clip it or are positioned, innermost first. @param {Element} el */
function clippersOf(el) {
  const clippers = [];
  /** What a positioned element is placed against. The boxes before that do not clip it. @type {Element | null} */
  let anchor = null;
  for (let at = /** @type {Element | null} */ (el); at && at !== document.documentElement; at = parentOf(at)) {
    if (anchor && at !== anchor) continue;
    anchor = null;
    const { position, overflow, display } = getComputedStyle(at);
    const passesToPage = at === document.body && getComputedStyle(document.documentElement).overflow === 'visible';
    const clips = overflow !== 'visible' && display !== 'inline' && display !== 'contents' && !passesToPage;
    if (clips || position === 'absolute' || position === 'fixed') clippers.push(at);
    if (position === 'fixed') break;
    if (position === 'absolute' && at instanceof HTMLElement) anchor = at.offsetParent;
  }
  return clippers;
}

/** @param {Element} el @param {DOMRect} line @param {Element[]} clippers @returns {boolean} */
function isShownNow(el, line, clippers) {
  let part = overlap(line, { left: 0, top: 0, right: innerWidth, bottom: innerHeight });
  for (const clipper of clippers) {
    const { overflowX, overflowY } = getComputedStyle(clipper);
    const clipped = overlap(part, boxOf(clipper));
    if (overflowX !== 'visible') part = { ...part, left: clipped.left, right: clipped.right };
    if (overflowY !== 'visible') part = { ...part, top: clipped.top, bottom: clipped.bottom };
  }
  if (part.right - part.left <= 1 || part.bottom - part.top <= 1) return false;
  const y = (part.top + part.bottom) / 2;
  return SAMPLES.some((share) => !isCovered(el, part.left + (part.right - part.left) * share, y));
}

/** Whether something opaque is painted over an element at a point. @param {Element} el @param {number} x @param {number} y */
function isCovered(el, x, y) {
  for (const over of treeOf(el).elementsFromPoint(x, y)) {
    if (isWithin(el, over)) return false;
    const box = boxOf(over);
    // A modal dialog is also hit through its backdrop.
    const isThere = x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;
    if (isThere && isOpaque(over)) return true;
  }
  return false;
}

/** @param {Element} el @param {number} least The opacity that counts. @returns {boolean} */
export function isOpaque(el, least = OPAQUE) {
  const style = getComputedStyle(el);
  const gradientColours = style.backgroundImage.includes('gradient(')
    ? style.backgroundImage.match(/rgba?\([^)]*\)/g)
    : null;
  const isFilled =
    /^(img|video)$/.test(tagOf(el)) ||
    colourOf(style.backgroundColor)[3] >= least ||
    gradientColours?.every((colour) => colourOf(colour)[3] >= least);
  if (!isFilled || style.mixBlendMode !== 'normal') return false;
  let opacity = 1;
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at))
    opacity *= Number(getComputedStyle(at).opacity);
  return opacity >= least;
}

/** Runs a test while elements that let the pointer through are hit too. @param {() => boolean} test @returns {boolean} */
function withEverythingHit(test) {
  const sheet = new CSSStyleSheet();
  sheet.replaceSync('* { pointer-events: auto !important }');
  try {
    document.adoptedStyleSheets.push(sheet);
  } catch {
    // Firefox keeps this list from a sandbox.
    return test();
  }
  try {
    return test();
  } finally {
    document.adoptedStyleSheets.pop();
  }
}
