// What the current step did, in words.
import { byId, type Child, fill, html } from "./dom.ts";
import { LAST, type Moment, model, stepName, titleOf } from "./selectors.ts";

export function drawStep({ step, selected, lap }: Moment): void {
  const sentences = model.frames[step].sentences.map((parts) => parts.map((part) => model.texts[part]));
  // A round of many nodes is long, so the chosen node's part comes first.
  const isChosen = ([sentence]: readonly string[]) =>
    selected !== undefined && [" ", ":"].some((next) => sentence.startsWith(titleOf(selected) + next));
  const items = [...sentences.filter(isChosen), ...sentences.filter((each) => !isChosen(each))].map(
    ([sentence, ...details]) =>
      html(
        "li",
        {},
        html("p", {}, sentence),
        details.map((detail) => html("code", {}, detail)),
      ),
  );
  fill(byId("step"), [
    html("h2", {}, stepName(step), lap > 1 && html("small", {}, `time ${lap} round the loop`)),
    step === LAST && model.failure && html("p", { id: "conclusion" }, `✗ ${model.failure.text}`),
    loopRemark(step),
    html("ul", { class: step === 0 ? "opening" : undefined }, items),
    items.length === 0 && html("p", {}, "Nothing is sent and nothing changes."),
  ]).scrollTo(0, 0);
}

function loopRemark(step: number): Child {
  const { loopsTo, noun } = model;
  if (loopsTo === undefined || (step <= loopsTo && step < LAST)) return false;
  const since = loopsTo === 0 ? "at the start" : `after ${noun} ${loopsTo}`;
  const text =
    step === LAST
      ? `All is as it was ${since}. Next goes round again.`
      : `This repeats for ever, in a loop from ${noun} ${loopsTo + 1} to ${LAST}.`;
  return html("p", { class: "remark" }, `↻ ${text}`);
}
