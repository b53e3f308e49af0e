package dsl_test

import "testing"

func TestFileMistakes(t *testing.T) {
	wantOneMistakeEach(t, "partners:\n  p: ", map[string]string{
		`{file: }`:                             "must be text",
		`{file: "out/${message.id}"}`:          "${env.NAME}",
		`{file: out, name: ""}`:                "file's name",
		`{file: out, name: "../${message.a}"}`: "inside the folder",
		`{file: out, name: /a}`:                "inside the folder",
		`{file: out, name: "${env.A}.xml"}`:    "is stored",
		`{file: out, name: "${mesage}"}`:       `did you mean "message"?`,
	})
	wantOneMistakeEach(t, "sources:\n- ", map[string]string{
		`{file: in, to: p}`:                "which files",
		`{file: ./in/, to: p}`:             "which files",
		`{file: "in/**/*.xml", to: p}`:     "wildcards",
		`{file: "in/[a.xml", to: p}`:       "valid pattern",
		`{file: "in/*", settle: 5, to: p}`: "duration",
	})
}

func TestNamespaceMistakes(t *testing.T) {
	wantOneMistakeEach(t, "", map[string]string{
		`namespaces: [a]`:        "must be a map",
		`namespaces: {"a:b": u}`: "cannot be a prefix",
		`namespaces: {a: }`:      "must be a URI",
		`partners: {p: {file: out, name: "${xpath(message, 'o:id')}"}}`: "prefix",
	})
}
