// What the locator tools say of an element, and of the forms and controls under one. Nothing typed is ever listed.

import { fieldValue, holdsPassword, isCodeEditor } from '../describe/describe.js';
import { checkedOf, closestOf, isCodeTag, isDisabled, matchesCss, roleOf, statedRole, wordSet } from '../dom/aria.js';
import { attr, childrenOf, isVisible, referredBy, selectAll, squash, tagOf, treeOf, trueProperty } from '../dom/dom.js';
import { generatedText, labelsOf, nameWithoutValues } from '../dom/name.js';
import { isPlainlySeen, isWithin } from '../dom/seen.js';
import { locatorTextOf } from '../locate/locate-text.js';
import { inDocumentOrder, selectDeep, shadowsIn } from '../locate/query.js';

/** @import { Query } from '../locate/query.js' */

const CONTROL_TAGS =
  'input:not([type=hidden i]),select,textarea,button,summary,[contenteditable]:not([contenteditable=false i])';
const CONTROL_ROLES =
  wordSet(`button checkbox combobox listbox menuitem menuitemcheckbox menuitemradio radio searchbox slider
  spinbutton switch tab textbox`);
/** Controls whose content is what a user entered or chose. */
const ENTRY_ROLES = wordSet('combobox listbox searchbox slider spinbutton textbox');
const ICON_HOLDERS = 'i,svg,img,mat-icon,[class*=icon i],[class*=material-symbols]';
const TOOLTIPS = '[role=tooltip i],[class*=tooltip i],[class*=tippy],[popover]';
const MAX_LISTED_TEXT = 160;

/**
 * A text for a list: on one line, of bounded length, and unset if empty.
 * @param {string | null | undefined} raw
 * @returns {string | undefined}
 */
export function listed(raw) {
  const text = squash(raw ?? '');
  return (text.length > MAX_LISTED_TEXT ? `${text.slice(0, MAX_LISTED_TEXT)}…` : text) || undefined;
}

/**
 * The text that a person sees in an element, with that of open shadow roots.
 * @param {Element} el
 * @param {Query} query
 * @returns {string}
 */
export function renderedText(el, query) {
  if (!(el instanceof HTMLElement)) return squash(locatorTextOf(el, query));
  const inShadow =
    treeOf(el) instanceof ShadowRoot && (el instanceof HTMLSlotElement || selectAll(el, 'slot').length > 0);
  if (!inShadow && !shadowsIn(el, query).length) return trueProperty(el, 'innerText').trim();
  // `innerText` knows nothing of shadow roots and slots.
  let text = '';
  /** @type {(Node | string)[]} */
  const pending = [el];
  for (let node; (node = pending.pop());) {
    if (typeof node === 'string') text += node;
    else if (node instanceof Text) text += node.data.replace(/\s+/g, ' ');
    else if (node instanceof Element && tagOf(node) !== 'textarea' && !isCodeTag(tagOf(node))) {
      const { display } = getComputedStyle(node);
      if (display === 'none' && node !== el) continue;
      const gap =
        /^(inline|contents)/.test(display) && tagOf(node) !== 'br' ? [] : [display === 'table-cell' ? ' ' : '\n'];
      for (const next of [...gap, ...childrenOf(node), ...gap].reverse()) pending.push(next);
    }
  }
  return text
    .replace(/ +/g, ' ')
    .replace(/ ?\n\s*/g, '\n')
    .trim();
}

/**
 * A field's value (never a password), a select's chosen labels or any other element's text.
 * @param {Element} el
 * @param {Query} query
 * @returns {string}
 */
function valueOrText(el, query) {
  if (holdsPassword(el)) return '';
  if (el instanceof HTMLInputElement && el.type !== 'file') {
    // A box with no value of its own reports "on", checked or not.
    return checkedOf(el) !== undefined && attr(el, 'value') === null ? '' : el.value;
  }
  return matchesCss(el, 'input,select,textarea') || isCodeEditor(el) ? fieldValue(el) : renderedText(el, query);
}

/** An element's value or text, or failing those its label. @param {Element} el @param {Query} query @returns {string} */
export function readableText(el, query) {
  return valueOrText(el, query) || attr(el, 'aria-label')?.trim() || attr(el, 'title')?.trim() || '';
}

/** The text of an element without that of the fields inside it. @param {Element} el @returns {string} */
export function captionText(el) {
  let text = '';
  /** @type {Node[]} */
  const pending = [el];
  for (let node; text.length < MAX_LISTED_TEXT * 8 && (node = pending.pop());) {
    if (node instanceof Text) text += node.data.replace(/\s+/g, ' ');
    else if (node instanceof Element && !isCodeTag(tagOf(node)) && !isEntry(node)) {
      const gap = getComputedStyle(node).display.startsWith('inline') ? [] : [new Text(' ')];
      for (const next of [...gap, ...childrenOf(node), ...gap].reverse()) pending.push(next);
    }
  }
  return text;
}

/** @param {Element} el @returns {boolean} */
export function isEntry(el) {
  return ENTRY_ROLES.has(roleOf(el)) || (el instanceof HTMLElement && trueProperty(el, 'isContentEditable'));
}

/** The text of the element's labels, else its `aria-label`. @param {Element} el @returns {string | undefined} */
export function labelText(el) {
  const references = referredBy(el, 'aria-labelledby');
  return (
    listed((references.length ? references : labelsOf(el)).map(captionText).join(' ')) ?? listed(attr(el, 'aria-label'))
  );
}

/** What every report of an element holds. @param {Element} el */
export function factsOf(el) {
  const role = roleOf(el);
  return {
    id: attr(el, 'id') || undefined,
    label: labelText(el),
    accessibleName: listed(nameWithoutValues(el, role)),
    role: role || undefined,
    tagName: tagOf(el),
    visible: isVisible(el),
    enabled: !isDisabled(el),
    checked: checkedOf(el),
  };
}

/** The controls at or under a root, hidden ones too. @param {Element} root @param {Query} query @returns {Element[]} */
export function controlsUnder(root, query) {
  const candidates = [root, ...selectDeep(root, `${CONTROL_TAGS},[role]`, query)];
  return inDocumentOrder(
    candidates.filter((el) => matchesCss(el, CONTROL_TAGS) || CONTROL_ROLES.has(statedRole(el))),
    query,
  );
}

/** @param {Element} el @returns {Element | null} */
export function formOf(el) {
  return ('form' in el && el.form instanceof HTMLFormElement && el.form) || closestOf(el, 'form,[role=form i]');
}

/**
 * The forms at or under a root and those of its controls, each with those of the controls that it has.
 * @param {Element} root
 * @param {Element[]} controls
 * @param {Query} query
 * @returns {Map<Element, Element[]>}
 */
export function formsUnder(root, controls, query) {
  /** @type {Map<Element, Element[]>} */
  const forms = new Map(
    [root, ...selectDeep(root, 'form,[role=form i]', query)]
      .filter((el) => matchesCss(el, 'form,[role=form i]'))
      .map((form) => [form, []]),
  );
  for (const control of controls) {
    const form = formOf(control);
    if (form && !forms.get(form)?.push(control)) forms.set(form, [control]);
  }
  return forms;
}

/** @param {Element} form */
export function describeForm(form) {
  // A heading that comes after a field belongs to a part of the form.
  const first = selectAll(form, `legend,h1,h2,h3,h4,${CONTROL_TAGS}`)[0];
  const caption = first && !matchesCss(first, CONTROL_TAGS) ? first : null;
  return {
    id: attr(form, 'id') || undefined,
    name: attr(form, 'name') || undefined,
    action: listed(attr(form, 'action')),
    method: form instanceof HTMLFormElement ? trueProperty(form, 'method') : undefined,
    label: labelText(form) ?? listed(attr(form, 'title') ?? (caption && captionText(caption))),
  };
}

/** @param {Element} el */
export function describeControl(el) {
  const { tagName, role, accessibleName, label, id, checked, visible, enabled } = factsOf(el);
  const caption = matchesCss(el, 'input:is([type=submit i],[type=button i],[type=reset i])')
    ? attr(el, 'value')
    : captionText(el);
  return {
    tagName,
    type: el instanceof HTMLInputElement || el instanceof HTMLButtonElement ? el.type : undefined,
    role,
    accessibleName,
    label,
    placeholder: listed(attr(el, 'placeholder')),
    name: listed(attr(el, 'name')),
    id,
    text: listed(caption),
    checked,
    visible,
    enabled,
  };
}

/**
 * The `controls` of `pageSnapshot`, and the element of each. When not all fit, the visible ones are kept first.
 * @param {Element} root
 * @param {number} max
 * @param {Query} query
 */
export function listControls(root, max, query) {
  const all = controlsUnder(root, query);
  const forms = formsUnder(root, all, query);
  const formIndexes = new Map([...forms.keys()].map((form, index) => [form, index]));
  /** @type {Set<number>} */
  const kept = new Set();
  for (let index = 0; index < all.length && kept.size < max; index++) if (isVisible(all[index])) kept.add(index);
  for (let index = 0; index < all.length && kept.size < max; index++) kept.add(index);
  const indexes = [...kept].sort((a, b) => a - b);
  const report = {
    maxControls: max,
    formCount: forms.size,
    controlCount: all.length,
    forms: [...forms]
      .slice(0, max)
      .map(([form, controls], index) => ({ index, ...describeForm(form), controlCount: controls.length })),
    controls: indexes.map((index) => ({
      index,
      ...describeControl(all[index]),
      form: formIndexes.get(formOf(all[index]) ?? root),
    })),
  };
  return { report, elements: indexes.map((index) => all[index]) };
}

/**
 * Whether the element is a visible button that shows only an icon, or an icon font's code for one.
 * @param {Element} el
 * @returns {boolean}
 */
export function isIconButton(el) {
  if (!/^(button|menuitem|tab)$/.test(roleOf(el)) || el instanceof HTMLInputElement || !isVisible(el)) return false;
  let text = squash(captionText(el));
  if (/^[a-z\d]+(_[a-z\d]+)+$/.test(text) || matchesCss(el, '[class*=material-icons],[class*=material-symbols]'))
    return true;
  // Text for screen readers alone is drawn a pixel wide.
  const unseen = selectAll(el, 'span').filter((span) => span.getBoundingClientRect().width <= 1);
  for (const part of [...selectAll(el, ICON_HOLDERS), ...unseen]) text = text.replace(squash(captionText(part)), '');
  return !/[\p{L}\p{N}]/u.test(text);
}

/**
 * The texts of the tooltips that show now.
 * @param {Element} owner Its description counts as one, as may what a stylesheet adds to it.
 * @param {Query} query
 * @returns {string[]}
 */
export function shownTooltips(owner, query) {
  const tips = [...referredBy(owner, 'aria-describedby'), ...selectDeep(document, TOOLTIPS, query)].filter(
    (tip) => !isWithin(owner, tip) && isPlainlySeen(tip),
  );
  const drawn = ['::after', '::before']
    .filter((pseudo) => getComputedStyle(owner, pseudo).opacity !== '0')
    .map((pseudo) => generatedText(owner, pseudo));
  return [...tips.map((tip) => renderedText(tip, query)), ...drawn.filter((text) => /\p{L}/u.test(text))].flatMap(
    (text) => listed(text) ?? [],
  );
}
