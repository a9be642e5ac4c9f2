// The methods behind `browser_inspect`, and behind screenshots with refs or a comparison.

import { resetAria } from '../../dom/aria.js';
import { isVisible } from '../../dom/dom.js';
import { isWithin } from '../../dom/seen.js';
import { newQuery, selectDeep } from '../../locate/query.js';
import { register } from '../../registry.js';
import { elementOf, idOf, nearestWritten } from '../../track/records.js';
import { blankPage, brokenPictures, errorOverlays, unnamedControls } from './content.js';
import { faintOnPictures, faintTexts } from './contrast.js';
import { blockedControls, coveredAndCollidingTexts } from './cover.js';
import { textsThatDoNotFit } from './cut.js';
import { elementsMeantBy, explainElement } from './element.js';
import { Namer, selectorOf } from './findings.js';
import { sidewaysOverflow } from './overflow.js';
import { comparePictures, decode, labelPicture, pixelsOf } from './pictures.js';
import { surveyPage } from './survey.js';
import { loadTimes, trials } from './timing.js';

/** @import { Unsure } from './contrast.js' */

/** The texts of the last audit that wait for a screenshot. @type {{texts: Unsure[], namer: Namer} | null} */
let awaitingPixels = null;
/** Where things were scrolled to before other widths were tried. @type {{el: Element, left: number, top: number}[]} */
let scrolled = [];

/** @returns {Namer} */
function surveyed() {
  resetAria();
  return new Namer(surveyPage());
}

/** @param {Namer} namer */
function judge(namer) {
  const { survey } = namer;
  const { found, unsure, unjudged } = faintTexts(survey);
  const all = [
    errorOverlays(survey),
    blankPage(survey),
    sidewaysOverflow(survey),
    blockedControls(survey, namer),
    coveredAndCollidingTexts(survey),
    textsThatDoNotFit(survey),
    brokenPictures(survey),
    found.sort((a, b) => Number(a.amount) - Number(b.amount)),
    unnamedControls(),
  ];
  return { found: all.flat(), unsure, unjudged };
}

register({
  audit() {
    const namer = surveyed();
    const { found, unsure, unjudged } = judge(namer);
    awaitingPixels = unsure.length ? { texts: unsure, namer } : null;
    return { ...namer.report(found), unjudged, needsPixels: unsure.length, isPartial: namer.survey.isPartial };
  },
  /** @param {string} base64 A screenshot of the viewport. */
  async auditPixels(base64) {
    const waiting = awaitingPixels;
    awaitingPixels = null;
    return waiting?.namer.report(faintOnPictures(waiting.texts, pixelsOf(await decode(base64)))) ?? {};
  },
  auditLoading() {
    const { found, times } = loadTimes();
    return { findings: found.length ? surveyed().report(found).findings : [], times };
  },
  /** Before other widths are tried. */
  beginTrial() {
    const all = [document.documentElement, ...selectDeep(document, '*', newQuery({}))];
    const moved = all.filter((el) => el === document.scrollingElement || el.scrollTop || el.scrollLeft);
    scrolled = moved.map((el) => ({ el, left: el.scrollLeft, top: el.scrollTop }));
    trials.push({ from: performance.now(), to: Infinity });
  },
  endTrial() {
    for (const { el, left, top } of scrolled) el.scrollTo({ left, top, behavior: 'instant' });
    scrolled = [];
    for (const trial of trials) trial.to = Math.min(trial.to, performance.now());
  },
  viewportSize: () => [innerWidth, innerHeight],
  /** @param {number} id */
  explainElement(id) {
    const [el, namer] = [elementOf(id), surveyed()];
    const own = judge(namer).found.filter((finding) => finding.el && isWithin(finding.el, el));
    return { ...explainElement(el, namer), findings: namer.report(own).findings };
  },
  /** The first element that a text means, or 0, and how many there are. @param {string} text */
  findByWords(text) {
    const found = elementsMeantBy(text);
    return [found.length ? idOf(found[0]) : 0, found.length];
  },
  /** The node that an element is part of, whether the element is drawn, and its selector. @param {number} id */
  nodeAround(id) {
    const el = elementOf(id);
    return [nearestWritten(el), isVisible(el), selectorOf(el)];
  },
  labelPicture,
  /** @param {Parameters<typeof comparePictures>[0]} what */
  comparePictures: (what) => comparePictures(what, surveyed()),
  /**
   * A text that is fetched as the page itself could. Null if that fails, or passes a limit.
   * @param {{url: string, bytes: number, ms: number}} what
   */
  async fetchText({ url, bytes, ms }) {
    let received = 0;
    const counting = new TransformStream({
      transform(chunk, stream) {
        received += chunk.length;
        if (received > bytes) stream.error();
        else stream.enqueue(chunk);
      },
    });
    try {
      const { ok, body } = await fetch(url, { signal: AbortSignal.timeout(ms) });
      return ok && body ? await new Response(body.pipeThrough(counting)).text() : null;
    } catch {
      return null;
    }
  },
});
