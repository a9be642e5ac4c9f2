// The object through which the engine calls the page scripts. This is the entry of the core bundle.

import { adoptSuspectedRoot } from './capture/suspects.js';
import { methodNamed } from './registry.js';
import { checkDocument } from './track/document.js';
import { elementOf } from './track/records.js';
import './act/field-methods.js';
import './act/menus.js';
import './act/methods.js';
import './act/walls.js';
import './capture/methods.js';
import './locate/methods.js';

/** The answer to a call that has to be sent again with the inspection bundle. src/script.rs knows it. */
const NEEDS_INSPECTION = { 'pith: needs inspection': true };

/** @param {Record<string, object>} shared The modules that the inspection bundle imports, by path. */
export function install(shared) {
  let hasInspection = false;
  const api = {
    /** @param {string} name @param {unknown} argument @param {number} doc @param {number} offered */
    call(name, argument, doc, offered) {
      checkDocument(doc, offered);
      const method = methodNamed(name);
      if (method) return method(argument);
      if (hasInspection) throw new Error(`No page method is named ${name}`);
      return NEEDS_INSPECTION;
    },
    /**
     * Runs the inspection bundle, unless another call already has.
     * @param {(require: (path: string) => object) => void} bundle
     */
    addInspection(bundle) {
      if (hasInspection) return;
      bundle((path) => shared[path]);
      hasInspection = true;
    },
    element: elementOf,
    adopt: adoptSuspectedRoot,
  };
  Reflect.set(globalThis, Symbol.for('pith'), api);
}
