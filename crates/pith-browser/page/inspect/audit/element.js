// One element: finding it by its words though it may be hidden, its box, and why it cannot be seen.

import { isCodeTag } from '../../dom/aria.js';
import { attr, containerOf, ownChildren, parentOf, shadowOf, squash, tagOf } from '../../dom/dom.js';
import { overlap } from '../../dom/geometry.js';
import { boxOf, checkVisibility, elementAt, isDrawn, isTuckedAway, isWithin } from '../../dom/seen.js';
import { newQuery, selectDeep } from '../../locate/query.js';
import { contrastIn } from './contrast.js';
import { boxOver } from './cover.js';
import { centreOf, hasArea, holdsPoint, ROUNDING } from './survey.js';

/** @import { Namer } from './findings.js' */
/** @import { Box, Survey } from './survey.js' */

/** Computed values that are given, unless they are the ones here. */
const USUAL = {
  display: '',
  position: 'static',
  'z-index': 'auto',
  margin: '0px',
  padding: '0px',
  overflow: 'visible',
  opacity: '1',
  'font-size': '',
  'font-weight': '400',
};
const NAMING_ATTRIBUTES = ['aria-label', 'alt', 'placeholder', 'title'];

/** @param {string} text @returns {string} */
function comparable(text) {
  return squash(text).toLowerCase();
}

/**
 * The elements that a text means: those with just these words, or else that it selects, or else that have the words
 * among others. Those that are drawn come first.
 * @param {string} text
 * @returns {Element[]}
 */
export function elementsMeantBy(text) {
  const query = newQuery({});
  const wanted = comparable(text.replace(/^"(.*)"$/s, '$1'));
  const all = selectDeep(document, 'body *,:host *', query).filter((el) => !isCodeTag(tagOf(el)));
  const wordsOf = (/** @type {Element} */ el) => {
    const hasOwnText = ownChildren(el).some((child) => child instanceof Text && child.data.trim());
    const named = NAMING_ATTRIBUTES.flatMap((name) => attr(el, name) ?? []);
    return (hasOwnText ? [el.textContent ?? '', ...named] : named).map(comparable);
  };
  const having = all.filter((el) => wordsOf(el).some((words) => words.includes(wanted)));
  const around = new Set(having.map(containerOf));
  const innermost = having.filter((el) => !around.has(el));
  const selected = () => (CSS.supports(`selector(${text})`) ? selectDeep(document, text, query) : []);
  const found = [innermost.filter((el) => wordsOf(el).includes(wanted)), selected(), innermost].find(
    (some) => some.length,
  );
  return (found ?? []).sort((a, b) => Number(isDrawn(b)) - Number(isDrawn(a)));
}

/**
 * Why an element cannot be seen, which element makes it so, and by which properties.
 * @param {Element} el
 * @param {Box | undefined} box
 * @returns {{why: string, by: Element, properties: string[]} | null}
 */
function hiddenBy(el, box) {
  const path = [];
  for (let at = /** @type {Element | null} */ (el); at; at = parentOf(at)) path.unshift(at);
  for (const [depth, by] of path.entries()) {
    const style = getComputedStyle(by);
    const inner = path[depth + 1];
    if (style.display === 'none')
      return { why: attr(by, 'hidden') === null ? 'display' : 'attribute', by, properties: ['display'] };
    if (style.opacity === '0') return { why: 'opacity', by, properties: ['opacity'] };
    if (inner && style.display !== 'contents' && !checkVisibility.call(inner)) {
      const isShut = (by instanceof HTMLDetailsElement && !by.open) || style.contentVisibility === 'hidden';
      if (isShut) return { why: 'collapsed', by, properties: ['content-visibility'] };
    }
    if (inner && shadowOf(by) && inner.parentNode === by) return { why: 'unslotted', by, properties: [] };
    const mayTuck = style.display !== 'contents' && style.display !== 'inline' && depth > 1;
    if (mayTuck && isTuckedAway(by, style)) {
      const properties = ['clip', 'clip-path', 'max-height', 'height', 'width', 'transform', 'left', 'top'];
      return { why: 'tucked', by, properties };
    }
  }
  if (getComputedStyle(el).visibility !== 'visible') {
    const by = path[path.findLastIndex((at) => getComputedStyle(at).visibility === 'visible') + 1];
    return { why: 'visibility', by, properties: ['visibility'] };
  }
  if (!box) return null;
  if (!hasArea(box.rect)) {
    const showsContent = box.endText > box.firstText || box.end > box.order + 1;
    return showsContent ? null : { why: 'empty', by: el, properties: ['height', 'width', 'font-size'] };
  }
  const { rect, clip } = box;
  if (hasArea(overlap(rect, clip))) return null;
  const { left, right, top, bottom } = clip.by;
  const across = rect.left < clip.left ? left : right;
  const down = rect.top < clip.top ? top : bottom;
  const clipper = rect.right <= clip.left + ROUNDING || rect.left >= clip.right - ROUNDING ? across : down;
  if (clipper) return { why: 'clipped', by: clipper.el, properties: ['overflow', 'overflow-x', 'overflow-y'] };
  return { why: 'offPage', by: el, properties: ['transform', 'left', 'top', 'margin-left'] };
}

/** What a click on the middle of a box would hit in its place. @param {Survey} survey @param {Box} box */
function coverOf(survey, box) {
  const painted = boxOver(survey, box)?.el;
  const centre = centreOf(box.rect);
  if (painted || !holdsPoint(box.clip.screen, centre)) return painted;
  const top = elementAt(centre.x, centre.y);
  return top && !isWithin(top, box.el) && !isWithin(box.el, top) ? top : undefined;
}

/** @param {Element} el @param {Namer} namer */
export function explainElement(el, namer) {
  const { survey } = namer;
  const box = namer.boxOf(el);
  const style = getComputedStyle(el);
  const { x, y, width, height } = boxOf(el);
  const hidden = hiddenBy(el, box);
  const cover = box && !hidden ? coverOf(survey, box) : undefined;
  const values = Object.entries(USUAL).map(([name, usual]) => [name, style.getPropertyValue(name), usual]);
  return {
    element: namer.mention(el),
    area: [x, y, width, height],
    isInViewport: box !== undefined && hasArea(overlap(box.rect, box.clip.screen)),
    takesClicks: style.pointerEvents !== 'none',
    hidden: hidden && { why: hidden.why, by: namer.mention(hidden.by), properties: hidden.properties },
    cover: cover && namer.mention(cover),
    computed: values.filter(([, value, usual]) => value && value !== usual).map(([name, value]) => [name, value]),
    contrast: box && !hidden ? contrastIn(survey, box) : null,
  };
}
