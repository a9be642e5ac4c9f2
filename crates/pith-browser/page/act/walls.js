// CAPTCHAs and fields for one-time codes. They are known by their markup, which is the same in every language.

import { closestOf, matchesCss } from '../dom/aria.js';
import { attr, selectAll } from '../dom/dom.js';
import { boxOf, isPlainlySeen, isWithin } from '../dom/seen.js';
import { outwardsFrom } from '../dom/widget-box.js';
import { register } from '../registry.js';
import { elementOf } from '../track/records.js';
import { codeBoxesAt, roomOf } from './field-parts.js';

/** In the host and path of a frame that holds a challenge. */
const CAPTCHA_ADDRESS = /captcha|challenges\.cloudflare\.com|\/challenge-platform\/|arkoselabs\.com|geetest\.com/i;
/** A frame that only scores the visitor shows a badge, and asks for nothing. */
const SCORES_ONLY = /size=invisible|checkbox-invisible/;
/** The boxes in which the common services draw a challenge. */
const CAPTCHA_WIDGET =
  ':is(.g-recaptcha,.h-captcha,.cf-turnstile):not(button,input,a,[data-size=invisible]),.frc-captcha,.smart-captcha,' +
  '.geetest_holder,.geetest_captcha,#px-captcha,altcha-widget,awswaf-captcha';
/** Where they put their token once they are solved. */
const CAPTCHA_ANSWER = '[name$=captcha-response],[name=cf-turnstile-response],[name=smart-token],[name=altcha]';
const CAPTCHA_PICTURE = ':is(img,canvas):is([src*=captcha i],[id*=captcha i],[class*=captcha i])';
/** In pixels. The smallest challenge, a tick box with its caption, is higher. */
const LOWEST_CAPTCHA = 20;
/** A picture of letters and its field are within so many elements of each other. */
const PICTURE_LEVELS = 2;

/** What programmers call a field for a code. */
const CODE_NAME = /\b(t?otp|otc|mfa|2fa|two ?factor|one ?time (code|pass)|(sms|verif[a-z]*|authenticator) ?code)/;
/** A code has from four to eight characters, and perhaps a space or a dash. */
const SHORTEST_CODE = 4;
const LONGEST_CODE = 9;
/** Beside its code, a sign-in asks at most for a name and a password. */
const MOST_OTHER_FIELDS = 2;

/** @param {Element} el @returns {boolean} */
function isShownChallenge(el) {
  const box = boxOf(el);
  // A challenge waits for its turn far above the page.
  return box.height >= LOWEST_CAPTCHA && box.bottom + scrollY > 0 && isPlainlySeen(el);
}

/** @param {Element} el @returns {boolean} */
function isCaptchaFrame(el) {
  if (!(el instanceof HTMLIFrameElement) || SCORES_ONLY.test(el.src)) return false;
  return /^http/.test(el.src) && CAPTCHA_ADDRESS.test(el.src.split(/[?#]/)[0]) && isShownChallenge(el);
}

/** Its name and id, as words in lower case. @param {HTMLInputElement} input @returns {string} */
function namesOf(input) {
  return `${input.name} ${input.id}`
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[\W_]+/g, ' ')
    .toLowerCase();
}

/** @param {HTMLInputElement} input @returns {boolean} */
function asksForLetters(input) {
  // The settings of a site have fields for its CAPTCHA's keys.
  const isNamed = /captcha/.test(namesOf(input)) && !/key|secret/.test(namesOf(input));
  const hasPicture = (/** @type {Element} */ box) =>
    selectAll(box, 'input:not([type=hidden])').length === 1 && selectAll(box, CAPTCHA_PICTURE).some(isShownChallenge);
  return isPlainlySeen(input) && (isNamed || outwardsFrom(input, PICTURE_LEVELS).some(hasPicture));
}

/** @param {HTMLInputElement} input @param {HTMLInputElement[]} fields All of the document. @returns {boolean} */
function asksForCode(input, fields) {
  const scope = closestOf(input, 'form,dialog,[role=dialog],[role=alertdialog]');
  const fellows = fields.filter((field) => !scope || isWithin(field, scope));
  const isDeclared = /one-time-code/i.test(attr(input, 'autocomplete') ?? '');
  const isNamed = CODE_NAME.test(namesOf(input));
  const boxes = codeBoxesAt(input);
  if (boxes.length) {
    const isCode =
      boxes.length >= SHORTEST_CODE && boxes.length < LONGEST_CODE && boxes.every((box) => roomOf(box) === 1);
    return isCode && fellows.length - boxes.length <= (isDeclared || isNamed ? MOST_OTHER_FIELDS : 0);
  }
  if (roomOf(input) === 1) return false;
  const isAlone = fellows.length === 1;
  const isNumeric = matchesCss(input, '[inputmode=numeric],[type=tel],[type=number],[pattern*="0-9"],[pattern*=d]');
  const isShort = input.maxLength >= SHORTEST_CODE && input.maxLength <= LONGEST_CODE;
  const isPlainlyNamed = /^\s*((code|token)\s*)+$/.test(namesOf(input));
  if (isAlone) return isDeclared || isNamed || (isPlainlyNamed && isNumeric && isShort);
  // Ordinary forms declare their fields to be for codes too, to keep the browser from filling them in.
  const isCode = isNamed || (isDeclared && (isShort || isPlainlyNamed));
  return isCode && fellows.length - 1 <= MOST_OTHER_FIELDS;
}

register({
  /** @param {number[]} ids The text fields and frames of the last capture. @returns {'captcha' | 'code' | null} */
  wallAmong(ids) {
    const elements = ids.map(elementOf);
    const fields = elements
      .filter((el) => el instanceof HTMLInputElement)
      .filter((input) => matchesCss(input, ':read-write:not([type=search],[role=combobox],[role=searchbox])'));
    const empty = fields.filter((input) => !input.value);
    const hasWidget = elements.some(isCaptchaFrame) || selectAll(document, CAPTCHA_WIDGET).some(isShownChallenge);
    const isSolved = () => selectAll(document, CAPTCHA_ANSWER).some((answer) => 'value' in answer && answer.value);
    if ((hasWidget && !isSolved()) || empty.some(asksForLetters)) return 'captcha';
    return empty.some((input) => asksForCode(input, fields)) ? 'code' : null;
  },
});
