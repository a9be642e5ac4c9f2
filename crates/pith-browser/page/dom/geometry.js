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
