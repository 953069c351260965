import { choice, html, svg } from "./dom";
import { ask, type Rule } from "./server";

interface Node {
  id: number;
  form: string;
  label: string;
  type: string;
  arguments: number[];
}

interface Graph {
  rules: { properties: Record<string, number> }[];
  nodes: Node[];
}

const [columnWidth, rowHeight, boxWidth, mostNodes] = [150, 26, 120, 400];

/** What a value is made from, with the result on the left. */
function drawn(nodes: Map<number, Node>, result: number): SVGElement {
  const places = new Map<number, [number, number]>();
  const shapes: SVGElement[] = [];
  let rows = 0;
  const place = (id: number, column: number): [number, number] | undefined => {
    const node = nodes.get(id);
    // The compiler's own checks would only be clutter.
    if (node?.arguments[0] !== undefined && ["<within>", "<as>"].includes(node.label))
      return place(node.arguments[0], column);
    if (!node || places.size >= mostNodes || (places.has(id) && node.arguments.length > 0))
      return places.get(id);
    const [x, y] = [column * columnWidth, rows * rowHeight];
    places.set(id, [x, y]);
    for (const argument of node.arguments) {
      const to = place(argument, column + 1);
      if (to)
        shapes.unshift(
          svg("path", {
            d: [
              "M",
              x + boxWidth,
              y + 10,
              "C",
              x + boxWidth + 20,
              y + 10,
              to[0] - 20,
              to[1] + 10,
              to[0],
              to[1] + 10,
            ].join(" "),
          }),
        );
    }
    if (rows * rowHeight === y) ++rows;
    shapes.push(
      svg(
        "g",
        { class: column === 0 ? "result" : node.form },
        svg("title", {}, `${node.label}: ${node.type}`),
        svg("rect", { x, y, width: boxWidth, height: 20, rx: 4 }),
        svg("text", { x: x + 6, y: y + 14 }, node.label.slice(0, 16)),
      ),
    );
    return [x, y];
  };
  place(result, 0);
  return svg(
    "svg",
    {
      width: Math.max(...[...places.values()].map(([x]) => x)) + columnWidth,
      height: rows * rowHeight,
    },
    ...shapes,
  );
}

let chosenProperty = "";

export async function showGraph(panel: HTMLElement, rule: Rule): Promise<void> {
  const graph = await ask<Graph>("graph", { rule: rule.id });
  const nodes = new Map(graph.nodes.map((node) => [node.id, node]));
  const properties = graph.rules[0]?.properties ?? {};
  const isComputed = (name: string) => nodes.get(properties[name] ?? -1)?.form !== "constant";
  const names = rule.properties
    .toSorted((a, b) => Number(b.is_own) - Number(a.is_own))
    .map(({ name }) => name);
  const draw = (name: string) => {
    const select = choice(
      names.map((each) => [each, isComputed(each) ? each : `${each} (constant)`]),
      name,
      (next) => {
        draw((chosenProperty = next));
      },
    );
    panel.replaceChildren(
      html("p", {}, `${rule.name} · `, select),
      drawn(nodes, properties[name] ?? -1),
    );
  };
  draw(
    names.includes(chosenProperty) ? chosenProperty : (names.find(isComputed) ?? names[0] ?? ""),
  );
}
