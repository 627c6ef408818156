// Bundled for a browser: the engine, with the least platform that it can run on.

import asyncLcr from "../../../specs/async-lcr/spec.ts";
import { Fuzz } from "../../../src/check/fuzz.ts";
import { JobRunner } from "../../../src/check/jobs.ts";
import { minimizeStory } from "../../../src/check/minimize-story.ts";
import { rerun } from "../../../src/check/rerun.ts";
import { Sweep } from "../../../src/check/sweep.ts";
import { withAutomaton } from "../../../src/model/spec.ts";
import { resultLines } from "../../../src/report/result-text.ts";
import { viewerPage } from "../../../src/report/viewer/page.ts";
import { codeReader } from "../../../src/usercode/host.ts";
import anyLargerElects from "../../mutants/async-lcr/any-larger-elects.ts";

const host = {
  checkInterrupt() {},
  checkMemory() {},
  locate: () => undefined,
  trail: () => [],
  ...codeReader({
    variablesOf: () => [],
    isUsers: () => false,
    hiddenValuesOf: () => [],
    isProxy: () => false,
  }),
};

async function check(spec, options) {
  const [sweep, runner] = [new Sweep(spec, options, host), new JobRunner(spec, options, host)];
  await sweep.run({ width: () => 1, run: async (job) => runner.run(job) }, new AbortController().signal);
  return sweep.result();
}

globalThis.exercise = async ({ maxNodes, sampling, assets }) => {
  const broken = withAutomaton(asyncLcr, anyLargerElects);
  const checked = await check(asyncLcr, { maxNodes });
  const fuzz = new Fuzz(broken, sampling, host);
  fuzz.run();
  const found = fuzz.result().properties.find(({ counterexample }) => counterexample).counterexample.story;
  const { story } = minimizeStory(broken, found, {}, host);
  return {
    checked,
    lines: resultLines(checked, false),
    story,
    replays: [broken, asyncLcr].map((spec) => rerun(spec, story, host).status),
    html: viewerPage(story, { title: "made in a browser" }, assets),
  };
};
