import fc from "fast-check";
import { UserError } from "../model/base/errors.ts";
import { decodeFrozen } from "../model/value/decode.ts";
import { encode } from "../model/value/encode.ts";

/** One draw in so many favours small and extreme values, where ties and edge cases lie. */
const BIAS = 3;
/** An arbitrary may offer simpler values without end. */
const MAX_SIMPLER = 100;

const adapters = new WeakMap<fc.Arbitrary<unknown>, DrawnInputs>();

/**
 * A user's arbitrary, as a source of inputs. A run keeps only the text of an input, but fast-check can shrink a mapped
 * value only with the context that it was drawn in. So this remembers that context by the text.
 */
export class DrawnInputs extends fc.Arbitrary<unknown> {
  private readonly drawn = new Map<string, fc.Value<unknown>>();

  static of(arbitrary: fc.Arbitrary<unknown>): DrawnInputs {
    const adapter = adapters.get(arbitrary) ?? new DrawnInputs(arbitrary);
    adapters.set(arbitrary, adapter);
    return adapter;
  }

  private constructor(private readonly inner: fc.Arbitrary<unknown>) {
    super();
  }

  generate(random: fc.Random): fc.Value<unknown> {
    return this.kept(blamed(() => this.inner.generate(random, BIAS)));
  }

  canShrinkWithoutContext(_: unknown): _ is unknown {
    return true;
  }

  shrink(input: unknown): fc.Stream<fc.Value<unknown>> {
    const { inner } = this;
    const { value, context } = this.drawn.get(textOf(input)) ?? { value: input, context: undefined };
    const simpler = blamed(() => {
      // A context leaves out the values that have passed before, but those may fail now that other cuts are made.
      const isPlain: boolean = inner.canShrinkWithoutContext(value);
      if (!isPlain && context === undefined) return [];
      return [...inner.shrink(value, isPlain ? undefined : context).take(MAX_SIMPLER)];
    });
    return fc.Stream.of(...simpler.map((each) => this.kept(each)));
  }

  private kept(drawn: fc.Value<unknown>): fc.Value<unknown> {
    const text = textOf(drawn.value);
    this.drawn.set(text, drawn);
    return new fc.Value(decodeFrozen(text), undefined);
  }
}

function textOf(input: unknown): string {
  return encode(input, "an input", true);
}

function blamed<T>(call: () => T): T {
  try {
    return call();
  } catch (error) {
    throw new UserError(`the arbitrary of inputs threw ${String(error)}`);
  }
}
