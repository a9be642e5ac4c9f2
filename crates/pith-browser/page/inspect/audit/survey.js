// One walk over all that is drawn: each element's box, what clips it and where it is painted, and each text's lines.
// It only reads, and never scrolls. The other modules of this folder judge what it gives.

import { isCodeTag } from '../../dom/aria.js';
import { colourOf } from '../../dom/colour.js';
import { childrenOf, tagOf } from '../../dom/dom.js';
import { overlap } from '../../dom/geometry.js';
import { boxOf, checkVisibility, isTuckedAway } from '../../dom/seen.js';
import { Grid } from './grid.js';
import { placeInPaintOrder } from './paint-order.js';

/** @import { Colour } from '../../dom/colour.js' */
/** @import { Edges } from '../../dom/geometry.js' */
/** @import { Paint } from './paint-order.js' */

/** Elements past so many are not inspected, and the reply says so. */
const MOST_SURVEYED = 200000;
/** In pixels. Layout rounds, so what is off by no more than this is in place. */
export const ROUNDING = 1.5;
/** A line's box is taller than its letters by about this share of it, above and below. */
const LEADING = 0.2;
/** Elements whose content is a picture, and whose children are not laid out as the page's. */
const PICTURE_TAGS = /^(img|svg|video|canvas|iframe|object|embed)$/;
const FIELD_TAGS = /^(input|textarea|select)$/;

/**
 * The area outside which no scrolling shows a box, and what makes it so.
 * @typedef {object} Clipping
 * @property {Partial<Record<keyof Edges, Box>>} by What makes each edge, unless the page does.
 * @property {Box | 'page' | 'viewport'} movesWith A scroller, a sticky box, or what else it keeps its place in.
 * @property {Edges} screen The part of the viewport that it can show in now.
 * @typedef {Edges & Clipping} Clip
 */

/**
 * @typedef {object} Box
 * @property {Element} el
 * @property {string} tag
 * @property {Box | null} parent
 * @property {CSSStyleDeclaration} style
 * @property {string} position
 * @property {Edges & {width: number, height: number}} rect
 * @property {number} order Its place in the walk, which counts texts too.
 * @property {number} end The place after all that it holds.
 * @property {number} firstText With `endText`, the range of the survey's texts that it holds.
 * @property {number} endText
 * @property {Clip} clip Its own.
 * @property {Clip} inFlow That of its content.
 * @property {Clip} forAbsolute
 * @property {Clip} forFixed
 * @property {Paint} paint
 * @property {number} opacity With that of the boxes around it.
 * @property {boolean} isVisible
 * @property {boolean} isTurned It is rotated or skewed, so its rectangle is larger than it is.
 * @property {Colour} fill Its background colour.
 * @property {boolean} hasPicture It is a picture, or has one or a gradient for its background.
 */

/**
 * @typedef {object} Words
 * @property {Text} node
 * @property {Box} box
 * @property {number} order
 * @property {Edges[]} lines Around the letters of each.
 * @property {Edges[]} shown The parts of those that are not clipped away.
 */

/**
 * @typedef {object} Survey
 * @property {Box[]} boxes In the order of the document.
 * @property {Words[]} texts The same.
 * @property {Grid<Box>} painted The boxes that have a background or are pictures.
 * @property {Edges[]} clear Where positioned elements are that are wholly transparent, and so not among the boxes.
 * @property {boolean} isPartial
 */

/** @returns {Survey} */
export function surveyPage() {
  /** @type {Survey} */
  const survey = { boxes: [], texts: [], painted: new Grid(), clear: [], isPartial: false };
  const { boxes, texts } = survey;
  const range = new Range();
  /** @type {{box: Box, children: Node[], next: number}[]} */
  const open = [];
  let order = 0;

  /** @param {Element} el @param {Box | null} parent */
  function enter(el, parent) {
    const box = measure(el, parent, order++, survey);
    if (!box) return;
    boxes.push(box);
    if (box.isVisible && (box.hasPicture || box.fill[3] > 0)) survey.painted.add(box, box.rect);
    const isLeaf = PICTURE_TAGS.test(box.tag) || FIELD_TAGS.test(box.tag);
    open.push({ box, children: isLeaf ? [] : childrenOf(el), next: 0 });
  }

  enter(document.documentElement, null);
  for (let top; (top = open.at(-1));) {
    const { box } = top;
    const child = top.children[top.next++];
    if (!child) {
      box.end = order;
      box.endText = texts.length;
      open.pop();
    } else if (child instanceof Element) {
      if (boxes.length < MOST_SURVEYED) enter(child, box);
      else survey.isPartial = true;
    } else if (child instanceof Text && box.isVisible && child.data.trim() && !isFoldedAway(box)) {
      range.selectNodeContents(child);
      const lines = linesOf(range);
      const shown = lines.map((line) => overlap(line, box.inFlow)).filter(hasArea);
      if (lines.length) texts.push({ node: child, box, order: order++, lines, shown });
    }
  }
  return survey;
}

/** Whether the text directly in a box is not drawn, though it has a layout. @param {Box} box */
function isFoldedAway({ el, tag }) {
  return tag === 'details' && el instanceof HTMLDetailsElement && !el.open;
}

/** Each reading of a `DOMRect` is a call into the browser, and a box's is read many times. @param {DOMRect} rect */
function plainRect({ x, y, width, height }) {
  return { left: x, top: y, right: x + width, bottom: y + height, width, height };
}

/** The rectangles around the letters of each line. @param {Range} range @returns {Edges[]} */
function linesOf(range) {
  const rects = range.getClientRects();
  const lines = [];
  for (let at = 0, count = rects.length; at < count; at++) {
    const { left, right, top, bottom, height } = plainRect(rects[at]);
    const line = { left, right, top: top + height * LEADING, bottom: bottom - height * LEADING };
    if (hasArea(line)) lines.push(line);
  }
  return lines;
}

/** @param {Edges} edges @returns {boolean} */
export function hasArea({ left, right, top, bottom }) {
  return right - left > ROUNDING && bottom - top > ROUNDING;
}

/** @param {Edges} edges */
export function centreOf({ left, right, top, bottom }) {
  return { x: (left + right) / 2, y: (top + bottom) / 2 };
}

/** @param {Edges} edges @param {{x: number, y: number}} point @returns {boolean} */
export function holdsPoint({ left, right, top, bottom }, { x, y }) {
  return x >= left && x <= right && y >= top && y <= bottom;
}

/** Whether a box is, or holds, another box or a text. @param {Box} outer @param {{order: number}} inner */
export function holds(outer, inner) {
  return inner.order >= outer.order && inner.order < outer.end;
}

/**
 * The innermost box, from this one outwards, that passes a test.
 * @param {Box | null} box
 * @param {(box: Box) => boolean} test
 * @returns {Box | null}
 */
export function closestBox(box, test) {
  while (box && !test(box)) box = box.parent;
  return box;
}

/**
 * @param {Element} el
 * @param {Box | null} parent
 * @param {number} order
 * @param {Survey} survey So far.
 * @returns {Box | null} Null if nothing in it can be seen.
 */
function measure(el, parent, order, survey) {
  const firstText = survey.texts.length;
  const tag = tagOf(el);
  if (isCodeTag(tag)) return null;
  const style = getComputedStyle(el);
  const { display, position, overflow, transform } = style;
  const hasBox = display !== 'contents';
  if (hasBox && !checkVisibility.call(el)) return null;
  const ownOpacity = Number(style.opacity);
  const isPlaced = position === 'absolute' || position === 'fixed';
  const clips =
    overflow !== 'visible' &&
    hasBox &&
    display !== 'inline' &&
    !(/^(html|body)$/.test(tag) && passesOverflowToPage(el));
  const rect = plainRect(boxOf(el));
  if (ownOpacity === 0) {
    if (isPlaced) survey.clear.push(rect);
    return null;
  }
  if ((isPlaced || (clips && !hasArea(rect))) && isTuckedAway(el, style)) return null;

  const around = parent ?? pageClips();
  const clip = position === 'fixed' ? around.forFixed : position === 'absolute' ? around.forAbsolute : around.inFlow;
  const isTransformed = transform !== 'none';
  const isPicture = PICTURE_TAGS.test(tag);
  /** @type {Box} */
  const box = {
    el,
    tag,
    parent,
    style,
    position,
    rect,
    order,
    end: order + 1,
    firstText,
    endText: firstText,
    clip,
    inFlow: clip,
    forAbsolute: around.forAbsolute,
    forFixed: around.forFixed,
    paint: placeInPaintOrder(el, style, parent?.paint, {
      order,
      display,
      position,
      isPicture,
      isGroup: isTransformed || ownOpacity < 1,
    }),
    opacity: ownOpacity * (parent?.opacity ?? 1),
    isVisible: style.visibility === 'visible',
    isTurned: Boolean(parent?.isTurned) || (isTransformed && !/^matrix\([^,]+, 0, 0,/.test(transform)),
    fill: colourOf(style.backgroundColor),
    hasPicture: isPicture || style.backgroundImage !== 'none',
  };
  if (position === 'sticky') box.inFlow = box.clip = { ...clip, movesWith: box };
  if (clips) box.inFlow = clipInside(box);
  if (position !== 'static' || isTransformed) box.forAbsolute = box.inFlow;
  if (isTransformed) box.forFixed = box.inFlow;
  return box;
}

/** The `overflow` of the root is the page's, and so is the body's unless the root has one. @param {Element} el */
function passesOverflowToPage(el) {
  const root = document.documentElement;
  return el === root || (el === document.body && getComputedStyle(root).overflow === 'visible');
}

/** Whether a person can scroll the page sideways, if it is too wide. @returns {boolean} */
export function mayScrollSideways() {
  const owners = [document.documentElement, document.body].filter((el) => el && passesOverflowToPage(el));
  return !owners.some((el) => /hidden|clip/.test(getComputedStyle(el).overflowX));
}

function pageClips() {
  const screen = { left: 0, top: 0, right: innerWidth, bottom: innerHeight };
  const isBackwards = getComputedStyle(document.body ?? document.documentElement).direction === 'rtl';
  const reach = mayScrollSideways() ? Infinity : 0;
  /** @type {Clip} */
  const page = {
    left: isBackwards ? -reach : -scrollX,
    right: isBackwards ? innerWidth - scrollX : innerWidth + reach,
    top: -scrollY,
    bottom: Infinity,
    by: {},
    movesWith: 'page',
    screen,
  };
  /** @type {Clip} */
  const forFixed = { ...page, ...screen, movesWith: 'viewport' };
  return { inFlow: page, forAbsolute: page, forFixed };
}

/** The clip for the content of a box whose `overflow` is not visible. @param {Box} box @returns {Clip} */
function clipInside(box) {
  const { el, style, rect, clip } = box;
  const inner = { ...clip, by: { ...clip.by }, screen: overlap(clip.screen, rect) };
  /** @param {string} overflow @param {'left' | 'top'} start @param {'right' | 'bottom'} end @param {() => boolean} hasRange */
  function narrow(overflow, start, end, hasRange) {
    if (/auto|scroll/.test(overflow) && hasRange()) {
      [inner[start], inner[end], inner.movesWith] = [-Infinity, Infinity, box];
    } else if (overflow !== 'visible') {
      if (rect[start] > clip[start]) [inner[start], inner.by[start]] = [rect[start], box];
      if (rect[end] < clip[end]) [inner[end], inner.by[end]] = [rect[end], box];
    }
  }
  narrow(style.overflowX, 'left', 'right', () => el.scrollWidth > el.clientWidth);
  narrow(style.overflowY, 'top', 'bottom', () => el.scrollHeight > el.clientHeight);
  // Nothing in a scroller can be seen if the scroller itself cannot.
  return hasArea(overlap(rect, clip)) ? inner : { ...inner, right: -Infinity };
}
