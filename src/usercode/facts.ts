// What the parse shows of one function, or of one file.

import type { AnyNode } from "acorn";
import { deadAssignmentIn } from "./parameters.ts";
import { bare, COMPUTED, isFunction, keyOf, SEARCHES, Syntax, WHOLE, wordSet } from "./syntax.ts";

/** An array with more numbers than this is a table. */
const MAX_LISTED = 4;

/** What can be done with a Set without seeing its order. */
const MEMBERSHIP = wordSet("has add delete size clear");

export class Facts {
  /** The names that it does not declare, with the members that it takes from each. */
  readonly outer = new Map<string, Set<string>>();
  /** Those of them that it assigns to. */
  readonly assigned = new Set<string>();
  /** Those of them whose objects it edits in place. */
  readonly edited = new Set<string>();
  /** The members that it reads from `this`. */
  readonly ofThis = new Set<string>();
  /** Its strings, and the members that it names on any object. `COMPUTED` stands for a call such as `a[b]()`. */
  readonly words = new Set<string>();
  /** The fields that it names, and whose values it may use other than by `MEMBERSHIP`. */
  readonly exposed = new Set<string>();
  /** The keys of each object that it writes out, in order. `WHOLE` stands for a spread. */
  readonly records: string[][] = [];
  readonly numbers: number[] = [];
  readonly numbersInTables: number[] = [];
  hasForIn = false;
  /** Whether an object that it writes out has a getter, a prototype or a `toJSON`. */
  hasGetter = false;
  /** Whether it may compare objects by identity, and whether it may do so where instrumenting cannot tell. */
  compares = false;
  comparesUnseen = false;
  /** No platform shows the `this` of an arrow function, or the private fields of code that we did not compile. */
  hasOuterThis = false;
  writesOuterThis = false;
  writesPrivateField = false;
  readonly deadAssignment: ReturnType<typeof deadAssignmentIn>;

  constructor(private readonly syntax: Syntax) {
    for (const reference of syntax.scopes.globalScope?.through ?? []) {
      const node = reference.identifier as AnyNode & { name: string };
      if (this.isCoverageCounter(node)) continue;
      const uses = this.forgetsOrder(node) ? [] : syntax.usesAt(node);
      this.outer.set(node.name, new Set([...(this.outer.get(node.name) ?? []), ...uses]));
      if (reference.isWrite()) this.assigned.add(node.name);
      else if (syntax.isWritten(node)) this.edited.add(node.name);
    }
    for (const node of syntax.nodes) this.note(node);
    for (const node of syntax.nodes) this.noteExposed(node);
    this.deadAssignment = deadAssignmentIn(syntax);
  }

  private note(node: AnyNode): void {
    const { syntax, words } = this;
    this.compares ||= syntax.comparedBy(node) !== undefined;
    if (node.type === "ThisExpression") this.noteThis(node);
    else if (node.type === "MemberExpression") this.noteMember(node);
    else if (node.type === "ObjectPattern")
      for (const field of node.properties) words.add(keyOf(field) ?? "");
    else if (node.type === "ObjectExpression")
      this.records.push(node.properties.map((field) => keyOf(field) ?? WHOLE));
    else if (node.type === "ImportDeclaration") this.outer.set(`"${node.source.value}"`, new Set([WHOLE]));
    else if (node.type === "ForInStatement") this.hasForIn = true;
    else if (node.type === "TemplateElement") words.add(node.value.raw);
    else if (node.type === "Literal" && typeof node.value === "string") words.add(node.value);
    else if (node.type === "Property") {
      this.hasGetter ||= node.kind !== "init" || ["__proto__", "toJSON"].includes(keyOf(node) ?? "");
    }
    const number = numberAt(node);
    if (number === undefined) return;
    const [list] = syntax.around(node).filter(({ type }) => type !== "UnaryExpression");
    const isInTable = list.type === "ArrayExpression" && list.elements.length > MAX_LISTED;
    (isInTable ? this.numbersInTables : this.numbers).push(number);
  }

  private noteExposed(node: AnyNode): void {
    const { syntax, exposed } = this;
    if (node.type === "MemberExpression") {
      if (!this.isBlindUse(node)) exposed.add(keyOf(node) ?? COMPUTED);
    } else if (node.type === "ObjectPattern") {
      for (const field of node.properties) {
        if (field.type !== "Property") continue;
        const uses = syntax.variableAt(field.value)?.references.filter((use) => use.isRead());
        if (!uses?.every((use) => this.isBlindUse(use.identifier as AnyNode)))
          exposed.add(keyOf(field) ?? COMPUTED);
      }
    }
  }

  /** `add` returns the set, so its result must go unused. */
  private isBlindUse(node: AnyNode): boolean {
    const { syntax } = this;
    const [parent, member] = [syntax.parentOf(node), syntax.memberOn(node)];
    const isDropped = (each: AnyNode | undefined) =>
      each !== undefined && syntax.parentOf(each).type === "ExpressionStatement";
    if (parent.type === "AssignmentExpression") return parent.left === node && parent.operator === "=";
    return keyOf(member) === "add" ? isDropped(syntax.callOf(member)) : MEMBERSHIP.has(keyOf(member));
  }

  private noteMember(node: AnyNode): void {
    const { syntax } = this;
    const [key, call] = [keyOf(node), syntax.callOf(node)];
    if (key !== undefined || call) this.words.add(key ?? COMPUTED);
    // As in `list.filter(set.has, set)`, or `set.add(...items)`.
    const isPassedOn = call ? call.arguments[0]?.type === "SpreadElement" : this.isPassedOn(node);
    this.comparesUnseen ||= SEARCHES.has(key) && isPassedOn;
    if (key?.[0] === "#" && this.syntax.isWritten(node))
      this.writesPrivateField ||= !syntax.around(node).some((each) => keyOf(each) === "constructor");
  }

  private isPassedOn(member: AnyNode): boolean {
    const isBound = ["bind", "call", "apply"].includes(keyOf(this.syntax.memberOn(member)) ?? "");
    const call = this.syntax.parentOf(member);
    return (
      isBound ||
      (call.type === "CallExpression" && call.arguments.length === 2 && call.arguments[0] === member)
    );
  }

  private noteThis(node: AnyNode): void {
    const { syntax } = this;
    const owner = syntax.around(node).find((each) => hasOwnThis(each));
    this.hasOuterThis ||= owner === undefined;
    this.writesOuterThis ||= owner === undefined && this.syntax.isWritten(node);
    // A method that only calls itself is not used.
    const method = owner && keyOf(syntax.parentOf(owner));
    for (const use of syntax.usesAt(node)) if (use !== method) this.ofThis.add(use);
  }

  /** `Object.keys(x).length`, `Object.values(x).includes(y)` and `Object.keys(x).sort()` are the same in any order. */
  private forgetsOrder(node: AnyNode & { name: string }): boolean {
    const { syntax } = this;
    const lister = node.name === "Object" ? syntax.memberOn(node) : undefined;
    const list = ["keys", "values", "entries"].includes(keyOf(lister) ?? "") && syntax.callOf(lister);
    const use = list ? syntax.memberOn(list) : undefined;
    const [key, count] = [keyOf(use), syntax.callOf(use)?.arguments.length];
    if (key === "sort" || key === "toSorted") return keyOf(lister) === "keys" && count === 0;
    return key === "length" || (key === "includes" && count === 1);
  }

  /** Istanbul puts `cov_1a2b().s[0]++` before each statement. Nothing reads the counts while a test runs. */
  private isCoverageCounter(node: AnyNode & { name: string }): boolean {
    const call = node.name.startsWith("cov_") && this.syntax.callOf(node);
    return Boolean(call && this.syntax.isWritten(call));
  }
}

const known = new WeakMap<Syntax, Facts>();

/** Nothing if the source cannot be parsed. */
export function factsOf(source: string): Facts | undefined {
  const syntax = Syntax.ofFunction(source);
  if (syntax && !known.has(syntax)) known.set(syntax, new Facts(syntax));
  return syntax && known.get(syntax);
}

function hasOwnThis(node: AnyNode): boolean {
  return node.type === "ClassBody" || (isFunction(node) && node.type !== "ArrowFunctionExpression");
}

/** `2 ** 16` and `1 << 16` count as 65536. */
function numberAt(node: AnyNode): number | undefined {
  if (node.type === "Literal") return typeof node.value === "number" ? node.value : undefined;
  if (node.type !== "BinaryExpression" || !["**", "<<"].includes(node.operator)) return undefined;
  const [left, right] = [numberAt(bare(node.left)), numberAt(bare(node.right))];
  if (left === undefined || right === undefined) return undefined;
  return node.operator === "**" ? left ** right : left * 2 ** right;
}
