// What is painted behind a text. The background colours of its ancestors are only a first guess: white text on what
// seems white usually lies on a picture, an overlay or a pseudo-element.

import { colourOf, paintedOver, standsOut } from '../dom/colour.js';
import { childrenOf, parentOf, tagOf, trueProperty } from '../dom/dom.js';
import { boxOf, fillsScreen, isDrawn } from '../dom/seen.js';

/** @import { Colour } from '../dom/colour.js' */

const WHITE = [255, 255, 255, 1];
/** What Chromium paints behind a page whose colour scheme is dark. */
const DARK_CANVAS = [18, 18, 18, 1];
const PICTURE_TAGS = /^(img|svg|video|canvas|iframe|object|embed)$/;
/** A backdrop stands near its text in the markup, or first in their container. So many are tried in each place. */
const MOST_NEIGHBOURS = 12;
/** So many elements under a text are looked into. With more, it is taken to have a backdrop. */
const MOST_LAYERS = 200;

/** The colour behind the whole document; null in a frame that lies on something unknown. @returns {Colour | null} */
export function canvasColour() {
  const stated = trueProperty(document, 'querySelector')
    .call(document, 'meta[name=color-scheme]')
    ?.getAttribute('content');
  const scheme = getComputedStyle(document.documentElement).colorScheme.replace('normal', stated ?? '');
  if (scheme.includes('dark') && (!scheme.includes('light') || matchMedia('(prefers-color-scheme: dark)').matches))
    return DARK_CANVAS;
  if (window === top) return WHITE;
  if (!frameElement || parent !== top) return null;
  /** @type {Colour[]} */
  const layers = [];
  for (let at = /** @type {Element | null} */ (frameElement); at; at = at.parentElement) {
    const style = getComputedStyle(at);
    // A frame that is laid over other things, as a chat's bubble is, may have any of them behind it.
    if (style.backgroundImage !== 'none' || /absolute|fixed/.test(style.position)) return null;
    layers.unshift(colourOf(style.backgroundColor));
  }
  return layers.reduce((/** @type {Colour | null} */ under, layer) => paintedOver(layer, under), WHITE);
}

/**
 * Whether anything but its ancestors' plain colours may show behind a text.
 * @param {Element} el The text's element.
 * @param {DOMRect} box The text's box.
 * @param {Colour} guess The colour that those give.
 * @returns {boolean}
 */
export function hasOtherBackdrop(el, box, guess) {
  const paints = (/** @type {Element} */ other) => paintsOver(other, guess);
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) {
    const style = getComputedStyle(at);
    if (style.backgroundImage !== 'none' || style.boxShadow.includes('inset') || style.borderImageSource !== 'none')
      return true;
    if (style.mixBlendMode !== 'normal' || style.filter !== 'none' || style.backdropFilter !== 'none') return true;
    if (paintsPseudoElement(at, guess)) return true;
    if (colourOf(style.backgroundColor)[3] === 1 && !/^(body|html)$/.test(tagOf(at))) {
      // Text that hangs out of the box lies on whatever is around that.
      return style.overflow === 'visible' && !holdsCentre(boxOf(at), box);
    }
    if (liesOn(neighboursOf(at), box, paints)) return true;
  }
  return liesOn(elementsIn(el), box, paints);
}

/**
 * Whether a text lies on a canvas. A viewer of documents draws each page there, and lays the same words over it.
 * @param {Element} el
 * @param {DOMRect} box
 * @returns {boolean}
 */
export function liesOnCanvas(el, box) {
  const isCanvas = (/** @type {Element} */ other) => tagOf(other) === 'canvas' && !fillsScreen(other);
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) {
    if (getComputedStyle(at).position === 'absolute' && liesOn(neighboursOf(at), box, isCanvas)) return true;
  }
  return false;
}

/**
 * Whether an element shows something besides text: a picture, an icon, a background or a border.
 * @param {Element} el
 * @returns {boolean}
 */
export function showsShape(el) {
  const style = getComputedStyle(el);
  if (paintsOver(el, null) || parseFloat(style.borderWidth) > 0) return true;
  if (['::before', '::after'].some((pseudo) => getComputedStyle(el, pseudo).content !== 'none')) return true;
  return elementsIn(el).some(showsShape);
}

/** Whether an element paints its box other than in this colour. @param {Element} el @param {Colour | null} colour */
function paintsOver(el, colour) {
  return PICTURE_TAGS.test(tagOf(el)) || hasBackground(getComputedStyle(el), colour) || paintsPseudoElement(el, colour);
}

/** @param {CSSStyleDeclaration} style @param {Colour | null} colour @returns {boolean} */
function hasBackground(style, colour) {
  return style.backgroundImage !== 'none' || standsOut(colourOf(style.backgroundColor), 1, colour);
}

/** @param {Element} el @param {Colour | null} colour @returns {boolean} */
function paintsPseudoElement(el, colour) {
  return ['::before', '::after'].some((pseudo) => {
    const style = getComputedStyle(el, pseudo);
    if (style.content === 'none') return false;
    // A ribbon is often drawn with the borders of an empty box.
    return hasBackground(style, colour) || style.content.includes('url(') || parseFloat(style.borderWidth) > 0;
  });
}

/**
 * Whether one of the elements, or something in them, is at the centre of a box and passes the test.
 * @param {Element[]} pending
 * @param {DOMRect} box
 * @param {(el: Element) => boolean} test
 * @returns {boolean}
 */
function liesOn(pending, box, test) {
  let layers = 0;
  for (let el; (el = pending.pop());) {
    const own = boxOf(el);
    // A backdrop that stays on the screen is behind whatever is scrolled there.
    const isThere = holdsCentre(own, box) || (fillsScreen(el) && /fixed|sticky/.test(getComputedStyle(el).position));
    if (isThere && ((isDrawn(el) && test(el)) || ++layers > MOST_LAYERS)) return true;
    // A wrapper of positioned things has no height.
    if (isThere || (own.height === 0 && getComputedStyle(el).display !== 'none')) pending.push(...elementsIn(el));
  }
  return false;
}

/** @param {DOMRect} outer @param {DOMRect} inner @returns {boolean} */
function holdsCentre(outer, inner) {
  const [x, y] = [inner.x + inner.width / 2, inner.y + inner.height / 2];
  return x >= outer.left && x <= outer.right && y >= outer.top && y <= outer.bottom;
}

/** @param {Element} el @returns {Element[]} */
function elementsIn(el) {
  return childrenOf(el)
    .filter((child) => child instanceof Element)
    .slice(0, MOST_LAYERS);
}

/** The element's nearest siblings, and the first of them all. @param {Element} el @returns {Element[]} */
function neighboursOf(el) {
  /** @type {Set<Element>} */
  const found = new Set();
  /** @param {Element | null | undefined} from @param {'previousElementSibling' | 'nextElementSibling'} side */
  const add = (from, side) => {
    for (let count = 0; from && count < MOST_NEIGHBOURS; count++, from = trueProperty(from, side)) found.add(from);
  };
  add(el, 'previousElementSibling');
  add(el, 'nextElementSibling');
  add(trueProperty(el, 'parentNode')?.firstElementChild, 'nextElementSibling');
  found.delete(el);
  return [...found];
}
