// What a student does, for the tests of the Learn menu.

export async function learn(app, title) {
  await app.click("Learn");
  await app.page.locator(".menu-item", { hasText: title }).first().click();
  await app.settled();
}

/** Presses these choices, and then Check if the question has it. */
export async function choose(app, ...labels) {
  const quiz = app.page.locator(".quiz");
  for (const name of labels) await quiz.getByRole("button", { name, exact: true }).click();
  const check = quiz.getByRole("button", { name: "Check", exact: true });
  if (await check.count()) await check.click();
}

export const feedback = (app) => app.text(".feedback");

export const panes = (app) =>
  app.page.locator("[data-pane]").evaluateAll((all) => all.map((pane) => pane.dataset.pane));
