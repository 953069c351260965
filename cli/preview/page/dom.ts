// Text from the user's files reaches the page only through these, and so stays text.

type Attributes = Record<string, string | number>;

function filled<Made extends Element>(
  made: Made,
  attributes: Attributes,
  children: (Node | string)[],
): Made {
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, String(value));
  made.append(...children);
  return made;
}

export function html<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  return filled(document.createElement(tag), attributes, children);
}

export function svg<Tag extends keyof SVGElementTagNameMap>(
  tag: Tag,
  attributes: Attributes = {},
  ...children: (Node | string)[]
): SVGElementTagNameMap[Tag] {
  return filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

export function part(id: string): HTMLElement {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** Hides the part if the text is empty. */
export function show(id: string, text: string): void {
  part(id).textContent = text;
  part(id).hidden = text === "";
}

export function choice(
  options: [value: string, label: string][],
  chosen: string,
  onChoose: (value: string) => void,
): HTMLSelectElement {
  const select = html(
    "select",
    {},
    ...options.map(([value, label]) => html("option", { value }, label)),
  );
  select.value = chosen;
  select.onchange = () => {
    onChoose(select.value);
  };
  return select;
}

export function isOn(id: string): boolean {
  return part(id).ariaPressed === "true";
}

export function turn(id: string, on: boolean): void {
  part(id).ariaPressed = String(on);
}

export function toggle(id: string, onChange: (on: boolean) => void): void {
  part(id).onclick = () => {
    turn(id, !isOn(id));
    onChange(isOn(id));
  };
}

/** Follows the pointer from a press until it is let go. `onEnd` is called only if it moved. */
export function drag(onMove: (event: PointerEvent) => void, onEnd: () => void): void {
  const listening = new AbortController();
  let hasMoved = false;
  const { signal } = listening;
  window.addEventListener(
    "pointermove",
    (event) => {
      hasMoved = true;
      onMove(event);
    },
    { signal },
  );
  window.addEventListener(
    "pointerup",
    () => {
      listening.abort();
      if (hasMoved) onEnd();
    },
    { signal },
  );
}
