// Telling a tick from a cross in a drawing that has no name, by where its ink lies.

import { selectAll } from '../dom/dom.js';

/** A drawing is sampled at so many points each way. */
const STEPS = 12;
/** A tick or a cross is drawn with at most so many shapes. */
const MOST_SHAPES = 3;

/** A part of the drawing, as shares of its size: left, top, right and bottom. @typedef {number[]} Part */

/** Where each sign has ink, and where it has none. @type {{name: string, inked: Part[], blank: Part[]}[]} */
const SIGNS = [
  {
    name: 'cross',
    inked: [
      [0, 0, 0.25, 0.25],
      [0.75, 0, 1, 0.25],
      [0.4, 0.4, 0.6, 0.6],
      [0, 0.75, 0.25, 1],
      [0.75, 0.75, 1, 1],
    ],
    blank: [
      [0.42, 0, 0.58, 0.15],
      [0, 0.42, 0.15, 0.58],
      [0.85, 0.42, 1, 0.58],
      [0.42, 0.85, 0.58, 1],
    ],
  },
  {
    name: 'check',
    inked: [
      [0.75, 0, 1, 0.25],
      [0, 0.35, 0.2, 0.8],
      [0.2, 0.75, 0.5, 1],
    ],
    blank: [
      [0, 0, 0.45, 0.22],
      [0.72, 0.65, 1, 1],
      // A pencil has its tip here.
      [0, 0.86, 0.14, 1],
    ],
  },
];

/** The shapes of a drawing that are filled or stroked. @param {Element} drawing @returns {SVGGeometryElement[]} */
export function paintedShapes(drawing) {
  return selectAll(drawing, 'path,line,polyline,polygon,circle,rect').filter(
    /** @returns {shape is SVGGeometryElement} */
    (shape) => {
      const { fill, stroke } = getComputedStyle(shape);
      return shape instanceof SVGGeometryElement && (fill !== 'none' || stroke !== 'none');
    },
  );
}

/** `check`, `cross` or ''. @param {Element} drawing @returns {string} */
export function signDrawnBy(drawing) {
  const shapes = paintedShapes(drawing);
  if (shapes.length === 0 || shapes.length > MOST_SHAPES) return '';
  const boxes = shapes.map((shape) => shape.getBBox());
  const [left, top] = [Math.min(...boxes.map((box) => box.x)), Math.min(...boxes.map((box) => box.y))];
  const width = Math.max(...boxes.map((box) => box.x + box.width)) - left;
  const height = Math.max(...boxes.map((box) => box.y + box.height)) - top;
  const tests = shapes.map((shape) => {
    const isStroked = getComputedStyle(shape).stroke !== 'none';
    return (/** @type {DOMPoint} */ point) => (isStroked ? shape.isPointInStroke(point) : shape.isPointInFill(point));
  });
  const shares = Array.from({ length: STEPS }, (_, step) => (step + 0.5) / STEPS);
  const hasInk = (/** @type {Part} */ [fromX, fromY, toX, toY]) =>
    shares.some(
      (x) =>
        x >= fromX &&
        x <= toX &&
        shares.some(
          (y) => y >= fromY && y <= toY && tests.some((test) => test(new DOMPoint(left + x * width, top + y * height))),
        ),
    );
  return SIGNS.find(({ inked, blank }) => inked.every(hasInk) && !blank.some(hasInk))?.name ?? '';
}
