import { type Tag, tag } from "./xml.ts";

export interface DiagramNode {
  readonly id: string;
  /** Each requirement's own id, and that of the node which it requires. */
  readonly edges: readonly { readonly id: string; readonly from: string }[];
}

const [WIDTH, HEIGHT, GAP] = [180, 80, 60];

/** A diagram with each node above all that it requires. Without one, editors open an empty canvas. */
export function diagram(nodes: readonly DiagramNode[]): Tag {
  const byId = new Map(nodes.map((node) => [node.id, node]));
  const levels = new Map<string, number>();
  const levelOf = (id: string): number => {
    if (!levels.has(id)) {
      levels.set(id, 0);
      levels.set(
        id,
        (byId.get(id)?.edges ?? []).reduce((level, { from }) => Math.max(level, levelOf(from) + 1), 0),
      );
    }
    return levels.get(id) ?? 0;
  };
  const top = nodes.reduce((most, { id }) => Math.max(most, levelOf(id)), 0);
  const filled: number[] = [];
  const places = new Map(
    nodes.map(({ id }) => {
      const column = filled[levelOf(id)] ?? 0;
      filled[levelOf(id)] = column + 1;
      return [id, { x: GAP + column * (WIDTH + GAP), y: GAP + (top - levelOf(id)) * (HEIGHT + GAP) }];
    }),
  );
  const waypoint = (id: string, down: number): Tag => {
    const { x = 0, y = 0 } = places.get(id) ?? {};
    return tag("di:waypoint", { x: x + WIDTH / 2, y: y + down });
  };
  const shapes = nodes.map(({ id }) =>
    tag("dmndi:DMNShape", { dmnElementRef: id }, [
      tag("dc:Bounds", { ...places.get(id), width: WIDTH, height: HEIGHT }),
    ]),
  );
  const edges = nodes.flatMap((node) =>
    node.edges.map(({ id, from }) =>
      tag("dmndi:DMNEdge", { dmnElementRef: id }, [waypoint(from, 0), waypoint(node.id, HEIGHT)]),
    ),
  );
  return tag("dmndi:DMNDI", {}, [tag("dmndi:DMNDiagram", {}, [...shapes, ...edges])]);
}
