import { curveEditor } from "./curve_editor";
import { choice, html } from "./dom";
import { change, type KeyEdit, type Property, type Rule } from "./server";
import { slider } from "./slider";

/** The chosen rule's properties. Changing one writes it into the rule file. */
export class Inspector {
  private rules: Rule[] = [];
  private chosen?: Rule;
  // A control that is being dragged must not be replaced.
  private isHeld = false;
  private isStale = false;

  constructor(
    private readonly panel: HTMLElement,
    private readonly onChoose: () => void,
  ) {
    panel.addEventListener(
      "pointerdown",
      ({ target }) => (this.isHeld = !(target instanceof HTMLSelectElement)),
    );
    window.addEventListener("pointerup", () => {
      this.isHeld = false;
      if (this.isStale)
        setTimeout(() => {
          this.draw();
        });
    });
  }

  get rule(): Rule | undefined {
    return this.chosen;
  }

  update(rules: Rule[], built: string): void {
    if (JSON.stringify(rules) === JSON.stringify(this.rules)) return;
    this.rules = rules;
    this.chosen =
      rules.find(({ id }) => id === this.chosen?.id) ??
      rules.find(({ name, kind }) => name === built && kind !== "world") ??
      rules.find(({ is_in_entry }) => is_in_entry);
    this.isStale = true;
    if (!this.isHeld) this.draw();
  }

  /** Does nothing if no rule of the user's has that name. */
  chooseByName(name: string): void {
    this.choose(this.rules.find((rule) => rule.name === name));
  }

  private choose(rule?: Rule): void {
    this.chosen = rule ?? this.chosen;
    this.draw();
    this.onChoose();
  }

  private draw(): void {
    const rule = this.chosen;
    if (!rule) return;
    this.isStale = false;
    const labelOf = ({ kind, name, place }: Rule) =>
      `${name === kind ? kind : `${kind} ${name}`} · ${place}`;
    const select = choice(
      this.rules.map((each) => [each.id, labelOf(each)]),
      rule.id,
      (id) => {
        this.choose(this.rules.find((each) => each.id === id));
      },
    );
    const section = (title: string, isOwn: boolean) => {
      const rows = rule.properties
        .filter(({ is_own }) => is_own === isOwn)
        .map((property) => this.rowOf(rule, property));
      return rows.length > 0 ? [html("h2", {}, title), ...rows] : [];
    };
    const focused = this.panel.querySelector(":focus")?.ariaLabel;
    this.panel.replaceChildren(
      select,
      ...section("Set here", true),
      ...section("Inherited", false),
    );
    [...this.panel.querySelectorAll("input")]
      .find(({ ariaLabel }) => ariaLabel === focused)
      ?.focus();
  }

  /** Each edit counts keys as the one before left them, so none is sent after a refusal. */
  private keySaver({ id, version }: Rule, { name, text }: Property): (edit: KeyEdit) => void {
    let written = Promise.resolve<string | undefined>(text);
    return (edit) => {
      written = written.then(async (was) => {
        if (was === undefined) return undefined;
        const request = { rule: id, version, property: name, was, ...edit };
        const answer = await change<{ text: string }>("curve", request);
        if (!answer) this.draw();
        return answer?.text;
      });
    };
  }

  private rowOf(rule: Rule, property: Property): HTMLElement {
    const { name, doc, text, control } = property;
    let saving = Promise.resolve();
    let [was, wanted] = [text, text];
    // Values that come while one is being saved give way to the latest.
    const save = (written: string) => {
      field.value = wanted = written;
      saving = saving.then(async () => {
        const sent = wanted;
        if (sent === was) return;
        if (
          await change("property", {
            rule: rule.id,
            version: rule.version,
            property: name,
            was,
            text: sent,
            goes_on: was !== text,
          })
        )
          was = sent;
        else this.draw();
      });
    };
    const field = html("input", {
      class: "expression",
      value: text.replace(/\s*\n\s*/g, " "),
      spellcheck: "false",
      "aria-label": `${name} as written`,
    });
    field.title = text;
    field.readOnly = text.includes("\n");
    field.onchange = () => {
      save(field.value);
    };
    const row = html("div", { class: "row" }, html("span", { title: `${name}: ${doc}` }, name));
    if (control?.sort === "curve") {
      row.append(field, curveEditor(control, this.keySaver(rule, property)));
      field.style.gridColumn = "span 2";
      return row;
    }
    // A slider would put a plain number in place of a formula of the user's.
    const isFormula =
      property.is_own && !/^(-?[\d.]+[a-z%]*( \/ [\d.]+m)?|true|false|#\w+)$/.test(text);
    let input: HTMLInputElement | undefined;
    if (control?.sort === "number" && !isFormula) {
      input = slider(control, text, save);
    } else if (control?.sort === "colour" && !isFormula) {
      const picker = (input = html("input", { type: "color", value: control.value }));
      picker.onchange = () => {
        save(picker.value);
      };
    } else if (control?.sort === "truth" && !isFormula) {
      const box = (input = html("input", { type: "checkbox" }));
      box.checked = control.value;
      box.onchange = () => {
        save(String(box.checked));
      };
    }
    input?.setAttribute("aria-label", name);
    row.append(...(input ? [input] : []), field);
    return row;
  }
}
