package server

import (
	"bytes"
	"errors"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/jscls/jscls/internal/testing/lsptest"
)

// FuzzRequests varies the method, page, position and argument, and sends any bytes as a
// message besides. The files are fixed, so that the server reads nothing else.
func FuzzRequests(f *testing.F) {
	methods := slices.Sorted(maps.Keys(requests))
	names := slices.DeleteFunc(slices.Sorted(maps.Keys(commands)), func(name string) bool {
		return slices.Contains([]string{"setRuntime", "setSource", "export", "moved", "diff"}, strings.TrimPrefix(name, "jscls."))
	})
	files := []string{samplePath, testdata("caches/node-12.22.6/deep.jsc"), testdata("containers/asar/app.asar"), testdata("programs/sample.js")}
	for i := range uint8(len(methods) * len(files)) {
		f.Add(i, i/3, []string{"stream", "code-2", "plain", "id-0123456789ab-1.code", "js"}[i%5], uint32(i), uint32(i), "next", []byte(`{"jsonrpc":"2.0","method":"x"}`))
	}
	f.Fuzz(func(t *testing.T, method, file uint8, page string, row, column uint32, text string, noise []byte) {
		if slices.ContainsFunc([]rune(page+string(noise)), func(char rune) bool { return char == '/' || char == '%' || char == '\\' }) {
			return
		}
		s := start(t, object{"pageSize": 100, "notesFolder": t.TempDir()})
		u := "jscls:" + fileURI(files[int(file)%len(files)])[len("file://"):] + "/x." + page + ".jscls"
		params := lsptest.At(u, int(row), int(column))
		maps.Copy(params, lsptest.Rows(u, int(row), int(column)))
		params["uri"], params["query"], params["command"] = u, text, names[int(column)%len(names)]
		params["newName"], params["item"] = text, object{"uri": u, "data": text}
		params["arguments"] = []any{u, []any{text, row, params["position"]}[row%3], text}
		err := s.Call(methods[int(method)%len(methods)], params, nil)
		if failure, refused := errors.AsType[*lsptest.Failure](err); refused && failure.Code == internalError || !refused && err != nil {
			t.Fatal(err)
		}
		s.WriteBody(string(noise))
		if err := s.Call("workspace/symbol", object{"query": text}, nil); err != nil && !endsSession(noise) {
			t.Fatal(err)
		}
	})
}

func endsSession(message []byte) bool {
	return bytes.Contains(message, []byte("exit")) || bytes.Contains(message, []byte("shutdown"))
}
