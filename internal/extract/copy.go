package extract

import (
	"bytes"
	"cmp"
	"path"
	"path/filepath"
)

// longestText bounds the scripts and source maps that are looked into.
const longestText = 512 << 20

// Finish copies the app's other files, and connects them to the caches' texts.
// Links come last, so that nothing is written through one.
func (o *Output) Finish(step func()) {
	for _, file := range o.others {
		if !file.isLink() {
			o.copyFile(file)
			step()
		}
	}
	o.writeEmbeddedOriginals()
	o.connect()
	placed := map[string]string{}
	for _, file := range o.others {
		placed[o.tree.clean(file.name)] = file.path
	}
	for _, p := range o.written() {
		placed[p.name] = p.code
	}
	for _, file := range o.others {
		if file.isLink() {
			o.copyLink(file, placed)
			step()
		}
	}
}

func (o *Output) writeEmbeddedOriginals() {
	if o.CodeOnly {
		return
	}
	o.writeLoneOriginals()
	for _, p := range o.written() {
		o.writeOriginals(p.code, p.inlineMap)
	}
	for _, m := range o.restoredMaps {
		o.writeOriginals(m.of, m.text)
	}
}

func (o *Output) copyFile(file other) {
	var err error
	switch isMap := path.Ext(file.path) == ".map" && !isInPackage(file.path); {
	case file.isWritten || o.isInPlace(file):
	case file.isFolder:
		err = o.root.MkdirAll(filepath.FromSlash(file.path), 0o777)
	case file.size <= longestText && (isMap || isScriptName(file.path)):
		err = o.copyText(file, isMap)
	default:
		err = o.write(file.path, file.content, file.mode())
	}
	if err != nil {
		o.problem("%s could not be written: %v", file.path, err)
	}
}

func (o *Output) copyText(file other, isMap bool) error {
	text, err := file.content.Read()
	if err == nil {
		err = o.write(file.path, bytes.NewReader(text), file.mode())
	}
	switch {
	case err != nil:
	case isMap:
		o.writeOriginals(file.path, text)
	default:
		if o.clues = append(o.clues, cluesOf(file.path, text)); !isInPackage(file.path) {
			o.writeOriginals(file.path, inlineMap(text))
		}
	}
	return err
}

func (o *Output) copyLink(file other, placed map[string]string) {
	if o.isInPlace(file) {
		return
	}
	target, err := file.outside, o.makeWay(file.path)
	if clean := o.tree.clean(file.link); target == "" && err == nil {
		if file.link == "." {
			clean = "."
		}
		inFolder := cmp.Or(placed[clean], o.tree.folders[clean], clean)
		target, err = filepath.Rel(filepath.FromSlash(path.Dir(file.path)), filepath.FromSlash(inFolder))
	}
	if err == nil {
		err = o.root.Symlink(target, filepath.FromSlash(file.path))
	}
	if err != nil {
		o.problem("%s could not be written: %v", file.path, err)
	}
}
