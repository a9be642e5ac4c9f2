// `URL` and `URLSearchParams`, as far as scripts use them, and Playwright's ways to match an address.

/** @type {(text: string, base: string | undefined) => string | undefined} */
let parse;

/** @param {string} text @returns {string} */
const encode = (text) => encodeURIComponent(text).replaceAll('%20', '+');
/** @param {string} text @returns {string} */
const decode = (text) => decodeURIComponent(text.replaceAll('+', ' '));

class SearchParams {
  /** @type {string[][]} */
  #pairs;
  #changed;

  /** @param {string | Record<string, unknown> | string[][]} [given] @param {(search: string) => void} [changed] */
  constructor(given = '', changed) {
    this.#changed = changed;
    if (typeof given === 'string') {
      const parts = given.replace(/^\?/, '').split('&').filter(Boolean);
      this.#pairs = parts.map((part) => (/^([^=]*)=?(.*)$/s.exec(part) ?? []).slice(1).map(decode));
    } else {
      this.#pairs = (Array.isArray(given) ? given : Object.entries(given)).map((pair) => pair.map(String));
    }
  }

  /** @param {string[][]} pairs */
  #replace(pairs) {
    this.#pairs = pairs;
    this.#changed?.(pairs.length ? `?${this}` : '');
  }

  /** @param {string} name */
  getAll(name) {
    return this.#pairs.filter(([own]) => own === name).map(([, value]) => value);
  }

  /** @param {string} name */
  get(name) {
    return this.getAll(name)[0] ?? null;
  }

  /** @param {string} name */
  has(name) {
    return this.getAll(name).length > 0;
  }

  /** @param {string} name @param {unknown} value */
  append(name, value) {
    this.#replace([...this.#pairs, [name, String(value)]]);
  }

  /** @param {string} name */
  delete(name) {
    this.#replace(this.#pairs.filter(([own]) => own !== name));
  }

  /** @param {string} name @param {unknown} value */
  set(name, value) {
    const first = this.#pairs.findIndex(([own]) => own === name);
    const others = this.#pairs.filter(([own]) => own !== name);
    this.#replace(others.toSpliced(first < 0 ? others.length : first, 0, [name, String(value)]));
  }

  entries() {
    return this.#pairs.values();
  }

  [Symbol.iterator]() {
    return this.entries();
  }

  toString() {
    return this.#pairs.map((pair) => pair.map(encode).join('=')).join('&');
  }
}

export class Address {
  protocol = '';
  hostname = '';
  port = '';
  pathname = '';
  search = '';
  hash = '';

  /** @param {unknown} text @param {unknown} [base] */
  constructor(text, base) {
    const parts = parse(String(text), base === undefined ? undefined : String(base));
    if (!parts) throw new TypeError(`Invalid URL: ${text}`);
    Object.assign(this, JSON.parse(parts));
  }

  get host() {
    return this.port ? `${this.hostname}:${this.port}` : this.hostname;
  }

  get origin() {
    return this.hostname ? `${this.protocol}//${this.host}` : 'null';
  }

  get href() {
    const search = this.search && !this.search.startsWith('?') ? `?${this.search}` : this.search;
    return `${this.hostname ? this.origin : this.protocol}${this.pathname}${search}${this.hash}`;
  }

  get searchParams() {
    return new SearchParams(this.search, (search) => (this.search = search));
  }

  toString() {
    return this.href;
  }

  toJSON() {
    return this.href;
  }
}

/** @param {typeof parse} parseUrl */
export function installUrl(parseUrl) {
  parse = parseUrl;
  Object.assign(globalThis, { URL: Address, URLSearchParams: SearchParams });
}

/** @typedef {string | RegExp | ((url: Address) => boolean)} UrlPattern */

/** In a glob, `**` is anything, `*` is anything but a slash, and `{a,b}` is either. @type {Record<string, string>} */
const GLOB_SIGNS = { '**': '.*', '*': '[^/]*', '{': '(', '}': ')' };

/** @param {string} url @param {UrlPattern} pattern @returns {boolean} */
export function matchesUrl(url, pattern) {
  if (typeof pattern === 'function') return pattern(new Address(url));
  if (pattern instanceof RegExp) return url.search(pattern) >= 0;
  const source = pattern
    .replace(/\*\*|[*{}.+?^$()|[\]\\]/g, (sign) => GLOB_SIGNS[sign] ?? `\\${sign}`)
    .replace(/,(?=[^(]*[^\\]\))/g, '|');
  return new RegExp(`^${source}$`).test(url) || `${pattern}/` === url;
}
