// Putting into words how each of some siblings is painted unlike the others.

import { chromaOf, colourName, distanceBetween, isSignal, looksSame } from '../dom/colour.js';

/** @import { Colour } from '../dom/colour.js' */
/** @import { Appearance } from './appearance.js' */

/** Of 255. Between two siblings, or among three rows, a grey that differs by less than this may be a stripe. */
const FAINT_FILL = 40;
/** Of 255: text colours that differ by less are shades of one. */
const LEAST_INK_DIFFERENCE = 48;
/** Of 255: text that differs by less from its background is that of something switched off. */
const FAINT_INK = 110;
/** An edge stands out if it is so many times the usual one, and so much more. */
const EDGE_RATIO = 1.5;
const EDGE_MARGIN = 80;
/** The share of a text that makes it look bold, beside one that has no bold in it. */
const SOME_BOLD = 0.2;
/** With fewer rows than this, two alternating colours cannot be told from a chosen row. */
const FEWEST_STRIPED = 4;

/** For each sibling `bold` or ''. @param {Appearance[]} all @returns {string[]} */
export function weightsOf(all) {
  const oneHasNone = all.some(({ boldShare }) => boldShare === 0);
  const oneStartsLight = all.some(({ startsBold }) => !startsBold);
  return all.map(({ boldShare, startsBold }) =>
    (oneHasNone && boldShare >= SOME_BOLD) || (oneStartsLight && startsBold) ? 'bold' : '',
  );
}

/** @param {Appearance} one @param {Appearance} other @returns {boolean} */
export function differs(one, other) {
  return (
    distanceBetween(one.fill, other.fill) > 0 ||
    !looksSame(one.ink, other.ink) ||
    one.edge !== other.edge ||
    one.boldShare !== other.boldShare
  );
}

/**
 * For each sibling a colour's name, `highlighted`, `dimmed` or ''.
 * @param {Appearance[]} all
 * @param {Colour} backdrop
 * @param {boolean} areRows Rows may be striped, and their colours mostly mean more than a choice.
 * @returns {string[]}
 */
export function tonesOf(all, backdrop, areRows) {
  const plainFills = (areRows && stripesOf(all)) || [plainFillOf(all, backdrop)];
  const mayBeStriped = all.length < (areRows ? FEWEST_STRIPED : 3);
  const isPlain = (/** @type {Appearance} */ { fill }) =>
    plainFills.some((plain) => {
      const isFaintGrey = colourName(fill) === 'grey' && distanceBetween(fill, plain) < FAINT_FILL;
      return looksSame(fill, plain) || (mayBeStriped && isFaintGrey);
    });
  const plain = all.filter(isPlain);
  const hues = new Set(all.filter((one) => !isPlain(one)).map(({ fill }) => colourName(fill)));
  hues.delete('grey');
  const usualInk = majorityOf(plain.map(({ ink }) => ink));
  const usualEdge = all.map(({ edge }) => edge).sort((a, b) => a - b)[(all.length - 1) >> 1];
  /** @param {string} hue @param {boolean} isOneOfSeveral */
  const wordFor = (hue, isOneOfSeveral) =>
    hue === 'red' || (hue !== 'grey' && isOneOfSeveral) || (areRows && isSignal(hue)) ? hue : 'highlighted';
  return all.map((one) => {
    const isFramed = one.edge > usualEdge * EDGE_RATIO + EDGE_MARGIN;
    if (!isPlain(one)) {
      const hue = colourName(one.fill);
      const word = hue === 'grey' && isFaint(one) ? 'dimmed' : wordFor(hue, hues.size > 1);
      // The chosen one of some colours has a ring.
      return isFramed && word === hue && hues.size > 1 ? `${hue} highlighted` : word;
    }
    if (isFramed) return 'highlighted';
    if (!usualInk || distanceBetween(one.ink, usualInk) < LEAST_INK_DIFFERENCE) return '';
    const hue = colourName(one.ink);
    const isFainter = distanceBetween(one.ink, one.fill) < distanceBetween(usualInk, one.fill);
    return isFainter && (hue === 'grey' || hue === colourName(usualInk)) ? 'dimmed' : wordFor(hue, false);
  });
}

/** @param {Appearance} appearance @returns {boolean} */
function isFaint({ ink, fill }) {
  return distanceBetween(ink, fill) < FAINT_INK;
}

/** The colour that more than half of them have. @param {Colour[]} colours @returns {Colour | undefined} */
function majorityOf(colours) {
  // If there is a majority, it is what remains when unlike colours cancel each other out.
  let [leader, lead] = [colours[0], 0];
  for (const colour of colours) {
    if (lead === 0) leader = colour;
    lead += looksSame(colour, leader) ? 1 : -1;
  }
  return colours.filter((colour) => looksSame(colour, leader)).length * 2 > colours.length ? leader : undefined;
}

/** The two backgrounds that rows take in turn, if they do. @param {Appearance[]} all @returns {Colour[] | null} */
function stripesOf(all) {
  if (all.length < FEWEST_STRIPED) return null;
  const [even, odd] = [0, 1].map((side) => majorityOf(all.filter((_, at) => at % 2 === side).map(({ fill }) => fill)));
  const isStripe = (/** @type {Colour} */ colour) => !isSignal(colourName(colour));
  return even && odd && isStripe(even) && isStripe(odd) && distanceBetween(even, odd) < FAINT_FILL ? [even, odd] : null;
}

/**
 * The background of the siblings that are in no special state: the usual one if that is grey, else the least striking.
 * Most of a row of filters may be switched on.
 * @param {Appearance[]} all
 * @param {Colour} backdrop
 * @returns {Colour}
 */
function plainFillOf(all, backdrop) {
  const usual = majorityOf(all.map(({ fill }) => fill));
  if (usual && colourName(usual) === 'grey' && distanceBetween(usual, backdrop) < FAINT_INK) return usual;
  const strength = (/** @type {Appearance} */ { fill }) => distanceBetween(fill, backdrop) + chromaOf(fill);
  const least = all.reduce((best, one) => (strength(one) < strength(best) ? one : best));
  if (usual && colourName(least.fill) === 'grey' && isFaint(least)) return usual;
  // Where each has a colour of its own, as free and taken seats do, none is plain.
  const isColoured = isSignal(colourName(least.fill)) && all.some(({ fill }) => !looksSame(fill, least.fill));
  return isColoured ? backdrop : least.fill;
}

/** How a press has changed an element: `highlighted`, `dimmed` or ''. @param {Appearance} before @param {Appearance} now @param {Colour} backdrop */
export function toneOfChange(before, now, backdrop) {
  const isSame =
    looksSame(before.fill, now.fill) &&
    distanceBetween(before.ink, now.ink) < LEAST_INK_DIFFERENCE &&
    Math.abs(before.edge - now.edge) < EDGE_MARGIN &&
    before.boldShare === now.boldShare;
  if (isSame) return '';
  const strength = (/** @type {Appearance} */ { fill, ink, edge, boldShare }) =>
    2 * (distanceBetween(fill, backdrop) + chromaOf(fill) + chromaOf(ink)) +
    distanceBetween(ink, fill) +
    edge +
    boldShare * FAINT_INK;
  return strength(now) > strength(before) ? 'highlighted' : 'dimmed';
}
