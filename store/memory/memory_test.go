package memory_test

import (
	"testing"

	"github.com/segno/segno/store"
	"github.com/segno/segno/store/memory"
	"github.com/segno/segno/store/storetest"
)

func TestContract(t *testing.T) {
	storetest.Run(t, func(*testing.T) store.Store { return memory.New() })
}
