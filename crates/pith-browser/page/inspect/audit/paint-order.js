// Which of two things is painted over the other, by the stacking rules of CSS. A hit test would say that too, but only
// of what is in the viewport.

import { matchesCss } from '../../dom/aria.js';

/** @import { Box, Words } from './survey.js' */

/**
 * @typedef {object} Paint
 * @property {number[]} layer A `z-index` and a place in the document for each stacking context around it, and last for
 *   the positioned box that it is painted with.
 * @property {number[]} context The same for its stacking context alone.
 * @property {number} atom The place of the nearest box in its layer that is painted among the texts, or -1.
 * @property {boolean} holdsItems Its children are items of a flex box or a grid.
 */

/** Dialogs and popovers are painted over every `z-index`. */
const TOP_LAYER = 2 ** 31;

/**
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {Paint | undefined} outer Its parent's.
 * @param {{order: number, display: string, position: string, isPicture: boolean, isGroup: boolean}} facts `isGroup`: it
 *   is transformed or translucent.
 * @returns {Paint}
 */
export function placeInPaintOrder(el, style, outer, { order, display, position, isPicture, isGroup }) {
  const holdsItems = display === 'contents' ? Boolean(outer?.holdsItems) : /flex|grid/.test(display);
  if (!outer) return { layer: [], context: [], atom: -1, holdsItems };
  const isPositioned = position !== 'static';
  const zIndex = isPositioned || outer.holdsItems ? style.zIndex : 'auto';
  if (isPositioned || isGroup || zIndex !== 'auto') {
    const isOnTop = isPositioned && position !== 'relative' && matchesCss(el, ':modal,:popover-open');
    const layer = isOnTop ? [TOP_LAYER, order] : [...outer.context, Number(zIndex) || 0, order];
    const isContext =
      isOnTop || isGroup || zIndex !== 'auto' || /fixed|sticky/.test(position) || style.isolation === 'isolate';
    return { layer, context: isContext ? layer : outer.context, atom: -1, holdsItems };
  }
  const isAtom = isPicture || outer.holdsItems || display.startsWith('inline');
  if (!isAtom && holdsItems === outer.holdsItems) return outer;
  return { layer: outer.layer, context: outer.context, atom: isAtom ? order : outer.atom, holdsItems };
}

/** Above 0 if the first layer is painted over the second, and 0 if they are one. @param {number[]} a @param {number[]} b */
function compareLayers(a, b) {
  if (a === b) return 0;
  for (let at = 0; at < Math.min(a.length, b.length); at++) if (a[at] !== b[at]) return a[at] - b[at];
  if (a.length === b.length) return 0;
  if (a.length > b.length) return a[b.length] < 0 ? -1 : 1;
  return b[a.length] < 0 ? 1 : -1;
}

/** Whether a box's background is painted over a text, or over another box. @param {Box} box @param {Words | Box} other */
export function isPaintedOver(box, other) {
  const { layer } = 'box' in other ? other.box.paint : other.paint;
  return (compareLayers(box.paint.layer, layer) || box.paint.atom - other.order) > 0;
}

/** Sorts backgrounds from the lowest up. @param {Box} a @param {Box} b @returns {number} */
export function byPaintOrder(a, b) {
  // A stacking context's own background is under all that it holds, whatever their `z-index`.
  if (isContextOf(a, b)) return -1;
  if (isContextOf(b, a)) return 1;
  return compareLayers(a.paint.layer, b.paint.layer) || a.order - b.order;
}

/** @param {Box} outer @param {Box} inner @returns {boolean} */
function isContextOf(outer, inner) {
  const isContext = outer.tag === 'body' || outer.paint.context !== outer.parent?.paint.context;
  return isContext && inner.order > outer.order && inner.order < outer.end;
}
