// The live view. ../viewer.rs is the other end. All that comes from the tab or the agent is set as text.

import { followKeyboard, followMouse } from './input.js';

/**
 * @typedef {{kind: string, message: string, text: string}} Dialog
 * @typedef {{id: string, address: string, isLoading: boolean, hasCrashed: boolean, wantsFile: boolean,
 *   dialog: Dialog | null}} Tab
 * @typedef {{reason: string | null, tabs: Tab[], shown: string | null}} State
 * @typedef {{tab: string, width: number, height: number}} Picture
 */

/** In characters. The server takes no message over a megabyte. */
const LONGEST_PASTE = 100_000;
/** In ms: long enough to read a sentence. */
const TROUBLE_SHOWN = 5000;
/** So many options of a list are in sight. */
const LIST_ROWS = 10;

/** @type {Record<string, [string, string]>} */
const ENDINGS = {
  done: ['Thank you', 'The agent can go on from here. You can close this tab.'],
  gaveUp: ['Handed back', 'The agent will hear that you could not do it. You can close this tab.'],
  takenBack: ['The agent has gone on', 'It has taken the tab back, so this view has ended.'],
  closed: ['The browser is closed', 'There is nothing more to see. You can close this tab.'],
  lost: ['The connection is lost', 'Load this page again. If that fails, the view has ended.'],
};
/** @type {Record<string, string>} */
const TROUBLES = {
  stuck: 'The page does not answer.',
  blocked: 'A prompt of the browser itself holds the page, and cannot be shown here.',
  unreadable: 'That input was not understood. Load this page again.',
  tooLong: `Nothing was pasted: the text is over ${LONGEST_PASTE.toLocaleString('en')} characters.`,
};

/** @param {string} id */
const part = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
const screen = /** @type {HTMLImageElement} */ (part('screen'));
const keys = /** @type {HTMLTextAreaElement} */ (part('keys'));
const list = /** @type {HTMLSelectElement} */ (part('list'));
const answer = /** @type {HTMLInputElement} */ (part('dialog-text'));

/** @type {State} */
let state = { reason: null, tabs: [], shown: null };
/** The one that the person sees. @type {Picture} */
let picture = { tab: '', width: 1280, height: 720 };
let shownDialog = '';
let trouble = '';
let troubleTimer = 0;

const socket = new WebSocket(`ws://${location.host}/${location.pathname.split('/')[1]}/socket`);

/** @param {object} message */
function send(message) {
  if (socket.readyState === WebSocket.OPEN) socket.send(JSON.stringify(message));
}

/** @param {import('./input.js').Deed} deed */
function perform(deed, tab = picture.tab || state.shown) {
  if (String(deed.text).length > LONGEST_PASTE) showTrouble('tooLong');
  else if (tab) send({ type: 'input', tab, deed });
}

const shownTab = () => state.tabs.find((tab) => tab.id === state.shown);
const takeKeyboard = () => keys.focus({ preventScroll: true });

/** Gives the picture the room that the rest leaves. */
function fit() {
  const around = part('main').getBoundingClientRect().bottom + scrollY - part('stage').offsetHeight;
  const { style } = document.documentElement;
  style.setProperty('--around', `${Math.ceil(around) + 1}px`);
  style.setProperty('--width', String(picture.width));
  style.setProperty('--height', String(picture.height));
}

/** @param {Picture & {jpeg: string}} next */
function showPicture({ jpeg, ...next }) {
  screen.onload = screen.onerror = () => {
    const isResized = next.width !== picture.width || next.height !== picture.height;
    picture = next;
    if (isResized) fit();
    // No more pictures are sent while nobody can see them.
    if (document.hidden) document.addEventListener('visibilitychange', () => send({ type: 'drawn' }), { once: true });
    else send({ type: 'drawn' });
  };
  screen.src = `data:image/jpeg;base64,${jpeg}`;
}

/** The host stands out, since it says who gets what is typed. @param {Tab} tab */
function buttonFor({ id, address }) {
  const [, scheme = '', host = '', path = address] = address.match(/^(https?:\/\/)(?:[^/]*@)?([^/]+)(.*)/) ?? [];
  const [button, name] = [document.createElement('button'), document.createElement('b')];
  name.textContent = host;
  button.append(scheme, name, host || path ? path : 'about:blank');
  button.title = button.textContent ?? '';
  button.ariaCurrent = String(id === state.shown);
  button.onclick = () => {
    send({ type: 'show', tab: id });
    takeKeyboard();
  };
  return button;
}

/** @param {State} next */
function showState(next) {
  const isNewHandover = next.reason !== null && state.reason === null;
  if (next.shown !== state.shown) list.hidden = true;
  state = next;
  const isHandover = state.reason !== null;
  document.title = isHandover ? 'pith: your turn' : 'pith: live view';
  part('role').textContent = isHandover ? 'The agent needs you. Press Done when you have finished.' : 'Live view';
  part('reason').textContent = state.reason ?? 'You are watching the agent’s tab. Click it to step in.';
  part('endings').hidden = !isHandover;
  part('tabs').replaceChildren(...state.tabs.map(buttonFor));
  if (isNewHandover) takeKeyboard();
  showDialog(shownTab()?.dialog ?? null);
  showNote();
  fit();
}

/** @param {Dialog | null} dialog */
function showDialog(dialog) {
  const identity = dialog ? JSON.stringify([state.shown, dialog]) : '';
  if (identity === shownDialog) return;
  shownDialog = identity;
  const hadKeyboard = state.reason !== null || part('stage').contains(document.activeElement);
  part('veil').hidden = !dialog;
  if (dialog) {
    const isLeaving = dialog.kind === 'beforeunload';
    part('dialog-title').textContent = isLeaving ? 'Leave this page?' : 'The page says';
    part('dialog-message').textContent = isLeaving ? 'Changes may be lost.' : dialog.message;
    part('dismiss').hidden = dialog.kind === 'alert';
    answer.hidden = dialog.kind !== 'prompt';
    answer.value = dialog.text;
  }
  if (hadKeyboard) (!dialog ? keys : answer.hidden ? part('accept') : answer).focus({ preventScroll: true });
}

/** @param {boolean} accept */
function answerDialog(accept) {
  perform({ kind: 'answer', accept, text: answer.hidden ? null : answer.value }, state.shown);
}

function noteOnTab() {
  const tab = shownTab();
  if (!tab) return 'No tab is open.';
  if (tab.hasCrashed) return 'The page has crashed.';
  if (tab.wantsFile) return 'The page asks for a file. Only the agent can give it one.';
  return tab.isLoading ? 'Loading…' : '';
}

function showNote() {
  part('note').textContent = trouble || noteOnTab();
}

/** @param {string} why */
function showTrouble(why) {
  trouble = TROUBLES[why];
  showNote();
  clearTimeout(troubleTimer);
  troubleTimer = window.setTimeout(() => {
    trouble = '';
    showNote();
  }, TROUBLE_SHOWN);
}

/** Draws a `<select>`'s list where the person pressed. @param {{options: [string, boolean][], selected: number}} given */
function showList({ options, selected }) {
  list.replaceChildren(
    ...options.map(([text, isEnabled]) => Object.assign(new Option(text), { disabled: !isEnabled })),
  );
  list.size = Math.max(2, Math.min(options.length, LIST_ROWS));
  list.hidden = false;
  list.selectedIndex = selected;
  const stage = part('stage');
  list.style.left = `${Math.max(0, Math.min(keys.offsetLeft, stage.offsetWidth - list.offsetWidth))}px`;
  list.style.top = `${Math.max(0, Math.min(keys.offsetTop, stage.offsetHeight - list.offsetHeight))}px`;
  list.focus({ preventScroll: true });
}

function pick() {
  if (list.selectedIndex >= 0) perform({ kind: 'pick', index: list.selectedIndex });
  takeKeyboard();
}

/** @param {string} why */
function showEnd(why) {
  if (!part('end').hidden) return;
  [part('end-title').textContent, part('end-words').textContent] = ENDINGS[why];
  part('header').hidden = part('main').hidden = true;
  part('end').hidden = false;
  screen.removeAttribute('src');
  document.title = 'pith: ended';
}

socket.onmessage = ({ data }) => {
  const message = JSON.parse(data);
  if (message.type === 'picture') showPicture(message);
  else if (message.type === 'state') showState(message);
  else if (message.type === 'list') showList(message.list);
  else if (message.type === 'trouble') showTrouble(message.why);
  else if (message.type === 'ended') showEnd(message.why);
};
socket.onclose = () => showEnd('lost');

followKeyboard(keys, perform, () => part(state.reason === null ? 'back' : 'done').focus());
followMouse(screen, perform, {
  size: () => ({ x: picture.width, y: picture.height }),
  // Someone who only watches must not move the agent's pointer.
  hovers: () => list.hidden && (state.reason !== null || document.activeElement === keys),
  pressed({ offsetX, offsetY }) {
    // An input method shows its candidates where the field with the keyboard is.
    Object.assign(keys.style, {
      left: `${offsetX}px`,
      top: `${Math.min(offsetY, screen.height - keys.offsetHeight)}px`,
    });
    takeKeyboard();
  },
});

part('done').onclick = () => send({ type: 'done' });
part('give-up').onclick = () => send({ type: 'giveUp' });
part('back').onclick = () => perform({ kind: 'back' });
part('dismiss').onclick = () => answerDialog(false);
part('dialog').onsubmit = (event) => {
  event.preventDefault();
  answerDialog(true);
};
part('dialog').onkeydown = ({ key }) => {
  if (key === 'Escape') answerDialog(false);
};
list.onclick = ({ target }) => {
  if (target instanceof HTMLOptionElement && !target.disabled) pick();
};
list.onkeydown = (event) => {
  if (event.key !== 'Enter' && event.key !== 'Escape') return;
  event.preventDefault();
  if (event.key === 'Enter') pick();
  else takeKeyboard();
};
list.onblur = () => (list.hidden = true);
addEventListener('resize', fit);
