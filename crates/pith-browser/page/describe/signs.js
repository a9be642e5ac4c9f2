// Things with no text that still say something: spinners, coloured dots, and the icon or the colour of a cell.

import { closestOf, matchesCss } from '../dom/aria.js';
import { colourName, colourOf, isSignal } from '../dom/colour.js';
import { attr, selectAll, squash, tagOf } from '../dom/dom.js';
import { generatedText } from '../dom/name.js';
import { boxOf, isDrawn } from '../dom/seen.js';
import { iconColour } from './appearance.js';
import { showsShape } from './backdrop.js';
import { pictureName, tooltipIn } from './icons.js';
import { Has } from './kinds.js';
import { likenessOf } from './likeness.js';
import { standsByInput } from './operable.js';
import { paintedShapes } from './tick.js';

/** @import { Entry } from '../track/records.js' */

/** In pixels: the sizes of a spinner, of a dot, and the largest of an icon. */
const SMALLEST_SPINNER = 8;
const LARGEST_SPINNER = 160;
const SMALLEST_DOT = 5;
const LARGEST_DOT = 16;
const LARGEST_ICON = 48;
/** In characters: the most that words for screen readers may have to stand for an icon. */
const LONGEST_ICON_WORDS = 40;
/** In characters. A cell with more markup holds more than an icon. */
const LONGEST_ICON_MARKUP = 3000;
const LOADING_CLASS = /spin|load|skeleton|shimmer|busy/i;
/** The icons that are a cell's value. Others, such as a handle or an arrow, only decorate its row. */
const TELLING_ICON =
  /\b(check|checkmark|tick|done|yes|no|ok|cross|close|times|x|xmark|clear|cancel|minus|ban|block|success|warning|error|alert|lock|star|flag|paperclip)\b/;

/** The elements that an endless animation shows to be waiting, in this walk. @type {Set<Element>} */
export const spinners = new Set();
/** What each icon's markup has been found to say in this walk. @type {Map<string, string>} */
const signsByMarkup = new Map();

/** Call it at the start of each walk. */
export function findSigns() {
  signsByMarkup.clear();
  spinners.clear();
  for (const { effect, playState } of Document.prototype.getAnimations.call(document)) {
    if (playState !== 'running' || !(effect instanceof KeyframeEffect) || !effect.target) continue;
    if (effect.getTiming().iterations !== Infinity) continue;
    const spinner = spinnerOf(effect, effect.target);
    if (spinner && !closestOf(spinner, '[role=progressbar i],progress')) spinners.add(spinner);
  }
}

/** @param {KeyframeEffect} effect @param {Element} target @returns {Element | null} */
function spinnerOf(effect, target) {
  const el = (target instanceof SVGElement && target.ownerSVGElement) || target;
  // Bouncing dots and the bars of a skeleton are one sign together.
  const whole = [el.parentElement, el].find(
    (part) => part && LOADING_CLASS.test(attr(part, 'class') ?? '') && !part.textContent?.trim(),
  );
  if (whole) return whole;
  const turns = effect
    .getKeyframes()
    .some((frame) => 'rotate' in frame || 'strokeDashoffset' in frame || String(frame.transform).includes('rotate'));
  if (!turns || attr(el, 'alt')) return null;
  if (effect.pseudoElement) return el;
  const { width, height } = boxOf(el);
  return Math.min(width, height) >= SMALLEST_SPINNER && Math.max(width, height) <= LARGEST_SPINNER ? el : null;
}

/** The words for an empty element that is a small disc; else ''. @param {Element} el @param {CSSStyleDeclaration} style */
export function dotOf(el, style) {
  const colour = colourOf(style.backgroundColor);
  if (colour[3] < 1) return '';
  const { width, height } = boxOf(el);
  if (width < SMALLEST_DOT || width > LARGEST_DOT || Math.abs(width - height) > 1) return '';
  const radius = style.borderTopLeftRadius;
  if (parseFloat(radius) < (radius.endsWith('%') ? 50 : width / 2)) return '';
  const name = colourName(colour);
  // The knob of a switch and the middle of a radio button are parts of a control that tells its own state.
  const isPartOfControl = closestOf(el, 'label,[aria-checked],[role=slider i]') || standsByInput(el);
  const isWhite = name === 'grey' && colour[0] === 255;
  return isPartOfControl || isWhite ? '' : `${name} dot`;
}

/**
 * What the icon in an element with no text stands for; '' if it has none, or only an ornament.
 * @param {Element} el
 * @param {boolean} isCell Elsewhere only words for screen readers count.
 * @returns {string}
 */
export function signIn(el, isCell) {
  const markup = `${isCell} ${attr(el, 'class')} ${attr(el, 'title')} ${el.innerHTML}`;
  if (markup.length > LONGEST_ICON_MARKUP) return '';
  let sign = signsByMarkup.get(markup);
  if (sign === undefined) signsByMarkup.set(markup, (sign = readSign(el, isCell)));
  return sign;
}

/** @param {Element} el @param {boolean} isCell @returns {string} */
function readSign(el, isCell) {
  const inner = selectAll(el, '*').filter(isDrawn);
  const icon = inner.find((part) => {
    const { width, height } = boxOf(part);
    return Math.min(width, height) >= SMALLEST_DOT && Math.max(width, height) <= LARGEST_ICON && showsShape(part);
  });
  const name = isCell ? pictureName(el) : '';
  if (TELLING_ICON.test(name) && /^[a-z_]+$/.test(el.textContent?.trim() ?? '')) return name;
  const words = icon ? squash(/** @type {HTMLElement} */ (el).innerText ?? '') : '';
  if (words && words.length <= LONGEST_ICON_WORDS && !name.startsWith(words.replaceAll('_', ' '))) return words;
  if (!isCell) return '';
  const symbols = [el, ...inner].map((part) => generatedText(part, '::before') + generatedText(part, '::after'));
  const symbol = squash(symbols.join('').replace(/[\ue000-\uf8ff]/g, ''));
  if (symbol || !icon) return symbol;
  const tooltip = tooltipIn(el);
  if (tooltip || TELLING_ICON.test(name)) return tooltip || name;
  const colour = colourName(iconColour(paintedShapes(el)[0] ?? icon));
  return isSignal(colour) && tagOf(icon) !== 'img' ? `${colour} ${name || 'icon'}` : '';
}

/**
 * The signal colour that sets a cell or all of its text off from its row, as that of a negative amount; else ''.
 * @param {Entry} cell
 * @returns {string}
 */
export function colourOfCell(cell) {
  const only = cell.kids.length === 1 && cell.kids[0].size === cell.size ? cell.kids[0] : cell;
  if (!((cell.has | only.has) & (Has.CLASS | Has.STYLE | Has.STATE)) || only.control || !cell.parent) return '';
  const likeness = likenessOf(only);
  return (likeness.colour ??= readColour(cell.el, only.el, cell.parent.el));
}

/** @param {Element} cell @param {Element} text What holds its text. @param {Element} row @returns {string} */
function readColour(cell, text, row) {
  const fillOf = (/** @type {Element | null} */ el) => {
    const colour = el && colourOf(getComputedStyle(el).backgroundColor);
    return colour?.[3] ? colourName(colour) : '';
  };
  const inkOf = (/** @type {Element} */ el) => colourName(colourOf(getComputedStyle(el).color));
  const fill = fillOf(cell);
  const fillsRow = fill === fillOf(row.firstElementChild) && fill === fillOf(row.lastElementChild);
  if (isSignal(fill) && !fillsRow) return fill;
  // A badge says in words what its colour does.
  if ((text !== cell && fillOf(text)) || matchesCss(text, 'code,a')) return '';
  const ink = inkOf(text);
  return isSignal(ink) && ink !== inkOf(row) ? ink : '';
}
