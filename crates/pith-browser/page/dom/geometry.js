// Boxes and points: where they overlap, and where a frame's content begins.

import { boxOf } from './seen.js';

/** @typedef {{left: number, top: number, right: number, bottom: number}} Edges */

/** @param {Edges} a @param {Edges} b @returns {Edges} */
export function overlap(a, b) {
  return {
    left: Math.max(a.left, b.left),
    top: Math.max(a.top, b.top),
    right: Math.min(a.right, b.right),
    bottom: Math.min(a.bottom, b.bottom),
  };
}

/**
 * Where a frame's document, or a picture, begins in this one, and how much it is enlarged.
 * @param {HTMLElement} frame
 */
export function cornerOf(frame) {
  const box = boxOf(frame);
  const style = getComputedStyle(frame);
  const scale = frame.offsetWidth ? box.width / frame.offsetWidth : 1;
  return {
    x: box.x + (frame.clientLeft + parseFloat(style.paddingLeft)) * scale,
    y: box.y + (frame.clientTop + parseFloat(style.paddingTop)) * scale,
    scale,
  };
}

/** An element's box without its border. @param {Element} el @returns {{x: number, y: number, width: number, height: number}} */
export function paddingBox(el) {
  const { x, y, width, height } = Element.prototype.getBoundingClientRect.call(el);
  const style = getComputedStyle(el);
  const widths = [style.borderLeftWidth, style.borderTopWidth, style.borderRightWidth, style.borderBottomWidth];
  const [left, top, right, bottom] = widths.map((length) => parseFloat(length) || 0);
  return { x: x + left, y: y + top, width: width - left - right, height: height - top - bottom };
}
