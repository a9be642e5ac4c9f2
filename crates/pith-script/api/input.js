// `page.keyboard` and `page.mouse`.

import { explainMissing } from './missing.js';
import { action } from './operation.js';
import { needText } from './values.js';

/** @import { Tab } from './tab.js' */

export class Keyboard {
  #tab;

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /** @param {string} key */
  press(key) {
    return action('press', () => this.#tab.act({ press: needText(key, 'key') }));
  }

  /** @param {string} text @param {{delay?: number}} [options] */
  type(text, { delay = 0 } = {}) {
    const keys = () => ({ type: { text: needText(text, 'text'), delay_ms: Math.round(delay) } });
    return action('type', () => this.#tab.act({ keyboard: keys() }));
  }

  /** @param {string} text */
  insertText(text) {
    return action('insertText', () => this.#tab.act({ keyboard: { insert: needText(text, 'text') } }));
  }

  /** @param {string} key */
  down(key) {
    return action('down', () => this.#tab.act({ keyboard: { down: needText(key, 'key') } }));
  }

  /** @param {string} key */
  up(key) {
    return action('up', () => this.#tab.act({ keyboard: { up: needText(key, 'key') } }));
  }
}

/** @typedef {{button?: string, clickCount?: number, delay?: number}} ButtonOptions */

/** A move is made in at most so many steps, since the page is waited for after each. */
const MOST_STEPS = 5;

export class Mouse {
  #tab;
  #at = { x: 0, y: 0 };

  /** @param {Tab} tab */
  constructor(tab) {
    this.#tab = tab;
  }

  /** @param {string} method @param {object} mouse @returns {Promise<void>} */
  #use(method, mouse) {
    return action(method, () => this.#tab.act({ mouse }));
  }

  /** @param {number} x @param {number} y @param {{steps?: number}} [options] */
  async move(x, y, { steps = 1 } = {}) {
    const from = this.#at;
    const count = Math.min(Math.max(steps, 1), MOST_STEPS);
    this.#at = { x, y };
    for (let step = 1; step <= count; step++) {
      const share = step / count;
      await this.#use('move', { move: { x: from.x + (x - from.x) * share, y: from.y + (y - from.y) * share } });
    }
  }

  /** @param {number} x @param {number} y @param {ButtonOptions} [options] */
  click(x, y, { button = 'left', clickCount = 1, delay = 0 } = {}) {
    this.#at = { x, y };
    return this.#use('click', { click: { at: this.#at, button, count: clickCount, hold_ms: delay } });
  }

  /** @param {number} x @param {number} y @param {ButtonOptions} [options] */
  dblclick(x, y, options) {
    return this.click(x, y, { ...options, clickCount: 2 });
  }

  /** @param {ButtonOptions} [options] */
  down({ button = 'left' } = {}) {
    return this.#use('down', { down: button });
  }

  /** @param {ButtonOptions} [options] */
  up({ button = 'left' } = {}) {
    return this.#use('up', { up: button });
  }

  /** @param {number} across @param {number} down */
  wheel(across, down) {
    return this.#use('wheel', { wheel: { across, down } });
  }
}

explainMissing(Keyboard.prototype);
explainMissing(Mouse.prototype);
