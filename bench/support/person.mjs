// A person at the live view, in a browser of their own.

/** The address of a live view in a reply. @param {{text: string}} reply */
export function addressIn({ text }) {
  const address = text.match(/http:\/\/127\.0\.0\.1:\d+\/[0-9a-f]{32}/)?.[0];
  if (!address) throw new Error(`the reply has no live view: ${text}`);
  return address;
}

/**
 * Opens a view, and waits for its first picture.
 * @param {import('playwright-core').Browser} browser
 * @param {string} address
 */
export async function openView(browser, address) {
  const page = await browser.newPage({ viewport: { width: 1100, height: 760 }, permissions: ['clipboard-read', 'clipboard-write'] });
  await page.goto(address);
  const screen = page.locator('#screen[src]');
  await screen.waitFor();
  await screen.evaluate((/** @type {HTMLImageElement} */ image) => image.decode().catch(() => {}));

  /** Where a point of the agent's tab is in the view. @param {number} x @param {number} y @returns {Promise<[number, number]>} */
  const placeOf = (x, y) => screen.evaluate((image, [x, y]) => {
    const box = image.getBoundingClientRect();
    const scale = box.width / Number(getComputedStyle(image).getPropertyValue('--width'));
    return [box.x + x * scale, box.y + y * scale];
  }, [x, y]);

  /** Waits until the picture's last corner has a colour, and gives the view's clock then. @param {number[]} colour */
  const sees = (colour) => screen.evaluate((/** @type {HTMLImageElement} */ image, colour) => new Promise((resolve, reject) => {
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true }));
    function look() {
      if (!image.complete) return;
      pen.drawImage(image, image.naturalWidth - 30, image.naturalHeight - 30, 1, 1, 0, 0, 1, 1);
      const seen = pen.getImageData(0, 0, 1, 1).data;
      if (colour.some((part, index) => Math.abs(part - seen[index]) > 8)) return;
      image.removeEventListener('load', look);
      resolve(performance.now());
    }
    image.addEventListener('load', look);
    setTimeout(() => reject(new Error(`the picture never had the colour ${colour}`)), 30_000);
    look();
  }), colour);

  return {
    page,
    placeOf,
    sees,
    /** @param {number} x @param {number} y */
    click: async (x, y) => page.mouse.click(...(await placeOf(x, y))),
    /** @param {string} name */
    press: (name) => page.getByRole('button', { name, exact: true }).click(),
  };
}
