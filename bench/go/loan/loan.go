// Package loan is `verdict` of examples/loan, by hand. The payment is worked in big.Float, to the policy's 34 digits.
package loan

import (
	"math/big"

	"byhand/fixed"
)

type Input struct {
	Amount, Income fixed.Cents
	Months, Score  int64
}

func number(n int64) *big.Float {
	return new(big.Float).SetPrec(113).SetInt64(n)
}

func payment(in Input) int64 {
	basisPoints := int64(1200)
	switch {
	case in.Score >= 740 && in.Months <= 60:
		basisPoints = 549
	case in.Score >= 740:
		basisPoints = 625
	case in.Score >= 660:
		basisPoints = 900
	}
	one, rate := number(1), number(basisPoints)
	rate.Quo(rate, number(120_000))
	growth, factor := number(1), new(big.Float).Add(one, rate)
	for months := in.Months; months > 0; months >>= 1 {
		if months&1 == 1 {
			growth.Mul(growth, factor)
		}
		factor.Mul(factor, factor)
	}
	cents := rate.Mul(rate, number(int64(in.Amount)))
	cents.Quo(cents, growth.Sub(one, growth.Quo(one, growth)))
	rounded, _ := cents.Add(cents, big.NewFloat(0.5)).Int64()
	return rounded
}

// net is in hundredths of a cent.
func net(income int64) int64 {
	switch {
	case income <= 1_200_000:
		return income * 90
	case income <= 4_800_000:
		return income*100 - 12_000_000 - (income-1_200_000)*12
	case income <= 10_000_000:
		return income*100 - 55_200_000 - (income-4_800_000)*22
	}
	return income*100 - 169_600_000 - (income-10_000_000)*24
}

func Decide(in Input) (string, error) {
	switch paid, net := payment(in)*120_000, net(int64(in.Income)); {
	case paid <= 28*net:
		return "approve", nil
	case paid <= 36*net:
		return "review", nil
	}
	return "decline", nil
}
