/** A GoRules decision graph with one first-hit table. Each row is its cells, then the value of `out`. */
export function zenTable(columns: readonly string[], rows: readonly (readonly string[])[]): object {
  const position = { x: 0, y: 0 };
  const content = {
    hitPolicy: "first",
    inputs: columns.map((field, at) => ({ id: `c${at}`, name: field, field })),
    outputs: [{ id: `c${columns.length}`, name: "out", field: "out" }],
    rules: rows.map((cells, row) => ({
      _id: `r${row}`,
      ...Object.fromEntries(cells.map((cell, at) => [`c${at}`, cell])),
    })),
  };
  return {
    nodes: [
      { id: "in", type: "inputNode", name: "in", position },
      { id: "table", type: "decisionTableNode", name: "table", position, content },
      { id: "out", type: "outputNode", name: "out", position },
    ],
    edges: [
      { id: "a", type: "edge", sourceId: "in", targetId: "table" },
      { id: "b", type: "edge", sourceId: "table", targetId: "out" },
    ],
  };
}
