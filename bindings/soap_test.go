package bindings_test

import (
	"strings"
	"testing"
)

func TestSOAPTakesTheKeysOfHTTP(t *testing.T) {
	home, abroad := newWitness(t), newWitness(t)
	binding := `{soap: "${env.URL}", version: 1.2, headers: {X-Key: "${env.KEY}"}, allow: ["` + abroad.URL + `"],
    operations: {op: {action: "urn:a", headers: {X-Id: "${message.id}"}}}}`
	env := map[string]string{"URL": home.URL + "/erp", "KEY": "swordfish"}
	const rest = ` soap+xml; charset=utf-8; action="urn:a" <?xml`
	for _, c := range []struct {
		at   string
		to   *witness
		want string
	}{
		{"", home, "POST /erp X-Id=7 X-Key=swordfish" + rest},
		{abroad.URL + "/back", abroad, "POST /back X-Id=7" + rest},
	} {
		_, err := callOp(t, binding, env, `<order id="7"/>`, c.at)
		if got := c.to.take(); err != nil || !strings.HasPrefix(got, c.want) {
			t.Errorf("got %s, %v\nwant %s", got, err, c.want)
		}
	}
}
