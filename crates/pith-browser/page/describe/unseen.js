// Whether a person can see a text whose element is drawn. It may be too small, transparent, of the colour behind it,
// clipped away or moved off the page. Ordinary text costs one measurement and one colour; only what fails those is
// looked at closely, and when in doubt it counts as seen.

import { colourOf, paintedOver, standsOut } from '../dom/colour.js';
import { childrenOf, parentOf } from '../dom/dom.js';
import { comesIn, fadesIn } from '../dom/motion.js';
import { boxOf, checkVisibility, isWithin } from '../dom/seen.js';
import { canvasColour, hasOtherBackdrop, liesOnCanvas, showsShape } from './backdrop.js';
import { areaOf, isDisplaced, pageArea, pixels } from './displaced.js';

/** @import { Colour } from '../dom/colour.js' */
/** @import { Entry } from '../track/records.js' */
/** @import { Area } from './displaced.js' */

/**
 * What an element and its ancestors do to the text in it. An element that adds nothing shares its parent's.
 * @typedef {object} Surroundings
 * @property {Colour | null} background
 * @property {number} opacity 0 too where a clip path or a blur leaves nothing.
 * @property {Area} area
 * @property {boolean} displaced A box that clips it has itself been moved out of reach.
 * @property {boolean} struck A line is drawn through it.
 */

/** In pixels: the height of the lowest line that can be read, which is that of a 4 px font. */
const LOWEST_LINE = 4.5;
/** In square pixels. Text with less room for each character may be many lines of a tiny font. */
const LEAST_ROOM_PER_CHARACTER = 20;
/** In pixels: a blur of this radius leaves no trace of ordinary letters. */
const WIDEST_BLUR = 20;

/** What `judgeText` finds. Text that is not laid out at all may stand under a closed shadow root. */
export const Verdict = Object.freeze({ SEEN: 0, STRUCK: 1, UNSEEN: 2, NOT_LAID_OUT: 3 });

const range = new Range();
/** Counts the times that the page may have changed. Surroundings from an earlier round are out of date. */
let round = 0;
/** @type {Surroundings | null} */
let ofPage = null;

/** Forgets what was worked out about the page. Call it before judging a page that may have changed. */
export function resetSurroundings() {
  round++;
  ofPage = null;
}

/**
 * @param {Entry} entry The element that the text is drawn in.
 * @param {CSSStyleDeclaration} style Its style.
 * @param {Node} node The text node, or the element if it holds nothing but text.
 * @param {number} length Of the text.
 * @returns {number} A `Verdict`.
 */
export function judgeText(entry, style, node, length) {
  const { el } = entry;
  range.selectNodeContents(node);
  const box = range.getBoundingClientRect();
  if (box.height < LOWEST_LINE || box.width * box.height < length * LEAST_ROOM_PER_CHARACTER) {
    const lines = [...range.getClientRects()];
    if (lines.every(isTooSmall) && !growsIn(el) && !awaitsLayout(el))
      return lines.length ? Verdict.UNSEEN : Verdict.NOT_LAID_OUT;
  }
  const around = surroundingsOf(entry, style);
  if (around.displaced || (isDisplaced(el, box, around.area) && !awaitsLayout(el))) return Verdict.UNSEEN;
  if (!showsColour(el, style, box, around)) return Verdict.UNSEEN;
  return around.struck ? Verdict.STRUCK : Verdict.SEEN;
}

/** Whether a person cannot see a text node. @param {Entry} entry Of its element. @param {Text} text @returns {boolean} */
export function isUnseenText(entry, text) {
  return text.data.trim() !== '' && judgeText(entry, getComputedStyle(entry.el), text, text.length) >= Verdict.UNSEEN;
}

/** How many characters of the text directly in an element a person cannot see. @param {Entry} entry @returns {number} */
export function unseenLength(entry) {
  let length = 0;
  for (const child of childrenOf(entry.el)) {
    if (child instanceof Text && isUnseenText(entry, child)) length += child.data.trim().length;
  }
  return length;
}

/** Whether a control whose text is unseen shows nothing else either. @param {Entry} entry @returns {boolean} */
export function isUnseenControl(entry) {
  return isOutOfSight(entry) || (entry.kind.tag === 'a' && !showsShape(entry.el));
}

/** Whether an element has been moved, faded or shrunk away, as a closed drawer is. @param {Entry} entry */
export function isOutOfSight(entry) {
  const { el } = entry;
  const { displaced, opacity, area } = surroundingsOf(entry, getComputedStyle(el));
  const box = boxOf(el);
  const isShrunk =
    (box.width < 1 || box.height < 1) && el instanceof HTMLElement && el.offsetWidth * el.offsetHeight > 0;
  return displaced || opacity === 0 || (isShrunk && !growsIn(el)) || (isDisplaced(el, box, area) && !awaitsLayout(el));
}

/** @param {DOMRect} line @returns {boolean} */
function isTooSmall(line) {
  return line.height < LOWEST_LINE || line.width < 1;
}

/** Whether the element, or one around it, is scaled down only until it comes in. @param {Element} el */
function growsIn(el) {
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    if ((style.transform !== 'none' || style.scale !== 'none') && comesIn(at, style, /transform|scale/)) return true;
  }
  return false;
}

/** Whether `content-visibility: auto` puts off the element's layout until it is scrolled to. @param {Element} el */
function awaitsLayout(el) {
  return checkVisibility.call(el) && !checkVisibility.call(el, { contentVisibilityAuto: true });
}

/**
 * Whether the letters are painted in something that differs from what is behind them.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {DOMRect} box
 * @param {Surroundings} around
 * @returns {boolean}
 */
function showsColour(el, style, box, { background, opacity }) {
  if (el instanceof SVGElement) return showsPaint(style, opacity) || liesOnCanvas(el, box);
  const colour = colourOf(style.webkitTextFillColor);
  if (standsOut(colour, opacity, background)) return true;
  if (!standsOut([0, 0, 0, 1], opacity, null)) return liesOnCanvas(el, box);
  if (hasOutline(style, background) || isCutFromBackground(el)) return true;
  if (background && standsOut(colour, opacity, null)) return hasOtherBackdrop(el, box, background);
  return comesIn(el, style, /(^| )color/) || liesOnCanvas(el, box);
}

/** Whether text in a drawing is filled or stroked. @param {CSSStyleDeclaration} style @param {number} opacity */
function showsPaint(style, opacity) {
  const shows = (/** @type {string} */ paint, /** @type {string} */ own) =>
    paint.startsWith('url') || standsOut(colourOf(paint), opacity * Number(own), null);
  return shows(style.fill, style.fillOpacity) || shows(style.stroke, style.strokeOpacity);
}

/** Whether a stroke or a shadow draws the letters. @param {CSSStyleDeclaration} style @param {Colour | null} background */
export function hasOutline(style, background) {
  const colours = [...(style.textShadow.match(/[a-z]+\([^)]*\)/g) ?? [])];
  if (parseFloat(style.webkitTextStrokeWidth) > 0) colours.push(style.webkitTextStrokeColor);
  return colours.some((colour) => standsOut(colourOf(colour), 1, background));
}

/** Whether the letters are filled with a background, as gradient text is. @param {Element} el @returns {boolean} */
export function isCutFromBackground(el) {
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    if (!style.backgroundClip.includes('text')) continue;
    if (style.backgroundImage !== 'none' || colourOf(style.backgroundColor)[3] > 0) return true;
  }
  return false;
}

/** @param {Entry} entry @param {CSSStyleDeclaration} [style] @returns {Surroundings} */
export function surroundingsOf(entry, style) {
  if (entry.surroundings && entry.surroundedIn === round) return entry.surroundings;
  ofPage ??= { background: canvasColour(), opacity: 1, area: pageArea(), displaced: false, struck: false };
  const outer = entry.parent ? surroundingsOf(entry.parent) : ofPage;
  const { el } = entry;
  style ??= getComputedStyle(el);
  let { area, displaced, opacity } = outer;
  if (entry.floats) {
    area = areaAroundPositioned(el, style, area);
    displaced &&= area === outer.area;
  }
  if (entry.clips || (entry.kind.tag === 'body' && scrollsByItself(style))) {
    const box = boxOf(el);
    displaced ||= isDisplaced(el, box, area);
    area = areaOf(el, style, box, area);
  }
  opacity *= opacityOf(el, style);
  const background = paintedOver(colourOf(style.backgroundColor), outer.background);
  const struck = (outer.struck && !entry.floats) || style.textDecorationLine.includes('line-through');
  const same =
    struck === outer.struck &&
    background === outer.background &&
    opacity === outer.opacity &&
    area === outer.area &&
    displaced === outer.displaced;
  entry.surroundedIn = round;
  return (entry.surroundings = same ? outer : { background, opacity, area, displaced, struck });
}

/** The body's `overflow` is the page's, unless the root has one too. @param {CSSStyleDeclaration} style Of the body. */
function scrollsByItself(style) {
  return style.overflow !== 'visible' && getComputedStyle(document.documentElement).overflow !== 'visible';
}

/**
 * A positioned element escapes the boxes that clip between it and what it is positioned against.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {Area} area
 * @returns {Area}
 */
function areaAroundPositioned(el, style, area) {
  const anchor = style.position === 'absolute' && el instanceof HTMLElement ? el.offsetParent : null;
  while (area.holder && area.outer && !isWithin(anchor, area.holder)) area = area.outer;
  return area;
}

/**
 * How much of its content an element lets through, from 0 to 1. One that is about to come in lets all through.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {number}
 */
function opacityOf(el, style) {
  const { opacity, filter, clipPath } = style;
  let through = opacity === '1' || fadesIn(el, style) || isBeingShown(el, style) ? 1 : Number(opacity);
  if (filter !== 'none' && !comesIn(el, style, /filter/)) {
    for (const [, name, amount] of filter.matchAll(/(opacity|blur)\(([^)]+)\)/g)) {
      if (name === 'opacity') through *= parseFloat(amount);
      else if (parseFloat(amount) >= WIDEST_BLUR) through = 0;
    }
  }
  if (clipPath !== 'none' && isEmptyShape(clipPath, boxOf(el)) && !comesIn(el, style, /clip-path/)) return 0;
  return through;
}

/** Whether a dialog or a toast is in the first moments of an animation. @param {Element} el @param {CSSStyleDeclaration} style */
function isBeingShown(el, style) {
  if (style.position === 'static') return false;
  return Element.prototype.getAnimations.call(el).some(({ playState }) => playState === 'running');
}

/** Whether a computed `clip-path` leaves no more than a pixel. @param {string} shape @param {DOMRect} box */
function isEmptyShape(shape, { width, height }) {
  const [, kind, inside] = /^(\w+)\(([^()]*)\)/.exec(shape) ?? [];
  if (kind === 'inset') {
    const [top, right = top, bottom = top, left = right] = inside.split(' round ')[0].split(' ');
    const across = width - pixels(left, width) - pixels(right, width);
    const down = height - pixels(top, height) - pixels(bottom, height);
    return across <= 1 || down <= 1;
  }
  if (kind === 'circle' || kind === 'ellipse') {
    const radii = inside.split('at ')[0].trim().split(' ');
    return radii.some((radius) => /^\d/.test(radius) && pixels(radius, width) <= 1);
  }
  if (kind !== 'polygon') return false;
  const corners = inside
    .replace(/^(nonzero|evenodd), /, '')
    .split(', ')
    .map((corner) => corner.split(' '));
  const spread = (/** @type {number[]} */ values) => Math.max(...values) - Math.min(...values);
  return spread(corners.map(([x]) => pixels(x, width))) <= 1 || spread(corners.map(([, y]) => pixels(y, height))) <= 1;
}
