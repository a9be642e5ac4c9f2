// The file of a PDF that the browser shows in place of a page.

import { trueProperty } from '../dom/dom.js';
import { register } from '../registry.js';

/** @param {Blob} file @returns {Promise<string>} */
function toBase64(file) {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).split(',')[1] ?? '');
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(file);
  });
}

register({
  showsPdf: () => trueProperty(document, 'contentType') === 'application/pdf',
  /**
   * The viewer keeps its bytes to itself, so they are taken from the browser's cache, or else asked for again.
   * @param {{mostBytes: number}} limit
   * @returns {Promise<{base64: string} | 'tooLarge' | 'unavailable'>}
   */
  async pdfFile({ mostBytes }) {
    try {
      const response = await fetch(location.href, { cache: 'force-cache' });
      if (!response.ok || !response.body || response.headers.get('content-type')?.includes('html'))
        return 'unavailable';
      const reader = response.body.getReader();
      const chunks = [];
      let bytes = 0;
      for (let part = await reader.read(); !part.done; part = await reader.read()) {
        bytes += part.value.length;
        if (bytes > mostBytes) {
          await reader.cancel();
          return 'tooLarge';
        }
        chunks.push(part.value);
      }
      return { base64: await toBase64(new Blob(chunks)) };
    } catch {
      return 'unavailable';
    }
  },
});
