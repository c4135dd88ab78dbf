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

const READ =
  ".program .row, .drawing [data-block] text, .narration p, .quiz button, .feedback p, .why p, .legend li";

/** The text of whatever is cut off, covered, or in type under 11 pixels. */
export async function hidden(app, selector = READ) {
  // The views learn of their new sizes in the next frame.
  await app.page.evaluate(
    () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))),
  );
  await app.drawn();
  return app.page.locator(selector).evaluateAll((all) => {
    const isHidden = (element) => {
      const box = element.getBoundingClientRect();
      const scale = element.getScreenCTM?.().a ?? element.currentCSSZoom;
      if (Number.parseFloat(getComputedStyle(element).fontSize) * scale < 11) return true;
      const frame = element.closest(".canvas, .program, .narration, .pane-body, .pane, .legend");
      const sight = frame.getBoundingClientRect();
      const onTop = document.elementFromPoint(box.right - 2, box.top + box.height / 2);
      const isInside = box.top >= sight.top - 1 && box.bottom <= sight.bottom + 1;
      return !isInside || !frame.contains(onTop);
    };
    return all.filter(isHidden).map((element) => element.textContent);
  });
}
