// The functions of the page scripts that tests call, as `window.pith`.
export { isHiddenFromAria, resetAria, roleOf } from '../../crates/pith-browser/page/dom/aria.js';
export { fullNameOf, nameOf } from '../../crates/pith-browser/page/dom/name.js';
export { suggestLocator } from '../../crates/pith-browser/page/inspect/suggest.js';
export { locateAll } from '../../crates/pith-browser/page/locate/locate.js';
