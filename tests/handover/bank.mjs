// Pages for a person to work. Each has a ground of its own, by which a picture of it is known.

export const GROUNDS = { signIn: [236, 242, 252], code: [253, 244, 222], home: [226, 246, 230], popup: [244, 228, 250], end: [40, 40, 40] };

/** Every control is 240 by 40 pixels, and the nth has its middle at `row(n)`. */
export const row = (n) => [220, 140 + n * 60];

function page(ground, title, controls, script = '') {
  const placed = controls.map((control, n) => `<div style="position:absolute;left:100px;top:${120 + n * 60}px">${control}</div>`);
  return `<!doctype html><title>${title}</title><style>
    body { margin: 40px 100px; font: 16px sans-serif; background: rgb(${ground}) }
    input, button, select, iframe { box-sizing: border-box; width: 240px; height: 40px; font: inherit }
    iframe { border: 0 } [maxlength="1"] { width: 40px }
  </style><h1>${title}</h1>${placed.join('')}<script>${script}</script>`;
}

const CODE_SCRIPT = `
  const boxes = [...document.querySelectorAll('input')];
  function check() {
    if (boxes.map((box) => box.value).join('') === '492817') location = '/home';
  }
  boxes.forEach((box, at) => box.oninput = () => (boxes[at + 1]?.focus(), check()));
  addEventListener('paste', (event) => {
    event.preventDefault();
    [...event.clipboardData.getData('text')].forEach((digit, at) => boxes[at].value = digit);
    check();
  });`;

export const pages = {
  '/': page(GROUNDS.signIn, 'Harbour Bank', [
    '<input id=user aria-label=Name placeholder=Name>',
    '<input id=password type=password aria-label=Password placeholder=Password>',
    `<button onclick="password.type = 'text'">Show the password</button>`,
  ], `onkeydown = ({ key }) => {
    if (key !== 'Enter') return;
    sessionStorage.sent = user.value + ' with ' + password.value;
    fetch('/session?' + new URLSearchParams({ user: user.value, password: password.value })).then(() => location = '/code');
  }`),
  '/session': '',
  '/code': page(GROUNDS.code, 'Enter the code from your phone', ['<input maxlength=1 aria-label=Digit>'.repeat(6)], CODE_SCRIPT),
  '/home': page(GROUNDS.home, 'Your accounts', ['<p id=who>'], `who.textContent = 'Signed in as ' + sessionStorage.sent`),

  '/desk': page(GROUNDS.signIn, 'Desk', [
    '<input aria-label=Words>',
    `<select aria-label=Method onchange="out.append('by ' + this.value + '. ')"><option>App<option disabled>Post<option>&lt;b>SMS</select>`,
    `<button onmousemove="if (event.buttons) out.append('held. ')" onmousedown="out.append('named ' + prompt('<img src=x>Who?', 'nobody') + '. ')">Ask</button>`,
    `<button onclick="window.open('/popup', '', 'width=500,height=400')">Connect</button>`,
    '<input type=range aria-label=Slider value=0>',
    '<p id=out>',
  ], `document.body.style.height = '3000px'; onscroll = () => document.body.style.background = 'rgb(${GROUNDS.end})'`),
  '/popup': page(GROUNDS.popup, 'Allow access?', [`<button onclick="opener.out.append('allowed. '); window.close()">Allow</button>`]),
  '/framed': page(GROUNDS.signIn, 'Shop', ['<iframe id=frame></iframe>', '<p id=out>'],
    `frame.src = 'http://localhost:' + location.port + '/pin'; onmessage = ({ data }) => (out.append('PIN ' + data), frame.remove())`),
  '/pin': `<body style="margin:0"><input type=password aria-label=PIN style="width:230px;height:34px"
    oninput="if (this.value.length === 6) parent.postMessage(this.value, '*')">`,
};
