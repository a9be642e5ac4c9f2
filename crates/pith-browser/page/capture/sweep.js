// Finding what has changed since the last capture although no mutation reported it.

import { stateOf } from '../describe/describe.js';
import { wordedByStyle } from '../describe/styled-words.js';
import { unseenLength } from '../describe/unseen.js';
import { selectAll } from '../dom/dom.js';
import { isDrawn } from '../dom/seen.js';
import { entries, takeScrolled, touch, touchNext } from '../track/records.js';
import { kidsOnScreen, sight, textsOnScreen } from './sight.js';

/** @import { Entry } from '../track/records.js' */

/** A subtree with more elements than this is not swept whole by a quick capture. */
export const LARGE = 1000;
/** A large part with more children than this is a list, of which only some are on the screen. */
const MANY_KIDS = 50;
/** Beside the children on the screen, about so many elements are swept on each side, in at most so many children. */
const SPARE_ELEMENTS = 100;
const SPARE_KIDS = 10;

/**
 * Marks the text that was on the screen and that a style alone has since hidden. Judging text costs too much to do it
 * for the whole page; text that was already unseen is judged again wherever it is, by `sweep`.
 */
export function sweepScreen() {
  if (takeScrolled()) sight(false);
  for (const entry of textsOnScreen) {
    if (!entry.dirty && !entry.unseen && entry.el.isConnected && unseenLength(entry) > 0) touch(entry.el, false);
  }
}

/** Marks the elements that a stylesheet has begun to give words, as when a box before them was ticked. */
export function sweepStyledWords() {
  if (!wordedByStyle) return;
  for (const el of selectAll(document, wordedByStyle)) {
    const entry = entries.get(el);
    if (entry?.drawn && !entry.worded) touch(el, false);
  }
}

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
    // A ticked box often restyles its label, as by striking it through.
    if (entry.kind.native) touchNext(entry.el);
    return true;
  }
  if (entry.unseen && unseenLength(entry) !== entry.unseen) entry.dirty = true;
  let { kids } = entry;
  if (entry.count > LARGE && kids.length > MANY_KIDS) {
    const height = entry.height;
    entry.height = entry.el.scrollHeight;
    if (quick && height === entry.height) {
      kids = kidsOnScreen(entry, Math.min(SPARE_KIDS, Math.ceil((SPARE_ELEMENTS * kids.length) / entry.count)));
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
