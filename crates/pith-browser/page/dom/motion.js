// Recognising content that is out of sight only until it is scrolled to or pointed at, or until an animation ends.

import { attr } from './dom.js';

/**
 * Whether the element is being animated, or is set to change gradually in one of some properties.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @param {RegExp} properties Matches their names.
 * @returns {boolean}
 */
export function comesIn(el, style, properties) {
  if (style.animationName !== 'none' && isAnimated(el)) return true;
  const changes = style.transitionProperty.includes('all') || properties.test(style.transitionProperty);
  return changes && /[1-9]/.test(style.transitionDuration) && isInFlow(style);
}

/**
 * Whether a transparent element will be shown.
 * @param {Element} el
 * @param {CSSStyleDeclaration} style
 * @returns {boolean}
 */
export function fadesIn(el, style) {
  if (!isInFlow(style)) return false;
  // Libraries that animate by script start an element transparent and a little out of place, both in its own style.
  const own = attr(el, 'style') ?? '';
  return comesIn(el, style, /opacity/) || (own.includes('opacity') && /transform: ?translate/.test(own));
}

/** A closed menu or drawer has transitions too, but is out of the flow or takes no pointer. @param {CSSStyleDeclaration} style */
function isInFlow(style) {
  return style.pointerEvents !== 'none' && (style.position === 'static' || style.position === 'relative');
}

/** Whether an animation of the element has yet to end. One that scrolling drives never has. @param {Element} el */
function isAnimated(el) {
  const animations = Element.prototype.getAnimations.call(el);
  return animations.some(({ playState, timeline }) => playState !== 'finished' || timeline !== document.timeline);
}

/** In milliseconds: a transition that is moved to this near its end has its last look, and has not finished. */
const NEAR_END = 0.01;

/**
 * Reads an element as it will be when the transitions in it have ended. They are put back at once, so the page cannot
 * tell.
 * @template T
 * @param {Element} el
 * @param {() => T} read
 * @returns {T}
 */
export function afterTransitions(el, read) {
  const running = Element.prototype.getAnimations
    .call(el, { subtree: true })
    .filter((animation) => animation instanceof CSSTransition && animation.playState === 'running')
    .map((transition) => ({ transition, time: transition.currentTime }));
  for (const { transition } of running)
    transition.currentTime = Number(transition.effect?.getComputedTiming().endTime) - NEAR_END;
  try {
    return read();
  } finally {
    for (const { transition, time } of running) transition.currentTime = time;
  }
}
