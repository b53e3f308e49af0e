package server

import (
	"bytes"
	"fmt"
	"maps"
	"mime"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/segno/segno/interp"
	"github.com/segno/segno/server/api"
)

// document is the served one, but its schemas refuse any field that they do not name.
var document = sync.OnceValue(func() any {
	recorder := httptest.NewRecorder()
	if err := (&server{}).openAPI()(&exchange{ResponseWriter: recorder}); err != nil {
		panic(err)
	}
	doc, err := jsonschema.UnmarshalJSON(recorder.Body)
	if err != nil {
		panic(err)
	}
	for _, schema := range object(doc, "components", "schemas") {
		if object(schema, "properties") != nil {
			object(schema)["additionalProperties"] = false
		}
	}
	return doc
})

var (
	compiling sync.Mutex
	compiler  = sync.OnceValue(func() *jsonschema.Compiler {
		c := jsonschema.NewCompiler()
		c.AssertFormat()
		if err := c.AddResource("urn:openapi", document()); err != nil {
			panic(err)
		}
		return c
	})
)

func object(v any, keys ...string) map[string]any {
	m, _ := v.(map[string]any)
	for _, key := range keys {
		m, _ = m[key].(map[string]any)
	}
	return m
}

func compile(ref string) (*jsonschema.Schema, error) {
	compiling.Lock()
	defer compiling.Unlock()
	return compiler().Compile("urn:openapi" + ref)
}

// conforms holds an answer to its route's description. Whatever has no route must be an error.
func conforms(request *http.Request, got *httptest.ResponseRecorder) error {
	ref := "#/components/schemas/Error"
	path, method := strings.TrimSuffix(request.Pattern, "{$}"), strings.ToLower(request.Method)
	if operation := object(document(), "paths", path, method); operation != nil && request.Pattern != "/" {
		response := object(operation, "responses", strconv.Itoa(got.Code))
		if shared, ok := response["$ref"].(string); ok {
			response = object(document(), strings.Split(shared, "/")[1:]...)
		}
		mediaType, _, _ := mime.ParseMediaType(got.Header().Get("Content-Type"))
		content := object(response, "content", mediaType)
		if response != nil && response["content"] == nil && got.Body.Len() == 0 {
			return nil
		}
		if content == nil {
			return fmt.Errorf("it has no such status with %s", mediaType)
		}
		if ref, _ = object(content, "schema")["$ref"].(string); ref == "" {
			return nil
		}
	} else if request.Method == http.MethodHead {
		return nil
	}
	schema, err := compile(ref)
	if err != nil {
		return err
	}
	body, err := jsonschema.UnmarshalJSON(bytes.NewReader(got.Body.Bytes()))
	if err != nil {
		return err
	}
	return schema.Validate(body)
}

func TestTheDocumentHasExactlyTheRoutes(t *testing.T) {
	var served, described, ids []string
	for _, r := range newRig(t).server.routes() {
		var inPath []string
		for _, match := range regexp.MustCompile(`{(\w+)}`).FindAllStringSubmatch(r.path, -1) {
			inPath = append(inPath, match[1])
		}
		served = append(served, fmt.Sprint(r.name(), inPath, r.parameters, r.access == anybody))
	}
	for path, methods := range object(document(), "paths") {
		for method, operation := range object(methods) {
			names := map[any][]any{}
			parameters, _ := object(operation)["parameters"].([]any)
			for _, p := range parameters {
				names[object(p)["in"]] = append(names[object(p)["in"]], object(p)["name"])
			}
			_, open := object(operation)["security"]
			described = append(described, fmt.Sprint(strings.ToUpper(method)+" "+path, names["path"], names["query"], open))
			ids = append(ids, object(operation)["operationId"].(string))
		}
	}
	slices.Sort(served)
	if slices.Sort(described); !slices.Equal(served, described) {
		t.Errorf("served:\n%s\ndescribed:\n%s", strings.Join(served, "\n"), strings.Join(described, "\n"))
	}
	if slices.Sort(ids); len(slices.Compact(ids)) != len(served) {
		t.Errorf("an operationId is repeated: %v", ids)
	}
}

func TestEveryReferenceInTheDocumentResolves(t *testing.T) {
	text := newRig(t).get("/openapi.json").has(200, `"openapi": "3.1.0"`, `"version": "1.2.3"`).lacks(`"<<"`).lacks(`\u003c\u003c`).Body.String()
	for _, match := range regexp.MustCompile(`"\$ref": "#/(.*)"`).FindAllStringSubmatch(text, -1) {
		if object(document(), strings.Split(match[1], "/")...) == nil {
			t.Errorf("nothing is at %s", match[1])
		}
	}
	for name := range maps.Keys(object(document(), "components", "schemas")) {
		if _, err := compile("#/components/schemas/" + name); err != nil {
			t.Error(err)
		}
	}
}

func TestTheDocumentHasEveryStatusFateAndKind(t *testing.T) {
	var kinds []string
	for kind := interp.EntryStarted; kind.String() != "unknown"; kind++ {
		kinds = append(kinds, kind.String())
	}
	for path, want := range map[string]any{"Status": statuses, "Fate": fates, "Entry/properties/kind": append(kinds, api.KindDropped)} {
		if got := object(object(document(), "components", "schemas"), strings.Split(path, "/")...)["enum"]; fmt.Sprint(got) != fmt.Sprint(want) {
			t.Errorf("%s is one of %v, want %v", path, got, want)
		}
	}
}

func TestTheReferencePageHasEveryRouteAndMetric(t *testing.T) {
	page, err := os.ReadFile("../docs/api.md")
	if err != nil {
		t.Fatal(err)
	}
	play(t, func(r *rig) {
		var wanted []string
		for _, route := range r.server.routes() {
			wanted = append(wanted, "`"+route.name()+"`")
		}
		r.send("echo.echo", "1")
		r.post(jobs+"?wait=1s", `"charge"`)
		for _, match := range regexp.MustCompile(`# TYPE (segno_\w+)`).FindAllStringSubmatch(r.get("/metrics").Body.String(), -1) {
			wanted = append(wanted, "`"+match[1]+"`")
		}
		for _, text := range wanted {
			if !bytes.Contains(page, []byte(text)) {
				r.Errorf("docs/api.md lacks %s", text)
			}
		}
	})
}
