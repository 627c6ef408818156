import { LimitReached } from "../base/errors.ts";
import { grouped } from "../base/words.ts";
import { decodeFrozen } from "./decode.ts";
import { encode } from "./encode.ts";

const MAX_LEAVES = 16_000_000;
const MAX_INLINE = 2 ** 27;

// The two low bits of a term say what it is. Those of a leaf are odd, and those of an array or record are even.
const INLINE = 1;
const LISTED = 3;
const CONSTANTS = [false, true, null] as const;
const [FALSE, TRUE, NULL] = [INLINE, 4 + INLINE, 8 + INLINE];

/** This is returned for a value that is not a leaf, or whose term is not known without a lookup. */
export const NO_TERM = -1;

/**
 * The terms for what has no parts of its own. Small numbers, booleans and null are in the term itself. Strings are
 * listed, and so is anything rarer, such as a Set or a fraction, as its canonical text.
 */
export class Leaves {
  bytes = 0;
  private readonly texts: string[] = [];
  private readonly isString: boolean[] = [];
  private readonly strings = new Map<string, number>();
  private readonly others = new Map<string, number>();
  /** The frozen objects in the copy that was made last, which need not be encoded again. */
  private readonly handedOut = new Map<unknown, number>();

  constructor(
    private readonly keepsOrder: boolean,
    private readonly reserve: (bytes: number) => void,
  ) {}

  /** The term of a value that needs no lookup: one that is inline, or the same string as the term `like`. */
  quickly(value: unknown, like: number): number {
    if (typeof value === "number")
      return (value | 0) === value && value < MAX_INLINE && (value > 0 || Object.is(value, 0))
        ? ((value + 3) << 2) | INLINE
        : NO_TERM;
    if (typeof value === "string")
      return like > 0 && (like & 3) === LISTED && this.isString[like >> 2] && this.texts[like >> 2] === value
        ? like
        : NO_TERM;
    return value === true ? TRUE : value === false ? FALSE : value === null ? NULL : NO_TERM;
  }

  intern(value: unknown): number {
    if (typeof value === "string") return this.strings.get(value) ?? this.add(value, true);
    const known = this.quickly(value, NO_TERM);
    if (known !== NO_TERM) return known;
    const handedOut = this.handedOut.get(value);
    if (handedOut !== undefined) return handedOut;
    const text = encode(value, "state", this.keepsOrder);
    return this.others.get(text) ?? this.add(text, false);
  }

  /** Whether it is the term of a string or of an inline value. */
  isPrimitive(term: number): boolean {
    return (term & 3) === INLINE || ((term & 3) === LISTED && this.isString[term >> 2]);
  }

  value(term: number): unknown {
    const index = term >> 2;
    if ((term & 3) === INLINE) return index < CONSTANTS.length ? CONSTANTS[index] : index - CONSTANTS.length;
    if (this.isString[index]) return this.texts[index];
    const value = decodeFrozen(this.texts[index]);
    if (typeof value === "object") this.handedOut.set(value, term);
    return value;
  }

  forgetHandedOut(): void {
    if (this.handedOut.size > 0) this.handedOut.clear();
  }

  private add(text: string, isString: boolean): number {
    if (this.texts.length === MAX_LEAVES)
      throw new LimitReached(`more than ${grouped(MAX_LEAVES)} distinct values`);
    // This refuses a string that grows for ever.
    if (text.length > 1e6) encode(text, "state");
    const before = this.bytes;
    this.bytes += 80 + 2 * text.length;
    if (Math.floor(this.bytes / 1e6) > Math.floor(before / 1e6)) this.reserve(0);
    const term = ((this.texts.push(text) - 1) << 2) | LISTED;
    this.isString.push(isString);
    (isString ? this.strings : this.others).set(text, term);
    return term;
  }
}
