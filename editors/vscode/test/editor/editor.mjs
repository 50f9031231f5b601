// What a user does in VS Code, and what they see. Every step waits for its effect, never for a fixed time.
import assert from 'node:assert/strict';
import { setTimeout as pause } from 'node:timers/promises';

export const patience = Number(process.env.JSCLS_PATIENCE ?? 45) * 1000;

/** Repeats an attempt until it stops throwing. */
export async function eventually(attempt, limit = patience) {
  for (const deadline = Date.now() + limit; ; await pause(50)) {
    try {
      return await attempt();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** Waits until what read() returns matches, and returns the match. */
export function until(read, pattern, limit) {
  return eventually(async () => {
    const text = String(await read()).replaceAll('\u00a0', ' ').replaceAll('\u2060', '');
    return text.match(pattern) ?? assert.fail(`${pattern} is not in:\n${text.slice(0, 3000)}`);
  }, limit);
}

/** VS Code drops a key or a click that arrives before it is ready, so such steps are tried again after this long. */
const briefly = { timeout: 8000 };

const sideViews = { 'App Audit': ['App', 'Overview', 'Flows'], 'V8 Code Cache': ['Modules', 'Summary', 'Functions', 'Notes', 'Strings', 'Bytes'] };

export class Editor {
  constructor(page) {
    this.page = page;
    this.keys = page.keyboard;
    this.group = page.locator('.editor-group-container.active');
    this.input = page.locator('.quick-input-widget:visible .quick-input-box input');
    this.picks = page.locator('.quick-input-widget:visible .monaco-list-row');
  }

  textOf = async (selector) => (await this.page.locator(selector).allInnerTexts()).join('\n');
  /** A page's tab has a shorter label, and is known here by the page's name. */
  namesOf = (selector) =>
    this.page.locator(selector).evaluateAll((tabs) => tabs.map(({ dataset, innerText }) => (/ · /.test(innerText) && !/↔/.test(innerText) ? dataset.resourceName : innerText.trim().split('\n')[0])).join('\n'));
  tabs = () => this.namesOf('.tabs-container .tab');
  activeTab = () => this.namesOf('.editor-group-container.active .tab.active');
  activeLabel = () => this.textOf('.editor-group-container.active .tab.active .label-name');
  tab = (...parts) => this.page.locator(`.tab${parts.map((part) => `[data-resource-name*="${part}"]`).join('')}`);
  graph = () => this.page.frameLocator('iframe.webview.ready').frameLocator('#active-frame');
  status = () => this.textOf('[id="jscls.jscls.status"]');
  position = () => this.textOf('[id="status.editor.selection"]');
  /** The number of errors in Problems, and of warnings. */
  problems = async () => (await this.textOf('[id="status.problems"]')).match(/\d+/g).join(' ');
  inlayHints = async () => (await this.group.locator('.view-lines span[class*="dyn-rule"]').allTextContents()).join('');
  hoverText = () => this.textOf('.monaco-hover:visible');
  notifications = async () => (await this.page.locator('.notification-list-item-message').allTextContents()).join('\n');
  question = () => this.textOf('.quick-input-widget:visible :is(.quick-input-message, .quick-input-title)');
  pickList = () => this.textOf('.quick-input-widget:visible .monaco-list-row');

  /** The lines on screen in the active editor, which are not in order in the DOM, and the cursor's among them. */
  view() {
    return this.group.evaluate((group) => {
      const top = (element) => element.getBoundingClientRect().top;
      const lines = [...group.querySelectorAll('.view-lines > .view-line')].sort((a, b) => top(a) - top(b));
      const cursor = group.querySelector('.cursors-layer .cursor');
      const current = cursor?.offsetHeight && lines.find((line) => Math.abs(top(line) - top(cursor)) < 5);
      return { text: lines.map((line) => line.textContent).join('\n'), line: current ? current.textContent : '' };
    });
  }

  text = async () => (await this.view()).text;
  line = async () => (await this.view()).line;

  /** How the first token on screen that matches is drawn. */
  lookOf(pattern) {
    const token = this.group.locator('.view-lines > .view-line span span').filter({ hasText: pattern }).first();
    const look = (span) => {
      const { color, fontStyle, fontWeight, textDecorationLine } = span.ownerDocument.defaultView.getComputedStyle(span);
      return { color, italic: fontStyle === 'italic', bold: fontWeight === '700', underlined: textDecorationLine === 'underline' };
    };
    return token.evaluate(look, undefined, briefly);
  }

  colourOf = async (pattern) => (await this.lookOf(pattern)).color;

  /** The lines on screen of the editor that a selector names, which have a mark of the given class. */
  markedLines(selector, mark) {
    return this.page.locator(selector).evaluate((pane, mark) => {
      const top = (element) => Math.round(element.getBoundingClientRect().top);
      const marked = [...pane.querySelectorAll(mark)].map(top);
      const lines = [...pane.querySelectorAll('.view-line')].filter((line) => marked.includes(top(line)));
      return lines.sort((a, b) => top(a) - top(b)).map((line) => line.textContent).join('\n');
    }, mark);
  }

  async run(command) {
    const row = this.picks.filter({ has: this.page.getByText(command, { exact: true }) }).first();
    await eventually(async () => {
      await this.keys.press('F1');
      await this.input.fill(`>${command}`, briefly);
      await row.waitFor(briefly).catch(async (error) => {
        // The palette lists what was available when it opened.
        await this.keys.press('Escape');
        throw error;
      });
      await row.click(briefly);
    });
  }

  command = (title) => this.run(`V8 Code Cache: ${title}`);

  async answer(prompt, text) {
    await until(this.question, prompt);
    await this.input.fill(text);
    await this.keys.press('Enter');
  }

  pick = (text) => this.picks.filter({ hasText: text }).first().click();

  /** Answers a file dialog, which reads folders as the path is typed and may write over the input meanwhile. */
  async chooseFile(title, path, { replace = false } = {}) {
    const heading = this.page.locator('.quick-input-widget:visible .quick-input-title', { hasText: title });
    await heading.waitFor();
    await this.picks.first().waitFor();
    await eventually(async () => {
      if (!(await heading.isVisible())) return;
      await this.input.fill(path, briefly);
      await this.page.locator('.quick-input-widget:visible .quick-input-progress.active').waitFor({ state: 'hidden', ...briefly });
      assert.equal(await this.input.inputValue(briefly), path);
      await this.keys.press('Enter');
      if (replace) {
        await until(() => this.textOf('.quick-input-title'), /already exists/, briefly.timeout);
        await this.keys.press('Enter');
      }
      await heading.waitFor({ state: 'hidden', ...briefly });
    });
  }

  /** Shows one part of the side bar. Its icon would hide it if it were showing. */
  async showSide(name) {
    const icon = this.page.locator('.activitybar .action-item', { has: this.page.locator(`[aria-label^="${name}"]`) });
    await eventually(async () => {
      if ((await icon.getAttribute('aria-selected', briefly)) !== 'true') await icon.click(briefly);
      await until(() => this.textOf('.sidebar .title-label'), new RegExp(name, 'i'), briefly.timeout);
    });
  }

  async explorerRow(name) {
    await this.showSide('Explorer');
    return this.page.locator('.explorer-folders-view .monaco-list-row', { has: this.page.getByText(name, { exact: true }) });
  }

  doubleClick = async (name) => (await this.explorerRow(name)).dblclick();

  /** Double-clicks a cache, and waits until its listing has replaced the stand-in and answers. */
  async open(name, view = 'stream') {
    await this.doubleClick(name);
    await until(this.activeTab, new RegExp(`^${name.replace(/\.c?jsc$/i, '')}\\.${view}\\.jscls$`));
    await until(this.tabs, /^(?![^]*\.c?jsc$)/im);
    await until(this.status, /V8 \d/);
  }

  /**
   * Ctrl+clicks the start of a line. Ctrl redraws the link under the mouse, and a locator's own click takes that for
   * a miss: it tries again until it times out, which may leave the key down.
   */
  async followLink(text) {
    const { x, y } = await this.group.locator('.view-line', { hasText: text }).boundingBox(briefly);
    await this.keys.down('Control');
    await this.page.mouse.click(x + 10, y + 8);
    await this.keys.up('Control');
  }

  /** Double-clicks a container, and follows its index to an entry. */
  async openEntry(container, entry) {
    await this.doubleClick(container);
    await until(this.activeTab, new RegExp(`^${container.replace(/\.\w+$/, '')}\\.stream\\.jscls$`));
    const opened = new RegExp(`^${entry.replace(/^.*\/|\.jsc$/g, '')}\\.id-`);
    await this.group.locator('[class*="detected-link"]').first().waitFor();
    await eventually(async () => {
      if (!opened.test(await this.activeTab())) await this.followLink(entry);
      await until(this.activeTab, opened, briefly.timeout);
    });
    await until(this.status, /V8 \d/);
  }

  async goToLine(number) {
    await eventually(async () => {
      await this.keys.press('Control+g');
      await this.input.fill(`:${number}`, briefly);
      await until(this.pickList, new RegExp(`line ${number}`), briefly.timeout);
      await this.keys.press('Enter');
      await until(this.position, new RegExp(`^Ln ${number},`), briefly.timeout);
    });
  }

  /** Presses a key that begins with Ctrl+K. */
  async chord(key) {
    await this.keys.press('Control+k');
    await this.keys.press(key);
  }

  async renameInExplorer(name, newName) {
    await this.contextMenu(await this.explorerRow(name), 'Rename...');
    await this.page.locator('.explorer-folders-view input').fill(newName);
    await this.keys.press('Enter');
  }

  /** A menu ignores the mouse for its first moments. */
  async contextMenu(row, label) {
    await row.click({ button: 'right' });
    const item = this.page.getByRole('menuitem', { name: label });
    await item.waitFor();
    await eventually(async () => {
      if (await item.isVisible()) await item.click(briefly);
      await item.waitFor({ state: 'hidden', timeout: 1000 });
    });
  }

  /** Puts the cursor just inside the first match of some text on the active page, or the first after some other text. */
  async find(text, { after } = {}) {
    await eventually(async () => {
      await (after ? this.find(after) : this.keys.press('Control+Home'));
      await this.keys.press('Control+f');
      const box = this.group.locator('.find-widget.visible textarea').first();
      await box.fill('', briefly);
      await box.fill(text, briefly);
      await until(() => this.textOf('.editor-group-container.active .find-widget .matchesCount'), /\d of \d/, briefly.timeout);
      await this.group.locator('.find-widget.visible .codicon-widget-close').click(briefly);
      await this.keys.press('ArrowLeft');
      await this.keys.press('ArrowRight');
      await until(this.line, new RegExp(text.replace(/[^\w ]/g, '\\$&')), briefly.timeout);
    });
  }

  hover(pattern) {
    return eventually(async () => {
      await this.keys.press('Escape');
      await this.keys.press('Control+k');
      await this.keys.press('Control+i');
      return until(this.hoverText, pattern, briefly.timeout);
    });
  }

  pane = (title) => this.page.locator('.sidebar .pane', { has: this.page.locator('.pane-header .title', { hasText: new RegExp(`^${title}$`) }) });
  rows = (title) => this.pane(title).locator('.monaco-list-row');
  rowText = (title) => async () => (await this.rows(title).allTextContents()).join('\n');

  /** Gives the whole side view to the named lists, since only rows on screen exist. */
  async showLists(...titles) {
    const [side, lists] = Object.entries(sideViews).find(([, lists]) => lists.includes(titles[0]));
    await this.showSide(side);
    for (const title of lists) {
      const header = this.pane(title).locator('.pane-header');
      if (!titles.includes(title) && !(await header.isVisible())) continue;
      const wanted = String(titles.includes(title));
      if ((await header.getAttribute('aria-expanded')) !== wanted) await header.click();
      await until(() => header.getAttribute('aria-expanded'), new RegExp(wanted));
    }
  }

  async reload() {
    await Promise.all([this.page.waitForEvent('load'), this.run('Developer: Reload Window')]);
    await this.page.locator('.statusbar').waitFor();
  }

  async reset() {
    await this.keys.press('Escape');
    await this.run('View: Close All Editor Groups');
    await until(this.tabs, /^$/);
    await this.run('Notifications: Clear All Notifications');
  }
}
