// Each click and key does what it seems to do, and no more.
import { expect, test } from "vitest";
import { playground } from "./playground.ts";

async function driving(name, network) {
  const user = await playground();
  await user.choose(name);
  await user.press("Network");
  await user.page.fill("#network", network);
  await user.press("Drive on it");
  await user.settled();
  return { ...user, position: () => user.viewer.locator("#position").textContent() };
}

test("a click takes the move that it is on, or says why there is none", async () => {
  const user = await driving("async-lcr", "3,2,1");
  const { page, viewer, position } = user;
  await user.move("Wake node 3");
  await viewer.locator('.message[data-way="3 2"]').click();
  expect(await page.innerText("#menu")).toContain("Node 2 is asleep");
  await page.keyboard.press("Escape");
  await page.waitForSelector("#menu", { state: "detached" });

  // The second click comes once the next move has slid into the row.
  const { x, y } = await page.locator("#moves button", { hasText: "Wake node 2" }).boundingBox();
  await page.mouse.click(x + 9, y + 9);
  await expect.poll(position).toBe("event 2 of 2");
  await user.settled();
  for (const action of ["down", "up"]) await page.mouse[action]({ clickCount: 2 });
  await user.settled();
  expect(await user.runs()).toEqual(["Run 1: 2 events"]);

  for (const words of ["Wake node 1", "Deliver 3 from node 3", "Deliver 2 from node 2"])
    await user.move(words);
  await viewer.locator('.message[data-way="2 1"]:not([data-in-flight])').click();
  for (const fault of ["a loss", "a crash"]) {
    await user.press(`Allow ${fault}`);
    await user.settled();
  }
  expect(await user.runs()).toEqual(["Run 1: 5 events"]);

  await viewer.locator('.message[data-way="2 1"][data-in-flight]').click();
  await page.press("#menu summary", "Enter");
  await page.locator("#menu select").first().selectOption("yes");
  await user.settled();
  expect(await page.locator("#menu select").first().inputValue()).toBe("1");
  await page.keyboard.press("Escape");
  await user.settled();
  await user.move("Deliver 3 from node 2");
  expect(await viewer.locator("#step").innerText()).not.toMatch(/crash/);

  await user.press("Start again");
  await expect.poll(position).toBe("event 0 of 0");
  expect(await viewer.locator("#setting").textContent()).toMatch(
    /^ring 3,2,1 · up to 1 message lost · up to 1 node crashing/,
  );
  await user.press("Network (yours)");
  await page.fill("#network", "7,8");
  await user.press("Close");
  await user.press("Drive");
  await expect.poll(() => viewer.locator("#setting").textContent()).toMatch(/^ring 7,8 · 0/);
  expect(await user.runs()).toContain("Run 1: 6 events");
});

test("Stop and Drive keep the run and Undo, and a clicker steps through the lecture view", async () => {
  const user = await driving("yoyo", "1-6 2-6 2-7 3-7 3-8 4-8 4-5 5-6 7-8");
  const { page, position } = user;
  for (const words of ["Wake node 1", "Wake node 2", "Wake node 3"]) await user.move(words);
  for (const name of ["Find a failure from here", "Stop", "Drive"]) await user.press(name);
  await user.settled();
  await user.press("Undo");
  await expect.poll(position).toBe("event 2 of 2");

  await page.keyboard.press("l");
  await expect
    .poll(() => page.locator("#viewer").boundingBox())
    .toEqual({ x: 0, y: 0, width: 1280, height: 720 });
  await page.keyboard.press("PageUp");
  await expect.poll(position).toBe("event 1 of 2");
  await page.getByText("Branch off after step 1").waitFor();
  await user.settled();
  await user.press("Moves");
  await page.press("#menu button:has-text('Wake node 8')", "Enter");
  await expect.poll(user.runs).toEqual(["Run 1: 2 events", "Run 2: 2 events"]);
  await user.settled();
  await page.keyboard.press("Escape");
  await expect.poll(async () => (await page.locator("#viewer").boundingBox()).y).toBeGreaterThan(0);
});
