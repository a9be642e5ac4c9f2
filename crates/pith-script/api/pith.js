// The global `pith`: our own tools with their short targets, and rows and files as data.

import { host } from './host.js';
import { Locator, queryOf } from './locator.js';
import { explainMissing } from './missing.js';
import { action } from './operation.js';
import { tabWithId } from './tab.js';
import { needText } from './values.js';

/** @import { Tab } from './tab.js' */

/** Each tool by its name here, with the arguments that may be given in order before an object with the others. */
const TOOLS = {
  navigate: ['navigate', 'url'],
  back: ['navigate_back'],
  hover: ['hover', 'target'],
  type: ['type', 'target', 'text'],
  fill: ['type', 'target', 'text'],
  select: ['select_option', 'target', 'values'],
  press: ['press_key', 'key'],
  scroll: ['scroll', 'target'],
  drag: ['drag', 'startTarget', 'endTarget'],
  upload: ['file_upload', 'target', 'paths'],
  dialog: ['handle_dialog', 'accept', 'promptText'],
  wait: ['wait_for', 'text'],
  handover: ['handover', 'reason'],
  find: ['find', 'text'],
  read: ['read', 'target'],
  snapshot: ['snapshot', 'target'],
  inspect: ['inspect', 'target'],
  screenshot: ['take_screenshot', 'target'],
  console: ['console_messages'],
  requests: ['network_requests', 'filter'],
};

/**
 * A pattern stands for the element with such a text, and a locator for its selector.
 * @param {unknown} given
 * @returns {unknown}
 */
function targetOf(given) {
  if (given instanceof Locator) {
    const { root, selector } = queryOf(given);
    if (root && selector)
      throw new TypeError("a locator within a ref is no target here; use the locator's own methods");
    return root ?? selector;
  }
  return given instanceof RegExp ? `text=/${given.source}/${given.flags.replace(/[^ims]/g, '')}` : given;
}

/**
 * @param {string[]} names
 * @param {unknown[]} given
 * @param {string | null} corrected A target that the client gave on resuming.
 * @returns {Record<string, unknown>}
 */
function argumentsOf(names, given, corrected) {
  /** @type {Record<string, unknown>} */
  const named = {};
  for (const [index, value] of given.entries()) {
    if (value?.constructor === Object) Object.assign(named, value);
    else if (value instanceof RegExp && names[index] === 'text') named.regex = value;
    else named[names[index]] = targetOf(value);
  }
  if ('target' in named) named.target = targetOf(named.target);
  return corrected === null ? named : { ...named, [names[0] ?? 'target']: corrected };
}

export class Pith {
  #first;

  static {
    for (const [method, [tool, ...names]] of Object.entries(TOOLS)) {
      /** @this {Pith} @param {unknown[]} given */
      const callTool = function (...given) {
        return this.#send(method, (target) => ({ tool: { name: tool, arguments: argumentsOf(names, given, target) } }));
      };
      Reflect.set(this.prototype, method, callTool);
    }
  }

  /** @param {Tab} first */
  constructor(first) {
    this.#first = first;
  }

  /** As the tools do, these work the current tab. @param {string} method @param {(target: string | null) => object} request */
  #send(method, request) {
    const tab = () => (host.state.current ? tabWithId(host.state.current) : this.#first);
    return action(`pith.${method}`, (target) => tab().change(request(target)));
  }

  /** Clicks each target in turn. An object among them has the options for all. @param {unknown[]} given */
  async click(...given) {
    const options = given.filter((each) => each?.constructor === Object);
    const targets = given.filter((each) => !options.includes(each));
    for (const each of targets.length ? targets : [undefined]) {
      await this.#send('click', (target) => {
        return { tool: { name: 'click', arguments: argumentsOf(['target'], [each, ...options], target) } };
      });
    }
  }

  /** Fills fields, given as an object of values by label. @param {Record<string, unknown>} values */
  async form(values) {
    for (const [label, value] of Object.entries(values)) {
      await this.#send('form', (target) => {
        const field = { target: target ?? label };
        if (Array.isArray(value)) return { tool: { name: 'select_option', arguments: { ...field, values: value } } };
        return { tool: { name: 'fill_form', arguments: { fields: [{ ...field, value }] } } };
      });
    }
  }

  /** Any tool, by its name. @param {string} name @param {object} [given] */
  tool(name, given = {}) {
    return this.#send('tool', (target) => ({ tool: { name, arguments: argumentsOf([], [given], target) } }));
  }

  /** The rows of a table or a list, as objects by column. @param {unknown[]} given @returns {Promise<object[]>} */
  rows(...given) {
    return this.#send('rows', (target) => ({ rows: argumentsOf(['target'], given, target) }));
  }

  /** The rows of a CSV file, the value of a JSON file, or the text of any other. @param {string} file */
  load(file) {
    return this.#send('load', (target) => ({ load: { file: target ?? needText(file, 'file name') } }));
  }

  /** @param {string} file @param {unknown} data */
  save(file, data) {
    return this.#send('save', (target) => ({ save: { file: target ?? needText(file, 'file name'), data } }));
  }
}

explainMissing(Pith.prototype);
