// How an element is painted, in the few respects by which a page tells one of its siblings from the others.

import { colourOf, distanceBetween, paintedOver } from '../dom/colour.js';
import { parentOf, tagOf, trueProperty } from '../dom/dom.js';
import { isDrawn } from '../dom/seen.js';
import { canvasColour } from './backdrop.js';

/** @import { Colour } from '../dom/colour.js' */

/**
 * @typedef {object} Appearance
 * @property {Colour} fill Its background.
 * @property {Colour} ink The colour of its first text, or of its icon.
 * @property {number} edge How strongly it is framed or underlined: pixels times the colour's distance from the backdrop.
 * @property {number} boldShare The part of its text that is bold, from 0 to 1.
 * @property {boolean} startsBold
 */

const WHITE = [255, 255, 255, 1];
/** The least `font-weight` that reads as bold. */
export const BOLD = 600;
/** So many texts of an element are weighed. */
const MOST_TEXTS = 8;
/** As an `edge`: a shadow, an underline or a bar that a pseudo-element draws counts as a dark line of one pixel. */
const PLAIN_LINE = 200;

/** The colour that an element's children lie on. @param {Element} el @returns {Colour} */
export function backdropIn(el) {
  /** @type {Colour[]} */
  const layers = [];
  for (let at = /** @type {Element | null} */ (el); at && layers[0]?.[3] !== 1; at = parentOf(at))
    layers.unshift(colourOf(getComputedStyle(at).backgroundColor));
  return layers.reduce(
    (under, layer) => over(layer, 1, under),
    (layers[0]?.[3] === 1 ? null : canvasColour()) ?? WHITE,
  );
}

/** @param {Colour} top @param {number} opacity @param {Colour} under @returns {Colour} */
function over(top, opacity, under) {
  return paintedOver([top[0], top[1], top[2], top[3] * opacity], under) ?? under;
}

/** @param {Element[]} layers An element, and those in it that wrap the same. @param {Colour} backdrop @returns {Appearance} */
export function appearanceOf(layers, backdrop) {
  const [outer] = layers;
  // A row is often painted through its cells.
  const cell = tagOf(outer) === 'tr' && layers.length === 1 ? outer.firstElementChild : null;
  let [fill, opacity, edge] = [backdrop, 1, 0];
  for (const el of cell ? [outer, cell] : layers) {
    const style = getComputedStyle(el);
    opacity *= Number(style.opacity);
    const isShape = el === outer && el instanceof SVGGeometryElement;
    fill = over(colourOf(isShape ? style.fill : style.backgroundColor), opacity, fill);
    edge = Math.max(edge, edgeOf(el, style, backdrop));
  }
  const { colour, ...weight } = textIn(outer);
  return { fill, ink: over(colour ?? iconColour(layers[layers.length - 1]), opacity, fill), edge, ...weight };
}

/** @param {Element} el @param {CSSStyleDeclaration} style @param {Colour} backdrop @returns {number} */
function edgeOf(el, style, backdrop) {
  let edge = style.boxShadow !== 'none' || style.textDecorationLine === 'underline' ? PLAIN_LINE : 0;
  // A focus ring of the browser's own has the style `auto`.
  if (style.outlineStyle === 'solid' && colourOf(style.outlineColor)[3] > 0) edge += PLAIN_LINE;
  for (const side of ['bottom', 'left']) {
    const width = parseFloat(style.getPropertyValue(`border-${side}-width`));
    if (!width) continue;
    const colour = over(colourOf(style.getPropertyValue(`border-${side}-color`)), 1, backdrop);
    edge += width * distanceBetween(colour, backdrop);
  }
  const bar = getComputedStyle(el, '::after');
  const hasBar = bar.content !== 'none' && colourOf(bar.backgroundColor)[3] > 0 && parseFloat(bar.width) > 0;
  return hasBar && bar.opacity === '1' && !bar.transform.startsWith('matrix(0,') ? edge + PLAIN_LINE : edge;
}

/** The colour of an element's first text, and how much of its text is bold. @param {Element} el */
function textIn(el) {
  const walker = document.createTreeWalker(el, NodeFilter.SHOW_TEXT);
  /** @type {Colour | null} */
  let colour = null;
  let [all, bold, startsBold] = [0, 0, false];
  for (let count = 0; count < MOST_TEXTS && walker.nextNode();) {
    const { length } = walker.currentNode.nodeValue?.trim() ?? '';
    const holder = trueProperty(walker.currentNode, 'parentElement');
    if (!length || !holder || !isDrawn(holder)) continue;
    const style = getComputedStyle(holder);
    const isBadge = count++ > 0 && holder !== el && holder.localName !== 'td' && colourOf(style.backgroundColor)[3] > 0;
    if (isBadge) continue;
    colour ??= colourOf(holder instanceof SVGElement ? style.fill : style.color);
    all += length;
    if (Number(style.fontWeight) < BOLD) continue;
    bold += length;
    startsBold ||= count === 1;
  }
  return { colour, boldShare: all && bold / all, startsBold };
}

/** The colour of a shape or of a font's icon. @param {Element} el @returns {Colour} */
export function iconColour(el) {
  const style = getComputedStyle(el);
  if (!(el instanceof SVGElement)) return colourOf(style.color);
  return colourOf(style.fill === 'none' || colourOf(style.stroke)[3] > 0 ? style.stroke : style.fill);
}
