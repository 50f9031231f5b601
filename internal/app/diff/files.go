package diff

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/jscls/jscls/internal/base/safetext"
)

// mostText is the size up to which a file is compared by line.
const mostText = 4 << 20

// Files describes two versions of a file that is no JavaScript, and that differ or are not both there.
func Files(old, new []byte, hasOld, hasNew bool) Change {
	change := Change{Kind: Changed}
	var digests []string
	if hasOld {
		digests = append(digests, digest(old))
	} else {
		change.Kind = Added
	}
	if hasNew {
		digests = append(digests, digest(new))
	} else {
		change.Kind = Removed
	}
	if isText(old) && isText(new) {
		change.Before, change.After = safeLines(old), safeLines(new)
	}
	if change.Before == change.After {
		change.Reason = "SHA-256 " + strings.Join(digests, " → ")
	}
	return change
}

func digest(data []byte) string { return fmt.Sprintf("%x", sha256.Sum256(data)) }

func isText(data []byte) bool {
	return len(data) <= mostText && utf8.Valid(data) && bytes.IndexByte(data, 0) < 0
}

func safeLines(data []byte) string {
	var text strings.Builder
	for line := range strings.Lines(string(data)) {
		content := strings.TrimSuffix(strings.TrimSuffix(line, "\n"), "\r")
		text.WriteString(safetext.Line(strings.ReplaceAll(content, "\t", "    ")) + "\n")
	}
	return text.String()
}
