// A switch that is only drawn: a rounded track with a knob at one end, and no role or input.

import { selectAll } from './dom.js';
import { afterTransitions } from './motion.js';

/** In pixels: the heights of a track. */
const LOWEST_TRACK = 12;
const HIGHEST_TRACK = 48;
/** A track is so many times as wide as it is high. */
const LEAST_ASPECT = 1.4;
const MOST_ASPECT = 3;
/** As shares of the track's height: a knob's least height, and how far it is from the middle at least. */
const SMALLEST_KNOB = 0.5;
const LEAST_OFFSET = 0.15;
/** A track and its knob are at most so many elements. */
const MOST_PARTS = 4;

/** The elements that a capture has taken for switches. @type {WeakSet<Element>} */
export const drawnSwitches = new WeakSet();

/** Whether the knob is at the far end; undefined if the element is no switch. @param {Element} el */
export function isSwitchedOn(el) {
  const track = el.getBoundingClientRect();
  const aspect = track.width / track.height;
  if (track.height < LOWEST_TRACK || track.height > HIGHEST_TRACK || aspect < LEAST_ASPECT || aspect > MOST_ASPECT)
    return undefined;
  const parts = [el, ...selectAll(el, '*')];
  if (parts.length > MOST_PARTS || parts.some((part) => !(part instanceof HTMLElement) || 'src' in part))
    return undefined;
  const knob = afterTransitions(el, () => parts.flatMap(paintedBoxes)).find(({ width, height }) => {
    const isSquare = Math.abs(width - height) <= height / 3;
    return isSquare && height >= track.height * SMALLEST_KNOB && width < track.width * (2 / 3);
  });
  if (!knob) return undefined;
  const offset = knob.left + knob.width / 2 - (track.left + track.width / 2);
  if (Math.abs(offset) < track.height * LEAST_OFFSET) return drawnSwitches.has(el) ? false : undefined;
  return offset > 0 !== (getComputedStyle(el).direction === 'rtl');
}

/** The boxes with a background that an element and its pseudo-elements have. @param {Element} el */
function paintedBoxes(el) {
  const own = el.getBoundingClientRect();
  return [null, '::before', '::after'].flatMap((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    if (style.backgroundColor === 'rgba(0, 0, 0, 0)' || (pseudo && style.content === 'none')) return [];
    if (!pseudo) return [{ left: own.left, width: own.width, height: own.height }];
    const shifts = [style.left, style.marginLeft, style.translate].map((length) => parseFloat(length) || 0);
    const left = shifts.reduce((sum, shift) => sum + shift, own.left + new DOMMatrixReadOnly(style.transform).m41);
    return [{ left, width: parseFloat(style.width), height: parseFloat(style.height) }];
  });
}
