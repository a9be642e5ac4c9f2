// An index of rectangles, so that finding those at a place does not take longer on a larger page.

/** @import { Edges } from '../../dom/geometry.js' */

/** In pixels: a cell of the finest level holds a few lines of text. Each further level's are so many times as large. */
const CELL_WIDTH = 512;
const CELL_HEIGHT = 64;
const GROWTH = 8;
/** Makes one number of a cell's row and column. Columns that are this far apart share a cell, which does no harm. */
const COLUMNS = 4096;

/** @template T */
export class Grid {
  /** Each rectangle is in the finest level whose cells are as large as it is. @type {Map<number, T[]>[]} */
  levels = [];

  /** @param {T} item @param {Edges} edges */
  add(item, edges) {
    const size = Math.max((edges.right - edges.left) / CELL_WIDTH, (edges.bottom - edges.top) / CELL_HEIGHT, 1);
    const level = Math.ceil(Math.log(size) / Math.log(GROWTH));
    const cells = (this.levels[level] ??= new Map());
    for (const key of keysOf(edges, level)) {
      if (!cells.get(key)?.push(item)) cells.set(key, [item]);
    }
  }

  /** The items that may hold a point. @param {{x: number, y: number}} point @returns {T[]} */
  at({ x, y }) {
    /** @type {T[]} */
    const found = [];
    this.levels.forEach((cells, level) => {
      const scale = GROWTH ** level;
      const key = Math.floor(y / (CELL_HEIGHT * scale)) * COLUMNS + Math.floor(x / (CELL_WIDTH * scale));
      for (const item of cells.get(key) ?? []) found.push(item);
    });
    return found;
  }

  /** The items that may touch a small rectangle. @param {Edges} edges @returns {Set<T>} */
  near(edges) {
    /** @type {Set<T>} */
    const found = new Set();
    this.levels.forEach((cells, level) => {
      for (const key of keysOf(edges, level)) for (const item of cells.get(key) ?? []) found.add(item);
    });
    return found;
  }
}

/** @param {Edges} edges @param {number} level @returns {number[]} */
function keysOf({ left, right, top, bottom }, level) {
  const width = CELL_WIDTH * GROWTH ** level;
  const height = CELL_HEIGHT * GROWTH ** level;
  const keys = [];
  for (let row = Math.floor(top / height); row * height <= bottom; row++) {
    for (let column = Math.floor(left / width); column * width <= right; column++) keys.push(row * COLUMNS + column);
  }
  return keys;
}
