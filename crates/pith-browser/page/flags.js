/** The bits of `Flags` in pith-view's tree.rs, which says what each means. A test keeps the two alike. */
const Flag = Object.freeze({
  INLINE: 1, CLICKABLE: 1 << 1, DISABLED: 1 << 2, CHECKED: 1 << 3, MIXED: 1 << 4, EXPANDED: 1 << 5, COLLAPSED: 1 << 6,
  SELECTED: 1 << 7, PRESSED: 1 << 8, REQUIRED: 1 << 9, INVALID: 1 << 10, READONLY: 1 << 11, CURRENT: 1 << 12,
  MODAL: 1 << 13, FLOATING: 1 << 14, PRE: 1 << 15, LABEL: 1 << 16, NATIVE: 1 << 17, SCROLLS: 1 << 18, VIRTUAL: 1 << 19,
  CHROME: 1 << 20, ASIDE: 1 << 21, BODY: 1 << 22, CONSENT: 1 << 23, MESSAGE: 1 << 24, ORDERED: 1 << 25, HEADER: 1 << 26,
  PARTIAL: 1 << 27, BUSY: 1 << 28, ICON: 1 << 29,
});
