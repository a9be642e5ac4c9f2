// Colours as numbers: reading computed ones, laying one over another, and telling two apart.

import { remembering } from './dom.js';

/** Red, green and blue from 0 to 255, and alpha from 0 to 1. @typedef {readonly number[]} Colour */

/** Of 255: colours that differ by no more in every channel look the same. #f5f5f5 on white does, and #eee does not. */
const LEAST_DIFFERENCE = 12;

/** A computed colour, in any colour space. What is no colour, such as `none`, is transparent. */
export const colourOf = remembering((text) => {
  if (!text.startsWith('rgb')) return paintedColour(text);
  const [red, green, blue, alpha = 1] = (text.match(/[\d.]+/g) ?? []).map(Number);
  return [red, green, blue, alpha];
});

/** Has the browser convert a colour such as `oklch(…)`, by painting one pixel. @param {string} text @returns {Colour} */
function paintedColour(text) {
  const canvas = /** @type {OffscreenCanvasRenderingContext2D} */ (
    new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true })
  );
  canvas.fillStyle = 'transparent';
  canvas.fillStyle = text;
  canvas.fillRect(0, 0, 1, 1);
  const pixel = canvas.getImageData(0, 0, 1, 1).data;
  return [pixel[0], pixel[1], pixel[2], pixel[3] / 255];
}

/**
 * The opaque colour that results from painting one over another. Null stands for a colour that is not known.
 * @param {Colour} top
 * @param {Colour | null} under
 * @returns {Colour | null}
 */
export function paintedOver(top, under) {
  const alpha = top[3];
  if (alpha === 1) return top;
  if (alpha === 0 || !under) return under;
  const mix = (/** @type {number} */ channel) => top[channel] * alpha + under[channel] * (1 - alpha);
  return [mix(0), mix(1), mix(2), 1];
}

/**
 * Whether a colour shows when it is painted over another, which may be any if it is null.
 * @param {Colour} top
 * @param {number} opacity What dims it besides its own alpha.
 * @param {Colour | null} under
 * @returns {boolean}
 */
export function standsOut(top, opacity, under) {
  const difference = under
    ? Math.max(Math.abs(top[0] - under[0]), Math.abs(top[1] - under[1]), Math.abs(top[2] - under[2]))
    : 255;
  return difference * top[3] * opacity > LEAST_DIFFERENCE;
}
