export type Plan = "monthly" | "yearly";

export interface InvoiceResult {
  gross: number;
  "due on": string;
}

export interface InvoiceInput {
  voucher?: string | null;
  net: number | string;
  issued_on: string | Date;
  plan: Plan;
}

/** What is owed, and by when. */
export function invoice(input: InvoiceInput): InvoiceResult {
  const fields = input?.constructor === Object ? input : fieldsOf(input, undefined, "an object");
  const result = decideInvoice(
    readTextOrNull(fields.voucher, "voucher"),
    readMoney(fields.net, "net"),
    readDate(fields.issued_on, "issued_on"),
    readPlan(fields.plan, "plan"),
  );
  return writeInvoiceResult(result);
}

/** Asks a decision by its name in the policy. */
export function evaluate(decision: string, input: unknown): unknown {
  switch (decision) {
    case "invoice":
      return invoice(input as InvoiceInput);
    default:
      throw new RangeError(`there is no decision ${JSON.stringify(decision)}`);
  }
}

/** The same for JSON text, which is read as `policygen eval` reads it: a number in quotes is refused. */
export function evaluateJson(decision: string, json: string): unknown {
  return readingJson(() => evaluate(decision, JSON.parse(json)));
}

// The rules. A number is held as a count of its last decimal place, so 19.99 may be written 19_99.

/** What is owed, and by when. */
const decideInvoice = (voucher: string | null, net: number, issuedOn: number, plan: string): HeldInvoice => {
  const gross: number = voucher === "FREE" ? 0 : mulDiv(net * 1_19, 1, 100);
  const dueOn = floorDivide(issuedOn * 86_400_000 + (plan === "yearly" ? 2_592_000_000 : 604_800_000), 86_400_000);
  return { gross, dueOn };
};
