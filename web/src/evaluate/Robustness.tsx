import type { JSX } from "preact";
import type { Figure } from "../protocol/data";
import type { Response } from "../protocol/go/rollout";
import { count, decimal } from "../ui/format";
import { Plot } from "../ui/Plot";
import { Table } from "../ui/Table";

/** The return against a factor that each episode drew, such as the friction. */
export function Robustness({ figure, response }: { figure: Figure; response: Response }): JSX.Element {
  const { factor, bins } = response;
  const table = (
    <Table
      label={`returns against ${factor}`}
      rows={bins}
      columns={[
        { name: factor, cell: ({ low, high }) => `${decimal(low)} to ${decimal(high)}` },
        { name: "Episodes", kind: "number", cell: (bin) => count(bin.episodes) },
        { name: "Mean return", kind: "number", cell: (bin) => decimal(bin.mean_return) },
        { name: "Standard error", kind: "number", cell: (bin) => decimal(bin.standard_error) },
      ]}
    />
  );
  return (
    <Plot figure={figure} xRange={{ min: bins[0]?.low, max: bins.at(-1)?.high }} table={table}>
      <p class="hint">The mean in each fifth of the range, with its standard error.</p>
    </Plot>
  );
}
