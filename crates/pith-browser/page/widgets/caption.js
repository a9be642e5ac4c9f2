// Finding a widget of several parts by its caption, which is often tied to it by nothing but standing beside it.

import { codeBoxesAt, isSegment, isSlider, opensList, segmentsIn, togglesIn } from '../act/field-parts.js';
import { shownText } from '../describe/hints.js';
import { closestOf, matchesCss, resetAria } from '../dom/aria.js';
import { attr, selectAll, shadowOf, squash } from '../dom/dom.js';
import { checkVisibility, isPlainlySeen, isWithin } from '../dom/seen.js';
import { outwardsFrom, partsOf, widgetBoxOf } from '../dom/widget-box.js';

/** A caption is wrapped in no more elements than this inside what also holds its widget. */
const DEEPEST_CAPTION = 4;
/** In characters: what a caption may have beside its name, such as a colon and a star. */
const MOST_DECORATION = 8;

const FIELDS = 'input:not([type=hidden]),select,textarea,[role=combobox i],[role=slider i],[role=spinbutton i]';

/** As names are compared. @param {string} text @returns {string} */
function loose(text) {
  return squash(text.replace(/^[*\s]+|[:*\s]+$/g, '')).toLowerCase();
}

/** The visible elements whose own text is a name, in a tree and its shadow roots. @param {Document | ShadowRoot} tree @param {string} name @returns {Element[]} */
function captionsIn(tree, name) {
  const found = [];
  for (const el of selectAll(tree, '*')) {
    const root = shadowOf(el);
    if (root) found.push(...captionsIn(root, name));
    const isName = (/** @type {Node} */ node) =>
      node instanceof Text && node.length < name.length * 2 + 200 && loose(node.data) === name;
    let hasName = false;
    for (let node = el.firstChild; node && !hasName; node = node.nextSibling) hasName = isName(node);
    const drawn = hasName && outwardsFrom(el, 1).find(isPlainlySeen);
    if (drawn && !closestOf(el, 'a[href],button,option') && shownText(el, 200).length <= name.length + MOST_DECORATION)
      found.push(el);
    else if (drawn && (togglesIn(el).length > 1 || segmentsIn(el).size)) found.push(el);
  }
  return found;
}

/** The fields in an element, other than those that only carry a value into a form. @param {Element} outer @returns {Element[]} */
function fieldsIn(outer) {
  const isCarrier = (/** @type {Element} */ el) =>
    !checkVisibility.call(el) || closestOf(el, '[aria-hidden=true i]') !== null;
  return partsOf(outer).filter((el) => matchesCss(el, FIELDS) && !isCarrier(el));
}

/** Whether all the fields in an element are the parts of one widget. @param {Element} outer @returns {boolean} */
function isOneWidget(outer) {
  const fields = fieldsIn(outer);
  const toggles = togglesIn(outer);
  const radioNames = new Set(toggles.filter((el) => matchesCss(el, '[type=radio]')).map((el) => attr(el, 'name')));
  if (toggles.length > 1)
    return radioNames.size <= 1 && fields.filter((el) => !toggles.includes(el)).length <= radioNames.size;
  const isRange = fields.length > 0 && fields.length <= 2 && fields.every(isSlider);
  return isRange || segmentsIn(outer).size > 0 || codeBoxesAt(outer).length > 0;
}

/** @param {Element} caption @returns {Element | null} */
function widgetOf(caption) {
  const label = closestOf(caption, 'label');
  const control = label instanceof HTMLLabelElement ? label.control : null;
  const tree = /** @type {Document | ShadowRoot} */ (caption.getRootNode());
  const pointedAt = label && !control ? tree.getElementById(attr(label, 'for') ?? '') : null;
  if (pointedAt && (isOneWidget(pointedAt) || matchesCss(pointedAt, FIELDS) || fieldsIn(pointedAt).length === 1))
    return pointedAt;
  // The name of a drop-down often has its value beside its label.
  const ids = outwardsFrom(caption, 1).flatMap((el) => attr(el, 'id') || []);
  const labelled = ids.flatMap((id) => selectAll(tree, `[aria-labelledby~="${CSS.escape(id)}"]`));
  const openers = labelled.filter((el) => opensList(el) && isPlainlySeen(el) && !isWithin(caption, el));
  if (openers.length === 1 && !control) return openers[0];
  // The input of a drop-down may be there for screen readers alone.
  if (control && opensList(control) && !matchesCss(control, 'select') && isPlainlySeen(widgetBoxOf(control)))
    return control;
  if (control && matchesCss(control, 'button:not([role])') && isPlainlySeen(control)) return control;
  const standIn =
    control instanceof HTMLSelectElement &&
    !isPlainlySeen(control) &&
    control.parentElement?.closest('[role=combobox i]');
  if (standIn) return standIn;
  if (control && isPlainlySeen(control) && !isSegment(control) && !codeBoxesAt(control).length) return null;
  if (control && matchesCss(control, '[type=radio],[type=checkbox]')) return null;

  const holdsAny = (/** @type {Element} */ outer) => fieldsIn(outer).length > 0 || togglesIn(outer).length > 0;
  const around = outwardsFrom(caption, DEEPEST_CAPTION);
  for (const outer of around) {
    if (holdsAny(outer)) return isOneWidget(outer) && !isOption(caption, outer) ? outer : null;
    const next = outer.nextElementSibling;
    if (next && holdsAny(next) && isOneWidget(next)) {
      // Options that follow one another in the caption's own parent are found there.
      const isOneOfRow = next.nextElementSibling && togglesIn(next.nextElementSibling).length === 1;
      if (!isOneOfRow) return next;
    }
  }
  return null;
}

/** Whether a text is that of one of a group's options, which come no earlier than its first button. @param {Element} caption @param {Element} group */
function isOption(caption, group) {
  const parts = partsOf(group);
  const [first] = togglesIn(group);
  return Boolean(first) && (isWithin(caption, first) || parts.indexOf(first) < parts.indexOf(caption));
}

/** The one widget of several parts with this caption. @param {string} name As names are compared. @returns {Element | null} */
export function widgetCaptioned(name) {
  resetAria();
  const widgets = new Set(captionsIn(document, loose(name)).flatMap((caption) => widgetOf(caption) ?? []));
  return widgets.size === 1 ? [...widgets][0] : null;
}
