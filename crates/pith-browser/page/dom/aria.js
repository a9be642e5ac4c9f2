// Roles and states, after HTML-AAM and ARIA 1.2. Where those leave room the choice is Playwright's,
// so that a role locator means the same here and in a Playwright test.

import { attr, containerOf, isTextDrawn, ownChildren, tagOf, treeOf } from './dom.js';
import { drawnSwitches, isSwitchedOn } from './drawn-switch.js';
import { ariaAttribute } from './internals.js';

/** @param {string} words @returns {Set<string>} */
export function wordSet(words) {
  return new Set(words.split(/\s+/));
}

const ARIA_ROLES = wordSet(`alert alertdialog application article banner blockquote button caption cell checkbox code
  columnheader combobox complementary contentinfo definition deletion dialog directory document emphasis feed figure form
  generic grid gridcell group heading img insertion link list listbox listitem log main mark marquee math menu menubar
  menuitem menuitemcheckbox menuitemradio meter navigation none note option paragraph presentation progressbar radio
  radiogroup region row rowgroup rowheader scrollbar search searchbox separator slider spinbutton status strong subscript
  superscript switch tab table tablist tabpanel term textbox time timer toolbar tooltip tree treegrid treeitem`);

/** Roles that are disabled along with an `aria-disabled` ancestor. */
const WIDGET_ROLES =
  wordSet(`application button checkbox columnheader combobox grid gridcell group link listbox menu menubar
  menuitem menuitemcheckbox menuitemradio option radio radiogroup row rowheader scrollbar searchbox separator slider
  spinbutton switch tab tablist textbox toolbar tree treegrid treeitem`);

/**
 * Either of these overrules a request to be presentational: taking focus, or saying something to assistive technology.
 */
const FOCUSABLE = 'a[href],area[href],details,:is(button,input,select,textarea):enabled,[tabindex]:not(:disabled)';
const ANNOTATED = `[aria-atomic],[aria-busy],[aria-controls],[aria-current],[aria-describedby],[aria-details],[aria-dropeffect],
  [aria-flowto],[aria-grabbed],[aria-hidden],[aria-keyshortcuts],[aria-live],[aria-owns],[aria-relevant]`;
export const NAMED = '[aria-label],[aria-labelledby]';
const SECTIONING = `:is(article,aside,main,nav,section):not([role]),
  [role=article i],[role=complementary i],[role=main i],[role=navigation i],[role=region i]`;

/**
 * The tags that need a certain parent, and lose their role when it is presentational.
 * @type {Record<string, string[]>}
 */
const REQUIRED_PARENTS = {
  li: ['ul', 'ol'],
  dt: ['dl', 'div'],
  dd: ['dl', 'div'],
  div: ['dl'],
  td: ['tr'],
  th: ['tr'],
  tr: ['tbody', 'thead', 'tfoot', 'table'],
  tbody: ['table'],
  thead: ['table'],
  tfoot: ['table'],
};

/** What is known of the page while it cannot change: for the length of one capture or query. */
export let ariaCache = emptyAriaCache();

function emptyAriaCache() {
  return {
    /** @type {Map<Node, Map<Element, Element[]>>} */ labels: new Map(),
    /** @type {Map<Element, boolean>} */ excluded: new Map(),
    /** @type {Map<Element, string>} */ cellRoles: new Map(),
    /** @type {Map<Element, string>} */ presented: new Map(),
    /** @type {Map<Node, Map<Element, Element[]>>} */ labelledBy: new Map(),
    /** @type {Map<Element, Map<Element, number>>} */ treeLevels: new Map(),
    /** @type {Map<Element, boolean>} */ withFields: new Map(),
    /** @type {Map<Node, Map<Element, Element>>} */ mapPairs: new Map(),
  };
}

/** Forgets what was worked out about the page. Call it at the start of every capture or query. */
export function resetAria() {
  ariaCache = emptyAriaCache();
}

/** @param {Element} el @param {string} selector @returns {boolean} */
export function matchesCss(el, selector) {
  return Element.prototype.matches.call(el, selector);
}

/**
 * The nearest of the element and its ancestors to match, looking out of shadow roots.
 * @param {Element} el
 * @param {string} selector
 * @returns {Element | null}
 */
export function closestOf(el, selector) {
  for (let from = el; ;) {
    const found = Element.prototype.closest.call(from, selector);
    if (found) return found;
    const tree = treeOf(from);
    if (!(tree instanceof ShadowRoot)) return null;
    from = tree.host;
  }
}

/** The element's ARIA role, or '' if it has none. @param {Element} el @returns {string} */
export function roleOf(el) {
  const stated = statedRole(el);
  return !stated || (isPresentational(stated) && resistsPresentation(el)) ? nativeRole(el, tagOf(el)) : stated;
}

/** @param {string} role @returns {boolean} */
export function isPresentational(role) {
  return role === 'none' || role === 'presentation';
}

/** @param {Element} el @returns {boolean} */
function resistsPresentation(el) {
  return matchesCss(el, `${FOCUSABLE},${NAMED},${ANNOTATED}`);
}

/** The first known word of the `role` attribute, in any case. @param {Element} el @returns {string} */
export function statedRole(el) {
  const stated = ariaAttribute(el, 'role');
  if (!stated) return '';
  if (ARIA_ROLES.has(stated)) return stated;
  const words = stated.toLowerCase().split(/\s+/);
  return words.find((word) => ARIA_ROLES.has(word)) ?? '';
}

/** @param {Element} el @param {string} tag @returns {string} */
export function nativeRole(el, tag) {
  switch (tag) {
    case 'div':
    case 'span':
      return '';
    case 'a':
    case 'area':
      return attr(el, 'href') === null ? '' : 'link';
    case 'p':
      return 'paragraph';
    case 'li':
      return roleOfPart(el, tag, 'listitem');
    case 'td':
    case 'th':
      return cellRole(el, tag);
    case 'tr':
      return roleOfPart(el, tag, 'row');
    case 'tbody':
    case 'thead':
    case 'tfoot':
      return roleOfPart(el, tag, 'rowgroup');
    case 'ul':
    case 'ol':
    case 'menu':
      return 'list';
    case 'input':
      return inputRole(/** @type {HTMLInputElement} */ (el));
    case 'img':
      return attr(el, 'alt') === '' && !attr(el, 'title') && !resistsPresentation(el) ? 'presentation' : 'img';
    case 'svg':
      return 'img';
    case 'h1':
    case 'h2':
    case 'h3':
    case 'h4':
    case 'h5':
    case 'h6':
      return 'heading';
    case 'article':
    case 'blockquote':
    case 'button':
    case 'caption':
    case 'code':
    case 'dialog':
    case 'figure':
    case 'main':
    case 'mark':
    case 'math':
    case 'meter':
    case 'option':
    case 'search':
    case 'strong':
    case 'table':
    case 'time':
      return tag;
    case 'select':
      return el instanceof HTMLSelectElement && (el.multiple || el.size > 1) ? 'listbox' : 'combobox';
    case 'textarea':
      return 'textbox';
    case 'em':
      return 'emphasis';
    case 'sub':
      return 'subscript';
    case 'sup':
      return 'superscript';
    case 'del':
      return 'deletion';
    case 'ins':
      return 'insertion';
    case 'dfn':
      return 'term';
    case 'dt':
      return roleOfPart(el, tag, 'term');
    case 'dd':
      return roleOfPart(el, tag, 'definition');
    case 'details':
    case 'fieldset':
    case 'optgroup':
      return 'group';
    case 'nav':
      return 'navigation';
    case 'aside':
      return 'complementary';
    case 'header':
      return closestOf(el, SECTIONING) ? '' : 'banner';
    case 'footer':
      return closestOf(el, SECTIONING) ? '' : 'contentinfo';
    case 'section':
      return matchesCss(el, NAMED) ? 'region' : '';
    case 'form':
      return matchesCss(el, NAMED) ? 'form' : '';
    case 'hr':
      return 'separator';
    case 'datalist':
      return 'listbox';
    case 'output':
      return 'status';
    case 'progress':
      return 'progressbar';
    case 'html':
      return 'document';
    default:
      return '';
  }
}

/**
 * The role of a part of a list or table, unless the whole is there for layout only.
 * @param {Element} el
 * @param {string} tag
 * @param {string} role
 * @returns {string}
 */
function roleOfPart(el, tag, role) {
  const whole = containerOf(el);
  return (whole && REQUIRED_PARENTS[tag]?.includes(tagOf(whole)) && presentationOf(whole)) || role;
}

/**
 * The role that says a list or table, or a part of one, is there for layout only; else ''.
 * @param {Element} whole
 * @returns {string}
 */
function presentationOf(whole) {
  let role = ariaCache.presented.get(whole);
  if (role === undefined) {
    const stated = statedRole(whole);
    role = isPresentational(stated) && !resistsPresentation(whole) ? stated : roleOfPart(whole, tagOf(whole), '');
    ariaCache.presented.set(whole, role);
  }
  return role;
}

/** @param {Element} el @param {string} tag @returns {string} */
function cellRole(el, tag) {
  if (tag === 'th') return roleOfPart(el, tag, headerRole(el));
  const row = containerOf(el) ?? el;
  let role = ariaCache.cellRoles.get(row);
  if (role === undefined) {
    const table = closestOf(el, 'table');
    role = roleOfPart(el, tag, table && statedRole(table).endsWith('grid') ? 'gridcell' : 'cell');
    ariaCache.cellRoles.set(row, role);
  }
  return role;
}

/**
 * A header cell with no `scope` heads its row if it stands beside data, else its column.
 * @param {Element} th
 * @returns {string}
 */
function headerRole(th) {
  const scope = attr(th, 'scope');
  if (scope === 'col' || scope === 'colgroup') return 'columnheader';
  if (scope === 'row' || scope === 'rowgroup') return 'rowheader';
  const beside = [th.previousElementSibling, th.nextElementSibling];
  if (!beside[0] && !beside[1]) return th.closest('table')?.rows.length === 1 ? '' : 'columnheader';
  return beside.some((cell) => cell?.localName === 'td' && (cell.firstElementChild || cell.textContent?.trim()))
    ? 'rowheader'
    : 'columnheader';
}

/** @param {HTMLInputElement} input @returns {string} */
function inputRole(input) {
  const type = input.type;
  switch (type) {
    case 'text':
    case 'email':
    case 'tel':
    case 'url':
      return input.list ? 'combobox' : 'textbox';
    case 'search':
      return attr(input, 'list') === null ? 'searchbox' : 'combobox';
    case 'checkbox':
    case 'radio':
      return type;
    case 'button':
    case 'submit':
    case 'reset':
    case 'image':
    case 'file':
      return 'button';
    case 'number':
      return 'spinbutton';
    case 'range':
      return 'slider';
    case 'hidden':
      return '';
    default:
      return 'textbox';
  }
}

/** What takes a press on any of its parts for itself. */
const WHOLE_CONTROLS = `input,select,textarea,button,a[href],label,[role=button i],[role=link i],[role=checkbox i],
  [role=radio i],[role=switch i],[role=tab i],[role=option i],[role^=menuitem i],[role=textbox i],[role=combobox i]`;

/** The control that an element is, is a part of, or is the label of. @param {Element} el @returns {Element} */
export function controlOf(el) {
  const whole = WIDGET_ROLES.has(roleOf(el)) ? el : (closestOf(el, WHOLE_CONTROLS) ?? el);
  return whole instanceof HTMLLabelElement && !whole.hasAttribute('role') ? (whole.control ?? el) : whole;
}

/**
 * Whether the element is disabled, natively or by `aria-disabled` on it or around it.
 * @param {Element} el
 * @returns {boolean}
 */
export function isDisabled(el) {
  if (matchesCss(el, ':disabled:not(fieldset)') || statesTrue(el, 'aria-disabled')) return true;
  const stating = closestOf(el, '[aria-disabled=true i],[aria-disabled=false i]');
  if (!stating || !statesTrue(stating, 'aria-disabled')) return false;
  return WIDGET_ROLES.has(roleOf(el));
}

/**
 * Whether the element is checked; undefined if it is not a thing to check.
 * @param {Element} el
 * @returns {boolean | 'mixed' | undefined}
 */
export function checkedOf(el) {
  if (el instanceof HTMLInputElement && (el.type === 'checkbox' || el.type === 'radio')) {
    return el.indeterminate ? 'mixed' : el.checked;
  }
  if (drawnSwitches.has(el)) return isSwitchedOn(el);
  const role = statedRole(el);
  const stated = ariaState(el, 'aria-checked');
  const checkable =
    /checkbox$|radio$|^switch$/.test(role) || (stated !== undefined && (role === 'option' || role === 'treeitem'));
  if (!checkable) return undefined;
  // ARIA gives a radio button and a switch no third state.
  if (stated === 'mixed' && /radio$|^switch$/.test(role)) return false;
  return stated ?? false;
}

/**
 * A state as Chromium reads it: in any case, since .NET and Python templates print `True`, and with every unknown word
 * as true. Undefined if the element does not state it.
 * @param {Element} el
 * @param {string} name Such as `aria-checked`.
 * @returns {boolean | 'mixed' | undefined}
 */
export function ariaState(el, name) {
  const value = ariaAttribute(el, name)?.toLowerCase();
  if (!value || value === 'undefined') return undefined;
  if (value === 'mixed' && (name === 'aria-checked' || name === 'aria-pressed')) return 'mixed';
  return value !== 'false';
}

/**
 * Whether a state is the very word `true`, in any case. Being hidden or disabled keeps an agent from an element, so a
 * stray value such as `null` does not count there.
 * @param {Element} el
 * @param {string} name
 * @returns {boolean}
 */
export function statesTrue(el, name) {
  return ariaAttribute(el, name)?.toLowerCase() === 'true';
}

/** Tags whose content is never read out. @param {string} tag @returns {boolean} */
export function isCodeTag(tag) {
  return tag === 'script' || tag === 'style' || tag === 'noscript' || tag === 'template';
}

/**
 * Whether style keeps the element from assistive technology. An empty box does not.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
export function isStyledAway(el, style) {
  const tag = tagOf(el);
  if (isCodeTag(tag) || style.display === 'none') return true;
  if (tag === 'slot' || (tag === 'option' && el.closest('select'))) return false;
  if (style.display === 'contents') {
    return !ownChildren(el).some((child) =>
      child instanceof Element ? !isHiddenFromAria(child) : child instanceof Text && isTextDrawn(child),
    );
  }
  return style.visibility !== 'visible' || !Element.prototype.checkVisibility.call(el);
}

/** Whether the element is left out of the accessibility tree. @param {Element} el @returns {boolean} */
export function isHiddenFromAria(el) {
  if (isStyledAway(el, getComputedStyle(el))) return true;
  const known = ariaCache.excluded;
  const path = [];
  let excluded = false;
  for (let at = /** @type {Element | null} */ (el); at && !excluded; at = containerOf(at)) {
    const earlier = known.get(at);
    if (earlier !== undefined) {
      excluded = earlier;
      break;
    }
    path.push(at);
    excluded = statesTrue(at, 'aria-hidden') || getComputedStyle(at).display === 'none';
  }
  for (const passed of path) known.set(passed, excluded);
  return excluded;
}
