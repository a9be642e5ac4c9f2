// An action that is decided here step by step, and for which the engine sends real input between the steps.

/** @type {AsyncGenerator<unknown, unknown, void> | null} */
let course = null;

/** Begins one, in place of any that was given up, and gives its first step. @param {NonNullable<typeof course>} steps */
export function beginCourse(steps) {
  course = steps;
  return nextStep();
}

/** What the course yields next or, at its end, returns. */
export async function nextStep() {
  const step = await course?.next();
  if (step?.done) course = null;
  return step?.value ?? null;
}
