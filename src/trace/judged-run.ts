import type { CompiledSpec } from "../engine/properties/compiled-spec.ts";
import { failure } from "../engine/properties/obligation.ts";
import type { RunFinding } from "../engine/properties/search-result.ts";
import { Driver } from "../engine/runs/driver.ts";
import type { ReplayStep } from "../engine/systems/action.ts";
import { isInduction, needsSearch, type PropertyDefinition } from "../model/check.ts";
import { propertiesOf } from "../model/spec.ts";
import { recordStory } from "./record-story.ts";
import { checkFit, followRecorded, whyImpossible } from "./replay.ts";
import { replayStepsOf, topologyOf, wiresOf } from "./steps.ts";
import type { Story } from "./story.ts";

export type DatedFinding = RunFinding & { readonly step: number };

export function isJudgedInOneRun(property: PropertyDefinition): boolean {
  return !isInduction(property) && !needsSearch(property);
}

/** A story's steps, taken with today's code and judged by every property. It goes on past a failure. */
export class JudgedRun {
  readonly driver: Driver;
  /** The first step that could not be taken. */
  readonly divergence: { readonly step: number; readonly message: string } | undefined;
  private readonly findings: DatedFinding[] = [];

  constructor(
    private readonly compiled: CompiledSpec,
    story: Story,
  ) {
    checkFit(story, compiled.spec);
    const properties = propertiesOf(compiled.spec).filter(isJudgedInOneRun);
    const obligations = properties.flatMap((property) => compiled.obligationsOf(property));
    this.driver = new Driver(compiled, topologyOf(story), obligations, () => false);
    const wires = wiresOf(story);
    for (const [number, step] of replayStepsOf(story, wires).entries()) {
      if (this.driver.stopped) break;
      const followed = followRecorded(this.driver, story, step);
      this.collect();
      if (followed === "followed") continue;
      const message =
        followed === "altered"
          ? "the recorded choice is no longer offered"
          : whyImpossible(step.action, wires);
      this.divergence = { step: number, message };
      break;
    }
  }

  follow(step: ReplayStep): void {
    this.driver.follow(step);
    this.collect();
  }

  private collect(): void {
    const { driver } = this;
    for (const finding of driver.findings.splice(0))
      this.findings.push({ ...finding, step: driver.run.steps });
  }

  get isOver(): boolean {
    return this.driver.stopped || this.driver.run.over;
  }

  /** All that was found, in order, with what shows at the end if the run is over. Call it once, and before `story`. */
  conclude(): DatedFinding[] {
    const { run, stopped, path } = this.driver;
    if (!stopped && run.over) run.end();
    const atEnd = run.findings.splice(0).map((finding) => ({
      ...(finding.kind === "failed" ? failure(finding.obligation, { path, shortest: false }) : finding),
      step: run.steps,
    }));
    return [...this.findings, ...atEnd];
  }

  /** Up to this failure, or else whole. */
  story(finding?: RunFinding): Story {
    return finding?.kind === "failed"
      ? recordStory(this.compiled, finding.evidence.path, finding.obligation?.property)
      : recordStory(this.compiled, this.driver.path);
  }
}
