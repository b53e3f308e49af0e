package segno_test

import (
	"go/ast"
	"go/parser"
	"go/token"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

const module = "github.com/segno/segno"

func goList(t *testing.T, args ...string) []string {
	t.Helper()
	out, err := exec.Command("go", append([]string{"list"}, args...)...).Output()
	if err != nil {
		t.Fatal(err)
	}
	return strings.Fields(string(out))
}

func TestImportsGoOneWay(t *testing.T) {
	for packages, allowed := range map[string]string{
		"./expr/...":    "expr",
		"./dsl/...":     "expr|dsl",
		"./scopes":      "expr|dsl|scopes",
		"./correlation": "expr|dsl|correlation",
		"./interp":      "expr|dsl|scopes|correlation|interp|internal/heap",
		"./store/...":   "store|internal/heap",
		"./xmltool":     "expr|dsl/xmlfile|dsl/wsdl|dsl/source|xmltool",
		"./partner/...": "expr|partner",
	} {
		pattern := regexp.MustCompile("^" + module + "/(" + allowed + ")(/|$)")
		for _, dependency := range goList(t, "-deps", packages) {
			if strings.HasPrefix(dependency, module) && !pattern.MatchString(dependency) {
				t.Errorf("%s depends on %s", packages, dependency)
			}
		}
	}
}

func TestEmbeddingLinksNoDriverOrCLI(t *testing.T) {
	heavy := regexp.MustCompile(`cobra|sqlite|pgx|nats|prometheus|^database/sql$|^testing$`)
	for _, dependency := range goList(t, "-deps", ".") {
		if heavy.MatchString(dependency) {
			t.Errorf("the root package depends on %s", dependency)
		}
	}
}

func TestTheInterpreterIsPure(t *testing.T) {
	impureImport := regexp.MustCompile(`^(os|net|io|log|sync|context|math/rand|crypto/rand|runtime)(/|$)`)
	impureTime := regexp.MustCompile(`^(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local)$`)
	for _, dir := range []string{"interp", "scopes", "correlation"} {
		for _, imported := range goList(t, "-f", `{{join .Imports " "}}`, "./"+dir) {
			if impureImport.MatchString(imported) {
				t.Errorf("%s imports %s", dir, imported)
			}
		}
		for _, name := range goList(t, "-f", `{{join .GoFiles " "}}`, "./"+dir) {
			file, err := parser.ParseFile(token.NewFileSet(), filepath.Join(dir, name), nil, parser.SkipObjectResolution)
			if err != nil {
				t.Fatal(err)
			}
			for node := range ast.Preorder(file) {
				switch node := node.(type) {
				case *ast.GoStmt:
					t.Errorf("%s/%s starts a goroutine", dir, name)
				case *ast.SelectorExpr:
					if from, ok := node.X.(*ast.Ident); ok && from.Name == "time" && impureTime.MatchString(node.Sel.Name) {
						t.Errorf("%s/%s uses time.%s", dir, name, node.Sel.Name)
					}
				}
			}
		}
	}
}
