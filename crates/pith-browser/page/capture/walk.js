// The state of the walk in progress, and what it passes down from an element to its content.

/** Past these a capture is marked as partial. */
export const MOST_ELEMENTS = 1000000;
export const MOST_TEXT = 32 << 20;
/** In characters: no more of a control's text is gathered to name it. */
export const LONGEST_SAID = 2000;

/** What an element's surroundings mean for it. The bits above these count the nodes around it. */
export const In = Object.freeze({
  POINTER: 1,
  CONTROL: 2,
  INVISIBLE: 4,
  PRE: 8,
  TABLE: 16,
  DELEGATED: 32,
  ANNOUNCED: 64,
  DELETION: 128,
  /** The header of a column that can be sorted. */
  SORTER: 256,
  /** Something around it listens for presses. */
  HEARD: 512,
  /** What a canvas holds to say what it draws. It has no boxes. */
  CANVAS: 1024,
  LEVEL: 2048,
});

/** The walk in progress. */
export let walk = newWalk();

function newWalk() {
  return {
    /** @type {string[]} */ out: [],
    /** Text not yet written, and the last piece of it: reading the whole would copy it each time. */ text: '',
    last: '',
    /** The last thing written flows with text. */ inline: false,
    /** The text in the control being walked, and the part of it before any inner control. */ said: '',
    lead: '',
    /** The nodes written so far in the open node. */ children: 0,
    /** Characters that a person cannot see, and that no node has yet been said to lack. */ unseen: 0,
    /** Counts the places where the text written is not the document's own. */ respelt: 0,
    /** Counts the struck texts and dots, which a control's name would lose. */ marks: 0,
    /** Counts the elements that may add more to a name than their text. */ namers: 0,
    sightChecks: 0,
    size: 0,
    controls: 0,
    fields: 0,
    floaters: 0,
    count: 0,
    watched: 0,
    blocks: 0,
    depth: 0,
    /** Elements that may hide a closed shadow root. @type {number[]} */ suspects: [],
  };
}

/** Begins a new walk. */
export function startWalk() {
  walk = newWalk();
}
