/** A program that is not understood well enough to be changed. The message is a short reason, such as `DAMAGED`. */
export class UnrecognisedProgram extends Error {
  override name = 'UnrecognisedProgram'
}

export const DAMAGED = 'it is cut short or damaged'
