import { rings, spec, terminates } from "ringleader";
import { expect, test } from "vitest";
import { JobRunner } from "../../../src/check/jobs.ts";
import { plan } from "../../../src/check/plan.ts";
import { nodeHost } from "../../../src/platform/node-host.ts";
import { parseAddress } from "../../../src/platform/queue/server.ts";
import { packJobResult, readJob, readJobResult } from "../../../src/platform/queue/wire.ts";
import { inRounds } from "../../support/specs.ts";

const endless = spec({
  name: "test",
  automaton: inRounds({ msgs: () => 1 }),
  scope: rings({ maxNodes: 3 }),
  properties: [terminates()],
});
const chunk = { nodes: 3, links: 3, first: 0, count: 2, endsSize: true };
const job = { part: 0, chunks: [chunk], open: ["terminates"], defers: true };
const result = new JobRunner(endless, {}, nodeHost()).run(job);
const sent = JSON.stringify(packJobResult(result));

test("a job, and a result with a counterexample, arrive as they were", () => {
  expect(readJob(job, plan(endless, {}))).toEqual(job);
  expect(result.chunks[0].outcomes.get("terminates").kind).toBe("failed");
  expect(readJobResult(JSON.parse(sent), job)).toEqual(result);
});

test.each([
  { part: 1 },
  { chunks: [] },
  { chunks: [{ ...chunk, nodes: 4 }] },
  { chunks: [{ ...chunk, first: 1 }] },
  { open: ["other"] },
  { code: "" },
])("a job with %j is refused", (changes) => {
  expect(() => readJob({ ...job, ...changes }, plan(endless, {}))).toThrow(/^the job is/);
});

test.each([
  null,
  { chunks: [], seconds: 0 },
  { chunks: [...JSON.parse(sent).chunks, ...JSON.parse(sent).chunks], seconds: 0 },
  JSON.parse(sent.replace('"instances":1', '"instances":-1')),
  JSON.parse(sent.replace('"event":"round"', '"event":"wake"')),
])("a malformed result is refused (%#)", (data) => {
  expect(() => readJobResult(data, job)).toThrow(/^a worker's result/);
});

test("an address is shown without its login", () => {
  expect(parseAddress("rediss://me:p%40ss@[::1]:7000/2")).toEqual({
    shown: "rediss://[::1]:7000/2",
    options: { host: "::1", port: 7000, db: 2, username: "me", password: "p@ss", tls: {} },
  });
});

test.each([
  "",
  "me:secret@host",
  "http://:secret@host",
  "redis://me:1/secret@host",
  "redis://me:1#secret@host",
  "redis://:secret%@host",
  "redis://host?password=secret",
])("the address %j is refused without being quoted", (text) => {
  expect(() => parseAddress(text)).toThrow(/^--redis takes (?!.*secret)/);
});
