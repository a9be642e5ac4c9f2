// The method that finds what a locator matches.

import { resetAria } from '../dom/aria.js';
import { isVisible } from '../dom/dom.js';
import { isRestyled } from '../dom/seen.js';
import { register } from '../registry.js';
import { idOf, nearestWritten } from '../track/records.js';
import { locateAll } from './locate.js';

/** @import { LocatorStep } from './locate.js' */
/** @import { LocateOptions } from './query.js' */

register({
  /**
   * The first matches of a locator, each with the node that stands for it in the last capture.
   * @param {{steps: LocatorStep[], options: LocateOptions}} query
   */
  locate({ steps, options }) {
    resetAria();
    const found = locateAll(steps, document, options);
    const describe = (/** @type {Element} */ el) => ({
      id: idOf(el),
      node: nearestWritten(el),
      visible: isVisible(el) || isRestyled(el),
    });
    return { count: found.length, first: found.slice(0, 50).map(describe) };
  },
});
