// Aiming at one point of an element, which a script has named.

import { parentOf } from '../dom/dom.js';
import { paddingBox } from '../dom/geometry.js';
import { boxOf } from '../dom/seen.js';

/** @typedef {{x: number, y: number}} Point */

/** Where a point of an element is on the screen. @param {Element} el @param {Point} position @returns {Point} */
export function screenPoint(el, position) {
  const { x, y } = paddingBox(el);
  return { x: x + position.x, y: y + position.y };
}

/** Scrolls each area around an element, so that a point of it is as near the middle as may be. @param {Element} el @param {Point} position */
export function scrollToPoint(el, position) {
  /** @param {Element | Window} area @param {Point} middle */
  const centre = (area, middle) => {
    const { x, y } = screenPoint(el, position);
    area.scrollBy({ left: x - middle.x, top: y - middle.y, behavior: 'instant' });
  };
  for (let at = parentOf(el); at && at !== document.scrollingElement; at = parentOf(at)) {
    const { x, y, width, height } = boxOf(at);
    if (/auto|scroll/.test(getComputedStyle(at).overflow)) centre(at, { x: x + width / 2, y: y + height / 2 });
  }
  centre(window, { x: innerWidth / 2, y: innerHeight / 2 });
}
