// Image maps. An `area` has no box of its own, so it is walked, and pressed, as a part of the picture that uses it.

import { ariaCache, closestOf } from './aria.js';
import { attr, selectAll, treeOf } from './dom.js';
import { cornerOf, overlap } from './geometry.js';
import { boxOf, isDrawn } from './seen.js';

/** @import { Edges } from './geometry.js' */

/**
 * The picture of each map in a tree, and the map of each such picture. A map belongs to the first that is drawn.
 * @param {Element} el
 * @returns {Map<Element, Element>}
 */
function mapPairs(el) {
  const tree = treeOf(el);
  let pairs = ariaCache.mapPairs.get(tree);
  if (pairs) return pairs;
  ariaCache.mapPairs.set(tree, (pairs = new Map()));
  const named = new Map(
    selectAll(tree, 'map')
      .reverse()
      .flatMap((map) => [
        [attr(map, 'id'), map],
        [attr(map, 'name'), map],
      ]),
  );
  for (const picture of selectAll(tree, 'img[usemap]')) {
    const map = named.get(attr(picture, 'usemap')?.match(/#(.+)/s)?.[1] ?? '#');
    if (map && !pairs.has(map) && isDrawn(picture)) pairs.set(map, picture).set(picture, map);
  }
  return pairs;
}

/** @param {Element} picture @returns {Element[]} */
export function areasOf(picture) {
  const map = attr(picture, 'usemap') !== null && mapPairs(picture).get(picture);
  return map ? selectAll(map, 'area') : [];
}

/** @param {Element} area @returns {HTMLImageElement | null} */
export function pictureOf(area) {
  const map = closestOf(area, 'map');
  const picture = map && mapPairs(map).get(map);
  return picture instanceof HTMLImageElement ? picture : null;
}

/** How many points are tried along each side of a shape. */
const SHAPE_GRID = 41;

/**
 * The picture that an area lies on, and a small box in the area that no earlier one overlaps.
 * @param {HTMLAreaElement} area
 * @returns {{part: Element, boxes: DOMRect[]}}
 */
export function surfaceOfArea(area) {
  const picture = pictureOf(area);
  if (!picture) return { part: area, boxes: [] };
  const whole = { left: 0, top: 0, right: picture.width, bottom: picture.height };
  const areas = /** @type {HTMLAreaElement[]} */ (areasOf(picture));
  const [own, earlier] = [
    shapeOf(area, whole),
    areas.slice(0, areas.indexOf(area)).map((other) => shapeOf(other, whole).path),
  ];
  const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d'));
  const isOwn = (/** @type {number} */ x, /** @type {number} */ y) =>
    pen.isPointInPath(own.path, x, y, 'evenodd') && !earlier.some((path) => pen.isPointInPath(path, x, y, 'evenodd'));
  const spot = gridOver(overlap(own.bounds, whole)).find(
    ({ x, y }) => isOwn(x - 1, y - 1) && isOwn(x + 1, y + 1) && isOwn(x - 1, y + 1) && isOwn(x + 1, y - 1),
  );
  // Firefox, which gives an area its picture's box, measures from inside the padding; Chromium from outside the border.
  const inner = cornerOf(picture);
  const corner = boxOf(area).width ? inner : boxOf(picture);
  return {
    part: picture,
    boxes: spot ? [new DOMRect(corner.x + spot.x * inner.scale - 1, corner.y + spot.y * inner.scale - 1, 2, 2)] : [],
  };
}

/** Points spread over a box, from its middle outwards. @param {Edges} box @returns {{x: number, y: number}[]} */
function gridOver({ left, top, right, bottom }) {
  const shares = Array.from({ length: SHAPE_GRID }, (_, at) => 0.5 + (Math.ceil(at / 2) * (-1) ** at) / SHAPE_GRID);
  return shares.flatMap((down) =>
    shares.map((across) => ({ x: left + (right - left) * across, y: top + (bottom - top) * down })),
  );
}

/**
 * An area's outline and the box around it, in the picture's pixels.
 * @param {HTMLAreaElement} area
 * @param {Edges} whole
 * @returns {{path: Path2D, bounds: Edges}}
 */
function shapeOf({ shape, coords }, whole) {
  const path = new Path2D();
  let numbers = /^default$/i.test(shape)
    ? [0, 0, whole.right, whole.bottom]
    : coords
        .split(/[\s,;]+/)
        .filter(Boolean)
        .map((number) => parseFloat(number) || 0);
  const [a, b, c, d] = numbers;
  if (/^poly(gon)?$/i.test(shape)) {
    for (let at = 1; at < numbers.length; at += 2) path.lineTo(numbers[at - 1], numbers[at]);
  } else if (/^circ(le)?$/i.test(shape)) {
    if (c > 0) path.arc(a, b, c, 0, 2 * Math.PI);
    numbers = [a - c, b - c, a + c, b + c];
  } else {
    path.rect(a, b, c - a, d - b);
  }
  const [xs, ys] = [0, 1].map((axis) => numbers.filter((_, at) => at % 2 === axis).sort((one, other) => one - other));
  return { path, bounds: { left: xs[0], top: ys[0], right: xs[xs.length - 1], bottom: ys[ys.length - 1] } };
}
