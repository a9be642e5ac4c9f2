// What `pith explore` asks of a page: its menu entries, its sign-in form and its other forms. Nothing here acts.

import { controlName, holdsPassword } from '../describe/describe.js';
import { iconName } from '../describe/icons.js';
import { checkedOf, closestOf, isDisabled, matchesCss, roleOf } from '../dom/aria.js';
import {
  attr,
  childrenOf,
  containerOf,
  isVisible,
  ownChildren,
  referredBy,
  selectAll,
  squash,
  tagOf,
  trueProperty,
} from '../dom/dom.js';
import { labelsOf, nameWithoutValues } from '../dom/name.js';
import { selectDeep } from '../locate/query.js';
import {
  captionText,
  controlsUnder,
  describeControl,
  describeForm,
  formOf,
  formsUnder,
  isEntry,
  labelText,
  listed,
} from './inspect.js';
import { suggestWith } from './suggest.js';

/** @import { Query } from '../locate/query.js' */

/** Keeps out a wrapper of the page's content whose class, such as `with-sidebar`, makes it sound like a menu. */
const NO_CONTENT = ':not(html,body,main,[role=main i],:has(main,[role=main i],h1,article,[datetime]))';
const BANNER = 'header:not(article *,section *),[role=banner i]';
/** Where entries without an address are clicked too. */
const NAVIGATION = `nav,[role=navigation i],[role=menubar i],[role=menu i],[role=tree i],:is(aside,[class*=sidebar i],[class*=sidenav i],
  [class*=side-nav i],[class*=navbar i],[class*=drawer i],[id*=sidebar i],#menu,#nav,.nav,.menu)${NO_CONTENT}`;
const MENUS = `${NAVIGATION},${BANNER},[role=tablist i],:is([class*=menu i],[class*=nav i],[id*=menu i],[id*=nav i])${NO_CONTENT}`;
const NOT_MENUS = `footer,[role=contentinfo i],[role=listbox i],[contenteditable],
  :is([class*=pagina i],[class*=pager i],[aria-label*=pagina i],[class*=breadcrumb i],[aria-label*=breadcrumb i])${NO_CONTENT}`;
/** Marks of a link or button that sends a request which may change something, or asks before it does. */
const ACTING = `[download],[data-method]:not([data-method=get i]),[data-turbo-method]:not([data-turbo-method=get i]),[data-confirm],
  [data-turbo-confirm],[data-modal-confirm],[hx-post],[hx-put],[hx-patch],[hx-delete],[hx-confirm],[data-url],[onclick*="submit("],
  [onclick*="confirm("],[href*="submit("],[aria-pressed],[aria-checked]`;
const ENTRIES =
  'a,button,summary,[role=link i],[role=button i],[role=menuitem i],[role=treeitem i],[role=tab i],[aria-expanded],[aria-haspopup],[onclick],[routerlink]';
const OPENERS = 'summary,[aria-expanded],[aria-haspopup]';
const BRANCHES = 'li,tr,table,details,[role=treeitem i],[role=menuitem i],[class*=dropdown i]';
const MAX_ENTRIES = 2000;
const MAX_FORM_FIELDS = 60;
const MAX_LISTED_OPTIONS = 12;

/** The address that a link opens, or '' if only a script can follow it. @param {Element} el @returns {string} */
export function addressOf(el) {
  if (!(el instanceof HTMLAnchorElement)) return '';
  return /^(#(?!!?\/)|javascript:|$)/i.test(attr(el, 'href')?.trim() ?? '') ? '' : el.href;
}

/** Whether the element is a link to a place on the same page. @param {Element} el @returns {boolean} */
function isAnchorLink(el) {
  const place =
    el instanceof HTMLAnchorElement &&
    /^#./.test(attr(el, 'href') ?? '') &&
    trueProperty(document, 'getElementById').call(document, el.hash.slice(1));
  return !!place && isVisible(place) && !matchesCss(el, '[aria-expanded],[role=tab i]');
}

/**
 * What a menu calls an entry: its own words, without counters, icon codes or a submenu.
 * @param {Element} el
 * @returns {string}
 */
function entryLabel(el) {
  let text = squash(captionText(el).replace(/\p{Co}/gu, ''));
  for (const part of selectAll(
    el,
    'ul,ol,[role=menu i],[role=group i],.menu,[class*=badge],[class*=count],svg,mat-icon,[class*=material-]',
  )) {
    text = squash(text.replace(squash(captionText(part)), ''));
  }
  const name = () => nameWithoutValues(el, 'link').replace(/\p{Co}/gu, '');
  return listed(/\p{L}/u.test(text) ? text : name()) ?? listed(attr(el, 'data-tooltip-content')) ?? '';
}

/** The headings of the submenus around an entry, outermost first. @param {Element} el @returns {string[]} */
function entryGroups(el) {
  const groups = [];
  for (let inner = el, outer = containerOf(el); outer && groups.length < 4; inner = outer, outer = containerOf(outer)) {
    if (matchesCss(outer, 'nav,main,body,[role=navigation i]')) break;
    if (!matchesCss(outer, BRANCHES)) continue;
    const head = ownChildren(outer).find((child) =>
      child instanceof Element ? entryLabel(child) : child instanceof Text && child.data.trim(),
    );
    const opens = inner !== el && (matchesCss(outer, 'tr,table,details') || !matchesCss(inner, ENTRIES));
    if (
      !opens ||
      !head ||
      head === inner ||
      (head instanceof Element && (matchesCss(head, 'li,tr,thead,tbody') || selectAll(head, 'a').length > 1))
    )
      continue;
    groups.unshift(head instanceof Element ? entryLabel(head) : squash(head.textContent ?? ''));
  }
  return groups;
}

/** Whether a script made the element clickable, as far as its look tells. @param {Element} el @returns {boolean} */
function looksClickable(el) {
  const parent = containerOf(el);
  return (
    getComputedStyle(el).cursor === 'pointer' &&
    !(parent && getComputedStyle(parent).cursor === 'pointer') &&
    !matchesCss(el, 'label,input,select') &&
    !selectAll(el, ':scope > :is(a,button,summary,input)').length
  );
}

/**
 * Whether the element only opens a list of links that are in the page already.
 * @param {Element} el
 * @returns {boolean}
 */
function opensKnownLinks(el) {
  const submenu = referredBy(el, 'aria-controls')[0] ?? trueProperty(el, 'nextElementSibling');
  return [el, submenu].some((holder) => {
    const entries =
      holder && (matchesCss(holder, 'ul,ol') || !isVisible(selectAll(holder, ENTRIES)[0] ?? holder))
        ? selectAll(holder, `${ENTRIES},li:not(:empty,:has(${ENTRIES}))`)
        : [];
    return (
      entries.some(addressOf) &&
      entries.every((entry) => addressOf(entry) || opensKnownLinks(entry) || sendsSomething(entry))
    );
  });
}

/** @param {Element} el @returns {boolean} */
function sendsSomething(el) {
  return matchesCss(el, ACTING) || (el instanceof HTMLButtonElement && el.type !== 'button' && !!el.form);
}

/**
 * Whether a click on an element with no address may lead to a page or show more entries.
 * @param {Element} el
 * @returns {boolean}
 */
function isWorthAClick(el) {
  if (
    !(matchesCss(el, ENTRIES) || looksClickable(el)) ||
    !isVisible(el) ||
    isDisabled(el) ||
    isEntry(el) ||
    isAnchorLink(el)
  )
    return false;
  // An open submenu would only close, and nothing can be known of what a nameless button does.
  if (matchesCss(el, '[aria-expanded=true i],details[open] > summary') || opensKnownLinks(el)) return false;
  return matchesCss(el, OPENERS) || /\p{L}/u.test(entryLabel(el));
}

/**
 * A test of whether an element is, or is in, one that matches.
 * @param {string} selector
 * @param {Query} query
 * @returns {(el: Element) => boolean}
 */
function insideTest(selector, query) {
  const holders = new Set(selectDeep(document, selector, query));
  return (el) => {
    for (let at = /** @type {Element | null} */ (el); at; at = containerOf(at)) if (holders.has(at)) return true;
    return false;
  };
}

/**
 * The entries of the page's menus, hidden links too, and its other links. One without an address comes with a locator.
 * @param {Query} query
 */
export function menuEntries(query) {
  const [inNavigation, inBanner, inMenus, inOtherList] = [NAVIGATION, BANNER, MENUS, NOT_MENUS].map((selector) =>
    insideTest(selector, query),
  );
  const found = [];
  for (const el of selectDeep(document, `${ENTRIES},li,div,span`, query)) {
    if (found.length >= MAX_ENTRIES) break;
    const url = addressOf(el);
    const inMenu = inMenus(el);
    const wanted = url
      ? inMenu || isVisible(el)
      : (inNavigation(el) || (inBanner(el) && matchesCss(el, OPENERS))) && isWorthAClick(el);
    if (!wanted || inOtherList(el)) continue;
    found.push({
      label: entryLabel(el),
      groups: entryGroups(el),
      url,
      inMenu,
      acts: sendsSomething(el),
      steps: url ? [] : suggestWith(el, query),
    });
  }
  return found;
}

/**
 * Locators for the fields and the button of a sign-in form, or of its first step, which asks for the user alone.
 * @param {Query} query
 */
export function signInForm(query) {
  const inputs = selectDeep(document, 'input', query)
    .filter((el) => el instanceof HTMLInputElement)
    .filter((el) => isVisible(el) && !el.disabled && !el.readOnly);
  /** @param {HTMLInputElement} input */
  const fellows = (input) => inputs.filter((other) => other.form === input.form);
  /** @param {HTMLInputElement} input */
  const takesUser = (input) => /^(text|email|tel)$/.test(input.type);
  /** @param {HTMLInputElement} input */
  const saysUser = (input) =>
    /user|login|e-?mail|account|identifier/i.test(
      [input.type, input.name, input.id, input.autocomplete, input.placeholder, labelText(input)].join(' '),
    );
  const passwords = inputs.filter(
    (input) => input.type === 'password' && fellows(input).filter(holdsPassword).length === 1,
  );
  const password = passwords.find((input) => input.autocomplete !== 'new-password') ?? passwords[0];
  const saysSignIn = /(sign|log)[ _-]?(in|on)\b/i.test(
    `${trueProperty(document, 'title')} ${location.pathname} ${selectAll(document, 'h1,h2').map(captionText).join(' ')}`,
  );
  const candidates = password
    ? fellows(password)
        .filter((input) => takesUser(input) && inputs.indexOf(input) < inputs.indexOf(password))
        .reverse()
    : inputs.filter(
        (input) =>
          takesUser(input) &&
          saysUser(input) &&
          fellows(input).filter(takesUser).length === 1 &&
          (saysSignIn || input.autocomplete.includes('username')),
      );
  const user = candidates.find(saysUser) ?? candidates[0];
  const field = password ?? user;
  if (!field) return null;
  const after = selectDeep(
    field.form ?? document,
    'button,input[type=submit],input[type=image],input[type=button],[role=button i]',
    query,
  ).filter((el) => isVisible(el) && field.compareDocumentPosition(el) & Node.DOCUMENT_POSITION_FOLLOWING);
  const submit =
    after.find((el) => /^((sign|log) ?(in|on)|continue|next|submit)$/i.test(nameWithoutValues(el, 'button'))) ??
    after.find((el) => matchesCss(el, '[type=submit],form button:not([type])'));
  // A form that signs up, or that asks for the password before a change, has the same fields.
  if (submit && /sign ?up|regist|create|delete|remove|save|change|subscribe/i.test(nameWithoutValues(submit, 'button')))
    return null;
  const [userSteps, passwordSteps, submitSteps] = [user, password, submit].map((el) =>
    el ? suggestWith(el, query) : [],
  );
  return { user: userSteps, password: passwordSteps, submit: submitSteps };
}

/** A locator for the link or button that leads to the sign-in form, or null. @param {Query} query */
export function signInLink(query) {
  const link = selectDeep(document, ENTRIES, query).find(
    (el) =>
      isVisible(el) &&
      !sendsSomething(el) &&
      (/^((sign|log)[ -]?(in|on)|anmelden|se connecter|connexion|iniciar sesi[oó]n|entrar)$/i.test(entryLabel(el)) ||
        /\/(sign|log)[_-]?in\/?(\?|$)/i.test(addressOf(el))),
  );
  return link ? suggestWith(link, query) : null;
}

/** The title and headings of the page, and the words that it shows outside its menus. @param {Query} query */
export function pageGist(query) {
  const menus = new Set(selectDeep(document, MENUS, query));
  const words = new Set();
  let headings = trueProperty(document, 'title');
  /** @type {Node[]} */
  const pending = [trueProperty(document, 'documentElement')];
  for (let node; words.size < 2000 && (node = pending.pop());) {
    if (node instanceof Text) for (const word of node.data.match(/\p{L}+/gu) ?? []) words.add(word);
    if (!(node instanceof Element) || menus.has(node) || getComputedStyle(node).display === 'none') continue;
    if (roleOf(node) === 'heading') headings += `\n${squash(captionText(node))}`;
    if (node instanceof HTMLIFrameElement) headings += `\n${node.src}`;
    for (const child of childrenOf(node).reverse()) pending.push(child);
  }
  return { headings, words: [...words] };
}

/**
 * The page's forms with their fields and buttons, and last the fields that are in no form. Of those that a table repeats
 * in every row, the first stands for all.
 * @param {Query} query
 */
export function formsWithFields(query) {
  const root = trueProperty(document, 'documentElement');
  const controls = controlsUnder(root, query).filter((el) => isVisible(el) || labelsOf(el).some(isVisible));
  const inMenus = insideTest(MENUS, query);
  const loose = controls.filter((el) => !formOf(el) && (isEntry(el) || checkedOf(el) !== undefined));
  const groups = [...formsUnder(root, controls, query), /** @type {const} */ ([null, loose])].filter(
    ([, members]) => members.length,
  );
  return groups.map(([form, members]) => {
    /** @type {Map<unknown, Element[]>} */
    const alike = new Map();
    for (const el of members) {
      const inRow = closestOf(el, 'tbody > tr,[role=row i]');
      const kind = inRow
        ? [
            tagOf(el),
            attr(el, 'type'),
            attr(el, 'name')?.replace(/\d+/g, '') ??
              (isEntry(el) ? labelText(el) : (attr(el, 'class') ?? entryLabel(el))),
          ].join()
        : el;
      if (!alike.get(kind)?.push(el)) alike.set(kind, [el]);
    }
    const fields = [...alike.values()].slice(0, MAX_FORM_FIELDS).map(([el, ...others]) => ({
      ...describeControl(el),
      shownName: listed(
        nameWithoutValues(el, roleOf(el)) ||
          labelText(el) ||
          controlName(el, roleOf(el)) ||
          iconName(el) ||
          attr(el, 'name'),
      ),
      required: matchesCss(el, '[required],[aria-required=true i]'),
      options:
        el instanceof HTMLSelectElement
          ? [...el.options].slice(0, MAX_LISTED_OPTIONS).map((option) => listed(option.label) ?? '')
          : [],
      optionCount: el instanceof HTMLSelectElement ? el.length : 0,
      repeats: others.length,
      steps: suggestWith(el, query),
    }));
    return {
      ...(form && describeForm(form)),
      loose: !form,
      chrome: members.every(inMenus),
      fields,
      fieldCount: alike.size,
    };
  });
}

/** From now on this document submits no form and goes to no other origin, whatever a click sets off. */
export function holdStill() {
  addEventListener('submit', (event) => event.preventDefault(), true);
  // `form.submit()` and assignments to `location` fire no other event.
  Reflect.get(window, 'navigation')?.addEventListener(
    'navigate',
    (/** @type {Event & {formData: unknown, destination: {url: string}}} */ event) => {
      if (event.formData || new URL(event.destination.url).origin !== location.origin) event.preventDefault();
    },
  );
}
