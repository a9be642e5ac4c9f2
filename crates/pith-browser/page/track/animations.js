// The animations that run in a document. It lists none of those in its shadow trees, so each of them is asked too.

/** @type {Set<WeakRef<ShadowRoot>>} */
const shadowTrees = new Set();

/** @param {ShadowRoot} tree */
export function watchAnimationsIn(tree) {
  shadowTrees.add(new WeakRef(tree));
}

/** What is being animated, in the document and in the shadow trees that a capture has met. @returns {KeyframeEffect[]} */
export function runningAnimations() {
  const animations = Document.prototype.getAnimations.call(document);
  for (const reference of shadowTrees) {
    const tree = reference.deref();
    if (!tree) shadowTrees.delete(reference);
    else if (tree.isConnected) animations.push(...tree.getAnimations());
  }
  return animations.flatMap(({ playState, effect }) =>
    playState === 'running' && effect instanceof KeyframeEffect ? effect : [],
  );
}
