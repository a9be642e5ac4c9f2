// Finding what has changed since the last capture although no mutation reported it.

import { stateOf } from '../describe/describe.js';
import { isDrawn } from '../dom/seen.js';
import { kidsOnScreen } from './sight.js';

/** @import { Entry } from '../track/records.js' */

/** A subtree with more elements than this is not swept whole by a quick capture. */
export const LARGE = 1000;

/**
 * Marks what changed with no mutation: by a selector such as `:hover`, by typing, by layout.
 * A quick sweep takes a large part whose height is the same to have lost nothing off the screen.
 * @param {Entry} entry
 * @param {boolean} quick
 * @returns {boolean}
 */
export function sweep(entry, quick) {
  if (entry.deep) return true;
  if (isDrawn(entry.el) !== entry.drawn || (entry.state && stateOf(entry) !== entry.state)) {
    entry.dirty = entry.deep = true;
    return true;
  }
  let { kids } = entry;
  if (entry.count > LARGE && kids.length > 50) {
    const height = entry.height;
    entry.height = entry.el.scrollHeight;
    if (quick && height === entry.height) {
      kids = kidsOnScreen(entry, Math.min(10, Math.ceil((100 * kids.length) / entry.count)));
      if (entry.watched) sweepWatched(entry);
    }
  }
  for (const kid of kids) if (sweep(kid, quick)) entry.dirty = true;
  return entry.dirty;
}

/** Sweeps only what is hidden or has a state. @param {Entry} entry @returns {boolean} */
function sweepWatched(entry) {
  for (const kid of entry.kids) {
    if (kid.watched && (kid.state || !kid.drawn ? sweep(kid, true) : sweepWatched(kid))) entry.dirty = true;
  }
  return entry.dirty;
}
