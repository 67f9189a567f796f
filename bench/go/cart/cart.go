// Package cart is `total` of examples/cart, by hand, in cents. It checks the text formats alone.
package cart

import (
	"errors"
	"strings"

	"byhand/fixed"
)

type Item struct {
	SKU, Category string
	Price         fixed.Cents
	Quantity      int64
}

type Input struct {
	Items  []Item
	Coupon string
}

func isSKU(sku string) bool {
	for _, c := range sku {
		if !('A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '-') {
			return false
		}
	}
	return sku != ""
}

func Decide(in Input) (fixed.Cents, error) {
	var subtotal, off, cheapest fixed.Cents
	for at, item := range in.Items {
		if !isSKU(item.SKU) {
			return 0, errors.New("a malformed SKU")
		}
		line := item.Price * fixed.Cents(item.Quantity)
		subtotal += line
		if item.Category == "books" && item.Quantity >= 3 {
			off += (line*15 + 50) / 100
		} else if item.Quantity >= 10 {
			off += (line + 5) / 10
		}
		if at == 0 || item.Price < cheapest {
			cheapest = item.Price
		}
	}
	if len(in.Items) >= 3 {
		off += cheapest
	}
	if subtotal >= 5000 && strings.ToUpper(strings.TrimSpace(in.Coupon)) == "WELCOME10" {
		off += (subtotal + 5) / 10
	}
	if off > subtotal {
		return 0, nil
	}
	return subtotal - off, nil
}
