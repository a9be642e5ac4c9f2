// Working on screenshots: reading their pixels, drawing refs on one, and comparing two. The page is left alone.

import { overlap } from '../../dom/geometry.js';
import { hasArea } from './survey.js';

/** @import { Edges } from '../../dom/geometry.js' */
/** @import { Namer } from './findings.js' */
/** @import { Box } from './survey.js' */

/** In pixels of the picture: the side of the squares in which changes are gathered. */
const CELL = 8;
/** Changed squares that are no more than so many apart are one region, as the words of a line are. */
const JOINED_CELLS = 2;
/** Of 255: a pixel has changed if a channel differs by more. Compression and scaling need the wider tolerance. */
const TOLERANCE = 8;
const LOSSY_TOLERANCE = 48;
const MOST_REGIONS = 8;
const MOST_ELEMENTS_IN_REGION = 3;
const LABEL_COLOUR = '#c2005f';
/** In pixels of the picture. */
const LABEL_HEIGHT = 14;

/** Where a picture lies in the document, in CSS pixels, and its pixels to one of those. @typedef {{x: number, y: number, scale: number}} Place */

/** @param {string} base64 @returns {Promise<ImageBitmap>} */
export function decode(base64) {
  return createImageBitmap(new Blob([Uint8Array.from(atob(base64), (c) => c.charCodeAt(0))]));
}

/** A canvas with a picture on it. @param {ImageBitmap} picture @param {number} scale */
function drawn(picture, scale = 1) {
  const canvas = /** @type {HTMLCanvasElement} */ (document.createElementNS('http://www.w3.org/1999/xhtml', 'canvas'));
  canvas.width = Math.round(picture.width * scale);
  canvas.height = Math.round(picture.height * scale);
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext('2d', { willReadFrequently: true }));
  pen.imageSmoothingQuality = 'high';
  pen.drawImage(picture, 0, 0, canvas.width, canvas.height);
  return pen;
}

/** @param {ImageBitmap} picture @param {number} scale @returns {ImageData} */
export function pixelsOf(picture, scale = 1) {
  const pen = drawn(picture, scale);
  return pen.getImageData(0, 0, pen.canvas.width, pen.canvas.height);
}

/**
 * The picture with an outline and a label for each box, in base64.
 * @param {{base64: string, type: string, labels: {text: string, area: number[]}[]}} what Areas are in its pixels.
 */
export async function labelPicture({ base64, type, labels }) {
  const pen = drawn(await decode(base64));
  pen.font = `bold ${LABEL_HEIGHT - 2}px sans-serif`;
  pen.textBaseline = 'middle';
  pen.strokeStyle = LABEL_COLOUR;
  for (const { area } of labels) pen.strokeRect(area[0], area[1], area[2], area[3]);
  for (const { text, area } of labels) {
    const width = pen.measureText(text).width + 4;
    // At the right corner it hides no label, which would start at the left one.
    const x = Math.max(0, Math.min(area[0] + area[2], pen.canvas.width) - width);
    // It stands on the box, and reaches a little into it so that it is not taken for the one above.
    const y = Math.max(0, area[1] - LABEL_HEIGHT + 3);
    pen.fillStyle = LABEL_COLOUR;
    pen.fillRect(x, y, width, LABEL_HEIGHT);
    pen.fillStyle = 'white';
    pen.fillText(text, x + 2, y + LABEL_HEIGHT / 2 + 1);
  }
  return pen.canvas.toDataURL(type, 0.8).split(',')[1];
}

/** The squares in which two pictures differ, as far as both reach. @param {ImageData} a @param {ImageData} b @param {number} tolerance */
function changedCells(a, b, tolerance) {
  const [width, height] = [Math.min(a.width, b.width), Math.min(a.height, b.height)];
  const [columns, rows] = [Math.ceil(width / CELL), Math.ceil(height / CELL)];
  const cells = new Uint8Array(columns * rows);
  const [one, other] = [a.data, b.data];
  let pixels = 0;
  for (let y = 0; y < height; y++) {
    for (let x = 0, i = y * a.width * 4, j = y * b.width * 4; x < width; x++, i += 4, j += 4) {
      const red = Math.abs(one[i] - other[j]);
      if (Math.max(red, Math.abs(one[i + 1] - other[j + 1]), Math.abs(one[i + 2] - other[j + 2])) <= tolerance)
        continue;
      cells[Math.floor(y / CELL) * columns + Math.floor(x / CELL)] = 1;
      pixels++;
    }
  }
  return { cells, columns, rows, share: pixels / (width * height) };
}

/** The rectangles around changed squares that lie together, largest first. @param {ReturnType<typeof changedCells>} changes */
function regionsOf({ cells, columns, rows }) {
  const left = cells.slice();
  /** @type {Edges[]} */
  const regions = [];
  for (let start = left.indexOf(1); start >= 0; start = left.indexOf(1, start)) {
    const region = { left: Infinity, top: Infinity, right: 0, bottom: 0 };
    const pending = [start];
    left[start] = 0;
    for (let cell; (cell = pending.pop()) !== undefined;) {
      const [column, row] = [cell % columns, Math.floor(cell / columns)];
      region.left = Math.min(region.left, column * CELL);
      region.top = Math.min(region.top, row * CELL);
      region.right = Math.max(region.right, (column + 1) * CELL);
      region.bottom = Math.max(region.bottom, (row + 1) * CELL);
      for (let y = Math.max(0, row - JOINED_CELLS); y <= Math.min(rows - 1, row + JOINED_CELLS); y++) {
        for (let x = Math.max(0, column - JOINED_CELLS); x <= Math.min(columns - 1, column + JOINED_CELLS); x++) {
          if (left[y * columns + x]) pending.push(y * columns + x);
          left[y * columns + x] = 0;
        }
      }
    }
    regions.push(region);
  }
  return regions.sort((a, b) => sizeOf(b) - sizeOf(a));
}

/** @param {Edges} edges @returns {number} */
function sizeOf({ left, top, right, bottom }) {
  return Math.max(0, right - left) * Math.max(0, bottom - top);
}

/**
 * The elements that a changed region is of: the one that fills it, or else the texts and pictures in it.
 * @param {Namer} namer
 * @param {Edges} region In the viewport.
 * @param {number} margin How far the region may reach past the change, on each side.
 */
function elementsIn({ survey }, region, margin) {
  const core = {
    left: region.left + margin,
    top: region.top + margin,
    right: region.right - margin,
    bottom: region.bottom - margin,
  };
  const sides = /** @type {const} */ (['left', 'top', 'right', 'bottom']);
  const shown = survey.boxes.filter((box) => box.isVisible && hasArea(overlap(overlap(box.rect, box.clip), region)));
  const filling = shown.findLast(({ rect }) => sides.every((side) => Math.abs(rect[side] - region[side]) <= margin));
  if (filling) return [filling.el];
  /** Whether most of the smaller of it and the region is in the other. @param {Edges} edges */
  const isMostlyIn = (edges) => sizeOf(overlap(edges, region)) >= Math.min(sizeOf(edges), sizeOf(region)) / 3;
  const texts = survey.texts.filter((words) => words.shown.some(isMostlyIn)).map(({ box }) => box);
  const isThing = (/** @type {Box} */ box) => /^(img|svg|video|canvas|iframe|input|select|textarea)$/.test(box.tag);
  const things = [...new Set([...texts, ...shown.filter((box) => isThing(box) && isMostlyIn(box.rect))])];
  const around = shown.findLast(({ rect }) => sizeOf(overlap(rect, core)) >= sizeOf(core));
  return (things.length || !around ? things : [around]).slice(0, MOST_ELEMENTS_IN_REGION).map(({ el }) => el);
}

/**
 * What differs between a screenshot of the page as it is and an earlier one. Null if that one is no picture.
 * @param {{earlier: string, now: string, place: Place}} what
 * @param {Namer} namer
 */
export async function comparePictures({ earlier, now, place }, namer) {
  const [before, after] = await Promise.all([decode(earlier).catch(() => null), decode(now)]);
  if (!before) return null;
  const scale = after.width / before.width;
  // The same view at another scale has the same shape.
  const isRescaled = scale !== 1 && Math.abs(before.height * scale - after.height) <= Math.max(1, scale);
  const isLossy = isRescaled || ![earlier, now].every((base64) => base64.startsWith(btoa('\x89PN')));
  const changes = changedCells(
    pixelsOf(before, isRescaled ? scale : 1),
    pixelsOf(after),
    isLossy ? LOSSY_TOLERANCE : TOLERANCE,
  );
  const regions = regionsOf(changes);
  const describe = (/** @type {Edges} */ edges) => {
    const [x, y, right, bottom] = [edges.left, edges.top, edges.right, edges.bottom].map((side) => side / place.scale);
    const [across, down] = [place.x - scrollX, place.y - scrollY];
    const region = { left: x + across, top: y + down, right: right + across, bottom: bottom + down };
    const elements = elementsIn(namer, region, CELL / place.scale).map((el) => namer.mention(el));
    return { area: [x, y, right - x, bottom - y], elements };
  };
  const isResized = !isRescaled && (before.width !== after.width || before.height !== after.height);
  return {
    share: changes.share,
    regions: regions.slice(0, MOST_REGIONS).map(describe),
    unlisted: Math.max(0, regions.length - MOST_REGIONS),
    sizes: isResized ? [before, after].map(({ width, height }) => [width, height]) : null,
  };
}
