// Whether a person can see an element at all, and so whether the walk goes into it.

import { stateOf } from '../describe/describe.js';
import { Has } from '../describe/kinds.js';
import { isOutOfSight } from '../describe/unseen.js';
import { matchesCss, statedRole } from '../dom/aria.js';
import { attr, shadowOf, trueProperty } from '../dom/dom.js';
import { fadesIn } from '../dom/motion.js';
import { labelsOf } from '../dom/name.js';
import {
  checkVisibility,
  focusedElement,
  isDrawn,
  isPlainlySeen,
  isRestyled,
  isSlidAway,
  isTuckedAway,
  wrapsRestyled,
} from '../dom/seen.js';
import { In, walk } from './walk.js';

/** @import { DisplayKind } from '../describe/kinds.js' */
/** @import { Entry } from '../track/records.js' */

/** So many controls with no text are asked in one capture whether they have been moved out of sight. */
const MOST_SIGHT_CHECKS = 200;

/**
 * The context of the element's content, or -1 if a person cannot see the element.
 * @param {Entry} entry
 * @param {number} has
 * @param {CSSStyleDeclaration} style
 * @param {DisplayKind} display
 * @param {number} context
 * @returns {number}
 */
export function seenContext(entry, has, style, display, context) {
  const {
    el,
    kind: { tag, native, page, custom },
  } = entry;
  let inner = context & ~In.INVISIBLE;
  let seen = (entry.drawn = isDrawn(el));
  if (tag === 'area') return context;
  if (context & In.CANVAS) return display.none ? -1 : context;
  if (has & Has.INERT && isSlidAway(el)) return -1;
  if (tag === 'img' && attr(el, 'usemap') !== null) entry.state = stateOf(entry);
  if (!seen && !display.none && (display.contents || checkVisibility.call(el))) {
    if (style.visibility !== 'visible') inner |= In.INVISIBLE;
    seen = style.opacity !== '0' || fadesIn(el, style);
    if (!seen && !(inner & In.INVISIBLE)) countHiddenText(el, context);
  }
  if (seen && display.boxed && !page) {
    const { position } = style;
    entry.floats = position === 'absolute' || position === 'fixed';
    entry.clips = !native && style.overflow !== 'visible';
    if ((entry.floats || entry.clips) && isTuckedAway(el, style)) {
      // Announcements for screen readers are often the only word of what an action did.
      if (statedRole(el) === 'alert') inner |= In.ANNOUNCED;
      else seen = native ? el === focusedElement() : wrapsRestyled(el);
      if (!seen && !(inner & In.INVISIBLE)) countHiddenText(el, context);
    }
  }
  if (
    native ||
    (custom && !shadowOf(el)) ||
    tag === 'label' ||
    tag === 'dialog' ||
    entry.floats ||
    entry.clips ||
    (seen && has & Has.ARIA && attr(el, 'aria-labelledby') !== null)
  ) {
    entry.state = stateOf(entry);
  }
  if (native && (!seen || inner & In.INVISIBLE)) return isRestyled(el) ? context & ~In.INVISIBLE : -1;
  return seen || tag === 'html' ? inner : -1;
}

/**
 * Counts the text of an element that is transparent or tucked away. A closed menu or panel, which has controls, is not
 * counted, as one that is not displayed is not; nor is what names a control.
 * @param {Element} el
 * @param {number} context
 */
function countHiddenText(el, context) {
  if (context & In.CONTROL || !(el instanceof HTMLElement)) return;
  const controls = 'a,button,input,select,textarea,label,legend,[role],[tabindex]';
  if (matchesCss(el, `${controls},label *,legend *`) || trueProperty(el, 'querySelector').call(el, controls)) return;
  walk.unseen += trueProperty(el, 'innerText').trim().length;
}

/**
 * Whether a control with no text has been moved or faded away. One with text is judged by that.
 * @param {Entry} entry
 * @returns {boolean}
 */
export function leavesSight(entry) {
  const { el, kind } = entry;
  // An invisible input that has come this far is painted by something else.
  if (kind.tag === 'a' || !entry.drawn || walk.sightChecks >= MOST_SIGHT_CHECKS) return false;
  walk.sightChecks++;
  if (kind.native && !isPlainlySeen(el)) return false;
  if (!isOutOfSight(entry) || (kind.native && labelsOf(el).some(isPlainlySeen) && !isOutOfSight(entry.parent ?? entry)))
    return false;
  entry.isOutOfSight = true;
  entry.state = stateOf(entry);
  return true;
}
