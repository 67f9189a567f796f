// Invoice: What is owed, and by when.
func Invoice(in InvoiceInput) (result InvoiceResult, err error) {
	var voucher nullable[string]
	if in.Voucher != nil {
		voucher = some(textOrNullRule.check(&err, "voucher", *in.Voucher))
	}
	net := moneyRule.check(&err, "net", in.Net)
	issuedOn := dateRule.check(&err, "issued_on", in.IssuedOn)
	plan := checkPlan(&err, "plan", in.Plan)
	if err != nil {
		return result, err
	}
	return giveInvoiceResult(decideInvoice(voucher, net, issuedOn, plan)), nil
}

// InvoiceInput holds the inputs of Invoice.
type InvoiceInput struct {
	Voucher  *string `json:"voucher"`
	Net      Decimal `json:"net"`
	IssuedOn Date    `json:"issued_on"`
	Plan     Plan    `json:"plan"`
}

// InvoiceResult is a record of the policy.
type InvoiceResult struct {
	Gross Decimal `json:"gross"`
	DueOn Date    `json:"due on"`
}

// Plan is an enumeration of the policy.
type Plan string

const (
	PlanMonthly Plan = "monthly"
	PlanYearly  Plan = "yearly"
)

// Valid reports whether the policy knows the value.
func (value Plan) Valid() bool {
	switch value {
	case PlanMonthly, PlanYearly:
		return true
	}
	return false
}

// The rules. A number is held as a count of its last decimal place.

// decideInvoice: What is owed, and by when.
func decideInvoice(voucher nullable[string], net, issuedOn int64, plan string) invoiceRecord {
	var gross int64
	if !(voucher.ok && voucher.value == "FREE") {
		gross = divideEvenly(net*119, 100)
	}
	var value int64
	if plan == "yearly" {
		value = 2_592_000_000
	} else {
		value = 604_800_000
	}
	dueOn := floorDivide(issuedOn*86_400_000+value, 86_400_000)
	return invoiceRecord{gross: gross, dueOn: dueOn}
}

type invoiceRecord struct {
	gross int64
	dueOn int64
}
