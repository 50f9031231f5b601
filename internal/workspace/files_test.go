package workspace

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestFilesOnDiskAndInArchives(t *testing.T) {
	folder := t.TempDir()
	archive, err := os.ReadFile("../../testdata/containers/asar/app.asar")
	script, scriptErr := os.ReadFile("../../tools/containers/app/main.js")
	if err != nil || scriptErr != nil {
		t.Fatal(err, scriptErr)
	}
	for name, content := range map[string][]byte{"app.asar": archive, "cut.asar": archive[:40], "plain.js": []byte("1")} {
		if err := os.WriteFile(filepath.Join(folder, name), content, 0o600); err != nil {
			t.Fatal(err)
		}
	}
	files, unread := Files(t.Context(), []string{folder})
	got := map[string]string{}
	for _, file := range files {
		content, err := file.Read()
		if err != nil {
			t.Error(err)
		}
		got[file.Name] = string(content)
	}
	if diff := cmp.Diff(map[string]string{"app.asar/empty.jsc": "", "app.asar/text.jsc": string(script), "plain.js": "1"}, got); diff != "" {
		t.Error(diff)
	}
	if len(unread) != 2 || !strings.Contains(unread[0], "native/outside.jsc") || !strings.Contains(unread[1], "cut.asar") {
		t.Errorf("the missing unpacked file and the cut archive should be told of: %q", unread)
	}
}
