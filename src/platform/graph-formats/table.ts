import type { Readings } from "../../check/given-graph.ts";
import { UserError } from "../../model/base/errors.ts";
import { adjacencyListIn } from "./adjacency-list.ts";
import { drawnLinksIn } from "./drawn-links.ts";
import { edgeListIn } from "./edge-list.ts";
import { matrixIn } from "./matrix.ts";
import { ringIn } from "./ring-list.ts";
import { tableOf } from "./rows.ts";

/** Plain text and CSV. Each reader passes over a table of another shape, and an edge list is what remains. */
export function parseTable(text: string, isAdjacencyList: boolean): Readings {
  const lists = adjacencyListIn(text, isAdjacencyList);
  if (lists) return { graph: lists };
  const table = tableOf(text);
  if (table.rows.length === 0) throw new UserError("the network has no nodes");
  const graph = matrixIn(table) ?? drawnLinksIn(table);
  if (graph) return { graph };
  const ring = ringIn(table);
  if (!ring) return { graph: edgeListIn(table) };
  if (ring.nodes.length === 1) return { graph: ring };
  const mayBeLink = ring.nodes.length === 3 && table.rows.at(-1)?.cells.length === 3 && !ring.isHeaded;
  return { ring, ...(mayBeLink && { graph: edgeListIn(table) }) };
}
