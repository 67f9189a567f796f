import type { ComponentChild, VNode } from "preact";

const FIGURES = new Set(["Tokens", "Cost", "Took", "Firings"]);

interface Props {
  readonly title: string;
  readonly header: readonly string[];
  readonly rows: readonly { readonly key: string; readonly cells: readonly ComponentChild[] }[];
  readonly footnote?: string | false;
}

/** A card with a table, or nothing if it has no rows. On a phone each row becomes a block with its columns' names. */
export function Table({ title, header, rows, footnote }: Props): VNode | null {
  if (rows.length === 0) return null;
  const classOf = (name: string): string | undefined => (FIGURES.has(name) ? "figure" : undefined);
  return (
    <article class="card" aria-label={title}>
      <h2>{title}</h2>
      <table>
        <thead>
          <tr>
            {header.map((name) => (
              <th key={name} class={classOf(name)}>
                {name}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map(({ key, cells }) => (
            <tr key={key}>
              {header.map((name, column) => (
                <td key={name} class={classOf(name)} data-name={name}>
                  {(cells[column] !== "-" && cells[column]) || null}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
      {footnote && <p class="muted">{footnote}</p>}
    </article>
  );
}
