// Text that is too faint against what is really behind it. Plain colours are worked out from the layout. Where a
// picture or an effect lies behind a text, its pixels are read from a screenshot.

import { canvasColour, hasOtherBackdrop } from '../../describe/backdrop.js';
import { hasOutline, isCutFromBackground } from '../../describe/unseen.js';
import { isDisabled, matchesCss } from '../../dom/aria.js';
import { colourOf, paintedOver } from '../../dom/colour.js';
import { attr } from '../../dom/dom.js';
import { overlap } from '../../dom/geometry.js';
import { fillsScreen } from '../../dom/seen.js';
import { byPaintOrder, isPaintedOver } from './paint-order.js';
import { centreOf, closestBox, hasArea, holds, holdsPoint } from './survey.js';

/** @import { Colour } from '../../dom/colour.js' */
/** @import { Edges } from '../../dom/geometry.js' */
/** @import { Finding } from './findings.js' */
/** @import { Box, Survey, Words } from './survey.js' */

/** The ratios that WCAG 2 asks of all text, and of small text at level AA. */
const LEAST_RATIO = 3;
const LEAST_RATIO_WHEN_SMALL = 4.5;
/** In pixels: where WCAG's large text begins, plain and bold. */
const LARGE = 24;
const LARGE_WHEN_BOLD = 18.66;
/** Letters take less than this share of the pixels of their line, so the pixel at this rank is background. */
const BACKGROUND_RANK = 0.7;
/** Of a line, about so many pixels are read. */
const MOST_PIXELS = 2000;
/** A point of the viewport that is in whatever fills it. */
const NEAR_CORNER = { x: 100, y: 100 };

/** A text whose background only a screenshot can tell. @typedef {{box: Box, line: Edges, ink: Colour}} Unsure */

/** @param {Colour} colour @returns {number} */
function luminance(colour) {
  const linear = (/** @type {number} */ value) =>
    value <= 10 ? value / 3294.6 : ((value / 255 + 0.055) / 1.055) ** 2.4;
  return 0.2126 * linear(colour[0]) + 0.7152 * linear(colour[1]) + 0.0722 * linear(colour[2]);
}

/** @param {Colour} a @param {Colour} b @returns {number} */
function ratioOf(a, b) {
  const [one, other] = [luminance(a) + 0.05, luminance(b) + 0.05];
  return Math.max(one / other, other / one);
}

/** @param {Colour} top @param {Colour} under @param {number} opacity @returns {Colour} */
function blend(top, under, opacity = 1) {
  return paintedOver([top[0], top[1], top[2], top[3] * opacity], under) ?? under;
}

/** @param {Colour} colour @returns {string} */
function hex(colour) {
  return `#${[0, 1, 2].map((channel) => Math.round(colour[channel]).toString(16).padStart(2, '0')).join('')}`;
}

/** The boxes that are painted behind a line, from the lowest up. @param {Survey} survey @param {Words | Box} subject @param {Edges} line */
function layersBehind(survey, subject, line) {
  const own = 'box' in subject ? subject.box : subject;
  const centre = centreOf(line);
  const { movesWith, screen } = own.inFlow;
  const layers = [];
  // Text in a scroller lies on the scroller's background wherever it is scrolled to.
  let isCarried = false;
  for (let at = /** @type {Box | null} */ (own); at; at = at.parent) {
    isCarried ||= at.inFlow.movesWith === at || at.tag === 'body';
    const isBehind = at === own || isCarried || holdsPoint(at.rect, centre);
    if (isBehind && at.isVisible && (at.fill[3] > 0 || at.hasPicture)) layers.push(at);
  }
  const isOnScreen = holdsPoint(screen, centre);
  const near = survey.painted.at(centre);
  // What fills the viewport and stays there is behind whatever is scrolled to.
  const fixed = isOnScreen ? [] : survey.painted.at(NEAR_CORNER).filter((box) => box.position === 'fixed');
  for (const box of fixed.length ? new Set([...near, ...fixed]) : near) {
    if (holds(box, own)) continue;
    const isThere =
      box.clip.movesWith === movesWith
        ? holdsPoint(overlap(box.rect, box.clip), centre)
        : (isOnScreen && holdsPoint(overlap(box.rect, box.clip.screen), centre)) ||
          (box.position === 'fixed' && fillsScreen(box.el));
    if (isThere && !isPaintedOver(box, subject)) layers.push(box);
  }
  return layers.length > 1 ? layers.sort(byPaintOrder) : layers;
}

/**
 * The colours that a box's background may have, or null if that takes its pixels.
 * @param {Box} box
 * @returns {Colour[] | null}
 */
function coloursOf({ hasPicture, style }) {
  if (!hasPicture) return [];
  const { backgroundImage, backgroundSize } = style;
  const isOneGradient = /^[\w-]*gradient\(/.test(backgroundImage) && !/url\(|gradient.*gradient/.test(backgroundImage);
  if (!isOneGradient || !/^(auto|cover)/.test(backgroundSize)) return null;
  return (backgroundImage.match(/\b(rgba?|oklch|oklab|lab|lch|color)\([^()]*\)/g) ?? []).map(colourOf);
}

/**
 * A text's colour and the one behind it, as they are painted. Over a gradient they are the pair that reads best.
 * @param {Box} box
 * @param {Colour} ink
 * @param {Box[]} layers
 * @param {Colour | null} canvas
 * @returns {{front: Colour, back: Colour} | null} Null if a picture shows behind it.
 */
function paintedColours(box, ink, layers, canvas) {
  /** What is behind the text's translucent group, and what that group makes of it. @type {Colour[][] | null} */
  let grounds = canvas && [[canvas, canvas]];
  for (const layer of layers) {
    const isInGroup = layer.opacity === box.opacity && holds(layer, box);
    /** @param {Colour} colour @param {Colour[]} ground */
    const paint = (colour, [outside, inside]) => {
      if (isInGroup) return [outside, blend(colour, inside)];
      const painted = blend(colour, outside, layer.opacity);
      return [painted, painted];
    };
    if (layer.fill[3] === 1 && layer.opacity === 1) grounds = [[layer.fill, layer.fill]];
    else grounds &&= grounds.map((ground) => paint(layer.fill, ground));
    const stops = coloursOf(layer);
    if (stops?.length === 0) continue;
    /** @type {Colour[] | undefined} */
    const under = grounds?.length === 1 ? grounds[0] : undefined;
    grounds = stops && under ? stops.map((stop) => paint(stop, under)) : null;
  }
  const pairs = grounds?.map(([outside, inside]) => ({
    front: blend(blend(ink, inside), outside, box.opacity),
    back: blend(inside, outside, box.opacity),
  }));
  return pairs?.reduce((a, b) => (ratioOf(a.front, a.back) >= ratioOf(b.front, b.back) ? a : b)) ?? null;
}

/** Whether a text may be faint: it is switched off, is decoration, or is on its way in. @param {Box} box */
function mayBeFaint(box) {
  const isExcused = (/** @type {Box} */ { el, opacity, parent }) =>
    matchesCss(el, ':disabled,[disabled],[inert],[aria-hidden=true i],[aria-disabled=true i],[data-disabled]') ||
    /(^|[\s_-])disabled($|\s)/i.test(attr(el, 'class') ?? '') ||
    (el instanceof HTMLLabelElement && el.control !== null && isDisabled(el.control)) ||
    (opacity !== parent?.opacity && el.getAnimations().length > 0);
  return closestBox(box, isExcused) !== null || isCutFromBackground(box.el);
}

/** @param {Box} box @param {Colour} front @param {Colour} back @returns {Finding[]} */
function judge(box, front, back) {
  const amount = ratioOf(front, back);
  if (amount >= LEAST_RATIO_WHEN_SMALL) return [];
  const { el, style } = box;
  const isLarge = parseFloat(style.fontSize) >= (Number(style.fontWeight) >= 700 ? LARGE_WHEN_BOLD : LARGE);
  if ((isLarge && amount >= LEAST_RATIO) || mayBeFaint(box) || hasOutline(style, back)) return [];
  const detail = `${hex(front)} ${hex(back)}`;
  if (amount >= LEAST_RATIO) return [{ kind: 'weak', el, amount, detail, group: '' }];
  const dimmed = closestBox(box, (at) => at.opacity < (at.parent?.opacity ?? 1));
  const blame = dimmed ? { el: dimmed.el, properties: ['opacity'] } : { el, properties: ['color'] };
  return [{ kind: 'faint', el, amount, detail, group: detail, blame }];
}

/** Each text with a line of it, and each field that holds something. @param {Survey} survey */
function* inked({ texts, boxes }) {
  for (const words of texts) {
    if (words.shown.length && /[\p{L}\p{N}]/u.test(words.node.data))
      yield { subject: words, box: words.box, line: words.shown[0] };
  }
  for (const box of boxes) {
    const { el, tag, rect, clip } = box;
    if (tag !== 'input' && tag !== 'textarea') continue;
    const isField = el instanceof HTMLTextAreaElement || (el instanceof HTMLInputElement && el.matches(':read-write'));
    if (isField && el.value && box.isVisible && hasArea(overlap(rect, clip))) yield { subject: box, box, line: rect };
  }
}

/**
 * @param {Survey} survey
 * @returns {{found: Finding[], unsure: Unsure[], unjudged: number}} `unjudged` texts lie on pictures, out of view.
 */
export function faintTexts(survey) {
  const canvas = canvasColour();
  /** @type {Finding[]} */
  const found = [];
  /** @type {Unsure[]} */
  const unsure = [];
  let unjudged = 0;
  for (const { subject, box, line } of inked(survey)) {
    const ink = colourOf(box.style.webkitTextFillColor);
    if (ink[3] === 0) continue;
    const layers = layersBehind(survey, subject, line);
    const colours = paintedColours(box, ink, layers, canvas);
    const findings = colours ? judge(box, colours.front, colours.back) : [];
    const top = layers.at(-1);
    const isOnGradient = layers.slice(Math.max(0, layers.findLastIndex(isSolid))).some((layer) => layer.hasPicture);
    const mayBeOnOther =
      colours && findings.length > 0 && (!top || holds(top, box)) && hasUnsurveyedBackdrop(box, line, colours.back);
    if (colours && !isOnGradient && !mayBeOnOther) found.push(...findings);
    else if (isInPlainView(survey, subject, line))
      unsure.push({ box, line, ink: [...ink.slice(0, 3), ink[3] * box.opacity] });
    else if (colours && isOnGradient) found.push(...findings);
    else if (!mayBeFaint(box)) unjudged++;
  }
  return { found, unsure, unjudged };
}

/** @param {Box} box @returns {boolean} */
function isSolid({ fill, opacity }) {
  return fill[3] === 1 && opacity === 1;
}

/** Whether a pseudo-element or an effect may change what is behind a line. @param {Box} box @param {Edges} line @param {Colour} back */
function hasUnsurveyedBackdrop({ el }, { left, top, right, bottom }, back) {
  return hasOtherBackdrop(el, new DOMRect(left, top, right - left, bottom - top), back);
}

/** Whether a screenshot shows a line with nothing over it. @param {Survey} survey @param {Words | Box} subject @param {Edges} line */
function isInPlainView(survey, subject, line) {
  const own = 'box' in subject ? subject.box : subject;
  const centre = centreOf(line);
  if (window !== top || !holdsPoint(own.inFlow.screen, centre)) return false;
  const isOver = (/** @type {Box} */ box) =>
    !holds(box, own) && holdsPoint(overlap(box.rect, box.clip.screen), centre) && isPaintedOver(box, subject);
  return !survey.painted.at(centre).some(isOver);
}

/** @param {Unsure[]} texts @param {ImageData} screen The viewport, in CSS pixels. @returns {Finding[]} */
export function faintOnPictures(texts, screen) {
  return texts.flatMap(({ box, line, ink }) => {
    const { left, top, right, bottom } = overlap(line, box.inFlow.screen);
    const [width, height] = [Math.floor(right - left), Math.floor(bottom - top)];
    const step = Math.max(1, (width * height) / MOST_PIXELS);
    const pixels = [];
    for (let at = 0; at < width * height; at += step) {
      const [x, y] = [Math.floor(left + (at % width)), Math.floor(top + at / width)];
      const start = (y * screen.width + x) * 4;
      const back = [screen.data[start], screen.data[start + 1], screen.data[start + 2], 1];
      if (start < screen.data.length) pixels.push({ back, ratio: ratioOf(blend(ink, back), back) });
    }
    const typical = pixels.sort((a, b) => a.ratio - b.ratio)[Math.floor(pixels.length * BACKGROUND_RANK)];
    return typical ? judge(box, blend(ink, typical.back), typical.back) : [];
  });
}

/** The contrast of the first text in a box, unless that lies on a picture. @param {Survey} survey @param {Box} outer */
export function contrastIn(survey, outer) {
  const words = outer.endText > outer.firstText ? survey.texts[outer.firstText] : null;
  if (!words) return null;
  const layers = layersBehind(survey, words, words.lines[0]);
  const colours = paintedColours(words.box, colourOf(words.box.style.webkitTextFillColor), layers, canvasColour());
  return (
    colours && { ratio: ratioOf(colours.front, colours.back), colours: `${hex(colours.front)} ${hex(colours.back)}` }
  );
}
