// Text that does not fit its box: it is cut off, or spills out. An ellipsis, a carousel and "Read more" are meant so.

import { closestOf, matchesCss } from '../../dom/aria.js';
import { selectAll, trueProperty } from '../../dom/dom.js';
import { boxOf } from '../../dom/seen.js';
import { closestBox, hasArea, holds, ROUNDING } from './survey.js';

/** @import { Edges } from '../../dom/geometry.js' */
/** @import { Finding } from './findings.js' */
/** @import { Box, Survey, Words } from './survey.js' */

/** In pixels: less than half a letter. Text that loses no more can still be read. */
const LEAST_CUT = 4;
/** In pixels. A slide of a carousel is higher than this, and an entry of a menu is not. */
const LOWEST_SLIDE = 60;
/** What scrolls by script, or shows more when asked, says so in these ways. */
const SCRIPTED = '[role=tablist i],[role=grid i],[role=listbox i],[role=tree i],[aria-roledescription],marquee';
const SCROLL_BARS = ':scope > :is([role=scrollbar i],[class*=scrollbar i],[class*=rail i])';
const EXPANDERS = '[aria-expanded=false i],[aria-controls]';
/** Failing that, a control says it in words. */
const PRESSABLE = 'a,button,label,summary,[role=button i],[onclick]';
const MORE = /\b(more|expand|show all|mehr|meer|plus|más|mais|altro)\b|ещё|もっと|更多|展开/i;

/** @param {Survey} survey @returns {Finding[]} */
export function textsThatDoNotFit({ texts }) {
  return texts.flatMap((words) => {
    if (words.box.isTurned || !/[\p{L}\p{N}]/u.test(words.node.data)) return [];
    return cutAcross(words) ?? cutDown(words) ?? spilling(words) ?? [];
  });
}

/** @param {Edges[]} lines @param {(line: Edges) => number} measure */
function largest(lines, measure) {
  return lines.reduce((most, line) => Math.max(most, measure(line)), 0);
}

/** @param {Words} words @param {Box | null} by @param {number} amount @param {string[]} properties @returns {Finding} */
function cut({ box }, by, amount, properties) {
  const other = by && by !== box ? by.el : undefined;
  return { kind: 'cut', el: box.el, other, amount, blame: { el: (by ?? box).el, properties } };
}

/** @param {Words} words @returns {Finding | undefined} */
function cutAcross(words) {
  const { box, lines, shown } = words;
  const { left, right, by } = box.inFlow;
  const amount = largest(lines, (line) => Math.max(left - line.left, line.right - right));
  // Text that is wholly outside was put there: a label for screen readers, or a closed drawer.
  if (amount < LEAST_CUT || !shown.length) return undefined;
  const acrossBy = (lines.some((line) => line.right > right) ? by.right : by.left) ?? null;
  if (isMeant(box, acrossBy, (at) => at.style.textOverflow !== 'clip' || isSlide(at, box.inFlow))) return undefined;
  return cut(words, acrossBy, amount, ['max-width', 'width', 'white-space', 'overflow-x', 'overflow']);
}

/** @param {Words} words @returns {Finding | undefined} */
function cutDown(words) {
  const { box, lines, shown } = words;
  const { top, bottom, left, right, by } = box.inFlow;
  const amount = largest(lines, (line) => Math.max(top - line.top, line.bottom - bottom));
  if (amount < LEAST_CUT / 2 || !lines.some((line) => line.right > left && line.left < right)) return undefined;
  const downBy = (lines.some((line) => line.bottom > bottom) ? by.bottom : by.top) ?? null;
  if (!shown.length && !isPushedOut(words)) return undefined;
  if (isMeant(box, downBy, (at) => at.style.webkitLineClamp !== 'none') || (downBy && opensUp(downBy)))
    return undefined;
  return cut(words, downBy, amount, ['max-height', 'height', 'overflow-y', 'overflow']);
}

/** Whether a text is below the edge of a box because the box is too low for its flow. @param {Words} words */
function isPushedOut({ box, lines }) {
  const { top, bottom, by } = box.inFlow;
  const downBy = by.bottom;
  const lineHeight = lines[0].bottom - lines[0].top;
  if (!downBy || lines[0].top < top || bottom - top < lineHeight) return false;
  // A box that shows one of several equally high things at a time takes turns with them.
  const isAside = (/** @type {Box} */ at) =>
    /absolute|fixed/.test(at.position) || Math.abs(at.rect.height - downBy.rect.height) <= ROUNDING;
  return closestBox(box, (at) => at === downBy || isAside(at)) === downBy;
}

/**
 * Whether a box between a text and what clips it shows that the cut is meant.
 * @param {Box} box
 * @param {Box | null} by
 * @param {(box: Box) => boolean} shows A sign that holds for one direction only.
 */
function isMeant(box, by, shows) {
  if (by && scrollsByScript(by)) return true;
  for (let at = /** @type {Box | null} */ (box); at && at !== by?.parent; at = at.parent) {
    const { maskImage, transform, animationName } = at.style;
    const isMoved = at !== by && (transform !== 'none' || animationName !== 'none');
    if (isMoved || maskImage !== 'none' || matchesCss(at.el, SCRIPTED) || shows(at)) return true;
  }
  return false;
}

/** @param {Box} box @returns {boolean} */
function scrollsByScript({ el, parent }) {
  // A grid moves its header and its rows along with one scroller of its own.
  if (closestOf(el, '[role=grid i],[role=treegrid i]') && !closestOf(el, 'tr,[role=row i]')) return true;
  const hasBar = (/** @type {Element} */ holder) => trueProperty(holder, 'querySelector').call(holder, SCROLL_BARS);
  return el.scrollLeft !== 0 || el.scrollTop !== 0 || Boolean(hasBar(el) ?? (parent && hasBar(parent.el)));
}

/** Whether a box is one of a row whose next is out of sight. @param {Box} box @param {Edges} clip */
function isSlide({ el, tag, rect }, clip) {
  const next = trueProperty(el, 'nextElementSibling');
  if (!next || rect.height < LOWEST_SLIDE || /^t[dh]$/.test(tag) || next.localName !== tag) return false;
  return boxOf(next).left >= clip.right;
}

/** Whether a box that cuts its text fades it out, or has a control beside it to show the rest. @param {Box} box */
function opensUp({ el }) {
  if (getComputedStyle(el, '::after').backgroundImage.includes('gradient(')) return true;
  const sides = /** @type {const} */ (['nextElementSibling', 'previousElementSibling']);
  const beside = sides.flatMap((side) => trueProperty(el, side) ?? []);
  const controls = beside.flatMap((other) => [other, ...selectAll(other, ':scope > *')]);
  const saysMore = (/** @type {Element} */ other) => matchesCss(other, PRESSABLE) && MORE.test(other.textContent ?? '');
  return [el, ...controls].some((other) => matchesCss(other, EXPANDERS)) || controls.some(saysMore);
}

/** Text that runs out of the button, badge or card that is painted for it. @param {Words} words @returns {Finding | undefined} */
function spilling({ box, shown }) {
  const isPlaced = (/** @type {Box} */ at) => at.position !== 'static' && at.position !== 'relative';
  const frame = closestBox(box, (at) => at.fill[3] > 0 || isPlaced(at) || at.inFlow.movesWith === at);
  if (!frame?.fill[3] || frame.inFlow !== frame.clip || !hasArea(frame.rect)) return undefined;
  const { left, right, bottom } = frame.rect;
  const amount = largest(shown, (line) => Math.max(left - line.left, line.right - right, line.bottom - bottom));
  // A wrapper that is as large as the window is not seen as a box, and neither is one of the colour behind it.
  if (amount < LEAST_CUT || frame.rect.height > innerHeight / 2 || frame.rect.width >= innerWidth) return undefined;
  const behind = closestBox(frame.parent, (at) => at.fill[3] > 0)?.fill ?? [255, 255, 255, 1];
  if (String(behind) === String(frame.fill) && !parseFloat(frame.style.borderWidth)) return undefined;
  if (closestBox(box, (at) => !holds(frame, at) || at.style.transform !== 'none') !== frame.parent) return undefined;
  const blame = { el: frame.el, properties: ['max-width', 'width', 'max-height', 'height', 'white-space'] };
  return { kind: 'spilling', el: box.el, other: frame === box ? undefined : frame.el, amount, blame };
}
