/** A GoRules decision graph with one node between its input and its output. */
function graphOf(type: string, content: object): object {
  const position = { x: 0, y: 0 };
  return {
    nodes: [
      { id: "in", type: "inputNode", name: "in", position },
      { id: "rule", type, name: "rule", position, content },
      { id: "out", type: "outputNode", name: "out", position },
    ],
    edges: [
      { id: "a", type: "edge", sourceId: "in", targetId: "rule" },
      { id: "b", type: "edge", sourceId: "rule", targetId: "out" },
    ],
  };
}

/** One first-hit table. Each row is its cells, then the value of `out`. */
export function zenTable(columns: readonly string[], rows: readonly (readonly string[])[]): object {
  return graphOf("decisionTableNode", {
    hitPolicy: "first",
    inputs: columns.map((field, at) => ({ id: `c${at}`, name: field, field })),
    outputs: [{ id: `c${columns.length}`, name: "out", field: "out" }],
    rules: rows.map((cells, row) => ({
      _id: `r${row}`,
      ...Object.fromEntries(cells.map((cell, at) => [`c${at}`, cell])),
    })),
  });
}

/** Named expressions, each of which sees those before it under `$`. */
export function zenSteps(steps: Readonly<Record<string, string>>): object {
  return graphOf("expressionNode", {
    expressions: Object.entries(steps).map(([key, value]) => ({ id: key, key, value })),
  });
}
