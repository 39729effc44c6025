// What a user does in the workbench, and what they see.

import assert from "node:assert/strict";
import type { Locator, Page } from "playwright-core";
import { becomes, eventually } from "./eventually";

const EDITOR = ":is(.editor-instance, .notebookOverlay)";
const BRIEFLY = { timeout: 3000 };
/** For the commands that nearly every test runs, as the palette is slow. */
export const KEYS = { "findfn.searchCode": "F6", "workbench.action.closeAllGroups": "F7" };

export class Window {
  readonly input: Locator;
  readonly rows: Locator;
  readonly statusItem: Locator;
  private readonly referenceRows: Locator;

  constructor(readonly page: Page) {
    this.input = page.locator(".quick-input-box input");
    this.rows = page.locator(".quick-input-list .monaco-list-row:visible");
    this.statusItem = page.locator('[id="findfn.findfn.status"]');
    this.referenceRows = page.locator(".sidebar .customview-tree .monaco-list-row");
  }

  names = () => this.listed(this.rows, ".quick-input-list-row:first-child .label-name");
  places = () => this.listed(this.rows, ".label-description");
  details = () => this.listed(this.rows, ".quick-input-list-label-meta");
  best = async () => (await this.names())[0];
  query = () => this.input.inputValue();
  title = () => this.texts(".quick-input-title:visible");
  status = () => this.texts('[id="findfn.findfn.status"]');
  cursor = () => this.texts('[id="status.editor.selection"]');
  tabs = () => this.texts(".tab .label-name");
  activeTab = () => this.texts(".editor-group-container.active .tab.active .label-name");
  editorHasFocus = async () =>
    (await this.page.locator(`${EDITOR} .native-edit-context:focus`).count()) === 1;
  notifications = () => this.texts(".notification-list-item-message");
  references = () => this.listed(this.referenceRows, ".label-name");
  referencePlaces = () => this.listed(this.referenceRows, ".label-description");
  cell = () => this.texts('[id="notebook.activeCellStatus"]');
  statusTooltip = () => this.statusItem.getAttribute("aria-label");
  results = () => this.listed(this.pane("Results").getByRole("treeitem"), ".label-name");
  resultPlaces = () =>
    this.listed(this.pane("Results").getByRole("treeitem"), ".label-description");
  resultsHeading = () => this.pane("Results").locator(".message").innerText(BRIEFLY);
  recent = () => this.listed(this.pane("Recent Searches").getByRole("treeitem"), ".label-name");
  icons = () =>
    this.rows
      .locator(".label-name .codicon")
      .evaluateAll((icons) => icons.map((icon) => icon.classList.value.replace(/.*codicon-/, "")));

  /** The lines in view that the extension highlights twice: as the unit, and as the match. */
  matchedLines = () =>
    this.page.locator(".editor-instance .view-line").evaluateAll((lines) => {
      const marks = [...document.querySelectorAll('.view-overlays [class*="DecorationType"]')];
      const top = (element: Element) => Math.round(element.getBoundingClientRect().top);
      return lines
        .filter((line) => marks.filter((mark) => top(mark) === top(line)).length > 1)
        .map((line) => line.textContent.replace(/\s+/g, " ").trim());
    });

  closeEditors = async () => {
    await eventually(() => this.closePicker());
    // A preview that is being undone may bring a tab back.
    await eventually(async () => {
      // A test that failed may have left an edit.
      const discard = this.page.getByRole("button", { name: "Don't Save" });
      if (await discard.isVisible()) await discard.click();
      else if ((await this.tabs()).length)
        await this.press(KEYS["workbench.action.closeAllGroups"]);
      assert.deepEqual(await this.tabs(), []);
    });
  };

  pane(title: string): Locator {
    const has = this.page.locator(".pane-header .title").getByText(title, { exact: true });
    return this.page.locator(".sidebar .pane", { has });
  }

  async press(...keys: string[]): Promise<void> {
    for (const key of keys) await this.page.keyboard.press(key);
  }

  async command(title: string): Promise<void> {
    await this.quickOpen(`>${title}`, title);
  }

  async openFile(name: string): Promise<void> {
    await this.quickOpen(name, name.replace(/:.*/, ""));
    await becomes(this.editorHasFocus, true);
  }

  /** Opens the picker, and types over the query that it starts from. */
  async search(query: string): Promise<void> {
    await eventually(() => this.closePicker());
    await this.press(KEYS["findfn.searchCode"]);
    await this.page.locator(".quick-input-title:visible", { hasText: "findfn" }).waitFor();
    if (query) await this.page.keyboard.insertText(query);
  }

  async chooseFromMenu(target: Locator, title: string): Promise<void> {
    await target.click({ button: "right" });
    // A menu ignores the mouse for a moment after it opens.
    await this.page.getByRole("menuitem", { name: title }).click({ delay: 300 });
  }

  private async closePicker(): Promise<void> {
    if (await this.input.isVisible()) await this.press("Escape");
    await this.input.waitFor({ state: "hidden", ...BRIEFLY });
  }

  /** The palette does not show what is registered after it opens, so it is opened afresh. */
  private async quickOpen(text: string, row: string): Promise<void> {
    await eventually(async () => {
      await this.closePicker();
      await this.press("F1");
      await this.input.fill(text, BRIEFLY);
      const match = this.rows.filter({ hasText: row }).first();
      await match.waitFor(BRIEFLY);
      // Not briefly: a click that timed out on a busy machine would be made twice.
      await match.click();
    });
    // Left where it is, the mouse would raise a tooltip over the next picker.
    await this.page.mouse.move(0, 0);
  }

  /** Lists recycle their elements, so the order on screen is not the document's. */
  private async listed(rows: Locator, part: string): Promise<string[]> {
    const texts = await rows.evaluateAll(
      (elements, selector) =>
        elements
          .sort((a, b) => Number(a.dataset.index) - Number(b.dataset.index))
          .map((element) => element.querySelector(selector)?.textContent ?? ""),
      part,
    );
    return texts.map((text) => text.trim());
  }

  private async texts(selector: string): Promise<string[]> {
    return (await this.page.locator(selector).allTextContents()).map((text) => text.trim());
  }
}
