// Whether a press that lands on one element counts as a press on another.

import { closestOf, matchesCss } from './aria.js';
import { shadowOf } from './dom.js';
import { pictureOf } from './image-map.js';
import { labelsOf } from './name.js';
import { boxOf, drawingOf, isWithin } from './seen.js';
import { widgetBoxOf } from './widget-box.js';

/** Whether a press on `top` works the element. @param {Element} top @param {Element} el @returns {boolean} */
export function reaches(top, el) {
  if (isWithin(top, el) || (isWithin(el, top) && shadowOf(top) !== null)) return true;
  // Firefox gives the picture for a point in any of its areas.
  if (el instanceof HTMLAreaElement) return top === pictureOf(el);
  // A label in a diagram lets presses through to the shape that it is written on.
  if (el instanceof SVGElement && getComputedStyle(el).pointerEvents === 'none') {
    const group = el.closest('g');
    return group !== null && top instanceof SVGGeometryElement && isWithin(top, group);
  }
  if (!matchesCss(el, 'input,select,textarea')) return false;
  if (labelsOf(el).some((label) => isWithin(top, label))) return true;
  // A drop-down draws its value, or its tags, over its input.
  if (matchesCss(el, '[role=combobox i]') && isWithin(top, widgetBoxOf(el)))
    return !closestOf(top, 'a[href],button,[role=button i],svg');
  // A dialog's backdrop lies over the whole page, wherever its markup stands.
  if (matchesCss(top, 'dialog:modal')) return false;
  // A field's own decoration: a placeholder, an icon, a painted tick box.
  const parent = drawingOf(el);
  const wrapper = parent && boxOf(parent).height <= Math.max(boxOf(el).height * 2, 60) ? parent : null;
  return wrapper !== null && isWithin(top, wrapper) && !closestOf(top, 'a[href],button,input,select,textarea');
}
