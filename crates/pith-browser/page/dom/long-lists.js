// Recognising a list that keeps room for rows which it has not drawn, whatever scrolls it: its own box, the frame of
// an application or the window.

import { attr, tagOf } from './dom.js';
import { scrollsDown, virtualSize } from './scrolling.js';
import { boxOf } from './seen.js';

/** @import { Entry } from '../track/records.js' */

/** In levels. Libraries wrap their rows in up to six elements, and applications add their own. */
const DEEPEST_WRAPPING = 12;
/** A wrapper has at most so many children with text: a header, the rows and a footer. */
const MOST_PARTS = 3;
/** The share of a wrapper's text that makes one child the way to the rows. */
const MAIN_PART = 0.6;
/** Fewer alike children than this are the sections of a page, unless they state their places in a list. */
const FEWEST_ROWS = 5;
/** A list with more children than this draws them all, and measuring each would slow every capture. */
const MOST_CHILDREN = 2000;
/** In screens. Less blank room than this is a margin. */
const LEAST_BLANK = 0.5;
/** In screens. A list that the window scrolls is taller than this, or it would draw all its rows. */
const LEAST_HEIGHT = 1.5;
/** The share of their span that rows fill. Events in a calendar's column fill less. */
const LEAST_FILLED = 0.7;
/** In pixels. A scrolling box that holds no more than this beside a list, such as a header, is the list's own. */
const ROOM_FOR_HEADER = 150;
/** An inline height or padding of 1,000 px or more, which only a script works out. */
const STATED_ROOM = /(?:^|[;\s])(?:height|padding[\w-]*|--[\w-]+)\s*:[^;]*(?:\d{4}|\de\+)/;

/** The lists that an element around them scrolls, with about how many rows each has. @type {WeakMap<Entry, number>} */
const scrolledFromOutside = new WeakMap();

/**
 * The elements from an area down to the one whose children are its rows.
 * @param {Entry} area
 * @returns {Entry[]}
 */
export function pathToRows(area) {
  const path = [area];
  while (path.length < DEEPEST_WRAPPING) {
    const { kids, size } = path[path.length - 1];
    const parts = kids.filter((kid) => kid.size);
    if (parts.length > MOST_PARTS || parts.some(statesItsPlace)) break;
    const main = parts.find((part) => part.size > size * MAIN_PART && part.kids.length);
    if (!main) break;
    path.push(main);
  }
  return path;
}

/** @param {Entry} entry @returns {boolean} */
function statesItsPlace({ el }) {
  return ['data-index', 'aria-posinset', 'aria-rowindex'].some((name) => attr(el, name) !== null);
}

/**
 * About how many rows a box that scrolls has, if it draws only some of them; else 0.
 * @param {Entry} box
 * @returns {number}
 */
export function rowsInScrollingBox(box) {
  const path = pathToRows(box);
  if (holdsLongList(path)) return 0;
  return virtualSize(box) || rowsWithRoom(path, box.el.scrollHeight, box.el.clientHeight);
}

/** @param {Entry[]} path @returns {boolean} */
function holdsLongList(path) {
  return path.slice(1).some((inner) => scrolledFromOutside.get(inner));
}

/**
 * About how many rows an element has, if something around it scrolls it and it draws only some of them; else 0.
 * This is asked of most blocks of a page, so the cheap tests come first.
 * @param {Entry} entry
 * @returns {number}
 */
export function rowsScrolledFromOutside(entry) {
  const { el, kids } = entry;
  if (!entry.size || !kids.length || kids.length > MOST_CHILDREN) return 0;
  // Text between the children makes it a paragraph.
  if (entry.hasText) return 0;
  if (kids.length < FEWEST_ROWS && !kids.some((kid) => kid.count > FEWEST_ROWS || kid.floats)) return 0;
  const height = el.clientHeight;
  if (height < innerHeight * LEAST_HEIGHT) return 0;
  const path = pathToRows(entry);
  let rows = holdsLongList(path) ? 0 : rowsWithRoom(path, height, innerHeight);
  if (rows && (hasOwnScrollingBox(entry, height) || isNavigation(path))) rows = 0;
  scrolledFromOutside.set(entry, rows);
  return rows;
}

/** Such a box stands for the list, since that is what a person scrolls. @param {Entry} list @param {number} height */
function hasOwnScrollingBox(list, height) {
  for (let at = list.parent; at; at = at.parent) {
    if (at.clips && scrollsDown(at.el)) return at.el.scrollHeight <= height + ROOM_FOR_HEADER;
  }
  return false;
}

/** Scripts make a side column as tall as the article beside it. @param {Entry[]} path @returns {boolean} */
function isNavigation(path) {
  return Element.prototype.closest.call(path[path.length - 1].el, 'nav,aside,[role=navigation i]') !== null;
}

/**
 * About how many rows would fill a height, if those that are drawn leave much of it blank on purpose; else 0.
 * @param {Entry[]} path
 * @param {number} height
 * @param {number} screen The height that a person sees at a time.
 * @returns {number}
 */
function rowsWithRoom(path, height, screen) {
  const { kids } = path[path.length - 1];
  if (kids.length > MOST_CHILDREN) return 0;
  const rows = kids.filter((kid) => kid.size);
  if (!rows.length || (rows.length < FEWEST_ROWS && !rows.every(statesItsPlace))) return 0;
  if (!keepsRoom(path, rows[0], screen)) return 0;
  const middle = rows[rows.length >> 1];
  if (rows.filter((row) => row.kind.tag === middle.kind.tag).length * 2 <= rows.length) return 0;

  const boxes = rows.map((row) => boxOf(row.el));
  const span = Math.max(...boxes.map((box) => box.bottom)) - Math.min(...boxes.map((box) => box.top));
  const filled = boxes.reduce((sum, box) => sum + box.height, 0);
  if (!span || filled < span * LEAST_FILLED || height - span < screen * LEAST_BLANK) return 0;
  // A list fills the part of it that is on the screen.
  const { top, bottom } = boxOf(path[0].el);
  const shown = Math.min(screen, Math.min(bottom, innerHeight) - Math.max(top, 0));
  if (span < shown * LEAST_FILLED) return 0;
  return Math.round((height / span) * rows.length);
}

/**
 * Whether a list's height is set apart from its rows. A column that its neighbour stretches is tall for no such reason.
 * @param {Entry[]} path
 * @param {Entry} row
 * @param {number} screen
 * @returns {boolean}
 */
function keepsRoom(path, row, screen) {
  for (const { el, floats } of [...path.slice(1), row]) {
    if (floats && getComputedStyle(el).position === 'absolute') return true;
  }
  if (path.some(({ el }) => STATED_ROOM.test(attr(el, 'style') ?? ''))) return true;
  let spaced = 0;
  for (const { kids } of path) {
    for (const kid of kids) if (isSpacer(kid)) spaced += boxOf(kid.el).height;
  }
  return spaced >= screen;
}

/** An empty element that a script has given a size. @param {Entry} entry @returns {boolean} */
function isSpacer(entry) {
  const { el, kids } = entry;
  return isBlank(entry) && [el, kids[0]?.el].some((part) => part && /height/.test(attr(part, 'style') ?? ''));
}

/** Whether an element shows no text, control or picture. @param {Entry} entry @returns {boolean} */
export function isBlank({ el, size, controls, control, kids }) {
  if (size || controls || control || /^(img|canvas|video|iframe)$/.test(tagOf(el))) return false;
  return kids.every(isBlank);
}
