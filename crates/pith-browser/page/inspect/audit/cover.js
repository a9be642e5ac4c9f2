// What lies over something else: a box over a text, a text over a text, and an unseen layer over a control.
// A dialog, a menu and a bar that the page scrolls under are meant to.

import { isDisabled, matchesCss } from '../../dom/aria.js';
import { colourOf } from '../../dom/colour.js';
import { overlap } from '../../dom/geometry.js';
import { reaches } from '../../dom/reach.js';
import { elementAt, fillsScreen, isDrawn } from '../../dom/seen.js';
import { isOpaque } from '../text-sight.js';
import { selectorOf } from './findings.js';
import { Grid } from './grid.js';
import { isPaintedOver } from './paint-order.js';
import { centreOf, closestBox, hasArea, holds, holdsPoint, ROUNDING } from './survey.js';

/** @import { Edges } from '../../dom/geometry.js' */
/** @import { Finding, Namer } from './findings.js' */
/** @import { Box, Survey, Words } from './survey.js' */

const POPUPS = `dialog,[popover],[aria-modal=true i],[role=dialog i],[role=alertdialog i],[role=menu i],[role=listbox i],
  [role=tooltip i],[role=alert i],[role=status i],[role=progressbar i],[aria-busy=true i]`;
const PRESSED = 'button,a[href],input:not([type=hidden i],[type=checkbox i],[type=radio i]),select,[role=button i]';
/** In pixels: about a letter. Less than this of a line may be lost unnoticed. */
const LEAST_WIDTH = 6;
/** Of a line's height: with this much under a box, it can hardly be read. */
const LEAST_SHARE = 0.4;
/** Under a box this opaque, black text has the contrast of very faint text. */
const HARD_TO_SEE_THROUGH = 0.75;
/** So many controls in the viewport are tried with a hit test. */
const MOST_HIT_TESTS = 100;
/** So many lines that lie near a line are compared with it. More are a heap, which the first ones show. */
const MOST_COMPARED = 400;
const PLACING = ['margin-top', 'margin-left', 'top', 'left', 'inset', 'transform', 'position', 'margin'];

/** The dialog or menu that a box is in, or the layer that looks like one. @param {Box} box @returns {Box | null} */
function popupAround(box) {
  return closestBox(box, (at) => {
    if (at.position !== 'absolute' && at.position !== 'fixed') return false;
    const { el, style, rect } = at;
    if (matchesCss(el, `${POPUPS},:has(> :is(${POPUPS}),> * > :is(${POPUPS}))`)) return true;
    if (at.position === 'fixed' && fillsScreen(el)) return at.endText > at.firstText;
    const isBar = at.position === 'fixed' && (rect.width >= innerWidth * 0.9 || rect.height >= innerHeight * 0.9);
    return !isBar && style.boxShadow !== 'none' && at.endText - at.firstText > 1;
  });
}

/** Whether one box is in a popup that the other is not in. @param {Box} a @param {Box} b @returns {boolean} */
function arePartedByPopup(a, b) {
  return popupAround(a) !== popupAround(b);
}

/** @param {Edges} line @param {Edges} cover @returns {boolean} */
function hidesMuchOf(line, cover) {
  const { left, right, top, bottom } = overlap(line, cover);
  const isWide = right - left >= Math.min(LEAST_WIDTH, line.right - line.left);
  return isWide && bottom - top >= (line.bottom - line.top) * LEAST_SHARE;
}

/** @param {Box} box @param {Edges} place @returns {boolean} */
function hidesWhatIsUnder({ el, rect, isTurned }, place) {
  if (isTurned || !isOpaque(el, HARD_TO_SEE_THROUGH)) return false;
  if (!(el instanceof HTMLImageElement)) return true;
  const { x, y } = centreOf(overlap(place, rect));
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  try {
    pen.drawImage(el, rect.left - x, rect.top - y, rect.width, rect.height);
    return pen.getImageData(0, 0, 1, 1).data[3] >= HARD_TO_SEE_THROUGH * 255;
  } catch {
    // It is broken, or of another site. Of those, only a photograph cannot be transparent.
    return el.naturalWidth > 0 && /\.jpe?g\b/i.test(el.currentSrc);
  }
}

/** Where a box is painted. One that runs over several lines has a piece on each. @param {Box} box @returns {Edges[]} */
function piecesOf({ el, clip }) {
  return Array.from(Element.prototype.getClientRects.call(el), (piece) => overlap(piece, clip));
}

/** The opaque box that lies over a line wherever the page is scrolled. @param {Survey} survey @param {Words} words @param {Edges} line */
function coverOf(survey, words, line) {
  for (const box of survey.painted.near(line)) {
    if (holds(box, words) || box.clip.movesWith !== words.box.inFlow.movesWith || !hidesMuchOf(line, box.rect))
      continue;
    if (
      isPaintedOver(box, words) &&
      piecesOf(box).some((piece) => hidesMuchOf(line, piece)) &&
      hidesWhatIsUnder(box, line)
    )
      return box;
  }
  return null;
}

/**
 * Whether a fixed bar lies over a line that no scrolling brings out from under it.
 * @param {Box} bar
 * @param {Edges} line
 * @param {number} range How far the page scrolls.
 */
function trapsLine({ rect }, line, range) {
  const scrolledTo = (/** @type {number} */ y) => ({
    ...line,
    top: line.top + scrollY - y,
    bottom: line.bottom + scrollY - y,
  });
  const height = line.bottom - line.top;
  const isCoveredAtStart = hidesMuchOf(scrolledTo(0), rect);
  const isCoveredAtEnd = hidesMuchOf(scrolledTo(range), rect);
  if (isCoveredAtStart && (isCoveredAtEnd || rect.top < height)) return true;
  return isCoveredAtEnd && rect.bottom > innerHeight - height;
}

/** Whether two boxes are slides or faces that are stacked to take turns. @param {Box} cover @param {Box} box */
function areStacked(cover, box) {
  const upper = closestBox(cover, (at) => !at.parent || holds(at.parent, box));
  const lower = closestBox(box, (at) => at.parent === upper?.parent);
  if (!upper || !lower || upper === lower || upper.endText === upper.firstText || upper.tag !== lower.tag) return false;
  const sides = /** @type {const} */ (['left', 'top', 'right', 'bottom']);
  return sides.every((side) => Math.abs(upper.rect[side] - lower.rect[side]) <= ROUNDING);
}

/** @param {Survey} survey @returns {Finding[]} */
export function coveredAndCollidingTexts(survey) {
  const fixed = survey.boxes.filter(
    (box) => box.clip.movesWith === 'viewport' && box.isVisible && box.fill[3] > 0 && hidesWhatIsUnder(box, box.rect),
  );
  const page = document.scrollingElement ?? document.documentElement;
  const range = page.scrollHeight - page.clientHeight;
  // A veil with nothing on it was left behind by a dialog, or by a screen that waits for loading.
  const floating = survey.texts.filter((words) => words.box.inFlow.movesWith !== 'page');
  const bars = fixed.filter((bar) => !fillsScreen(bar.el) || !floating.some((words) => !isPaintedOver(bar, words)));
  /** @type {Grid<{words: Words, line: Edges}>} */
  const earlier = new Grid();
  /** @type {Finding[]} */
  const found = [];
  for (const words of survey.texts) {
    const { box } = words;
    if (box.isTurned || !/[\p{L}\p{N}]/u.test(words.node.data)) continue;
    const barsOver = box.inFlow.movesWith === 'page' ? bars : [];
    for (const line of words.shown) {
      const cover =
        coverOf(survey, words, line) ??
        barsOver.find((bar) => trapsLine(bar, line, range) && isPaintedOver(bar, words));
      if (cover) {
        if (arePartedByPopup(cover, box) || areStacked(cover, box) || isOutOfUse(box)) continue;
        const placed = closestBox(cover, (at) => at.position !== 'static' || holds(at, box));
        const { el } = placed && !holds(placed, box) ? placed : cover;
        const blame = { el, properties: ['position', ...PLACING] };
        found.push({ kind: 'covered', el: box.el, other: cover.el, group: selectorOf(cover.el), blame });
        continue;
      }
      const under = [...earlier.near(line)].slice(0, MOST_COMPARED).find((other) => collide(words, line, other));
      if (under) found.push(collision(words.box, under.words.box));
      earlier.add({ words, line }, line);
    }
  }
  return found;
}

/** @param {Box} box @returns {boolean} */
function isOutOfUse(box) {
  return closestBox(box, ({ el }) => matchesCss(el, '[inert],[aria-hidden=true i]')) !== null;
}

/** @param {Words} words @param {Edges} line @param {{words: Words, line: Edges}} other @returns {boolean} */
function collide(words, line, other) {
  const { left, right, top, bottom } = overlap(line, other.line);
  if (right - left < LEAST_WIDTH || bottom - top <= ROUNDING) return false;
  const [a, b] = [words.box, other.words.box];
  // A line that ends in an ellipsis has two boxes in one place.
  if (words === other.words) return Math.abs(line.top - other.line.top) > ROUNDING;
  if (a.inFlow.movesWith !== b.inFlow.movesWith) return false;
  // The same words in the same place make a shadow, or a part of another colour.
  if (words.node.data === other.words.node.data) return false;
  const isClear = (/** @type {Box} */ box) => colourOf(box.style.webkitTextFillColor)[3] === 0;
  return !arePartedByPopup(a, b) && ![a, b].some((box) => isOutOfUse(box) || isClear(box));
}

/** @param {Box} later @param {Box} earlier @returns {Finding} */
function collision(later, earlier) {
  if (later === earlier)
    return { kind: 'colliding', el: later.el, blame: { el: later.el, properties: ['line-height'] } };
  const isMoved = (/** @type {Box} */ at) => at.position !== 'static' || /(^| )-/.test(at.style.margin);
  const movedPartOf = (/** @type {Box} */ box, /** @type {Box} */ other) => {
    const moved = closestBox(box, (at) => holds(at, other) || isMoved(at));
    return moved && !holds(moved, other) ? moved : null;
  };
  const moved = movedPartOf(later, earlier) ?? movedPartOf(earlier, later);
  const blame = moved
    ? { el: moved.el, properties: moved.position === 'static' ? PLACING : ['position'] }
    : { el: earlier.el, properties: ['height', 'width', 'white-space'] };
  return { kind: 'colliding', el: later.el, other: earlier.el, blame };
}

/**
 * Controls in the viewport whose clicks go to an empty, transparent layer.
 * @param {Survey} survey
 * @param {Namer} namer
 * @returns {Finding[]}
 */
export function blockedControls({ boxes, clear }, namer) {
  const isInView = (/** @type {Box} */ box) => hasArea(box.rect) && holdsPoint(box.clip.screen, centreOf(box.rect));
  const isUnseenLayer = (/** @type {Box} */ box) =>
    /absolute|fixed/.test(box.position) && box.end === box.order + 1 && !box.hasPicture && box.fill[3] === 0;
  // Such a layer also catches the click that closes an open menu.
  if (boxes.some((box) => box.position !== 'static' && isInView(box) && matchesCss(box.el, POPUPS))) return [];
  const layers = [
    ...clear,
    ...boxes.filter((box) => isUnseenLayer(box) && hasArea(overlap(box.rect, box.clip.screen))).map(({ rect }) => rect),
  ];
  const mayBeUnder = (/** @type {Box} */ box) => layers.some((layer) => holdsPoint(layer, centreOf(box.rect)));
  const controls = boxes.filter(
    (box) => box.isVisible && isInView(box) && mayBeUnder(box) && matchesCss(box.el, PRESSED),
  );
  return controls.slice(0, MOST_HIT_TESTS).flatMap((control) => {
    const { x, y } = centreOf(control.rect);
    const top = elementAt(x, y);
    if (!top || reaches(top, control.el) || isDisabled(control.el) || isOutOfUse(control)) return [];
    // What is wholly transparent is not in the survey.
    const layer = namer.boxOf(top);
    if (layer ? !isUnseenLayer(layer) : isDrawn(top)) return [];
    if (matchesCss(top, `${PRESSED},input,label,[role]`) || getComputedStyle(top).cursor !== 'auto') return [];
    const blame = { el: top, properties: ['position'] };
    return [{ kind: 'blocked', el: control.el, other: top, group: selectorOf(top), blame }];
  });
}

/** What is painted over the middle of a box, as far as layout tells. @param {Survey} survey @param {Box} box */
export function boxOver(survey, box) {
  const centre = centreOf(box.rect);
  const isOver = (/** @type {Box} */ other) =>
    other.clip.movesWith === box.clip.movesWith &&
    !holds(other, box) &&
    !holds(box, other) &&
    holdsPoint(overlap(other.rect, other.clip), centre) &&
    isPaintedOver(other, box);
  return survey.painted.at(centre).find(isOver);
}
