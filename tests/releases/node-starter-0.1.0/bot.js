// A bot for plant. `showring rules plant` describes its actions and its view.

/**
 * Chooses one of the legal actions. It may be async.
 * @param {{seat: number, view: object, legalActions: string[], timeLeftMs: number}} turn
 */
export function act({ legalActions }) {
  return legalActions[Math.floor(Math.random() * legalActions.length)];
}
