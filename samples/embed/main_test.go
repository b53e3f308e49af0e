package main

import (
	"testing"

	"github.com/segno/segno/segnotest"
)

func TestOrder(t *testing.T) {
	segnotest.Run(t, "order.test.yaml")
}

func TestARepeatedCallTakesEffectOnce(t *testing.T) {
	stock := NewStock(map[string]int{"mug": 5})
	for _, key := range []string{"first", "first", "second"} {
		if err := stock.add(key, "mug", -2); err != nil {
			t.Fatal(err)
		}
	}
	if left := stock.Left("mug"); left != 1 {
		t.Errorf("%d are left, want 1", left)
	}
}

func Example() {
	main()
	// Output:
	// 3 × mug: paid 59.97; 2 in stock
	// 2 × mug: declined (the card has expired); 2 in stock
	// 4 × mug: outOfStock (only 2 left); 2 in stock
}
