import { printable } from '../system/messages.ts'

/** Progress on standard error: one line that is rewritten on a terminal, and only the lasting lines elsewhere. */
export class Progress {
  private readonly live = process.stderr.isTTY && process.env.TERM !== 'dumb'
  private readonly said = new Set<string>()

  constructor(private readonly mask: (text: string) => string) {}

  /** What is happening just now. */
  show(text: string): void {
    const line = printable(this.mask(text)).replace(/\s+/g, ' ')
    if (this.live) process.stderr.write(`\r\x1b[K${line.slice(0, (process.stderr.columns || 80) - 1)}`)
  }

  /** The start of a step. */
  step(text: string): void {
    if (this.live) this.show(text)
    else this.say(text)
  }

  /** A line that stays. Each is said once. */
  say(text: string): void {
    if (this.said.has(text)) return
    this.said.add(text)
    this.print(text)
  }

  /** A line that stays, however often it comes. */
  print(text: string): void {
    this.show('')
    process.stderr.write(`${printable(this.mask(text))}\n`)
  }
}
