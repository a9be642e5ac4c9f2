// What is wrong with the things on a page, wherever they are: broken pictures, controls with no name, nothing at all.

import { errorOverlayText } from '../../describe/error-overlay.js';
import { isDisabled, isHiddenFromAria, matchesCss, roleOf, wordSet } from '../../dom/aria.js';
import { attr } from '../../dom/dom.js';
import { nameOf } from '../../dom/name.js';
import { isPlainlySeen, isRestyled } from '../../dom/seen.js';
import { newQuery, selectDeep } from '../../locate/query.js';
import { controlsUnder, renderedText } from '../inspect.js';
import { hasArea } from './survey.js';

/** @import { Finding } from './findings.js' */
/** @import { Survey } from './survey.js' */

/** Roles whose controls are reached with arrow keys, so that a `tabindex` of -1 does not take them out of use. */
const ROVING_ROLES = wordSet('menuitem menuitemcheckbox menuitemradio radio tab');
/** In characters: an address of any length that is not `data:`. */
const LONGEST_ADDRESS = 2000;

/** @param {Survey} survey @returns {Finding[]} */
export function brokenPictures({ boxes }) {
  return boxes
    .filter(({ tag }) => tag === 'img')
    .flatMap(({ el, isVisible }) => {
      if (!(el instanceof HTMLImageElement) || !isVisible || !el.complete || el.naturalWidth > 0) return [];
      const address = el.currentSrc || (attr(el, 'src') ? el.src : '');
      // A picture with no address may be waiting for a script to give it one, and one of a pixel is a tracker.
      const isWaiting = !address && (!el.alt || Object.keys(el.dataset).length > 0);
      if (isWaiting || attr(el, 'width') === '1') return [];
      return [{ kind: 'picture', el, detail: address.slice(0, LONGEST_ADDRESS), group: address }];
    });
}

/** @returns {Finding[]} */
export function unnamedControls() {
  const query = newQuery({});
  const root = document.documentElement;
  return [...controlsUnder(root, query), ...selectDeep(root, 'a[href],[role=link i]', query)].flatMap((el) => {
    const role = roleOf(el);
    if (!role || nameOf(el, role) || attr(el, 'placeholder')) return [];
    if (!(isPlainlySeen(el) || isRestyled(el)) || isHiddenFromAria(el) || isDisabled(el)) return [];
    // A scripted drop-down that shows words is known by them.
    if (!matchesCss(el, 'select,textarea,[contenteditable]') && renderedText(el, query)) return [];
    if (matchesCss(el, '[tabindex="-1"]') && !ROVING_ROLES.has(role)) return [];
    // Controls with the same classes come from one place in the source, whatever their ids.
    return [{ kind: 'unnamed', el, detail: role, group: attr(el, 'class') || undefined }];
  });
}

/** A development server's error overlay. @param {Survey} survey @returns {Finding[]} */
export function errorOverlays({ boxes }) {
  return boxes
    .filter(({ tag }) => tag === 'iframe' || tag.includes('-'))
    .flatMap(({ el, tag }) => {
      const detail = errorOverlayText(el, tag) || (tag === 'nextjs-portal' ? dialogTextIn(el) : '');
      return detail ? [{ kind: 'overlay', detail }] : [];
    });
}

/** @param {Element} host @returns {string} */
function dialogTextIn(host) {
  const dialog = host.shadowRoot?.querySelector('[role=dialog i]');
  return dialog && isPlainlySeen(dialog) ? renderedText(dialog, newQuery({})) : '';
}

/** A page that shows nothing, as one whose framework has crashed does. @param {Survey} survey @returns {Finding[]} */
export function blankPage({ boxes, texts }) {
  const showsSomething = (/** @type {Survey['boxes'][0]} */ { el, rect, hasPicture }) =>
    hasArea(rect) && !matchesCss(el, 'html,body') && (hasPicture || matchesCss(el, 'input,select,textarea,button'));
  return window === top && !texts.length && !boxes.some(showsSomething) ? [{ kind: 'blank' }] : [];
}
