import { UserError } from '../../common/user-error.ts'

const maxNesting = 200
const closers: Record<string, string> = { '(': ')', '[': ']', '{': '}' }
const comment = /(?:#|\/\/)[^\n]*|\/\*[\s\S]*?\*\//y
const heredocStart = /<<-?([\p{ID_Start}_][\p{ID_Continue}-]*)\r?\n/uy

/** Walks over HCL text. It finds where expressions and templates end, and never evaluates them. */
export class Scanner {
  position = 0
  private depth = 0
  private countedTo = 0
  private countedLines = 1

  constructor(
    readonly text: string,
    readonly file: string,
  ) {}

  get next(): string | undefined {
    return this.text[this.position]
  }

  /** The current line. Counting resumes where it stopped, so asking often costs nothing extra. */
  get line(): number {
    for (; this.countedTo < this.position; this.countedTo++) if (this.text[this.countedTo] === '\n') this.countedLines++
    return this.countedLines
  }

  fail(problem: string): never {
    throw new UserError(`${this.file}:${this.line}: ${problem}.`)
  }

  /** Consumes what a sticky pattern matches here. */
  take(pattern: RegExp): RegExpExecArray | null {
    pattern.lastIndex = this.position
    const match = pattern.exec(this.text)
    if (match) this.position = pattern.lastIndex
    return match
  }

  nested<Result>(read: () => Result): Result {
    if (++this.depth > maxNesting) this.fail(`nested more than ${maxNesting} levels deep`)
    const result = read()
    this.depth--
    return result
  }

  skipSpace(): void {
    while (this.take(/\s+/y) || this.takeComment());
  }

  /** Reads up to the line end, comma or closing bracket that ends an expression. */
  expression(): string {
    const start = this.position
    let end = start
    while (this.next !== undefined && !'\n,)]}'.includes(this.next)) {
      if (this.take(/[ \t\r]+/y) || this.takeComment()) continue
      this.skipTerm()
      end = this.position
    }
    return this.text.slice(start, end).trim()
  }

  quoted(): string {
    const start = this.position++
    while (this.next !== '"') {
      if (this.next === undefined || this.next === '\n') this.fail('a string is never closed')
      if (!this.take(/\\[^\n]|[^"\\$%\n]+/y)) this.skipTemplatePart()
    }
    return this.text.slice(start, ++this.position)
  }

  private takeComment(): boolean {
    if (this.take(comment)) return true
    return this.text.startsWith('/*', this.position) && this.fail('a comment is never closed')
  }

  private skipTerm(): void {
    const closer = closers[this.next ?? '']
    const heredoc = this.next === '<' ? this.take(heredocStart) : null
    if (heredoc) this.skipHeredoc(heredoc[1] ?? '')
    else if (this.take(/<</y)) this.fail('nothing may follow the marker of a heredoc, not even a space')
    else if (closer) this.skipBrackets(closer)
    else if (this.next === '"') this.quoted()
    else if (!this.take(/[\w.]+/y)) this.position++
  }

  private skipBrackets(closer: string): void {
    this.position++
    this.nested(() => {
      for (this.skipSpace(); this.next !== closer; this.skipSpace()) {
        if (this.next === undefined || ')]}'.includes(this.next)) this.fail(`expected "${closer}"`)
        this.skipTerm()
      }
    })
    this.position++
  }

  private skipTemplatePart(): void {
    if (this.take(/\$\$\{|%%\{/y)) return
    if (this.take(/[$%](?=\{)/y)) this.skipBrackets('}')
    else this.position++
  }

  private skipHeredoc(marker: string): void {
    const end = new RegExp(`[^\\S\\n]*${marker}[^\\S\\n]*(?=\\n|$)`, 'y')
    while (!this.take(end)) {
      while (this.next !== '\n') {
        if (this.next === undefined) this.fail(`the heredoc ${marker} is never closed`)
        if (!this.take(/[^$%\n]+/y)) this.skipTemplatePart()
      }
      this.position++
    }
  }
}
