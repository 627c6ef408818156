// Follows a machine's whole state through users' code. Any use that is not listed here may reach any of its fields.
import type { AnyNode, Pattern } from "acorn";
import { equal } from "../model/value/equal.ts";
import type { Closures } from "./closures.ts";
import { isWritten, sourceOf } from "./parts.ts";
import { bare, isFunction, keyOf, Syntax } from "./syntax.ts";

/** A view has the state as its field `state`. */
type Held = "state" | "view";

/** Helpers that call each other would otherwise be followed for ever. */
const MAX_DEPTH = 6;

/** Whether these functions and their helpers take each field of the state by a name that the parse shows. */
export function namesEveryField(
  handlers: readonly object[],
  predicates: readonly object[],
  closures: Closures,
): boolean {
  /** `mayReturn` says whether the caller keeps to the rule with what the function returns. */
  function isSafeIn(user: unknown, place: number, held: Held, mayReturn: () => boolean, depth = 0): boolean {
    if (!isWritten(user) || closures.isSupplied(user) || depth > MAX_DEPTH) return false;
    const syntax = Syntax.ofFunction(sourceOf(user));
    const own = syntax?.outermostFunction;
    if (!syntax || !own || syntax.nodes.some((node) => "name" in node && node.name === "arguments"))
      return false;

    const binds = (pattern: Pattern, held: Held): boolean => {
      if (pattern.type === "ObjectPattern")
        return pattern.properties.every(
          (field) => field.type === "Property" && takes(field, held, () => binds(field.value, "state")),
        );
      const uses = syntax.variableAt(pattern)?.references.filter((use) => use.isRead());
      return uses?.every(({ identifier }) => isSafe(identifier as AnyNode, held)) ?? false;
    };
    const takes = (field: AnyNode, held: Held, asState: () => boolean) =>
      keyOf(field) !== undefined && (held === "state" || keyOf(field) !== "state" || asState());

    const isSafe = (node: AnyNode, held: Held): boolean => {
      const [parent, member] = [syntax.parentOf(node), syntax.memberOn(node)];
      if (member) return !syntax.callOf(member) && takes(member, held, () => isSafe(member, "state"));
      if (parent.type === "ExpressionStatement") return true;
      if (parent.type === "VariableDeclarator") return binds(parent.id, held);
      if (parent.type === "ConditionalExpression") return isSafe(parent, held);
      if (parent.type === "SpreadElement") return isSafe(syntax.parentOf(parent), held);
      if (parent.type === "ReturnStatement" || parent.type === "ArrowFunctionExpression")
        return held === "state" && syntax.around(node).find(isFunction) === own && mayReturn();
      if (parent.type !== "CallExpression" || parent.arguments.some(({ type }) => type === "SpreadElement"))
        return false;
      const callee = bare(parent.callee);
      const name = callee.type === "Identifier" && !syntax.variableAt(callee) && callee.name;
      const helper = closures.of(user).captures.find((each) => each.name === name)?.value;
      const at = parent.arguments.findIndex((each) => bare(each) === node);
      return helper === equal || isSafeIn(helper, at, held, () => isSafe(parent, "state"), depth + 1);
    };

    if (own.params.some(({ type }) => type === "RestElement")) return false;
    return place >= own.params.length || binds(own.params[place], held);
  }

  const always = () => true;
  return (
    handlers.every((each) => isSafeIn(each, 0, "state", always)) &&
    predicates.every((each) => [0, 1].every((place) => isSafeIn(each, place, "view", always)))
  );
}
