// Names for what shows only a picture or a symbol: its tooltip, or what the picture is called.

import { attr, referredBy, selectAll, squash, tagOf } from '../dom/dom.js';
import { ligatureOf } from '../dom/ligature.js';
import { boxOf, checkVisibility } from '../dom/seen.js';
import { noteLender } from './lenders.js';
import { signDrawnBy } from './tick.js';

/** So many elements inside a control are asked for its name. */
const MOST_PARTS = 8;
/** Among more shapes than these, the words on each are not sought: that takes time by the square. */
const MOST_IN_GROUP = 60;
/** In UTF-16 units: an emoji may be several code points. */
const LONGEST_GLYPH = 8;
/** A letter, or punctuation, symbols and emoji. Ranges compile far sooner than Unicode's classes do. */
const GLYPH = /^(?:[a-zA-Z]|(?:[ -/:-@[-`{-~¡-¿×÷\u2000-\u2bff\uff0b\u{1f000}-\u{1faff}]|\ufe0f)+)$/u;
/** In characters. A longer id is generated, and says nothing. */
const LONGEST_KEY = 24;
const TIP_ATTRIBUTES = [
  'title',
  'data-tooltip',
  'data-tooltip-content',
  'data-bs-title',
  'data-bs-original-title',
  'data-original-title',
  'data-tippy-content',
  'data-tip',
  'data-title',
  'mattooltip',
  'aria-description',
  'aria-label',
  'alt',
];
const ICON_CLASS =
  /(?:^|[\s#/])(?:fa|bi|mdi|octicon|glyphicon|lucide|feather|pi|ti|ri|ion|anticon|codicon|[a-z]*-?icon)[-_]+([a-z][a-z-]+)/g;
const COMMON_ICONS = new RegExp(
  `(?:\\b|_)(${`close delete rename remove trash edit pencil add plus minus search filter next prev back play pause copy share
    settings gear expand collapse refresh download upload menu star heart favorite bookmark pin flag archive print save
    undo redo lock info help check tick cross`.replace(/\s+/g, '|')})(?:\\b|_)`,
  'i',
);
/** Words in a class that say how an icon is drawn, and not what it shows. */
const ICON_STYLES = new RegExp(
  `^(?:(?:${`solid regular light dark brands fw lg md sm xs xl small medium large only button btn wrapper wrap container
    holder inline spin svg img icon ui mat material symbols outlined outline round rounded circle primary secondary default
    root base with has is action toolbar font custom size`.replace(/\s+/g, '|')})(?:-|$))+$`,
);

/** The element, and the first of those in it that are displayed. @param {Element} el @returns {Element[]} */
function partsOf(el) {
  const isShown = (/** @type {Element} */ part) => tagOf(part) === 'title' || checkVisibility.call(part);
  return [el, ...selectAll(el, '*').slice(0, MOST_PARTS).filter(isShown)];
}

/** A name for a control that shows only an icon. @param {Element} el @returns {string} */
export function iconName(el) {
  return tooltipIn(el) || descriptionOf(el) || pictureName(el);
}

/** @param {Element} el @returns {string} */
export function tooltipIn(el) {
  for (const part of partsOf(el)) {
    const tip =
      TIP_ATTRIBUTES.map((name) => attr(part, name)?.trim()).find(Boolean) ??
      (tagOf(part) === 'title' ? part.textContent : '');
    if (tip) return squash(tip);
  }
  return '';
}

/** @param {Element} el @returns {string} */
function descriptionOf(el) {
  const descriptions = referredBy(el, 'aria-describedby');
  for (const description of descriptions) noteLender(description, el);
  return descriptions.map((tip) => squash(tip.textContent ?? '')).find(Boolean) ?? '';
}

/** What the picture in an element is called, such as `trash icon`. @param {Element} el @returns {string} */
export function pictureName(el) {
  if (el instanceof SVGElement && el.ownerSVGElement) return shapeName(el);
  const classesOf = (/** @type {Element} */ part) =>
    `${attr(part, 'class') ?? ''} ${tagOf(part) === 'use' ? (attr(part, 'href') ?? attr(part, 'xlink:href')) : ''}`;
  const firstTelling = (/** @type {Element} */ part, /** @type {RegExp} */ pattern) =>
    [...classesOf(part).matchAll(pattern)].map((match) => match[1]).find((name) => !ICON_STYLES.test(name));
  /** Surest first. @type {((part: Element) => string | null | undefined)[]} */
  const guesses = [
    (part) => attr(part, 'data-icon') ?? attr(part, 'icon') ?? attr(part, 'data-testid')?.match(/^(\w+)Icon$/)?.[1],
    ligatureOf,
    (part) => firstTelling(part, ICON_CLASS),
    (part) => inWords(`${classesOf(part)} ${attr(part, 'id')} ${attr(part, 'data-testid')}`).match(COMMON_ICONS)?.[1],
    (part) => firstTelling(part, /(?:^|[\s_-])([a-z]{4,})[ -]icon\b/g),
    (part) => (tagOf(el) === 'a' ? null : attr(part, 'src')?.match(/\/([a-z_-]{3,24})\.(svg|png|gif)/i)?.[1]),
    (part) => (tagOf(part) === 'svg' ? signDrawnBy(part) : null),
  ];
  const parts = partsOf(el);
  for (const guess of guesses) {
    const icon = parts.map(guess).find(Boolean);
    if (icon) return `${inWords(icon.replace(/^.*:/, ''))} icon`;
  }
  return '';
}

/** @param {string} identifier @returns {string} */
function inWords(identifier) {
  return identifier
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[-_]+/g, ' ')
    .toLowerCase();
}

/** What the pointer's shape says of a target with no name. @param {string} cursor @returns {string} */
export function handleName(cursor) {
  if (cursor.endsWith('-resize')) return 'resize handle';
  return cursor === 'grab' || cursor === 'move' ? 'drag handle' : '';
}

/**
 * Whether a picture is an icon whose label is only what its library calls it, such as `caret-down`.
 * @param {Element} picture
 * @returns {boolean}
 */
export function isLibraryIcon(picture) {
  return tagOf(picture) !== 'img' && /^[a-z]+(-[a-z]+)*$/.test(attr(picture, 'aria-label') ?? '');
}

/** Whether a picture is called an arrow, which shows that something opens or sorts. @param {Element} picture */
export function isArrow(picture) {
  const name = attr(picture, 'aria-label') ?? attr(picture, 'alt') ?? '';
  return /^(?:(?:caret|chevron|arrow|angle|sort)\b.*|up|down)$/i.test(name);
}

/** The words that are written on a shape, or else what its drawing calls it. @param {Element} shape @returns {string} */
function shapeName(shape) {
  const box = boxOf(shape);
  const liesOnIt = (/** @type {Element} */ text) => {
    const { x, y, width, height } = boxOf(text);
    const [middleX, middleY] = [x + width / 2, y + height / 2];
    return middleX > box.left && middleX < box.right && middleY > box.top && middleY < box.bottom;
  };
  const group = shape.parentElement;
  const texts = group && group.childElementCount <= MOST_IN_GROUP ? selectAll(group, 'text').filter(liesOnIt) : [];
  const words = texts.length === 1 ? squash(texts[0].textContent ?? '') : '';
  if (words) noteLender(texts[0], shape);
  const { dataset } = /** @type {SVGElement} */ (shape);
  const key = dataset.name ?? attr(shape, 'id') ?? Object.values(dataset).find(Boolean) ?? '';
  return words || (key.length <= LONGEST_KEY ? key : '');
}

/** Whether a name is only a symbol or one letter, which a tooltip explains better. @param {string} name */
export function isGlyph(name) {
  return name.length <= LONGEST_GLYPH && GLYPH.test(name);
}
