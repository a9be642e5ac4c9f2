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
  const difference = under ? distanceBetween(top, under) : 255;
  return difference * top[3] * opacity > LEAST_DIFFERENCE;
}

/** Of 255: the most that two colours differ in any channel. @param {Colour} one @param {Colour} other */
export function distanceBetween(one, other) {
  return Math.max(Math.abs(one[0] - other[0]), Math.abs(one[1] - other[1]), Math.abs(one[2] - other[2]));
}

/** Whether a person would see two opaque colours as one. @param {Colour} one @param {Colour} other */
export function looksSame(one, other) {
  return distanceBetween(one, other) <= LEAST_DIFFERENCE;
}

/** Of 255: how far a colour is from grey. @param {Colour} colour @returns {number} */
export function chromaOf([red, green, blue]) {
  return Math.max(red, green, blue) - Math.min(red, green, blue);
}

/** Each colour's name, after the hue in degrees at which it ends. @type {[number, string][]} */
const HUES = [
  [15, 'red'],
  [42, 'orange'],
  [68, 'yellow'],
  [172, 'green'],
  [255, 'blue'],
  [325, 'purple'],
  [360, 'red'],
];
/** Of 255: the least chroma that tints a colour near white, and any other. Slate and other cool greys have up to 40. */
const LEAST_PALE_CHROMA = 14;
const LEAST_CHROMA = 45;
/** Of 255: a colour is near white if a channel reaches this. */
const PALE = 236;

/** What a person would call a colour. White and black are `grey` too. @param {Colour} colour @returns {string} */
export function colourName(colour) {
  const [red, green, blue] = colour;
  const [most, chroma] = [Math.max(red, green, blue), chromaOf(colour)];
  if (chroma < (most >= PALE ? LEAST_PALE_CHROMA : LEAST_CHROMA)) return 'grey';
  let sixths = (red - green) / chroma + 4;
  if (most === red) sixths = ((green - blue) / chroma + 6) % 6;
  else if (most === green) sixths = (blue - red) / chroma + 2;
  return HUES.find(([end]) => sixths * 60 < end)?.[1] ?? 'red';
}

/** Whether a colour is one of a traffic light's, which mostly mean something. @param {string} name */
export function isSignal(name) {
  return name === 'red' || name === 'orange' || name === 'yellow' || name === 'green';
}
