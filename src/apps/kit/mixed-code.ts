// A helper or a table goes into a kit whole. This finds one that has a part which only the code left behind asks for.
import type { AnyNode, Function as FunctionNode } from "acorn";
import type { Reference } from "eslint-scope";
import { UserError } from "../../model/base/errors.ts";
import { unmarked } from "../../usercode/marks.ts";
import { isObject, isWritten, sourceOf } from "../../usercode/parts.ts";
import { bare, isFunction, keyOf, Syntax } from "../../usercode/syntax.ts";

/** A value that is written with all its parts, under its author's name for it. */
export type Whole = { readonly name: string; readonly value: object; readonly user: string };

const nameOf = (node: AnyNode) => (node.type === "Identifier" ? node.name : keyOf(node));
const isWithin = (node: AnyNode, outer: AnyNode) => node.start >= outer.start && node.end <= outer.end;
const numbersIn = (value: unknown): unknown[] =>
  isObject(value)
    ? Object.values(value instanceof Map ? [...value] : value).flatMap(numbersIn)
    : [value].filter(Number.isFinite);

/** Looks at the assignment's whole program, since a hidden property may have taken its part while that loaded. */
export class MixedCode {
  private readonly text: string;
  private readonly syntax: Syntax;
  private readonly references: Map<unknown, Reference>;
  private readonly isGiven: (node: AnyNode) => boolean;

  constructor(code: string, given: readonly unknown[]) {
    this.text = unmarked(code);
    this.syntax = new Syntax(this.text);
    const references = this.syntax.scopes.scopes.flatMap((scope) => scope.references);
    this.references = new Map(references.map((each) => [each.identifier, each]));
    this.isGiven = this.isIn(given);
  }

  /** Refuses a helper unless the visible code asks it for every branch and formula that the secret code does. */
  refuseModes({ name, value, user }: Whole, isShared: boolean): void {
    const helper = this.nodesOf([value]).at(-1);
    if (!helper) return;
    const calls = this.mentionsOf(name).flatMap((node) => {
      const call = this.syntax.parentOf(node);
      return "callee" in call && bare(call.callee) === node && !isWithin(call, helper) ? [call] : [];
    });
    const [shown, kept] = [true, false].map((side) => calls.filter((call) => this.isGiven(call) === side));
    const formulas = this.inside(helper).flatMap((node) => {
      const made = "key" in node && node.value && this.valueOf(node.value);
      return made && (/Binary|Function/.test(made.type) || Object(made).value > 1) ? [keyOf(node)] : [];
    });
    // Where a visible property passes what it finds in a run, every branch is its own.
    const modes = [...(helper.params ?? []).keys()].filter(
      (at) =>
        this.picksBy(helper, at) &&
        (shown.length > 0 ? !shown.some((call) => this.varies(call.arguments[at])) : at > 0),
    );
    const [open, secret] = [shown, kept].map((side) =>
      side.flatMap((call) => [
        ...this.membersTaken(call).filter((key) => formulas.includes(key)),
        ...modes.flatMap((at) => this.constantsIn(call.arguments[at]).map((text) => `${at} ${text}`)),
      ]),
    );
    // One call in a factory's closure serves both sides, each with its own value of the factory's parameter.
    const isOpenEnded = isShared && open.some((each) => each.endsWith(" ?"));
    if (isOpenEnded || secret.some((each) => !open.includes(each)))
      throw new UserError(
        `${user} uses ${name}, which has a part that only the reference or a hidden property asks for. Move that part to a function of its own`,
      );
  }

  /** Refuses a table from which hidden code takes a number. `held` are the values that the hidden properties use. */
  refuseNumbers(
    { name, value, user }: Whole,
    held: ReadonlyMap<unknown, string>,
    reference: unknown[],
  ): void {
    const isReference = this.isIn(reference);
    const uses = this.mentionsOf(name)
      .filter((node) => !this.isGiven(node) && !isReference(node))
      .filter((node) => Object(this.syntax.parentOf(node)).id !== node)
      .flatMap((node) => this.syntax.usesAt(node));
    const isNamed = Object.entries(value).some(
      ([key, part]) => uses.includes(key) && numbersIn(part).length > 0,
    );
    if (isNamed || (uses.length > 0 && numbersIn(value).some((each) => held.has(each))))
      throw new UserError(
        `${user} uses ${name} as a whole, and hidden code takes a number from it. Move what is secret out of ${name}, or name the members that are not`,
      );
  }

  /** Whether an argument picks a branch or a table's row, here or in a helper that it is passed on to. */
  private picksBy(helper: FunctionNode & AnyNode, at: number, callers: AnyNode[] = []): boolean {
    const param = helper.params[at];
    if (!param || callers.includes(helper)) return false;
    const decides = (node: AnyNode): boolean => {
      const parent = this.syntax.parentOf(node);
      const { test, discriminant, left, right, object, id, callee, arguments: args } = Object(parent);
      if (node === bare(test ?? discriminant ?? parent)) return true;
      // In `k || 1` the other side is only a default.
      if (parent.type === "LogicalExpression")
        return (node === bare(left) && bare(right).type !== "Literal") || decides(parent);
      if (parent.type === "UnaryExpression" || this.syntax.memberOn(node)) return decides(parent);
      if (parent.type === "BinaryExpression")
        return (
          /^[=!]=/.test(parent.operator) &&
          [left, right].some((side) => this.constantsIn(side).length > 0) &&
          decides(parent)
        );
      if (object || keyOf(callee) === "get") return this.isTable(object ?? callee.object);
      if (id) return this.usesOf(id, helper).some((each) => each.start > parent.end && decides(each));
      const next = callee && this.valueOf(callee);
      return next && isFunction(next) && this.picksBy(next, args.indexOf(node), [...callers, helper]);
    };
    const uses = this.usesOf(param, helper.body);
    // A parameter that is used in arithmetic is a quantity, and a test for its base case is no secret.
    const isQuantity = uses.some((node) => /^[-*/%]/.test(Object(this.syntax.parentOf(node)).operator));
    return !isQuantity && uses.some(decides);
  }

  /** The parts of an argument that no run changes. A factory's parameter is "?". */
  private constantsIn(argument: AnyNode | undefined): string[] {
    if (argument === undefined) return ["undefined"];
    const node = bare(argument);
    if (node.type === "Literal") return [String(node.value)];
    if (node.type === "ObjectExpression")
      return node.properties.flatMap((each) =>
        each.type === "Property" ? this.constantsIn(each.value).map((text) => `${keyOf(each)} ${text}`) : [],
      );
    if (node.type === "MemberExpression" && !node.computed)
      return this.constantsIn(node.object).map((text) => `${keyOf(node)} ${text}`);
    const definition = this.definitionOf(node);
    if (definition?.type === "Parameter")
      return this.isGiven(node) && !this.isGiven(definition.node as AnyNode) ? ["?"] : [];
    return definition?.node.init ? this.constantsIn(definition.node.init) : [];
  }

  /** Whether an argument depends on the run. A callback's parameter does, but a helper's may pass a constant on. */
  private varies(argument: AnyNode | undefined): boolean {
    if (!argument || argument.type === "ObjectExpression" || this.constantsIn(argument).length > 0)
      return false;
    const definition = this.definitionOf(argument);
    return definition?.type !== "Parameter" || "callee" in this.syntax.parentOf(definition.node as AnyNode);
  }

  /** The members that are read from a call's result, at once or through a variable. */
  private membersTaken(call: AnyNode): string[] {
    const holders = this.syntax.nodes.filter(
      (node) => node.type === "Identifier" && this.valueOf(node) === call,
    );
    return [call, ...holders].flatMap((node) => this.syntax.usesAt(node));
  }

  private isTable(node: AnyNode): boolean {
    const { properties, elements, arguments: args, type } = Object(this.valueOf(node));
    return (properties ?? elements ?? (type === "NewExpression" ? args : [])).length > 0;
  }

  /** A variable's first value, or else the expression itself. */
  private valueOf(node: AnyNode): AnyNode {
    const definition = this.definitionOf(bare(node));
    return bare(definition?.type === "FunctionName" ? definition.node : (definition?.node.init ?? node));
  }

  private definitionOf(node: AnyNode) {
    return this.references.get(node)?.resolved?.defs[0];
  }

  private mentionsOf(name: string): AnyNode[] {
    return this.syntax.nodes.filter(
      (node) => node.type !== "Property" && nameOf(node) === name.split(".").at(-1),
    );
  }

  /** The identifiers in `outer` that have one of the names in a pattern. */
  private usesOf(pattern: AnyNode, outer: AnyNode): AnyNode[] {
    const names = this.inside(pattern).map(nameOf);
    return this.inside(outer).filter((node) => node.type === "Identifier" && names.includes(node.name));
  }

  private inside(outer: AnyNode): AnyNode[] {
    return this.syntax.nodes.filter((node) => isWithin(node, outer));
  }

  /** The nodes of these functions. They are matched by their ends, since a method's node lacks the name in its source. */
  private nodesOf(values: readonly unknown[]): (FunctionNode & AnyNode)[] {
    const sources = values.filter(isWritten).map((each) => unmarked(sourceOf(each)));
    return this.syntax.nodes
      .filter((node): node is FunctionNode & AnyNode => /Function|Class[DE]/.test(node.type))
      .filter(({ start, end }) =>
        sources.some((source) => source.length >= end - start && this.text.endsWith(source, end)),
      );
  }

  private isIn(values: readonly unknown[]): (node: AnyNode) => boolean {
    const functions = this.nodesOf(values);
    return (node) => functions.some((outer) => isWithin(node, outer));
  }
}
