// What makes the page scroll sideways.

import { selectorOf } from './findings.js';
import { closestBox, hasArea, holds, mayScrollSideways, ROUNDING } from './survey.js';

/** @import { Edges } from '../../dom/geometry.js' */
/** @import { Finding } from './findings.js' */
/** @import { Box, Clip, Survey } from './survey.js' */

/** The properties that make a box too wide or push it out, the likeliest first. */
const WIDENING = [
  'min-width',
  'width',
  'flex',
  'flex-basis',
  'white-space',
  'left',
  'right',
  'transform',
  'margin-left',
];
/** A box inside one that is too wide is the cause if it insists on this share of that one's width. */
const MOST_OF_IT = 0.8;
/** So many causes get a line each. A page with more was not made for this width, and the others share one. */
const MOST_CAUSES = 3;

/** @param {Survey} survey @returns {Finding[]} */
export function sidewaysOverflow(survey) {
  const page = document.scrollingElement ?? document.documentElement;
  const excess = page.scrollWidth - page.clientWidth;
  if (window !== top || excess <= ROUNDING || !mayScrollSideways()) return [];
  const isBackwards = getComputedStyle(document.body ?? page).direction === 'rtl';
  /** How far something reaches past the page's edge. @param {Edges} edges @param {Clip} clip */
  const reach = ({ left, right }, clip) => {
    if (closestScroller(clip) !== 'page') return 0;
    return isBackwards
      ? -Math.max(left, clip.left) - scrollX
      : Math.min(right, clip.right) + scrollX - page.clientWidth;
  };
  const isOut = (/** @type {Box} */ box) => hasArea(box.rect) && reach(box.rect, box.clip) > ROUNDING;

  /** @type {(Finding & {el: Element, amount: number})[]} */
  const found = [];
  for (const [index, box] of survey.boxes.entries()) {
    if (!isOut(box) || closestBox(box.parent, isOut)) continue;
    const { el } = innerCause(survey.boxes, index) ?? box;
    const isPushed = box.parent?.paint.holdsItems && el === box.el && !isRigid(box);
    const blame = isPushed && box.parent ? layoutOf(box.parent) : { el, properties: WIDENING };
    found.push({ kind: 'overflow', el, amount: reach(box.rect, box.clip), blame });
  }
  for (const { box, lines } of survey.texts) {
    const amount = lines.reduce((most, line) => Math.max(most, reach(line, box.inFlow)), 0);
    if (amount <= ROUNDING || closestBox(box, isOut)) continue;
    found.push({ kind: 'overflow', el: box.el, amount, blame: { el: box.el, properties: ['white-space'] } });
  }
  // A pseudo-element or a margin has no box of its own to name.
  if (!found.length) return [{ kind: 'overflow', amount: excess }];
  found.sort((a, b) => b.amount - a.amount);
  const causes = [...new Set(found.map(({ el }) => selectorOf(el)))].slice(0, MOST_CAUSES);
  return found.map((finding) => (causes.includes(selectorOf(finding.el)) ? finding : { ...finding, group: '' }));
}

/** What something scrolls with, past the sticky boxes around it. @param {Clip} clip @returns {Clip['movesWith']} */
function closestScroller({ movesWith }) {
  const isSticky = typeof movesWith !== 'string' && movesWith.clip.movesWith === movesWith;
  return isSticky && movesWith.parent ? closestScroller(movesWith.parent.inFlow) : movesWith;
}

/** @param {Box} box */
function layoutOf({ el }) {
  return { el, properties: ['grid-template-columns', 'flex-wrap', 'display'] };
}

/** Whether a box has a width that does not follow from its place. @param {Box} box @returns {boolean} */
function isRigid({ el, tag, style }) {
  // Firefox has only the width that results.
  const stated = 'computedStyleMap' in el ? String(el.computedStyleMap().get('width')) : 'auto';
  return /^(img|video|canvas|iframe|pre)$/.test(tag) || stated.endsWith('px') || parseFloat(style.minWidth) > 0;
}

/** The box that has stretched the one at this index from inside, if one has. @param {Box[]} boxes @param {number} index */
function innerCause(boxes, index) {
  const outer = boxes[index];
  for (let at = index; boxes[at] && holds(outer, boxes[at]); at++) {
    const box = boxes[at];
    if (box.rect.width >= outer.rect.width * MOST_OF_IT && isRigid(box)) return box;
  }
  return null;
}
