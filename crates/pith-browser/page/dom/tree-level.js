// The depth of an item in a tree that is a flat list and states no levels, from how far its text is indented.

import { ariaCache, ariaState } from './aria.js';
import { attr } from './dom.js';

/** In pixels: an item that starts at least so much further in than an open one is below that. */
const LEAST_INDENT = 8;
/** A list with more items than this is not measured. */
const MOST_ITEMS = 500;

/** From 1; 0 if the markup nests the items, or they are too many. @param {Element} item @returns {number} */
export function levelByIndent(item) {
  const list = item.parentElement;
  if (!list || list.childElementCount > MOST_ITEMS) return 0;
  let levels = ariaCache.treeLevels.get(list);
  if (!levels) ariaCache.treeLevels.set(list, (levels = levelsIn(list)));
  return levels.get(item) ?? 0;
}

/** @param {Element} list @returns {Map<Element, number>} */
function levelsIn(list) {
  /** @type {Map<Element, number>} */
  const levels = new Map();
  if (list.closest('[role=treeitem i],[role=group i]') || list.querySelector('[role=group i]')) return levels;
  /** Where the text of each open item above this one starts. @type {number[]} */
  const open = [];
  for (const item of list.children) {
    if (attr(item, 'role') !== 'treeitem') continue;
    const start = startOfText(item);
    while (open.length > 0 && start < open[open.length - 1] + LEAST_INDENT) open.pop();
    levels.set(item, open.length + 1);
    if (ariaState(item, 'aria-expanded') === true) open.push(start);
  }
  return levels;
}

/** In pixels, growing in the direction of writing. @param {Element} item @returns {number} */
function startOfText(item) {
  const walker = document.createTreeWalker(item, NodeFilter.SHOW_TEXT);
  while (walker.nextNode() && !walker.currentNode.nodeValue?.trim());
  const range = new Range();
  range.selectNodeContents(walker.currentNode);
  const { left, right } = range.getBoundingClientRect();
  return getComputedStyle(item).direction === 'rtl' ? -right : left;
}
