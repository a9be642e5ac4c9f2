// What is on the screen, and which of the controls there are covered.

import { matchesCss } from '../dom/aria.js';
import { overlap } from '../dom/geometry.js';
import { reaches } from '../dom/reach.js';
import { boxOf, elementAt, isWithin } from '../dom/seen.js';
import { entryOf } from '../track/records.js';

/** @import { Edges } from '../dom/geometry.js' */
/** @import { Entry } from '../track/records.js' */

/** More nodes than these do not fit on a screen, unless they lie on each other. */
const MOST_IN_VIEW = 3000;
/** Of the first so many controls on the screen, so many are tested for a cover. Each test walks the page's layers. */
const MOST_CONTROLS = 1000;
const MOST_HIT_TESTS = 150;
/** Among more children than these, those on the screen are found by bisection. */
const MANY_KIDS = 200;

/** The elements with text of their own that were on the screen at the last capture. @type {Entry[]} */
export let textsOnScreen = [];

/** @param {boolean} withBoxes Whether to give every control's box. */
export function sight(withBoxes) {
  /** @type {number[]} */
  const inView = [];
  /** @type {{entry: Entry, x: number, y: number}[]} */
  const controls = [];
  /** @type {{el: Element, box: Edges}[]} */
  const floaters = [];
  /** @type {number[][]} */
  const boxes = [];
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  textsOnScreen = [];

  /** @param {Entry} entry @param {Edges} area The part of the screen that it can show in. */
  function look(entry, area) {
    if (!isMeasured(entry)) return;
    const box = boxOf(entry.el);
    if (entry.floats) area = screen;
    const part = overlap(box, area);
    const shown = part.right > part.left && part.bottom > part.top;
    if (withBoxes && entry.written && entry.control)
      boxes.push([entry.id, ...[box.x, box.y, box.width, box.height].map(Math.round)]);
    if (shown && entry.written && inView.length < MOST_IN_VIEW) inView.push(entry.id);
    if (shown && textsOnScreen.length < MOST_IN_VIEW) noteTexts(entry);
    if (shown && entry.floats && entry.drawn) floaters.push({ el: entry.el, box });
    if (shown && entry.written && entry.control)
      controls.push({ entry, x: (part.left + part.right) / 2, y: (part.top + part.bottom) / 2 });
    if (shown || !box.height || entry.floaters || withBoxes || !entry.parent?.parent) {
      const near =
        entry.kids.length > MANY_KIDS && !withBoxes
          ? new Set([...kidsOnScreen(entry), ...(entry.floaters ? entry.kids.filter((kid) => kid.floaters) : [])])
          : entry.kids;
      for (const kid of near) look(kid, entry.clips ? part : area);
    }
  }
  look(entryOf(document.documentElement), screen);

  const modal = floaters.some(({ el }) => matchesCss(el, ':modal'));
  const under = (/** @type {typeof controls[0]} */ { entry, x, y }) =>
    modal ||
    floaters.some(
      ({ el, box }) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom && !isWithin(entry.el, el),
    );
  const covered = controls
    .slice(0, MOST_CONTROLS)
    .filter(under)
    .slice(0, MOST_HIT_TESTS)
    .filter(({ entry, x, y }) => {
      const top = elementAt(x, y);
      return top && !reaches(top, entry.el) && !isWithin(entry.el, top);
    });
  const page = document.scrollingElement;
  const scrolled = page?.scrollTop
    ? Math.max(1, Math.round((100 * page.scrollTop) / Math.max(1, page.scrollHeight - page.clientHeight)))
    : 0;
  return { inView, covered: covered.map(({ entry }) => entry.id), boxes, scrolled };
}

/** An element with no node and nothing in it but text is taken to be where its parent is. @param {Entry} entry */
function isMeasured(entry) {
  return entry.written || entry.kids.length > 0 || entry.floats;
}

/** @param {Entry} entry An element on the screen. */
function noteTexts(entry) {
  if (entry.hasText) textsOnScreen.push(entry);
  for (const kid of entry.kids.length > MANY_KIDS ? kidsOnScreen(entry) : entry.kids) {
    if (kid.hasText && !isMeasured(kid)) textsOnScreen.push(kid);
  }
}

/**
 * Of many children laid out one after another, those on or near the screen.
 * @param {Entry} entry
 * @param {number} spare How many more on each side.
 * @returns {Entry[]}
 */
export function kidsOnScreen({ kids }, spare = 10) {
  /**
   * The first child for which the test holds; one with no box takes the next one's place.
   * @param {(box: DOMRect) => boolean} test
   */
  const first = (test) => {
    let [low, high] = [0, kids.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      let at = middle;
      while (at < high - 1 && !kids[at].drawn) at++;
      if (!kids[at].drawn || test(boxOf(kids[at].el))) high = middle;
      else low = at + 1;
    }
    return low;
  };
  return kids.slice(Math.max(0, first((box) => box.bottom > 0) - spare), first((box) => box.top > innerHeight) + spare);
}
