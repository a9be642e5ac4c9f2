// The methods that read the page for a view or a screenshot.

import { countElements, trueProperty } from '../dom/dom.js';
import { focusedElement } from '../dom/seen.js';
import { register } from '../registry.js';
import { documentNumber } from '../track/document.js';
import { nearestWritten } from '../track/records.js';
import { captureDocument, serial } from './capture.js';
import { sight } from './sight.js';
import { walk } from './walk.js';

register({
  /**
   * @param {{since: number, held: number, boxes: boolean, quick: boolean}} how `held` is the document of the capture
   *   that the engine holds.
   */
  capture({ since, held, boxes, quick }) {
    const page = { doc: documentNumber, title: trueProperty(document, 'title'), url: location.href };
    if (!document.documentElement) return { ...page, records: '<0\tgeneric\t0\n>' };
    const records = captureDocument(held === documentNumber ? since : -1, quick);
    const focused = focusedElement();
    const focus = focused === document.body ? 0 : nearestWritten(focused);
    return { ...page, records, serial, focus, suspects: walk.suspects, ...sight(boxes) };
  },
  countElements,
  measure() {
    const page = document.scrollingElement ?? document.documentElement;
    return {
      x: scrollX,
      y: scrollY,
      width: innerWidth,
      height: innerHeight,
      fullWidth: page.scrollWidth,
      fullHeight: page.scrollHeight,
      scale: devicePixelRatio,
    };
  },
});
