// The parse that all facts about users' code come from.
import { type AnyNode, type Function as FunctionNode, type Pattern, parse } from "acorn";
import { fullAncestor } from "acorn-walk";
import { analyze, type Reference, type ScopeManager, type Variable } from "eslint-scope";
import type * as ESTree from "estree";
import { unmarked } from "./marks.ts";

/** A use of an object that is not of one named member: a member by a computed name, or the object as a whole. */
export const [COMPUTED, WHOLE] = ["[]", ""];

export const wordSet = (words: string): ReadonlySet<string | undefined> => new Set(words.split(/\s+/));

/** The built-in methods that go by the identity of their argument. */
export const SEARCHES = wordSet("includes indexOf lastIndexOf has get set add delete is");
const EDITS = wordSet("push pop shift unshift splice sort reverse fill copyWithin add set delete clear next");
const PASS_AN_INDEX = wordSet("map flatMap filter every some find findIndex");
const PRIMITIVES = wordSet("Literal TemplateLiteral UnaryExpression UpdateExpression BinaryExpression");

const MAX_PARSED = 2000;
const parsed = new Map<string, Syntax | undefined>();

/** JavaScript as a tree, with its scopes. */
export class Syntax {
  /** Each comes after those inside it. */
  readonly nodes: AnyNode[] = [];
  /** @internal Users' type checkers reach this class, and do not have the types of eslint-scope. */
  readonly scopes: ScopeManager;
  private readonly parents = new Map<AnyNode, AnyNode>();
  private readonly references = new Map<unknown, Reference>();

  constructor(readonly code: string) {
    const root = parse(code, {
      ecmaVersion: "latest",
      sourceType: "module",
      ranges: true,
      preserveParens: true,
      // One function may be all that we have of a class.
      checkPrivateFields: false,
      allowSuperOutsideMethod: true,
    });
    fullAncestor(root, (node, _, path) => {
      this.nodes.push(node as AnyNode);
      this.parents.set(node as AnyNode, path[path.length - 2] as AnyNode);
    });
    this.scopes = analyze(root as ESTree.Program, {
      ecmaVersion: 2022,
      sourceType: "module",
      ignoreEval: true,
    });
    for (const { references } of this.scopes.scopes)
      for (const reference of references) this.references.set(reference.identifier, reference);
  }

  /** From a function's source. Nothing if it is native, or is not valid in strict mode. */
  static ofFunction(source: string): Syntax | undefined {
    if (!parsed.has(source)) {
      // A thread that grades a class sees each student's functions once.
      if (parsed.size === MAX_PARSED) parsed.clear();
      // A method is no expression until it is put in an object.
      parsed.set(source, syntaxOf(`(${unmarked(source)}\n)`) ?? syntaxOf(`({${unmarked(source)}\n})`));
    }
    return parsed.get(source);
  }

  get outermostFunction(): (FunctionNode & AnyNode) | undefined {
    return this.nodes.findLast(isFunction);
  }

  /** Parentheses and the wrapper of an optional chain are passed over. */
  parentOf(node: AnyNode): AnyNode {
    const parent = this.parents.get(node) as AnyNode;
    return parent && bare(parent) !== parent ? this.parentOf(parent) : parent;
  }

  /** @internal The variable that an identifier uses or declares, if it is declared in this code. */
  variableAt(node: AnyNode): Variable | undefined {
    const declares = ({ identifiers }: Variable) => identifiers.includes(node as ESTree.Identifier);
    return (
      this.references.get(node)?.resolved ??
      this.scopes.scopes.flatMap(({ variables }) => variables).find(declares)
    );
  }

  /** Innermost first. */
  around(node: AnyNode): AnyNode[] {
    const around: AnyNode[] = [];
    for (let each = this.parentOf(node); each; each = this.parentOf(each)) around.push(each);
    return around;
  }

  /** The `node.name` that this is the object of. */
  memberOn(node: AnyNode): AnyNode | undefined {
    const parent = this.parentOf(node);
    return parent.type === "MemberExpression" && bare(parent.object) === node ? parent : undefined;
  }

  /** The call that this is the function of. */
  callOf(node: AnyNode | undefined): (AnyNode & { type: "CallExpression" }) | undefined {
    const parent = node && this.parentOf(node);
    return parent?.type === "CallExpression" && bare(parent.callee) === node ? parent : undefined;
  }

  /** The members that are taken from an object where it is mentioned, or `COMPUTED` or `WHOLE`. */
  usesAt(node: AnyNode): string[] {
    const [member, parent] = [this.memberOn(node), this.parentOf(node)];
    if (member) return [keyOf(member) ?? COMPUTED];
    return parent.type === "VariableDeclarator" ? usesBy(parent.id) : [WHOLE];
  }

  /** Whether it, or something inside it, is assigned to or edited by a built-in method. */
  isWritten(node: AnyNode): boolean {
    const [member, parent] = [this.memberOn(node), this.parentOf(node)];
    if (member) return this.callOf(member) ? EDITS.has(keyOf(member)) : this.isWritten(member);
    if (parent.type === "AssignmentExpression") return parent.left === node;
    return parent.type === "UpdateExpression" || ("operator" in parent && parent.operator === "delete");
  }

  /** If a node may compare objects by identity: the expression that shows whether it does, and the hook for it. */
  comparedBy(node: AnyNode): [operand: AnyNode, hook: "compared" | "collected" | "keyed"] | undefined {
    const mayBeObject = (each: AnyNode | null | undefined) => each && !this.isPrimitive(each);
    if (node.type === "BinaryExpression" && ["===", "!==", "==", "!="].includes(node.operator))
      return mayBeObject(node.left) && mayBeObject(node.right) ? [node.right, "compared"] : undefined;
    if (node.type === "SwitchStatement")
      return node.cases.some(({ test }) => mayBeObject(test)) ? [node.discriminant, "compared"] : undefined;
    if (node.type !== "CallExpression" && node.type !== "NewExpression") return undefined;
    const [callee, first] = [bare(node.callee), node.arguments[0]];
    if (!mayBeObject(first) || first.type === "SpreadElement") return undefined;
    if (SEARCHES.has(keyOf(callee))) return [first, "compared"];
    const name = callee.type === "Identifier" && callee.name;
    return name === "Set" ? [first, "collected"] : name === "Map" ? [first, "keyed"] : undefined;
  }

  /** `asked` holds the variables that are being asked about, since `a = b; b = a` leads in a circle. */
  private isPrimitive(wrapped: AnyNode, asked: Variable[] = []): boolean {
    const node = bare(wrapped);
    if (node.type !== "Identifier") return PRIMITIVES.has(node.type) || keyOf(node) === "length";
    const variable = this.references.get(node)?.resolved;
    if (!variable) return node.name === "undefined";
    if (asked.includes(variable)) return true;
    const [definition] = variable.defs;
    const isSecond = definition?.type === "Parameter" && definition.node.params[1] === definition.name;
    const call = isSecond && this.parentOf(definition.node as AnyNode);
    const isIndex = call && call.type === "CallExpression" && PASS_AN_INDEX.has(keyOf(bare(call.callee)));
    // In a pattern or a loop's head, a variable gets only a part of the value.
    const staysPrimitive = (use: Reference & { partial?: boolean }) =>
      !use.writeExpr || (!use.partial && this.isPrimitive(use.writeExpr as AnyNode, [...asked, variable]));
    return (isIndex || definition?.type === "Variable") && variable.references.every(staysPrimitive);
  }
}

function syntaxOf(code: string): Syntax | undefined {
  try {
    return new Syntax(code);
  } catch {
    return undefined;
  }
}

export function isFunction(node: AnyNode): node is FunctionNode & AnyNode {
  return "params" in node;
}

export function bare(node: AnyNode): AnyNode {
  const isWrapper = node.type === "ParenthesizedExpression" || node.type === "ChainExpression";
  return isWrapper ? bare(node.expression) : node;
}

/** The name in `a.name`, `a["name"]` or `{ name: … }`. Nothing where it is computed, or for any other node. */
export function keyOf(node: AnyNode | undefined): string | undefined {
  if (node === undefined || !("computed" in node)) return undefined;
  const key = bare("key" in node ? node.key : node.property);
  if (key.type === "Literal") return String(key.value);
  if (key.type === "PrivateIdentifier") return `#${key.name}`;
  return key.type === "Identifier" && !node.computed ? key.name : undefined;
}

/** What a pattern takes from the object that it is matched with. */
export function usesBy(pattern: Pattern): string[] {
  if (pattern.type !== "ObjectPattern") return [WHOLE];
  return pattern.properties.map((field) => (field.type === "Property" ? (keyOf(field) ?? COMPUTED) : WHOLE));
}
