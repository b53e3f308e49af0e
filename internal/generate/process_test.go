package generate_test

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/segno/segno/dsl"
	"github.com/segno/segno/internal/generate"
)

func process(seed uint64) *generate.Process {
	return generate.NewBusinessProcess(rand.New(rand.NewPCG(seed, 0)))
}

func TestProcessesAreValidAndUseTheWholeLanguage(t *testing.T) {
	var all strings.Builder
	for seed := range uint64(200) {
		p := process(seed)
		if _, err := dsl.Parse("generated.yaml", []byte(p.YAML), dsl.Options{}); err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, p.YAML)
		}
		all.WriteString(p.YAML)
	}
	for _, key := range strings.Fields(`sequence flow links sources targets joinCondition after suppressJoinFailure switch otherwise
		while repeatUntil forEach in from parallel collect completeAfter successfulOnly pick onMessage onAlarm wait until assign
		throw rethrow exit empty invoke retry timeout correlate correlateResponse scope faultHandlers catch catchAll keep when
		compensationHandler terminationHandler eventHandlers onEvent repeatEvery compensate isolated final correlationSets
		receive createInstance reply fault messageExchanges messageExchange
		send atomic join call autonomy detach task escalate decide milestone onFault`) {
		if !strings.Contains(all.String(), " "+key+":") && !strings.Contains(all.String(), "{"+key+":") {
			t.Errorf("no process has %s", key)
		}
	}
}

func TestASeedGivesOneProcess(t *testing.T) {
	for seed := range uint64(20) {
		if first, second := process(seed).YAML, process(seed).YAML; first != second {
			t.Fatalf("seed %d gave\n%s\nand then\n%s", seed, first, second)
		}
	}
}
