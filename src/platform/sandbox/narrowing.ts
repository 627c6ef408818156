import { fieldsRead } from "../../usercode/parameters.ts";
import type { Call, Knowledge } from "../../usercode/program.ts";

// Most outputs come from one or two fields of the state, and few handlers read all that their node knows. A call is
// cut down to what the handler's source reads, so that many calls become one. The guest is given only what is left,
// so a submission that lies about its source learns nothing of another node or state.

/** The handlers that send nothing through their node. */
export const NARROWED = ["output", "msgs", "trans"];

const FACTS = "uid inDegree outDegree n diam isRoot weights input neighbours senders role".split(" ");

/** What one handler reads. */
export class Narrowing {
  private readonly ofState: readonly string[] | undefined;
  private readonly ofNode: readonly string[] | undefined;
  private readonly nodes = new WeakMap<Knowledge, Knowledge>();

  constructor(handler: string, source: string) {
    // What `trans` does not read, it still passes on.
    this.ofState = handler === "trans" ? undefined : fieldsRead(source, 0);
    const read = fieldsRead(source, handler === "output" ? 1 : 2);
    const needed = ["role", "anonymous", ...(handler === "msgs" ? ["outDegree"] : [])];
    this.ofNode = read?.every((field) => FACTS.includes(field)) ? [...read, ...needed] : undefined;
  }

  knowledge(whole: Knowledge): Knowledge {
    if (this.ofNode === undefined) return whole;
    const part = this.nodes.get(whole) ?? { uid: 0, inDegree: 0, outDegree: 0, ...only(this.ofNode, whole) };
    this.nodes.set(whole, part);
    return part;
  }

  call(whole: Call): Call {
    // A key that starts with # may be a tag, and the state then a Set or the like.
    if (this.ofState === undefined || !("state" in whole) || !/^\{"[^#]/.test(whole.state)) return whole;
    return { ...whole, state: JSON.stringify(only(this.ofState, JSON.parse(whole.state))) };
  }
}

function only(fields: readonly string[], whole: object): object {
  const part: Record<string, unknown> = {};
  for (const field of fields) if (Object.hasOwn(whole, field)) part[field] = Reflect.get(whole, field);
  return part;
}
