// Fee answers the decision fee.
func Fee(in FeeInput) (result int64, err error) {
	kilos := kilosRule.check(&err, "kilos", in.Kilos)
	if err != nil {
		return result, err
	}
	return decideFee(kilos), nil
}

// FeeTraced: The value of fee, with the rows that fired.
func FeeTraced(in FeeInput) (result FeeTracedResult, err error) {
	kilos := kilosRule.check(&err, "kilos", in.Kilos)
	if err != nil {
		return result, err
	}
	return giveFeeTracedResult(decideFeeTraced(kilos)), nil
}

// FeeInput holds the inputs of Fee.
type FeeInput struct {
	Kilos int64 `json:"kilos"`
}

// FiredRow is a record of the policy.
type FiredRow struct {
	Table string `json:"table"`
	Row   string `json:"row"`
}

// FeeTracedResult is a record of the policy.
type FeeTracedResult struct {
	Value int64      `json:"value"`
	Rows  []FiredRow `json:"rows"`
}

// The rules. A number is held as a count of its last decimal place.

func decideFee(kilos int64) int64 {
	if kilos < 10 {
		// light
		return 4
	}
	// heavy
	return 9
}

func decideFeeRow(kilos int64) string {
	if kilos < 10 {
		// light
		return "light"
	}
	// heavy
	return "heavy"
}

func decideFeeRows(kilos int64) []firedRowRecord {
	return []firedRowRecord{{table: "fee", row: decideFeeRow(kilos)}}
}

// decideFeeTraced: The value of fee, with the rows that fired.
func decideFeeTraced(kilos int64) feeTracedRecord {
	return feeTracedRecord{value: decideFee(kilos), rows: decideFeeRows(kilos)}
}

type firedRowRecord struct {
	table string
	row   string
}

type feeTracedRecord struct {
	value int64
	rows  []firedRowRecord
}
