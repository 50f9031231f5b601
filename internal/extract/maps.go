package extract

import (
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscls/jscls/internal/cache/container"
)

const sourcesFolder = "original-sources"

// A sourceMap may be made of others.
type sourceMap struct {
	Sources        []string
	SourcesContent []*string
	Sections       []struct{ Map sourceMap }
}

type originalSource struct{ name, text string }

func (m sourceMap) originals() (all []originalSource) {
	for i, text := range m.SourcesContent[:min(len(m.SourcesContent), len(m.Sources))] {
		if text != nil {
			all = append(all, originalSource{sourceName(m.Sources[i]), *text})
		}
	}
	for _, section := range m.Sections {
		all = append(all, section.Map.originals()...)
	}
	return all
}

func originalsIn(text []byte) []originalSource {
	var m sourceMap
	_ = json.Unmarshal(withoutBOM(text), &m) // other things are called .map too
	return m.originals()
}

// sourceName drops a URL's scheme and host, such as webpack://app, and the way up from the build's folder.
func sourceName(source string) string {
	if _, rest, isURL := strings.Cut(source, "://"); isURL {
		_, source, _ = strings.Cut(rest, "/")
	}
	return path.Join(".", path.Join("/", strings.ReplaceAll(source, `\`, "/")))
}

// inlineMap returns the source map at the end of a script, or nil.
func inlineMap(script []byte) []byte {
	at := bytes.LastIndex(script, []byte("//# sourceMappingURL=data:application/json"))
	if at < 0 {
		return nil
	}
	_, encoded, _ := bytes.Cut(script[at:], []byte("base64,"))
	text, _ := base64.StdEncoding.AppendDecode(nil, bytes.TrimSpace(encoded)) // then it is no map
	return text
}

// mapNames are the names that the source map of a cache's script may have.
func mapNames(cache string) []string {
	stem := strings.TrimSuffix(cache, filepath.Ext(cache))
	return []string{stem + ".js.map", stem + ".cjs.map", stem + ".mjs.map", cache + ".map", stem + ".map"}
}

// mapBeside returns the path and text of the source map next to a cache on disk, if that has sources.
func mapBeside(cache string) (string, []byte) {
	for _, name := range mapNames(cache) {
		if text, err := diskFile(name).Read(); err == nil && len(originalsIn(text)) > 0 {
			return name, text
		}
	}
	return "", nil
}

// SourceMapOf returns the name of the source map that has the sources of a cache, or "".
func SourceMapOf(file, entry string) string {
	if entry == "" {
		name, _ := mapBeside(file)
		return name
	}
	if opened, err := container.OpenAll(file); err == nil {
		for _, other := range opened.Others {
			if !strings.HasSuffix(other.Name, ".map") || !slices.Contains(mapNames(entry), other.Name) {
				continue
			}
			if text, err := other.Read(); err == nil && len(originalsIn(text)) > 0 {
				return other.Name
			}
		}
	}
	return ""
}

// writeOriginals writes the sources that a map holds. One that several maps share is written once.
func (o *Output) writeOriginals(mapName string, text []byte) {
	originals := originalsIn(text)
	if len(originals) == 0 {
		return
	}
	if o.originals == nil {
		o.originals, o.originalsFolder = map[[sha256.Size]byte]bool{}, o.tree.newFolder(sourcesFolder)
	}
	for _, source := range originals {
		if key := sha256.Sum256([]byte(source.name + "\x00" + source.text)); !o.originals[key] {
			o.originals[key] = true
			name := o.tree.file(o.originalsFolder + "/" + o.tree.clean(source.name))
			if err := o.write(name, strings.NewReader(source.text), 0o666); err != nil {
				o.problem("%s could not be written: %v", name, err)
			}
		}
	}
	o.note("%s holds %d of the app's original sources, which are written to %s", mapName, len(originals), o.originalsFolder)
}

// writeLoneOriginals is for the caches that were named one by one, whose folders are not copied.
func (o *Output) writeLoneOriginals() {
	for _, found := range o.Caches {
		if info, err := os.Stat(found.Root); err == nil && !info.IsDir() && found.Entry == "" {
			o.writeOriginals(mapBeside(found.Path))
		}
	}
}
